"""A sentence is understood whole, or changes nothing."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from app.agent.language.asides import rows_without_asides
from app.agent.language.known import Known
from app.agent.language.questions import loose_question
from app.agent.language.reading import rows_of, undecorated
from app.agent.language.sentence import wishes_of
from app.agent.language.vocabulary import Unclear, common, looks, names_of, phrase_of, word_lists
from app.agent.language.wishes import Look, Refusal, Understood, Wish
from app.colour.names import led_colour

MOST_CHARACTERS = 2000
MOST_NEAREST, MOST_SUGGESTIONS = 3, 6
WORDS_FOR_ADVICE = 30


def understand(text: str, known: Known) -> Understood | Refusal:
    if len(text) > MOST_CHARACTERS:
        return Refusal(f"A request is at most {MOST_CHARACTERS:,} characters.")
    if (bare := undecorated(text)) != text:
        with suppress(Unclear):  # a name may have a bracket or a picture in it
            return Understood(wishes_of(rows_of(text, known), known))
    text = bare
    try:
        return Understood(_wishes(text, known))
    except Unclear as problem:
        if question := loose_question(text, known):
            return Understood((question,))
        reason = str(problem) or "I did not understand all of that."
        return Refusal(reason, _that_work(_nearest(text, known), known, MOST_NEAREST))


def suggestions(known: Known) -> tuple[str, ...]:
    """A handful of sentences that work on this rig."""
    return _that_work(
        _filled(word_lists()["advice"]["suggestions"], _examples(known)), known, MOST_SUGGESTIONS
    )


def _wishes(text: str, known: Known) -> tuple[Wish, ...]:
    try:
        wishes = wishes_of(rows_of(text, known), known)
    except Unclear:
        if not (rows := rows_without_asides(text, known)):
            raise
        return wishes_of(rows, known)
    if len(wishes) > 1 and any(isinstance(wish, Look) for wish in wishes):
        with suppress(Unclear):  # "movie time, dim the lights" asks for no other colours
            return wishes_of(rows_without_asides(text, known), known)
    return wishes


def _that_work(sentences: Iterator[str], known: Known, count: int) -> tuple[str, ...]:
    def works(sentence: str) -> bool:
        try:
            return bool(_wishes(sentence, known))
        except Unclear:
            return False

    return tuple(islice(filter(works, dict.fromkeys(sentences)), count))


def _nearest(text: str, known: Known) -> Iterator[str]:
    """Examples for the kinds of word in the text, made with its own lights and colours where it has any."""
    pieces = phrase_of(text)[:WORDS_FOR_ADVICE]
    names = names_of(known)
    heard: dict[str, str] = {}
    for at, piece in enumerate(pieces):
        if led_colour(piece):
            heard.setdefault("colour", piece)
        words = common().starting(pieces[at:])[1]
        for word in [*names.whole.starting(pieces[at:])[1], *(words or names.loose.starting(pieces[at:])[1])]:
            heard.setdefault(word.kind.removeprefix("doubtful_"), word.value)
            heard.setdefault(word.value.partition(" ")[0], "")
    advice = word_lists()["advice"]
    templates = [each for kind, examples in advice["nearest"].items() if kind in heard for each in examples]
    own = {kind: heard[kind] for kind in ("zone", "colour", "scene", "look", "rule") if heard.get(kind)}
    return _filled([*templates, *advice["otherwise"]], _examples(known) | own)


def _examples(known: Known) -> dict[str, str]:
    loose = names_of(known).loose
    familiar = [name for name in word_lists()["advice"]["zones"] if loose.kinds(phrase_of(name))]
    zones = [*familiar, *known.zones]
    found = {"zone": zones[:1], "other": zones[1:2], "scene": known.scenes[:1], "rule": known.rules[:1]}
    return {"colour": "purple", "look": next(iter(looks()))} | {
        key: got[0] for key, got in found.items() if got
    }


def _filled(templates: list[str], examples: dict[str, str]) -> Iterator[str]:
    """Those for which this rig has what they name."""
    for template in templates:
        wanted = [part.partition("}")[0] for part in template.split("{")[1:]]
        if all(key in examples for key in wanted):
            yield template.format_map(examples)

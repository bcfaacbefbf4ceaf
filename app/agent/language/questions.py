"""A question changes nothing, so its topic is enough: "what built in scenes are there?"."""

from itertools import dropwhile, pairwise

from app.agent.language.known import Known
from app.agent.language.reading import MOST_PIECES, Row, skimmed
from app.agent.language.vocabulary import aside_words, listed, phrase_of, word_lists
from app.agent.language.wishes import ALL, Question, Scope, Target, Topic

MARKS = (",", ".", ";", "?", "!", "and", "then")
OUR_KINDS = {"zone", "key", "lights", "scene", "source", "off", "question", "motion"}
# By a kind of word, where no word of [topics] is there.
ABOUT = {"scene": Topic.SCENE, "source": Topic.SCENE, "colour": Topic.COLOUR}


def loose_question(text: str, known: Known) -> Question | None:
    """None if it is about something else, wants advice, or may have a request in it."""
    pieces = tuple(dropwhile(listed("before_a_question").__contains__, phrase_of(text)))
    if not 0 < len(pieces) <= MOST_PIECES or listed("not_in_questions") & set(pieces):
        return None
    openers = {word.kind for word in aside_words().starting(pieces)[1]}
    second_clause = any(mark in MARKS and verb in listed("commanding") for mark, verb in pairwise(pieces))
    # "RAM brightness?"
    is_terse = len(pieces) in (2, 3) and pieces[-1] == "?" and pieces[-2] in listed("only_of_lighting")
    if second_clause or not (is_terse or openers & {"question", "how_to"}):
        return None
    words = skimmed(" ".join(pieces), known)
    if not (topic := _topic(set(pieces), words)):
        return None
    if "how_to" in openers:
        return Question(Topic.HELP)
    return question_about(Topic.WHY if pieces[0] in ("why", "whys") else topic, words)


def question_about(topic: Topic, words: Row) -> Question:
    """Of the zones or the scene that these words name."""
    names = tuple(dict.fromkeys(word.value for word in words if word.kind in ("zone", "appliance")))
    scenes = [word.value for word in words if word.kind == "scene"]
    if scenes and not names and topic in (Topic.SCENE, Topic.COLOUR):
        return Question(Topic.SCENE, scene=scenes[0])
    return Question(topic, Target(Scope.THESE, names) if names else ALL)


def _topic(pieces: set[str], words: Row) -> Topic | None:
    kinds = {word.kind for word in words}
    # "Is the oven on?" has a topic's word, and "is my GPU overheating?" a zone.
    strangers = {word.value for word in words if word.kind == "stranger"} - listed("in_any_question")
    is_ours = not strangers and bool(kinds & OUR_KINDS)
    if not (is_ours or pieces & listed("only_of_lighting")):
        return None
    by_word = (Topic(topic) for topic, its in word_lists()["topics"].items() if pieces & set(its.split()))
    return next(by_word, None) or next((ABOUT[kind] for kind in ABOUT if kind in kinds), Topic.STATUS)

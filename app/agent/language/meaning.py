"""The wishes in one clause. It has none unless they use up every phrase."""

from msgspec import Struct
from msgspec.structs import replace

from app.agent.language import wishes as wish
from app.agent.language.grammar import Phrases, parse, values
from app.agent.language.idioms import MOTION, TONED_DOWN, in_plain_words
from app.agent.language.known import Known
from app.agent.language.levels import COMPLAINTS, COOLER, DIRECTIONS, level_wish, size_of
from app.agent.language.questions import question_about
from app.agent.language.reading import Row
from app.agent.language.subject import Subject, subject_of
from app.agent.language.timing import is_timed, timed_wishes
from app.agent.language.vocabulary import Unclear, Word, effects_like, listed, looks
from app.agent.language.wishes import ALL, Action, Scope, Target, Topic, Wish
from app.colour.typed import parse_colour
from app.lighting.levels import Level
from app.lighting.scene import MAX_COLOURS
from app.lighting.styles import Across, Motion

LONGEST_NAME = 80
BESIDE_A_WAY = ("way", "verb", "lights", "size")
STILL = Word("motion", Motion.NONE)
EFFECT_SPEEDS: dict[Row, int] = {(Word("quality", "speed down"),): 20, (Word("quality", "speed up"),): 80}
MILD = (Word("quality", "brightness down mild"),)
AIMED_COMMANDS: dict[str, type[wish.Toggle | wish.Release | wish.Restore | wish.KeepTheirs]] = {
    "toggle": wish.Toggle,
    "release": wish.Release,
    "restore": wish.Restore,
    "keep_theirs": wish.KeepTheirs,
}
# What a yes or no question is about, by the first of these kinds of word that it has.
ASKED_ABOUT = {
    "scene": Topic.SCENE,
    "source": Topic.SCENE,
    "rule_noun": Topic.RULES,
    "night_hours": Topic.RULES,
    "colour": Topic.COLOUR,
    "hue": Topic.COLOUR,
    "level": Topic.BRIGHTNESS,
    "quality": Topic.BRIGHTNESS,
    "off": Topic.POWER,
    "on": Topic.POWER,
    "turn_on": Topic.POWER,
}


class Clause(Struct, frozen=True):
    wishes: tuple[Wish, ...]
    subject: Subject
    complaint: bool = False  # it says what is wrong, and another clause may say what to do
    only_a_way: bool = False  # "turn it down", which does not say what

    @property
    def names_its_own(self) -> bool:
        return self.subject.own or isinstance(self.wishes[0], wish.PaintKeys)


def clause_of(row: Row, known: Known) -> Clause:
    phrases = parse(in_plain_words(row))
    if question := phrases.take("question"):
        return Clause((_question(question),), Subject(own=True))
    complaint = any(name in phrases for name in COMPLAINTS)
    if phrases.drop("is", "it_is") and not complaint:
        raise Unclear("That says how things are. Say what should change.")
    on_these = _on_as_a_preposition(phrases)
    verbs = {row[0].value for row in phrases.left.pop("verb", ())}
    has_to = phrases.drop("to")
    may_mean_too = has_to and [word.kind for word in row[-2:]] == ["to", "quality"]
    if may_mean_too and not verbs and "level" not in phrases:  # "way to bright"
        raise Unclear
    if verbs:  # "fill it with red"
        phrases.drop("with")
    if "light" in verbs and phrases.left.get("way") == [(Word("way", "any up"),)]:  # "light the fans up"
        phrases.left["turn_on"] = phrases.left.pop("way")
    subject = subject_of(phrases)
    _as_off(phrases, subject)
    a_scene = "scene" in phrases or ("look" in phrases and "scene_noun" in phrases)
    says_how = has_to or any(name in phrases for name in ("with_this", "on", "turn_on"))
    if verbs & {"change", "swap"} and a_scene and not says_how:
        raise Unclear('That could be to use the scene or to alter it. Add "to".')
    if verbs and not (subject.said or subject.hue or has_to) and row[-1].kind == "light_colour":
        raise Unclear('That could be a pale colour, or a colour for the light. Add "to".')
    wishes = (
        _timed(phrases, subject, verbs, known)
        or _library(phrases, subject, verbs)
        or _command(phrases, subject, verbs)
        or _keys(phrases, subject)
        or _recolour(phrases, subject, verbs)
        or _lighting(phrases, subject, verbs, known, ends_in_colour=row[-1].kind == "colour")
    )
    if on_these and not wishes:
        wishes = _power(True, subject)
    if phrases.left or not wishes:
        raise Unclear
    only_a_way = not subject.own and all(word.kind in BESIDE_A_WAY or word == TONED_DOWN for word in row)
    return Clause(tuple(wishes), subject, complaint, only_a_way)


def _on_as_a_preposition(phrases: Phrases) -> bool:
    rows = phrases.left.pop("on_these", [])
    for row in rows:
        phrases.left["lights" if row[1].kind == "lights" else "zones"].append(row[1:])
    return bool(rows)


def _as_off(phrases: Phrases, subject: Subject) -> None:
    """Not in "go out", or "disable the keyboard"."""
    for name in ("out", "disable", "remove"):
        if name == "remove" and any(other in phrases for other in ("scene_noun", "rule_noun")):
            continue
        of_motion = name == "remove" and any(other in phrases for other in MOTION)
        if name in phrases and (
            subject.lights or of_motion or (name == "disable" and not _has_other_uses(subject))
        ):
            phrases.left["off"] += phrases.left.pop(name)


def _has_other_uses(subject: Subject) -> bool:
    return any(not listed("only_lights") & set(name.split()) for name in subject.target.names)


def _question(row: Row) -> Wish:
    names = values(row, "zone")
    said = bool(names or values(row, "lights") or values(row, "it_is"))
    if COOLER in row or Word("level", "speed") in row or "pc" in values(row, "lights")[-1:]:
        raise Unclear
    if row[0].kind == "question":
        topic = Topic(row[0].value)
        if topic is not Topic.HELP and not said and (values(row, "colour") or values(row, "look")):
            raise Unclear
    else:
        topic = next((topic for kind, topic in ASKED_ABOUT.items() if values(row, kind)), Topic.STATUS)
        if values(row, "verb"):  # "do the lights turn red"
            raise Unclear
        if not said and topic not in (Topic.SCENE, Topic.RULES) and not values(row, "level"):
            raise Unclear
    return question_about(topic, row)


def _timed(phrases: Phrases, subject: Subject, verbs: set[str], known: Known) -> list[Wish]:
    if not is_timed(phrases):
        return []
    if "look" in phrases and not (subject.said or "mood_noun" in phrases or verbs - {"loose"}):
        raise Unclear  # "dinner at 7pm"
    if phrases.left.get("quality") == [(Word("quality", "brightness down unsure"),)]:  # "dark from 1am"
        phrases.left["off"] = phrases.left.pop("quality")
    shown = _look(phrases, subject, verbs, known) or _paint(phrases, subject, verbs)
    if isinstance(shown, wish.Aim):
        raise Unclear
    return timed_wishes(phrases, subject, shown)


def _library(phrases: Phrases, subject: Subject, verbs: set[str]) -> list[Wish]:
    """Saving, renaming and deleting."""
    found: Wish
    if row := phrases.take("save"):
        phrases.drop("save_it", "with_this")
        found = wish.SaveScene(_new_name(row))
    elif row := phrases.take("rename"):
        if len(row) > 4 and row[2].kind != "scene_noun":
            raise Unclear
        found = wish.RenameScene(row[1].value, _new_name(row))
    elif "scene" in phrases and (row := phrases.take("called")):
        found = wish.RenameScene(phrases.take("scene")[0].value, _new_name(row))
    elif "swap" in verbs and "scene" in phrases and phrases.drop("with_this"):
        found = wish.SaveScene(phrases.take("scene")[0].value)
    elif not phrases.drop(
        "delete", *(["remove"] if "scene_noun" in phrases or "rule_noun" in phrases else [])
    ):
        return []
    elif rule := phrases.value("rule"):
        phrases.drop("rule_noun")
        return [] if subject.said else [wish.DeleteRule(rule)]
    elif scene := phrases.value("scene") or ("scene_noun" in phrases and phrases.value("doubtful_scene")):
        found = wish.DeleteScene(scene)
    else:
        raise Unclear("Name the scene or the rule to delete.")
    if subject.said:
        raise Unclear
    phrases.drop("scene_noun")
    return [found]


def _new_name(row: Row) -> str:
    name = row[-1].value.strip()
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise Unclear(f"A scene's name is up to {LONGEST_NAME} plain characters.")
    return name


def _command(phrases: Phrases, subject: Subject, verbs: set[str]) -> list[Wish]:
    if phrases.drop("trouble"):
        if not subject.said or subject.pc:
            raise Unclear
        return [wish.Question(Topic.WHY, subject.target)]
    if phrases.drop("night_hours"):
        subject.must_be_whole("Night hours")
        return [wish.NightHours(True if phrases.drop("on", "turn_on") else not phrases.drop("off"))]
    if source := phrases.value("match_source") or phrases.value("source"):
        subject.must_be_whole(f"Following the {source}")
        if verbs & {"change", "swap"} and not (subject.said or phrases.drop("scene_noun")):
            raise Unclear(f"Holdlight can follow the {source}, but not change it.")
        phrases.drop("scene_noun", "mood_noun", "again", "on", "turn_on")
        return [wish.Do(Action(source))]
    if "keys" in phrases or not (command := phrases.value("command")):
        return []
    if subject.pc:
        raise Unclear
    if command in AIMED_COMMANDS:
        phrases.drop("scene_noun", "again")
        return [AIMED_COMMANDS[command](subject.target)]
    if command == "identify":
        if subject.target.scope is not Scope.THESE or verbs:  # "make it blink" should go on blinking
            raise Unclear("Name the zone to blink for a moment.")
        return [wish.Identify(subject.target)]
    subject.must_be_whole("That")
    if command == "never_idle":
        return [wish.OffWhenIdle(0)]
    if command in (Action.UNDO, Action.REDO) and subject.own and not subject.lights:
        raise Unclear("Undo and redo go one change at a time.")
    phrases.drop("again")
    return [wish.Do(Action(command))]


def _keys(phrases: Phrases, subject: Subject) -> list[Wish]:
    if not (keys := values(phrases.take("keys"), "key")):
        return []
    if subject.target.scope not in (Scope.ALL, Scope.THESE):
        raise Unclear
    colours, command = values(phrases.take("colours"), "colour"), phrases.value("command")
    if len(colours) + bool(command) + phrases.drop("off") != 1 or command not in (None, "release"):
        raise Unclear("Keys take one colour, are turned off, or follow their keyboard again.")
    if command:
        return [wish.ReleaseKeys(keys, subject.target)]
    if colours:
        phrases.drop("turn_on")
    return [wish.PaintKeys(keys, colours[0] if colours else None, subject.target)]


def _recolour(phrases: Phrases, subject: Subject, verbs: set[str]) -> list[Wish]:
    """As in "swap the orange for pink", "change red to blue", "pink instead of orange"."""
    words = [word for row in phrases.left.get("colours", ()) for word in row]
    colours, joins = values(tuple(words), "colour"), {word.kind for word in words} & {"to", "with", "and"}
    if len(colours) != 2 or any(name in phrases for name in ("gradient", "across", "motion")):
        return []
    if not joins and phrases.drop("instead_of"):
        colours = colours[::-1]
    elif "swap" in verbs:
        if "and" in joins or not (joins or phrases.drop("for")):
            raise Unclear("Say which colour should take the place of which.")
    elif not (phrases.drop("parts") or ("change" in verbs and (joins == {"to"} or phrases.drop("for")))):
        return []
    elif "change" in verbs and joins == {"to"} and subject.said and not subject.lights:
        raise Unclear  # "turn the RAM red to blue" may be a blend
    del phrases.left["colours"]
    return [wish.Recolour(colours[0], colours[1], subject.target)]


def _lighting(
    phrases: Phrases, subject: Subject, verbs: set[str], known: Known, *, ends_in_colour: bool
) -> list[Wish]:
    """What to show, how it moves and at what level, in any mixture: "slow red breathing at 50%"."""
    if "motion" in phrases and MILD in phrases.left.get("quality", ()):  # "gentle, slow breathing"
        phrases.left["quality"].remove(MILD)
        if not phrases.left["quality"]:
            phrases.drop("quality")
    if tint := _tint(phrases, subject):
        return [tint]
    if not subject.whole and "colours" in phrases and phrases.left.get("motion") == [(STILL,)]:
        phrases.drop("motion")  # "keyboard static white"
    effect = _effect(phrases, subject, known)
    shown = effect or _scene(phrases, subject) or _look(phrases, subject, verbs, known)
    shown = shown or _match(phrases, subject) or _paint(phrases, subject, verbs)
    motion = _motion(phrases, subject)
    if isinstance(shown, wish.Look) and subject.whole and not motion and phrases.drop("motion_noun"):
        motion = wish.Move(shown.motion or Motion.FLOW)  # "a moving rainbow"
    if motion and not shown:  # "make the blend flow"
        phrases.drop("gradient")
    if isinstance(shown, wish.Paint | wish.Look) and not any(name in phrases for name in DIRECTIONS):
        _drop_emphasis(phrases)
    comparative = any(name in phrases for name in ("step", "step_back", "way", "more", "less", *COMPLAINTS))
    if "off" in phrases and phrases.value("extreme") not in (None, "all the way"):
        raise Unclear
    only_names_the_motion = "too" in phrases  # "the wave is too fast"
    unnamed_level = "level" not in phrases
    halved = unnamed_level and (Word("extreme", "half"),) in phrases.left.get("extreme", ())
    of_light = motion or isinstance(shown, wish.Paint)  # "fans white at 70%" is not about their speed
    level = level_wish(phrases, replace(subject, pc=False, machinery=False) if of_light else subject)
    if motion and unnamed_level and isinstance(level, wish.SetLevel | wish.SetSpeed):
        raise Unclear("Say whether that is the brightness or the speed.")
    if isinstance(shown, wish.Look) and isinstance(level, wish.StepSpeed) and not (motion or shown.motion):
        motion = wish.Move(Motion.FLOW)  # "a slow rainbow"
    wishes = [each for each in (shown, None if only_names_the_motion else motion, level) if each]
    picks_lights = subject.lights and isinstance(level, wish.StepLevel) and not ends_in_colour
    if shown and (comparative or halved or picks_lights):
        raise Unclear  # "red darker", "half the lights red", "dim the blue lights"
    cooler = isinstance(level, wish.StepLevel) and level.level is Level.WARMTH and not level.up
    if cooler and (motion or "on" in phrases or "turn_on" in phrases):
        raise Unclear  # that is the device
    if isinstance(level, wish.StepSpeed | wish.SetSpeed):
        phrases.drop("motion_noun", "effect_noun", "gradient")
    if shown or motion:
        phrases.drop("on", "turn_on", "again", "only")
    elif phrases.drop("on", "turn_on"):
        wishes = [*_power(True, subject), *wishes]
        if subject.target.scope is Scope.THESE and not subject.target.spared and phrases.drop("only"):
            wishes.append(wish.Switch(False, Target(Scope.EXCEPT, subject.target.names)))
    elif not level and phrases.drop("off"):
        wishes = _power(False, subject)
        phrases.drop("only")
    if wishes:
        if subject.said or level:  # "make it feel warmer", "something warmer"
            phrases.drop("mood_noun")
        phrases.drop("again", *(["only"] if level else []))
    elif not subject.own and phrases.drop("more", "again"):
        return [wish.Again(size_of(phrases))]
    return wishes


def _drop_emphasis(phrases: Phrases) -> None:
    """As in "really red" and "completely red"."""
    for word in (Word("size", "large"), Word("extreme", "all the way")):
        if phrases.left.get(word.kind) == [(word,)]:
            phrases.drop(word.kind)


def _power(on: bool, subject: Subject) -> list[Wish]:
    if subject.pc or subject.appliance or (subject.hue and not subject.lights):
        raise Unclear('Holdlight switches only lights. Say "lights off" or "lights on".')
    return [wish.Switch(on, subject.target)]


def _tint(phrases: Phrases, subject: Subject) -> Wish | None:
    if named := phrases.value("tint"):
        return wish.Tint(parse_colour(named), True, subject.target, size_of(phrases))
    for name, more in (("more_colour", True), ("less_colour", False), ("too_colour", False)):
        if row := phrases.take(name):
            return wish.Tint(values(row, "colour")[0], more, subject.target, size_of(phrases))
    return None


def _effect(phrases: Phrases, subject: Subject, known: Known) -> Wish | None:
    name = phrases.value("effect")
    if not name and not subject.whole and (motion := phrases.value("motion")):
        name = next(iter(effects_like(motion, known.effects)), None)
        if not name:
            subject.must_be_whole("Motion")
    if not name:
        return None
    if not phrases.drop("effect_noun") and subject.target.scope is not Scope.THESE:
        raise Unclear
    phrases.drop("mood_noun", "motion_noun")
    speed = EFFECT_SPEEDS.get(phrases.left.get("quality", [()])[0])
    if speed:
        phrases.take("quality")
        phrases.drop("size")
    return wish.UseEffect(name, subject.target, values(phrases.take("colours"), "colour"), speed)


def _scene(phrases: Phrases, subject: Subject) -> Wish | None:
    """A scene with a name like "Red" is not meant by "make the lights red"."""
    doubtful = phrases.value("doubtful_scene") if "scene" not in phrases else None
    if not (name := doubtful or phrases.value("scene")):
        return None
    if not phrases.drop("scene_noun", "mood_noun") and doubtful and (subject.said or subject.hue):
        raise Unclear
    subject.must_be_whole("A scene")
    phrases.drop("for")
    return wish.UseScene(name)


def _look(phrases: Phrases, subject: Subject, verbs: set[str], known: Known) -> wish.Look | None:
    """In "something calm for reading" the purpose is the more exact of the two."""
    names_a_shade = phrases.precedes("look", "colours")  # "Halloween orange", but not "blue moon"
    named = [row[0].value for row in phrases.left.pop("look", ())]
    if named and (subject.said or "mood_noun" in phrases or verbs):
        phrases.drop("scenery")
    if not named or ("colours" in phrases and set(named) <= listed("looks_that_describe_a_colour")):
        return None
    if names_a_shade and not set(named) & {*listed("looks_that_alter_a_colour"), *known.zones}:
        return None
    describes = len(named) == 2 and (  # "cosy christmas", "icy winter feel"
        named[0] in listed("looks_that_describe_a_colour") or "mood_noun" in phrases
    )
    if len(set(named)) > 1 + (phrases.drop("for") or describes):
        raise Unclear("That names two looks. Choose one.")
    if subject.pc and named[-1] in listed("looks_a_pc_can_suffer"):
        raise Unclear
    is_effect = not subject.whole and any(effect.casefold() == named[-1] for effect in known.effects)
    of_light = phrases.drop("scene_noun", "mood_noun", "gradient", *([] if is_effect else ["effect_noun"]))
    if not (of_light or subject.said or subject.hue or "motion" in phrases) and (
        "loose" in verbs or "turn_on" in phrases
    ):
        raise Unclear
    if phrases.value("size") == "small":
        raise Unclear
    if len(phrases.left.get("more", ())) == 1 and not subject.lights:  # "more festive"
        phrases.drop("more")
    look = looks()[named[-1]]
    colours = tuple(f"#{digits}" for digits in look.colours.split())
    if not subject.whole:
        return wish.Look(named[-1], colours, subject.target, look.brightness)
    return wish.Look(named[-1], colours, ALL, look.brightness, look.motion, look.speed)


def _match(phrases: Phrases, subject: Subject) -> Wish | None:
    if row := phrases.take("match_to"):
        *names, source = values(row, "zone")
        if subject.said:
            raise Unclear
        target = Target(Scope.THESE, tuple(names)) if names else ALL
    elif row := phrases.take("copy_to"):
        source, *names = values(row, "zone")
        if subject.said or row[2].kind not in ("to", "hue"):
            raise Unclear
        target = Target(Scope.THESE, tuple(names))
    elif row := phrases.take("match") or phrases.take("copy"):
        if row[-1].kind not in ("zone", "hue"):
            raise Unclear
        source, *others = values(row, "zone")
        target = subject.target
        if others or not subject.said:
            raise Unclear("Say which lights should match which.")
    else:
        return None
    if target == Target(Scope.THESE, (source,)):
        raise Unclear
    return wish.Match(source, target)


def _paint(phrases: Phrases, subject: Subject, verbs: set[str]) -> wish.Paint | wish.Aim | None:
    way = phrases.value("across")
    row = phrases.take("colours") or phrases.take("from_colours")
    if not row:
        if way:
            phrases.drop("gradient")
        return wish.Aim(Across(way), subject.target) if way else None
    colours = values(row, "colour")
    blend = phrases.drop("gradient") or bool(way) or "motion" in phrases
    if verbs & {"change", "swap"} and not blend and Word("to") in row:
        if row[0].kind != "from" or len(colours) != 2:
            raise Unclear
        colours = colours[1:]
    elif row[0].kind == "from" and len(colours) == 1:
        raise Unclear
    if len(colours) > MAX_COLOURS:
        raise Unclear(f"A palette holds at most {MAX_COLOURS} colours.")
    phrases.drop("mood_noun", *(["effect_noun"] if blend and "motion" not in phrases else []))
    return wish.Paint(colours, subject.target, Across(way) if way else None)


def _motion(phrases: Phrases, subject: Subject) -> Wish | None:
    motion = phrases.value("motion")
    if (motion or "motion_noun" in phrases or "effect_noun" in phrases) and phrases.drop("off", "halt"):
        if motion == Motion.NONE:
            raise Unclear
        motion = Motion.NONE
    elif not motion and "motion_noun" in phrases and phrases.drop("on", "turn_on"):
        motion = Motion.FLOW
    if not motion:
        return None
    subject.must_be_whole("Motion")
    phrases.drop("motion_noun", "effect_noun", "mood_noun")
    return wish.Move(Motion(motion))

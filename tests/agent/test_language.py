"""A sentence is understood whole, or refused. The sentences here are model-written."""

from datetime import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from app.agent.language import wishes as w
from app.agent.language.known import Known
from app.agent.language.understanding import suggestions, understand
from app.agent.language.vocabulary import common, looks
from app.agent.language.wishes import Action, Refusal, Scope, Size, Target, Topic, Understood
from app.colour.names import ON_LEDS
from app.colour.typed import parse_colour, parse_colours
from app.lighting.keys import keys_named
from app.lighting.levels import Level
from app.lighting.rig import DeviceFacts, Identity, Rig, ZoneFacts
from app.lighting.select import select
from app.lighting.styles import Across, Motion


def device(name, kind, zones, called=""):
    facts = {key: ZoneFacts(name=own) for key, own in zones.items()}
    return DeviceFacts(Identity(name, kind, zones=tuple(zones)), name=called, zones=facts)


HEADERS = {"H1": "Front fans", "H2": "Top fans", "H3": "Radiator"}
RIG = Rig(
    devices={
        "board": device("X870E AORUS TOP", "motherboard", HEADERS),
        "ram": device("ENE DRAM", "ram", {"DRAM": ""}),
        "kraken": device("NZXT Kraken X3", "strip", {"Ring": "Pump ring"}, called="Cooler"),
        "gpu": device("ZOTAC GeForce RTX 3070", "gpu", {"Logo": ""}),
        "keys": device("Logitech G815 RGB Gaming Keyboard", "keyboard", {"Keyboard": ""}),
    }
)
KEYS = (
    *"wasdqefn12345'",
    "escape",
    "space",
    "enter",
    "left shift",
    "up arrow",
    "down arrow",
    "f1",
    "f2",
    "f4",
)
KNOWN = Known.of(
    RIG,
    scenes=("Sunset", "Ocean", "Gaming", "Work", "Wallpaper"),
    rules=("Bedtime",),
    keys=KEYS,
    effects=("Direct", "Static", "Breathing", "Rainbow", "Spectrum Cycle"),
)


def these(*names):
    return Target(Scope.THESE, names)


def paint(colours, *names, across=None):
    return w.Paint(parse_colours([colours]), these(*names) if names else w.ALL, across)


def brightness(up, *names, **how):
    return w.StepLevel(Level.BRIGHTNESS, up, these(*names) if names else w.ALL, **how)


def look(name, *names):
    entry = looks()[name]
    colours = parse_colours([entry.colours])
    if names:
        return w.Look(name, colours, these(*names), entry.brightness)
    return w.Look(name, colours, w.ALL, entry.brightness, entry.motion, entry.speed)


def sentences(text):
    return [each.strip() for each in text.replace("\n", "|").split("|") if each.strip()]


WARMER, COOLER = w.StepLevel(Level.WARMTH, True), w.StepLevel(Level.WARMTH, False)
UNDERSTOOD = {
    "WARMER Colors! | make it a warmer color | less cool | warm it up": [WARMER],
    "cooler | make it cooler | cool it down | too warm": [COOLER],
    "make the cooler cooler": [replace(COOLER, target=these("cooler"))],
    "turn on the cooler | cooler on": [w.Switch(True, these("cooler"))],
    "cooler breathing": [w.UseEffect("Breathing", these("cooler"))],
    "why is the cooler off?": [w.Question(Topic.WHY, these("cooler"))],
    "cooler red | red on the aio": [paint("red", "cooler")],
    "less dim | it's dark | not bright enough | crank up the leds | brigther | add some light": [
        brightness(True)
    ],
    "not so bright | my eyes hurt | turn it down | so bright, could you dim them?": [brightness(False)],
    "dim the lights a little | tone it down a notch": [brightness(False, size=Size.SMALL)],
    "way brighter | far too dark": [brightness(True, size=Size.LARGE)],
    "dim by 20% | brightness -20 | 20% darker": [brightness(False, amount=20)],
    "the ram is too bright, turn it down | ram's lights lower": [brightness(False, "ram")],
    "turn down the fan lights | dim the fans": [brightness(False, "fans")],
    "brightness 50% | half brightness | too bright, make it fifty percent": [
        w.SetLevel(Level.BRIGHTNESS, 50)
    ],
    "turn it all the way down | minimum brightness": [w.SetLevel(Level.BRIGHTNESS, 5)],
    "warmth -20": [w.SetLevel(Level.WARMTH, -20)],
    "more colorful | the colours are too dull": [w.StepLevel(Level.SATURATION, True)],
    "off | turn it all the way off | kill the rgb | go dark | pc lights off | lightsoff | rgb off pls": [
        w.Switch(False)
    ],
    "on | turn the lights back on | light it up": [w.Switch(True)],
    "toggle the ram": [w.Toggle(these("ram"))],
    "red | back to red | turn the light red | 255, 0, 0 | set everything to #FF0000": [paint("red")],
    "change it from blue to red | make my pc red | a romantic red": [paint("red")],
    "light blue | make the lights light blue": [paint("light blue")],
    "light purple": [paint("pale purple")],
    "make it purpel": [paint("purple")],
    "Make the Front Fans green | front fan green": [paint("green", "front fans")],
    "make the ram, gpu and mobo 2700K": [paint("2700K", "ram", "gpu", "motherboard")],
    "red, green and blue | red green blue": [paint("red green blue")],
    "fade from blue to pink top to bottom": [paint("blue pink", across=Across.DOWN)],
    "make the gradient vertical": [w.Aim(Across.DOWN)],
    "ram white, fans purple | ram white fans purple | white ram and purple fans": [
        paint("white", "ram"),
        paint("purple", "fans"),
    ],
    "ram red and dimmer": [paint("red", "ram"), brightness(False, "ram")],
    "ram red and everything blue": [paint("blue"), paint("red", "ram")],
    "all red except the ram, which should be blue": [paint("red"), paint("blue", "ram")],
    "warmer except the keyboard | warmer, but leave the keyboard alone": [
        replace(WARMER, target=Target(Scope.EXCEPT, ("keyboard",)))
    ],
    "fans teal and everything else off": [
        paint("teal", "fans"),
        w.Switch(False, Target(Scope.REST, ("fans",))),
    ],
    "make the cooler match the RAM | match the cooler to the ram | cooler same colour as the ram": [
        w.Match("ram", these("cooler"))
    ],
    "less blue | too blue": [w.Tint("#0000ff", False)],
    "more red | redder": [w.Tint("#ff0000", True)],
    "wasd red and keyboard blue | keyboard blue with wasd in red": [
        paint("blue", "keyboard"),
        w.PaintKeys(("wasd",), "#ff0000"),
    ],
    "esc and f1-f4 off": [w.PaintKeys(("esc", "f1-f4"), None)],
    "function keys red": [w.PaintKeys(("function keys",), "#ff0000")],
    "release wasd": [w.ReleaseKeys(("wasd",))],
    "let the ram follow the scene": [w.Release(these("ram"))],
    "rainbow effect on the ram": [w.UseEffect("Rainbow", these("ram"))],
    "make the ram pulse red": [w.UseEffect("Breathing", these("ram"), ("#ff0000",))],
    "breathing | make it pulse": [w.Move(Motion.BREATHE)],
    "stop moving | turn off the animation": [w.Move(Motion.NONE)],
    "faster | speed it up": [w.StepSpeed(True)],
    "speed 80": [w.SetSpeed(80)],
    "cosy | i want a cozy vibe": [look("cosy")],
    "something calm for reading": [look("reading")],
    "fire on the fans": [look("fire", "fans")],
    "fans sunset": [look("sunset", "fans")],
    "gaming | turn on gaming mode | switch to my gaming profile": [w.UseScene("Gaming")],
    'save this as Late Night please | call this "Late Night"': [w.SaveScene("Late Night")],
    "rename the work scene to Job": [w.RenameScene("Work", "Job")],
    "delete the work scene": [w.DeleteScene("Work")],
    "off at 11pm | at 23:00, lights off | go dark at eleven at night": [w.AddRule(None, time(23))],
    "off from 11pm to 7am on weekdays | off at 11pm and on at 7am monday to friday": [
        w.AddRule(None, time(23), time(7), (0, 1, 2, 3, 4))
    ],
    "use gaming when steam is running | when I open steam, use gaming": [
        w.AddRule("Gaming", program="steam")
    ],
    "delete the bedtime rule": [w.DeleteRule("Bedtime")],
    "off when idle for ten minutes | lights off after 10 min of inactivity": [w.OffWhenIdle(10)],
    "night mode on": [w.NightHours(True)],
    "disable night hours": [w.NightHours(False)],
    "not now": [w.Do(Action.NOT_NOW)],
    "next scene": [w.Do(Action.NEXT_SCENE)],
    "Match my wallpaper | match the lights to my wallpaper | wallpaper": [w.Do(Action.WALLPAPER)],
    "undo that | put it back | revert my last change": [w.Do(Action.UNDO)],
    "a bit more": [w.Again(Size.SMALL)],
    "restore | re-apply the scene": [w.Restore()],
    "keep theirs": [w.KeepTheirs()],
    "blink the radiator": [w.Identify(these("radiator"))],
    "status? | is everything in sync?": [w.Question(Topic.STATUS)],
    "why is my RAM not changing? | the ram isn't changing": [w.Question(Topic.WHY, these("ram"))],
    "are the lights off? | are the lights on": [w.Question(Topic.POWER)],
    "is the RAM red? | what colour is the ram": [w.Question(Topic.COLOUR, these("ram"))],
    "how bright is it | what's my brightness": [w.Question(Topic.BRIGHTNESS)],
    "what devices do you see?": [w.Question(Topic.DEVICES)],
    "which scene is on": [w.Question(Topic.SCENE)],
    "list my scenes": [w.Question(Topic.SCENES)],
    "what can you do | do you support gradients?": [w.Question(Topic.HELP)],
    "are there any timers running": [w.Question(Topic.RULES)],
    "how many fans do i have": [w.Question(Topic.DEVICES, these("fans"))],
    "I'm about to record, make it red | I'm sick of blue, go red | no, red | set to red": [paint("red")],
    "movie time, dim the lights | dim the leds because my son is napping": [brightness(False)],
    "so bright, my eyes are sore": [brightness(False)],
    "half as bright | halve the brightness": [brightness(False, times=0.5)],
    "it looks kinda faded": [w.StepLevel(Level.SATURATION, True)],
    "perfect, make the ram red too": [paint("red", "ram")],
    "go back to the work scene": [w.UseScene("Work")],
    "a muted shade of gold": [paint("#ccb747")],
    "use the ocean one": [w.UseScene("Ocean")],
    "update the work scene with this": [w.SaveScene("Work")],
    "change red to blue | replace red with blue | blue instead of red": [w.Recolour("#ff0000", "#0000ff")],
    "leave only the ram lit | just the ram on": [
        w.Switch(True, these("ram")),
        w.Switch(False, Target(Scope.EXCEPT, ("ram",))),
    ],
    "save it under the name Black and Gold": [w.SaveScene("Black and Gold")],
    "the fans off except the top fans": [w.Switch(False, Target(Scope.THESE, ("fans",), ("top fans",)))],
    "leave the ram off": [w.Switch(False, these("ram"))],
    "keep the ram as it is and turn the rest off | don't touch the ram, lights off": [
        w.Switch(False, Target(Scope.EXCEPT, ("ram",)))
    ],
    "at 9pm lower the brightness to 30%": [w.DimAtNight(30, time(21))],
    "reddd :) | completely red from now on | not blue, go red | go red (it's my birthday)": [paint("red")],
    "red for the ram | the ram looks boring, make it red | red ram to go with my chair": [
        paint("red", "ram")
    ],
    "the ram's a bit dim": [brightness(True, "ram")],
    "ease up on the ram": [brightness(False, "ram")],
    "cosy cabin vibes": [look("cosy")],
    "idle timeout 10 minutes": [w.OffWhenIdle(10)],
    'save this as "Work (late)"': [w.SaveScene("Work (late)")],
    "scarlet red": [paint("scarlet")],
    "warm everything up | something warmer": [WARMER],
    "the gpu light is distracting, shut it off | i don't want the gpu lit": [w.Switch(False, these("gpu"))],
    "turn the pump ring down": [brightness(False, "pump ring")],
    "give the gpu the ram's colour | set the gpu to whatever the ram is": [w.Match("ram", these("gpu"))],
    "the a, d and q keys red | a d q red": [w.PaintKeys(("a", "d", "q"), "#ff0000")],
    "a slow pulse on the ram": [w.UseEffect("Breathing", these("ram"), speed=20)],
    "call the work scene Job | work should be named Job": [w.RenameScene("Work", "Job")],
    "i never use the work scene, delete it": [w.DeleteScene("Work")],
    "each evening at 8 use ocean": [w.AddRule("Ocean", time(20))],
    "off from 9am to 5 | off from 9 to 5pm": [w.AddRule(None, time(9), time(17))],
    "go blue at 8pm": [w.AddRule(None, time(20), shows=paint("blue"))],
    "which of the scenes came with the app?": [w.Question(Topic.SCENES)],
    "what shade has the ram ended up": [w.Question(Topic.COLOUR, these("ram"))],
    "keys red | paint the keys red | do the keys in red": [paint("red", "keyboard")],
    "keys 1-5 red | 1 to 5 keys red": [w.PaintKeys(("1-5",), "#ff0000")],
    "enter and escape red": [w.PaintKeys(("enter", "escape"), "#ff0000")],
    "wasd red n the ram blue": [paint("blue", "ram"), w.PaintKeys(("wasd",), "#ff0000")],
    "turn it back on | switch them back on again | put it all back on": [w.Switch(True)],
    "set it back to red | change it all back to red": [paint("red")],
    "turn it back up": [brightness(True)],
    "turn the ram back off": [w.Switch(False, these("ram"))],
    "dim the ram to half | lower the ram to 50%": [w.SetLevel(Level.BRIGHTNESS, 50, these("ram"))],
    "something calm and cosy | warm and cosy": [look("cosy")],
    "ocean 6-9pm": [w.AddRule("Ocean", time(18), time(21))],
    "work on weekdays from 8:30 to 5": [w.AddRule("Work", time(8, 30), time(17), (0, 1, 2, 3, 4))],
    "make it look like lava | something that looks like lava": [look("lava")],
    "mint green": [paint("mintgreen")],
    "rose gold": [paint("rosegold")],
    "set the ram too red": [paint("red", "ram")],
    "red on the left and blue on the right": [
        w.Paint(("#ff0000", "#0000ff"), across=Across.RIGHT),
    ],
    "dial the red back | turn down the red | tone the red down | take some red out": [
        w.Tint("#ff0000", False)
    ],
    "its to bright | too bright, fix it": [brightness(False)],
    "crank the brightness": [brightness(True)],
    "too fast, chill | too fast, turn it down | the wave is too fast": [w.StepSpeed(False)],
    "too blue, tone it down": [w.Tint("#0000ff", False)],
    "too bright, turn it down a lot": [brightness(False, size=Size.LARGE)],
    "make it move in waves": [w.Move(Motion.WAVE)],
    "not green, red | change the lights too red": [paint("red")],
    "gpu matches the ram": [w.Match("ram", these("gpu"))],
    "every evening from 7 to 10 use ocean": [w.AddRule("Ocean", time(19), time(22))],
    "this white is too cold": [WARMER],
    "mirror the ram onto the gpu | mirror the ram to the gpu | the gpu should mirror the ram": [
        w.Match("ram", these("gpu"))
    ],
    "call the work scene Job instead | call the work one Job": [w.RenameScene("Work", "Job")],
    "work on weekdays 9 to 5 | work m-f 9-17": [w.AddRule("Work", time(9), time(17), (0, 1, 2, 3, 4))],
    "off on saturday and sunday": [w.AddRule(None, days=(5, 6))],
    "stop following the wallpaper": [w.Do(Action.STOP_FOLLOWING)],
    "what colours are in ocean?": [w.Question(Topic.SCENE, scene="Ocean")],
    "night mode from 10pm to 6am": [w.NightHours(True, time(22), time(6))],
}
REFUSED = sentences(
    """don't make it red | don’t turn it off | not red | not warmer | anything but red | never mind
    red or green | red? | lights off? | should the lights be off | red then blue | on and off | a bit red
    the lights are red | the lights turned red | i turned the lights off | it was too bright
    if it rains make it blue | off in ten minutes | red for an hour | lights off tomorrow | off at 11
    lights on at 7am | ram off at 11pm | off on monday | dim and turn off at 11pm
    turn off the tv | kitchen lights off | mouse red | turn off my pc | turn on the fan | disable the keyboard
    turn the fans down | fans 50% | make the fans faster | cool down my gpu | make the room warmer
    increase the ram | turn up | let's go out | play jazz | make dinner | change my wallpaper | cool
    bed | flight off | office | bad | facade | turn off the lcd | fan 2 brighter
    turn the red off | swap red and blue | make light blue | dim the lights 50% | brightness 150%
    turn the cooler down | set the cooler to 50% | make half the lights red | turn some lights off
    dim the blue lights | can the ram do rainbow? | more power | level 3 | way to bright | remove sunset
    undo everything | dim and warm the fans | everything else off | wasd red and the rest blue
    I'm in the kitchen, lights on | I'm playing a record, turn it down | I'm buying a hat, red | red, wait
    make it red, no | lights off, I'm kidding | lights off, I'm leaving in an hour | my son said, lights off
    brighten to 80% at 9pm | brightness 50% at 8am | too bright at night | dim at 10pm on weekdays
    save this as black and gold | I want a white keyboard | ugh, blue | blue moon | dinner at 7pm
    the fans are loud, turn them off | the street lights are harsh, turn them off
    the font is ugly, make it red | off every morning | keep it up | hide the keyboard
    i don't want the lights off | the light from the fridge is harsh, turn it off
    the ram is fine, make everything red | make it red, I changed my mind | make it red, it was a whim
    the moment the match is over, lights off | red (tomorrow) | my son wants red | i don't want the ram off
    is my gpu overheating? | which colour would suit my desk? | is it red? make it blue | off from 9 to 5
    double the ram | replace the fans | change the gaming scene | turn off the cpu | if it rains use ocean
    red ram, fix it | try red out | enter red | blue on the left | gpu at 80 | change my wallpaper theme
    sunset is a dull name, call it dusk | off on weekdays 9 to 5 | gaming on weekends 9 to 5
    the gpu matches the ram | dim the blue ram | on and on | hello again | back off | back up
    that looks like a sunset | the top fans look like the ram | my buddy's rig looks like a christmas tree
    we adopted a kitten, black and white | his pc is just a box, no lights | i met him, very bright
    the top fans on the cooler red | show me rainbow colers
    turn off the fans and ram and gpu red | 300,0,0 | save this as work at 5pm | \udcff\x1b[2J"""
)


@pytest.mark.parametrize(
    ("text", "wishes"), [(text, wishes) for texts, wishes in UNDERSTOOD.items() for text in sentences(texts)]
)
def test_understood(text, wishes):
    assert understand(text, KNOWN) == Understood(tuple(wishes))


@pytest.mark.parametrize(
    "text", [*REFUSED, "", "red " * 500, "red" * 1000], ids=lambda text: ascii(text[:40])
)
def test_refused_in_one_line_with_sentences_that_work(text):
    refusal = understand(text, KNOWN)
    assert isinstance(refusal, Refusal) and refusal.reason.isprintable()
    assert len(refusal.nearest) <= 3
    assert all(isinstance(understand(each, KNOWN), Understood) for each in refusal.nearest)


def test_the_nearest_sentences_keep_the_owners_zone_and_colour():
    assert "Make the gpu teal" in understand("could the gpu be sort of teal on tuesday", KNOWN).nearest


@pytest.mark.parametrize(
    ("text", "wishes"),
    [
        ("back red", [paint("red", "back")]),
        ("back off", [w.Switch(False, these("back"))]),
        ("far fans dimmer", [brightness(False, "far fans")]),
        ("ocean red", [paint("red", "ocean")]),
        ("do not touch red", [paint("red", "do not touch")]),
        ("lights off", [w.Switch(False)]),
        ("make everything red", [paint("red")]),
        ("use the red scene", [w.UseScene("Red")]),
        ("red", None),
        ("sky blue", None),
        ("not red", None),
    ],
)
def test_names_that_are_also_words(text, wishes):
    names = dict(zip("ABCDEF", ["Back", "Far fans", "Ocean", "Sky", "Do not touch", "Lights"], strict=True))
    known = Known.of(Rig(devices={"hub": device("Hub", "strip", names)}), scenes=["Red"])
    assert getattr(understand(text, known), "wishes", None) == (wishes and tuple(wishes))


def test_a_word_of_a_name_that_is_also_an_appliance_is_not_switched():
    known = Known(zones=("wifi antenna",))
    assert isinstance(understand("turn off the wifi", known), Refusal)
    assert understand("turn off the wifi light", known).wishes == (w.Switch(False, these("wifi")),)


def test_a_tinged_colour_is_one_colour_between_the_two():
    ((colour,),) = (wish.colours for wish in understand("reddish orange", KNOWN).wishes)
    assert parse_colour("red") < colour < parse_colour("orange")


def test_numbered_zones_share_their_name():
    known = Known(zones=("ram 1", "ram 2", "ram 3"))
    assert understand("ram 1 and 3 red", known).wishes == (paint("red", "ram 1", "ram 3"),)
    assert understand("last ram stick red", known).wishes == (paint("red", "ram 3"),)
    assert isinstance(understand("ram 1 and 4 red", known), Refusal)


@pytest.mark.parametrize("known", [KNOWN, Known()], ids=["a rig", "no devices"])
def test_suggestions_fit_the_rig(known):
    offered = suggestions(known)
    assert len(offered) >= 4 and any("RAM" in each for each in offered) == bool(known.zones)
    assert all(isinstance(understand(each, known), Understood) for each in offered)


def test_every_look_is_made_for_leds_and_answers_to_each_of_its_names():
    assert len(looks()) >= 100
    for name, entry in looks().items():
        assert all(max(bytes.fromhex(colour)) == 255 for colour in entry.colours.split()), name
        for spoken in filter(None, [name, *entry.also.split(",")]):
            assert understand(spoken, Known()) == Understood((look(name),)), spoken


def test_a_colour_is_the_same_in_chat_as_in_a_command():
    for name in (*ON_LEDS, "pale green", "deep red", "dark teal", "ice blue"):
        assert understand(name, Known()) == Understood((w.Paint((parse_colour(name),)),)), name


def a_phrase_for_each_word():
    for first in sorted(common().spellings):
        common().starting((first,))  # spells its phrases out
    return {meanings[0]: " ".join(phrase) for phrase, meanings in sorted(common()._meanings.items())}


SAMPLES = a_phrase_for_each_word()
PIECES = [text for word, text in SAMPLES.items() if word.kind != "look"]
PIECES += ["ram", "fans", "aio", "wasd", "esc", "work", "red", "50%", "-5", "11pm", "7:30", "fire"] * 8


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=5).map(" ".join) | st.text(max_size=20))
def test_any_words_give_a_refusal_or_wishes_for_what_the_rig_has(text):
    answer = understand(text, KNOWN)
    assert isinstance(answer, Refusal) or answer.wishes
    for wish in getattr(answer, "wishes", ()):
        names = getattr(wish, "target", w.ALL).names
        assert bool(select(RIG, names)) == bool(names)
        assert not hasattr(wish, "keys") or keys_named(wish.keys, KEYS)

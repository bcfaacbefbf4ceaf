"""Commands for named scenes and rules."""

import os
from argparse import Namespace
from pathlib import Path

from app.cli.asking import ask
from app.cli.caller import as_typed, is_file
from app.cli.lighting import AUTHOR, declare
from app.cli.output import print_json, say
from app.cli.styled import Styled, print_table
from app.errors import BadInput
from app.lighting.rules import NamedRule
from app.service import requests
from app.service.replies import SceneList

PROFILE_ENDINGS = (".orp", ".json")


def scene(arguments: Namespace) -> int:
    names = (arguments.save, arguments.capture, arguments.from_profile, arguments.delete, arguments.recover)
    if "" in (arguments.name, *names):
        raise BadInput("A scene needs a name.")
    if arguments.name or arguments.step:
        request = requests.Apply(scene=arguments.name or "", scene_step=arguments.step or 0, author=AUTHOR)
        return declare(arguments, request)
    reply = ask(arguments, _about_scenes(arguments))
    if reply.message:
        say(reply.message)
    if arguments.json:
        print_json({"scenes": reply.scenes, "active": reply.active, "recoverable": reply.recoverable})
    elif not reply.message:
        print_table(("Scene", "Palette", ""), (_scene_row(name, reply) for name in reply.scenes))
        if reply.recoverable:
            say(f"`holdlight scene --recover NAME` brings back: {', '.join(reply.recoverable)}.")
    return 0


def _about_scenes(arguments: Namespace) -> requests.Asks[SceneList]:
    if arguments.save:
        return requests.SaveScene(arguments.save)
    if arguments.capture:
        return requests.CaptureScene(arguments.capture)
    if profile := arguments.from_profile:
        path = Path(profile)
        name = path.stem if path.suffix.lower() in PROFILE_ENDINGS else path.name
        by_file = is_file(profile) or path.name != profile
        return requests.CaptureScene(name, os.fsencode(as_typed(profile) if by_file else profile))
    if arguments.rename:
        return requests.RenameScene(*arguments.rename)
    if arguments.delete:
        return requests.DeleteScene(arguments.delete)
    return requests.RecoverScene(arguments.recover) if arguments.recover else requests.Scenes()


def _scene_row(name: str, reply: SceneList) -> tuple[str | Styled, ...]:
    from app.cli.table import swatches

    scene, active = reply.scenes[name], reply.active
    mark = ("active, edited" if active.edited else "active") if active and active.name == name else ""
    return name, f"follows the {scene.follows.subject}" if scene.follows else swatches(scene.palette), mark


def rules(arguments: Namespace) -> int:
    if arguments.not_now:
        return declare(arguments, requests.NotNow())
    reply = ask(arguments, requests.Rules())
    if arguments.json:
        print_json({"rules": reply.rules, "in_force": reply.in_force})
    elif reply.rules:
        print_table(("Rule", "What it does", ""), (_rule_row(each, reply.in_force) for each in reply.rules))
    else:
        say("There are no rules. Add one on the window's Rules tab, or in settings.toml.")
    problems = [each.problem for each in reply.rules if each.problem]
    for problem in problems:
        say(problem)
    return 1 if problems else 0


def _rule_row(named: NamedRule, in_force: str) -> tuple[str, ...]:
    if named.problem or named.rule is None:
        state = "not used"
    elif not named.rule.enabled:
        state = "turned off"
    else:
        state = "in force" if named.name == in_force else ""
    return named.title, named.rule.describe() if named.rule else "", state

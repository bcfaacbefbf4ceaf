"""The manual is tested against the product."""

import re
import shlex
import tomllib
from pathlib import Path

import msgspec
from PIL import Image

from app.cli.parser import build_parser
from app.desktop.places import find_places
from app.lighting.rig import DeviceFacts, Identity, Rig, ZoneFacts
from app.lighting.rules import Rule
from app.storage.documents import read_document
from app.storage.rules import read_rules
from app.storage.settings import Settings
from tests.support.product import holdlight

ROOT = Path(__file__).parent.parent


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def test_the_settings_shown_are_all_of_them_and_the_defaults():
    shown = tomllib.loads(blocks("files.md", "toml")[0])
    sections = msgspec.structs.asdict(Settings())
    assert shown == {
        name: part if name in ("version", "rules") else msgspec.structs.asdict(part)
        for name, part in sections.items()
    }


def test_the_rules_shown_are_valid_and_have_every_key():
    tables = tomllib.loads(blocks("scenes.md", "toml")[0])["rules"]
    assert [each.problem for each in read_rules(tables)] == ["", ""]
    assert {key for table in tables.values() for key in table} == set(Rule.__struct_fields__)


def test_the_rig_shown_is_valid_and_has_every_key(home):
    (home / "rig.toml").write_text(text := blocks("files.md", "toml")[1])
    assert read_document(home / "rig.toml", Rig).devices["x870e-aorus"].zone("ARGB_V2_1").leds == 48
    device = tomllib.loads(text)["devices"]["x870e-aorus"]
    for table, schema in (
        (device, DeviceFacts),
        (device["openrgb"], Identity),
        (device["zones"]["ARGB_V2_1"], ZoneFacts),
    ):
        assert set(table) == set(schema.__struct_fields__)


async def test_every_command_shown_runs_in_the_demo(home, monkeypatch):
    monkeypatch.chdir(home)
    Image.new("RGB", (16, 16), "teal").save("picture.png")
    settings = find_places(demo=True).settings
    settings.parent.mkdir(parents=True)
    settings.write_text(f"[wallpaper]\npath = '{home / 'picture.png'}'\n")
    for line in "".join(blocks("commands.md", "sh")).splitlines():
        result = await holdlight("--demo", *shlex.split(line, comments=True)[1:])
        # Doctor rightly objects that the named wallpaper is not being followed, as no app is running.
        assert result.status == int("doctor" in line), (line, result)


def test_every_command_is_in_the_manual():
    page = (ROOT / "docs/commands.md").read_text()
    commands = re.findall(r"^    (\w+)", build_parser().format_help(), re.MULTILINE)
    assert len(commands) > 15
    assert [name for name in commands if not re.search(rf"(holdlight |`){name}\b", page)] == []


def test_links_lead_somewhere():
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")):
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), (page.name, target)

import asyncio
import contextlib
import re
import struct
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from openrgb.utils import ControllerData

from app.desktop.sockets import dial
from app.errors import Unreachable
from app.hardware.decode import Decoder
from app.hardware.link import Link, NoReadback
from app.hardware.packets import HEADER, ProtocolError, sized
from app.hardware.simulator.catalogue import build, catalogue
from app.hardware.simulator.encode import describe
from tests.support.product import simulated
from tests.support.real_server import HUB, KEYBOARD, openrgb_command, stick

MODELS = list(catalogue())


async def opened(host, port, newest=6):
    link = await Link.connect(host, port, dial, newest)
    try:
        await link.agree()
    except BaseException:
        link.close()
        raise
    return link


@pytest.mark.parametrize("model", MODELS)
def test_protocol_4_reads_as_openrgb_python_reads_it(model):
    body = describe(build(model).reported, 4)
    ours, theirs = Decoder(4).device(0, body), ControllerData.unpack(sized(body), 4)
    assert (ours.name, ours.location, len(ours.colours)) == (
        theirs.name,
        theirs.metadata.location,
        3 * len(theirs.colors),
    )
    assert [(mode.name, mode.flags) for mode in ours.modes] == [
        (mode.name, mode.flags) for mode in theirs.modes
    ]
    assert [(zone.name, zone.size) for zone in ours.zones] == [
        (zone.name, zone.num_leds) for zone in theirs.zones
    ]


async def test_the_real_server_gives_one_model_on_every_protocol(openrgb):
    openrgb.configure([stick(0x70)], [KEYBOARD, HUB], strip_leds=20).start()
    link = await opened("127.0.0.1", openrgb.port)
    with contextlib.closing(link):
        newest = [await link.read(handle) for handle in await link.handles()]
    assert link.protocol == 6
    assert any(zone.matrix for device in newest for zone in device.zones)

    def comparable(device):
        return replace(device, handle=0, modes=tuple(replace(mode, value=0) for mode in device.modes))

    for protocol in (3, 4, 5):
        link = await opened("127.0.0.1", openrgb.port, newest=protocol)
        with contextlib.closing(link):
            older = [await link.read(handle) for handle in await link.handles()]
        assert list(map(comparable, older)) == list(map(comparable, newest))


@pytest.mark.parametrize("protocol", [4, 6])
async def test_openrgbs_own_client_lists_the_simulator(protocol, home):
    waiting = [build(model) for model in MODELS]
    async with simulated([], protocol) as simulator:
        client = ["--client", simulator.address, "--noautoconnect", "--config", home, "--list-detailed"]
        # It prints whatever has arrived after a moment, so it is asked again for the rest.
        for _ in range(30):
            simulator.plug(waiting)
            listing = await asyncio.to_thread(
                subprocess.check_output, [*openrgb_command(), *client], text=True
            )
            for machine, block in zip(list(waiting), re.split(r"(?m)^\d+: ", listing)[1:], strict=False):
                device = machine.reported
                for name in (
                    device.name,
                    device.location,
                    *(each.name for each in device.zones + device.modes),
                ):
                    assert name in block
                assert len(re.findall("LED|Key: ", block.partition("LEDs:")[2])) == len(device.colours) // 3
                waiting.remove(machine)
            if not waiting:
                break
    assert not waiting


@pytest.mark.parametrize(("offered", "spoken"), [(3, 3), (4, 4), (5, 5), (6, 6)])
async def test_the_protocol_spoken(offered, spoken):
    async with simulated([build("g810")], offered) as simulator:
        with contextlib.closing(await opened("127.0.0.1", simulator.port)) as link:
            (handle,) = await link.handles()
            assert (link.protocol, (await link.read(handle)).zones[0].slots) == (spoken, 117)


async def test_a_request_for_an_unknown_id_ends_without_losing_the_connection():
    async with simulated([build("ene")]) as simulator:
        with contextlib.closing(await opened("127.0.0.1", simulator.port)) as link:
            with pytest.raises(NoReadback):
                await link.read(999)
            assert (await link.read(*await link.handles())).name == "ENE DRAM"


@pytest.mark.parametrize(
    ("greeting", "cause"),
    [
        (HEADER.pack(b"ORGB", 0, 40, 2**31), "past the limit"),
        (b"HTTP/1.1 400 Bad Request\r\n\r\n", "does not speak"),
        (HEADER.pack(b"ORGB", 0, 40, 4) + struct.pack("<I", 2), "0.7 or newer"),
    ],
)
async def test_a_wrong_server_is_refused_with_the_cause(greeting, cause):
    async def greet(reader, writer):
        await reader.read(1)
        writer.write(greeting)
        writer.close()

    async with await asyncio.start_server(greet, "127.0.0.1", 0) as server:
        with pytest.raises((Unreachable, ProtocolError), match=cause):
            await opened(*server.sockets[0].getsockname())


def test_garbage_in_strings_and_an_unknown_type_are_survived():
    body = describe(build("ene", serial="\udcff\udcfe\x1b[2J").reported, 4)
    device = Decoder(4).device(0, struct.pack("<i", 77) + body[4:])
    assert (device.kind, device.serial.isprintable()) == ("other", True)


@settings(max_examples=1500, derandomize=True, deadline=None)
@given(st.sampled_from(["aorus", "g810", "msi"]), st.sampled_from([4, 5, 6]), st.data())
def test_a_damaged_description_decodes_soundly_or_is_refused(model, protocol, data):
    intact = describe(build(model).reported, protocol)
    decoder, body = Decoder(protocol), bytearray(intact)
    decoder.device(0, intact)
    for at, junk in data.draw(
        st.lists(st.tuples(st.integers(0, len(body)), st.binary(max_size=4)), min_size=1, max_size=4)
    ):
        body[at : at + data.draw(st.sampled_from([len(junk), 1, 5000]))] = junk
    try:
        device = decoder.device(0, bytes(body))
    except ProtocolError:
        return
    assert all(len(device.colours_of(zone)) == zone.slots * 3 for zone in device.zones)
    assert device == Decoder(protocol).device(0, bytes(body))

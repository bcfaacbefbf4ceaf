"""What the owner can do when OpenRGB does not answer."""

from typing import TYPE_CHECKING

from app.hardware.connection import Connection

if TYPE_CHECKING:
    from app.desktop.openrgb_copies import Copy


def server_remedy(connection: Connection) -> str:
    from app.desktop import openrgb_program

    host, port = connection.address
    if host != openrgb_program.LOOPBACK:
        return f"Check that OpenRGB's SDK server runs on {host}, or give another address."
    if connection.silent:
        return "Something listens there but does not answer. If it is OpenRGB, it may be frozen: restart it."
    program, command = openrgb_program.this_computers(), openrgb_program.typed_command(port)
    if copy := program.open_copy():
        return _for_open_copy(copy, connection.address, command)
    if program.failure:
        return f"{program.failure} To see what it says, run: {command}"
    if openrgb_program.find():
        return f"Start it with: {command}"
    return f"Install OpenRGB from openrgb.org, then run: {command}"


def _for_open_copy(copy: "Copy", address: tuple[str, int], command: str) -> str:
    """Its tab and button have the same names in 0.9 and 1.0."""
    from app.desktop.openrgb_copies import Doing

    name = "OpenRGB's service" if copy.service else "OpenRGB"
    restart = "restart it in Windows' Services." if copy.service else f"close it and run: {command}"
    if copy.doing is Doing.SERVICE_STOPPED:
        return f"{name} is stopped. Start it in Windows' Services."
    if copy.doing is Doing.STARTING:
        return f"{name} is starting. If it has not answered in a minute, {restart}"
    if copy.addresses and address not in copy.addresses:
        elsewhere = " and ".join(f"{host}:{port}" for host, port in copy.addresses)
        other_way = "." if copy.service else f", or {restart}"
        return f"{name} is running, and listens at {elsewhere}. Give Holdlight that address{other_way}"
    if copy.service:
        return f"{name} runs, but does not answer there. Check the port, or {restart}"
    trouble = "its server is off" if copy.doing is Doing.SERVER_OFF else "does not answer there"
    return (
        f"OpenRGB is open, but {trouble}. On its SDK Server tab, set Server Host to {address[0]} "
        f"and Server Port to {address[1]}, and press Start Server. Or {restart}"
    )

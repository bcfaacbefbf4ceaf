"""What the owner can do when OpenRGB does not answer."""

from app.hardware.connection import Connection


def server_remedy(connection: Connection) -> str:
    from app.desktop import openrgb_program

    host, port = connection.address
    if host != "127.0.0.1":
        return f"Check that OpenRGB's SDK server runs on {host}, or give another address."
    if connection.silent:
        return "Something listens there but does not answer. If it is OpenRGB, it may be frozen: restart it."
    program = openrgb_program.find()
    command = " ".join(openrgb_program.server_command(program or ["openrgb"], port))
    return (
        f"Start it with: {command}" if program else f"Install OpenRGB from openrgb.org, then run: {command}"
    )

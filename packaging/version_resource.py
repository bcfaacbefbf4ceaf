"""What Windows shows of a program: in its properties, in Task Manager, and over its notifications."""

from packaging.version import Version
from PyInstaller.utils.win32 import versioninfo as info

from app import __version__

US_ENGLISH, UNICODE = 0x0409, 0x04B0


def version_resource(program: str) -> info.VSVersionInfo:
    numbers = (*Version(__version__).release, 0)
    texts = {
        "FileDescription": "Holdlight",
        "ProductName": "Holdlight",
        "FileVersion": __version__,
        "ProductVersion": __version__,
        "OriginalFilename": f"{program}.exe",
        "LegalCopyright": "GPL-3.0-or-later",
    }
    table = info.StringTable(
        f"{US_ENGLISH:04X}{UNICODE:04X}", [info.StringStruct(*each) for each in texts.items()]
    )
    return info.VSVersionInfo(
        ffi=info.FixedFileInfo(filevers=numbers, prodvers=numbers),
        kids=[
            info.StringFileInfo([table]),
            info.VarFileInfo([info.VarStruct("Translation", [US_ENGLISH, UNICODE])]),
        ],
    )

"""Reads the key files that desktops use: desktop entries, KDE's and nitrogen's settings."""

from app.errors import HoldlightError


def sections(text: str, name: str) -> dict[str, dict[str, str]]:
    """The groups of the file called `name`, with keys in lower case. KDE's `[A][B]` becomes `A][B`."""
    from configparser import ConfigParser, Error  # every command loads this module, and few read such a file

    parser = ConfigParser(interpolation=None, strict=False, delimiters="=", allow_no_value=True)
    # Indentation means nothing to desktops, where ConfigParser would continue the line above.
    lines = (line.lstrip() for line in text.split("\n"))
    try:
        parser.read_file(["[ungrouped]", *lines], name)
    except Error as error:
        raise HoldlightError(f"{name} is damaged: it is not a list of keys and values.") from error
    return {group: {key: value or "" for key, value in parser.items(group)} for group in parser.sections()}

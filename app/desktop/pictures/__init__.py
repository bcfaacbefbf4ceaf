"""Image files as palettes and thumbnails. Importing this loads neither Pillow nor Qt."""

from functools import partial
from pathlib import Path

from app.desktop.pictures.picture import Picture, readable_name, refusal

__all__ = ["Picture", "picture_of", "read_picture", "readable_name"]

DEADLINE = 30.0


def read_picture(path: Path) -> Picture:
    """Decodes in this thread, with no cache. Raises BadInput, naming the file and the cause."""
    from app.desktop.pictures.summary import summarise

    return summarise(path)


async def picture_of(path: Path, cache: Path) -> Picture:
    """Like `read_picture`, but from the folder `cache` or else a child process, which cancelling ends."""
    import asyncio

    from app.desktop.child import ChildFailed, in_child
    from app.desktop.pictures.cache import remembered

    try:
        async with asyncio.timeout(DEADLINE):
            return await remembered(path, cache, lambda: in_child(partial(read_picture, path)))
    except TimeoutError:
        raise refusal(path, f"it took more than {DEADLINE:g} seconds") from None
    except ChildFailed as failure:
        raise refusal(path, str(failure).rstrip(".")) from failure

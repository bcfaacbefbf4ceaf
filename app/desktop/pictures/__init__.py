"""Image files as palettes and thumbnails. Importing this loads neither Pillow nor Qt."""

from pathlib import Path

from app.desktop.pictures.picture import Picture, readable_name, refusal

__all__ = ["Picture", "picture_of", "read_picture", "readable_name"]


def read_picture(path: Path) -> Picture:
    """Decodes in this thread, with no cache. Raises BadInput, naming the file and the cause."""
    from app.desktop.pictures.summary import summarise

    return summarise(path)


async def picture_of(path: Path, cache: Path) -> Picture:
    """Like `read_picture`, but from the folder `cache` or else a child process, which cancelling ends."""
    import asyncio
    from threading import Event

    from app.desktop.pictures.cache import remembered
    from app.desktop.pictures.child import DEADLINE, read_in_child

    abandoned = Event()
    try:
        async with asyncio.timeout(DEADLINE):
            return await asyncio.to_thread(remembered, path, cache, lambda: read_in_child(path, abandoned))
    except TimeoutError:
        raise refusal(path, f"it took more than {DEADLINE:g} seconds") from None
    finally:
        abandoned.set()

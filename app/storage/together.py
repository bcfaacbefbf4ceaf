"""Changes text files and the journal as one. The journal says how to take the files back until it commits."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from app.errors import HoldlightError
from app.storage.failures import StorageError
from app.storage.journal import Journal
from app.storage.text_files import read_text, write_text


class Rewrite(Struct, frozen=True):
    before: str | None  # None if there was no file
    after: str


@contextmanager
def together(journal: Journal, texts: Mapping[Path, str]) -> Iterator[None]:
    """The block is a transaction. The files keep these texts only if it commits."""
    database = journal.database
    rewrites = {path: Rewrite(read_text(path), text) for path, text in texts.items()}
    rewrites = {path: each for path, each in rewrites.items() if (each.before or "") != each.after}
    with database.transaction():
        for path, rewrite in rewrites.items():
            journal.remember(_key(path), rewrite)
    database.flush()
    try:
        for path, rewrite in rewrites.items():
            write_text(path, rewrite.after)
        with database.transaction():
            yield
            for path in rewrites:
                journal.forget(_key(path))
    except BaseException:
        for path in rewrites:
            take_back(journal, path)
        raise
    database.flush()


def take_back(journal: Journal, path: Path) -> None:
    """Undoes a rewrite that was never committed, unless the owner has edited the file since."""
    rewrite = journal.recall(_key(path), Rewrite, None)
    if rewrite is None:
        return
    if read_text(path) == rewrite.after:
        try:
            if rewrite.before is None:
                path.unlink()
            else:
                write_text(path, rewrite.before)
        except (HoldlightError, OSError) as problem:
            raise StorageError(f"{path} is from an import that did not finish. {problem}") from problem
    with journal.best_effort():  # a record that stays is harmless, as the file no longer has that text
        journal.forget(_key(path))


def _key(path: Path) -> str:
    return f"unfinished {path.name}"

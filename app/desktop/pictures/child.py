"""Decoding in a short-lived process, which takes the decoders' memory and any crash away with it."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from threading import Event

import msgspec

from app.desktop.pictures.picture import Picture, refusal
from app.errors import BadInput

DEADLINE = 30.0
GLANCE = 0.05  # seconds between looks at whether the answer is still wanted


def read_in_child(path: Path, abandoned: Event) -> Picture:
    """Blocks until the child has gone. Setting `abandoned` kills it."""
    ask = _ask_frozen if getattr(sys, "frozen", False) else _ask_interpreter
    try:
        reply = ask(path, abandoned)
    except OSError as error:
        raise refusal(path, f"the decoder did not start ({error})") from error
    if not reply:
        raise refusal(path, "the decoder stopped without an answer")
    answer: Picture | str = msgspec.msgpack.decode(reply, type=Picture | str)
    if isinstance(answer, str):
        raise BadInput(answer)
    return answer


def _ask_interpreter(path: Path, abandoned: Event) -> bytes:
    # Not multiprocessing, whose children import from the current folder, fail once it is deleted, and leave
    # a tracker process behind.
    command = [sys.executable, "-P", "-m", __name__, str(path)]
    flags = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, creationflags=flags
    ) as child:
        while not abandoned.is_set():
            try:
                reply, _ = child.communicate(timeout=GLANCE)
            except subprocess.TimeoutExpired:
                continue
            return b"" if child.returncode else reply
        child.kill()
    return b""


def _ask_frozen(path: Path, abandoned: Event) -> bytes:
    """A frozen build has no interpreter to run, but its `freeze_support()` answers to multiprocessing."""
    import multiprocessing

    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    child = context.Process(target=_answer, args=(path, theirs.send_bytes), daemon=True)
    with ours:
        with theirs:
            child.start()
        try:
            while not abandoned.is_set():
                if ours.poll(GLANCE):
                    return ours.recv_bytes()
        except (EOFError, BrokenPipeError):
            return b""
        finally:
            child.kill()
            child.join()
    return b""


def _answer(path: Path, send: Callable[[bytes], object]) -> None:
    from app.desktop.pictures.summary import summarise

    try:
        send(msgspec.msgpack.encode(summarise(path)))
    except BadInput as error:
        send(msgspec.msgpack.encode(str(error)))


if __name__ == "__main__":
    _answer(Path(sys.argv[1]), sys.stdout.buffer.write)

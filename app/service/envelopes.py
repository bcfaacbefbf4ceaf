"""A request and its reply, as they cross the local socket."""

import msgspec
from msgspec import Struct

from app.errors import BadInput, HoldlightError, Unreachable
from app.service.local_socket import MAX_REQUEST
from app.service.replies import Reply
from app.service.requests import Request

ERRORS = {error.exit_status: error for error in (HoldlightError, BadInput, Unreachable)}


class Envelope(Struct, frozen=True):
    request: Request
    server: str = ""  # the one that the command named


class Answer(Struct, frozen=True):
    reply: Reply | None = None
    error: str = ""
    exit_status: int = 1


def pack(envelope: Envelope) -> bytes:
    """Also checks it, so that a request means the same with and without a running app."""
    try:
        data = msgspec.json.encode(envelope)
    except (msgspec.MsgspecError, UnicodeError, OverflowError) as problem:
        raise _not_understood(problem) from problem
    if len(data) > MAX_REQUEST:
        raise BadInput(f"The request is longer than the limit of {MAX_REQUEST // 1024} KiB.")
    unpack(data)
    return data


def unpack(data: bytes) -> Envelope:
    try:
        return msgspec.json.decode(data, type=Envelope)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as problem:
        raise _not_understood(problem) from problem


def refusal(message: str, exit_status: int) -> Answer:
    text = message.encode(errors="replace").decode()  # a file's name need not be valid text
    return Answer(error=text, exit_status=exit_status)


def reply_in(message: bytes) -> Reply:
    try:
        answer = msgspec.json.decode(message, type=Answer)
    except msgspec.DecodeError as problem:
        raise HoldlightError(
            f"The running Holdlight's answer cannot be read ({problem}). After an upgrade, restart it."
        ) from problem
    if answer.reply is None:
        raise ERRORS[answer.exit_status](answer.error)
    return answer.reply


def _not_understood(problem: Exception) -> BadInput:
    return BadInput(f"The request cannot be understood: {problem}.")

"""A Messages endpoint on loopback that follows a script, for the real SDK to talk to."""

import contextlib
import json
import os
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest import mock

KEY = "sk-ant-dummy-for-tests"


@dataclass
class Says:
    """One streamed message. A block is text, a tool call from `use`, or a content block as a dict."""

    blocks: tuple
    stop: str | None = None
    usage: dict = field(default_factory=lambda: {"input_tokens": 1000, "output_tokens": 100})
    ending: str = "whole"  # or cut, reset, overloaded or hang, each before the last few events


@dataclass
class Refuses:
    status: int
    message: str = "no"
    headers: dict = field(default_factory=lambda: {"retry-after-ms": "1"})


def says(*blocks, **options):
    return Says(blocks, **options)


def use(tool, /, **arguments):
    return {"type": "tool_use", "name": tool, "input": arguments}


def sets(**values):
    return says(use("set_lighting", **values))


def claim(kind, *zones, **fields):
    return {"kind": kind, "zones": list(zones), **fields}


def finishes(words, *claims):
    return says(use("finish", words=words, claims=list(claims)))


def audits(agrees=True, reason="It is what was asked for."):
    return says(use("audit", reason=reason, agrees=agrees))


class Endpoint(ThreadingHTTPServer):
    """Takes the agent's answers from `agent` and the auditor's from `auditor`. The last of each repeats.

    An answer may be a function, which is called on the server's thread and returns the answer.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.agent, self.auditor = [Refuses(400, "no script")], [audits()]
        self.agent_requests, self.audit_requests, self.keys = [], [], set()
        self.headers = []
        self.closing = threading.Event()

    def script(self, *answers):
        self.agent = list(answers)

    def told(self, index=-1):
        """The last thing that the agent was told in one of its requests."""
        block = self.agent_requests[index]["messages"][-1]["content"][-1]
        return block.get("content") or block["text"]


class NoChild:
    """Makes the child's calls in this process, which spares each turn a second of imports."""

    async def call(self, function):
        return function()

    async def stream(self, function, on_progress):
        return await function(on_progress)

    async def aclose(self):
        pass


@contextlib.contextmanager
def scripted_endpoint():
    """Points the SDK, in this process and its children, at an endpoint with a dummy key."""
    with Endpoint() as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            with (
                mock.patch.dict(os.environ, ANTHROPIC_BASE_URL=server.url, ANTHROPIC_API_KEY=KEY),
                mock.patch("app.agent.model.api.Child", NoChild),
            ):
                yield server
        finally:
            server.closing.set()
            server.shutdown()
            thread.join()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        audit = body["messages"][0]["content"][0]["text"].startswith("You are the auditor")
        seen, script = (
            (server.audit_requests, server.auditor) if audit else (server.agent_requests, server.agent)
        )
        server.keys.add(self.headers["authorization"].removeprefix("Bearer "))
        server.headers.append(str(self.headers))
        seen.append(body)
        answer = script.pop(0) if len(script) > 1 else script[0]
        answer = answer() if callable(answer) else answer
        if problem := _malformed(body["messages"]):
            answer = Refuses(400, problem)
        with contextlib.suppress(ConnectionError):  # the client may have been stopped
            if isinstance(answer, Refuses):
                self._refuse(answer)
            else:
                self._stream(answer, body["model"], len(seen))

    def _refuse(self, answer):
        self.send_response(answer.status)
        for name, value in {"content-type": "application/json", **answer.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(_error("error", answer.message)).encode())

    def _stream(self, answer, model, number):
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        if answer.ending == "reset":
            self.send_header("content-length", "1000000")
        self.end_headers()
        events = list(_events(answer, model, number))
        if answer.ending != "whole":
            events = events[:-4] + [_error("overloaded_error", "Overloaded")] * (
                answer.ending == "overloaded"
            )
        for event in events:
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())
        if answer.ending == "hang":
            self.server.closing.wait(60)


def _malformed(messages):
    """The API's rules for a conversation."""
    asked = set()
    for message in messages:
        blocks = message["content"]
        if not blocks or any(block["type"] == "text" and not block["text"].strip() for block in blocks):
            return "empty content"
        if "thinking" in blocks[-1]["type"]:
            return "a message cannot end in thinking"
        if asked != {block["tool_use_id"] for block in blocks if block["type"] == "tool_result"}:
            return "each tool_use needs a tool_result in the next message"
        asked = {block["id"] for block in blocks if block["type"] == "tool_use"}
    return ""


def _error(kind, message):
    return {"type": "error", "error": {"type": kind, "message": message}}


def _events(answer, model, number):
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": model, "content": []}
    yield {"type": "message_start", "message": message | {"usage": answer.usage | {"output_tokens": 1}}}
    stop = "end_turn"
    for index, block in enumerate(answer.blocks):
        if isinstance(block, str):
            start, text, kind, key = {"type": "text", "text": ""}, block, "text_delta", "text"
        elif block["type"] == "tool_use":
            start, stop = block | {"id": f"toolu_{number}_{index}", "input": {}}, "tool_use"
            text = block["input"] if isinstance(block["input"], str) else json.dumps(block["input"])
            kind, key = "input_json_delta", "partial_json"
        else:
            start, text = block, ""
        yield {"type": "content_block_start", "index": index, "content_block": start}
        for piece in filter(None, (text[: len(text) // 2], text[len(text) // 2 :])):
            yield {"type": "content_block_delta", "index": index, "delta": {"type": kind, key: piece}}
        yield {"type": "content_block_stop", "index": index}
    usage = {"output_tokens": answer.usage["output_tokens"]}
    yield {"type": "message_delta", "delta": {"stop_reason": answer.stop or stop}, "usage": usage}
    yield {"type": "message_stop"}

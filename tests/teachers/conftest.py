"""A stand-in for an OpenAI-compatible server, on loopback, that can be told to misbehave."""

import json
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Lock, Thread

import pytest

from aspectra.teachers import server


class StandIn(ThreadingHTTPServer):
    """`behave(request)` gives the answer's text, or (status, body, headers), or None to label by the aspects' names."""

    def __init__(self, behave):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.behave = f"http://127.0.0.1:{self.server_port}/v1", behave
        self.requests, self.lock, self.busy, self.busiest = [], Lock(), 0, 0
        self.models = ["one", "another"]

    @property
    def texts(self):
        return [request["material"].get("text") for request in self.requests]

    @staticmethod
    def reply(text, finish_reason="stop", usage=None, **message):
        choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish_reason}
        return 200, {"choices": [choice], "usage": usage}, {}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send(200, {"data": [{"id": name} for name in self.server.models]}, {})

    def do_POST(self):
        body, own = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.server
        request = {"body": body, "headers": self.headers, "path": self.path}
        request["material"] = json.loads(body["messages"][-1]["content"])
        with own.lock:
            request["number"] = len(own.requests)
            own.requests.append(request)
            own.busy += 1
            own.busiest = max(own.busiest, own.busy)
        answer = own.behave(request) or _by_name(request["material"]["text"])
        status, content, headers = own.reply(answer) if isinstance(answer, str) else answer
        with own.lock:
            own.busy -= 1
        self.send(status, content, headers)

    def send(self, status, content, headers):
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(content).encode())

    def log_message(self, *_):
        pass


def _by_name(text):
    sentiment = "negative" if "bad" in text else "positive"
    return json.dumps(
        {"opinions": [{"aspect": name, "sentiment": sentiment} for name in ("room", "wifi") if name in text]}
    )


@pytest.fixture
def stand_in(monkeypatch):
    monkeypatch.setattr(server, "FIRST_PAUSE", 0.001)
    monkeypatch.delenv(server.KEY_VARIABLE, raising=False)
    with ExitStack() as stack:

        def start(behave=lambda request: None):
            one = stack.enter_context(StandIn(behave))
            Thread(target=one.serve_forever, args=[0.01], daemon=True).start()
            stack.callback(one.shutdown)
            return one

        yield start


@pytest.fixture
def own_answers(monkeypatch, tmp_path):
    """A port may come again, and must not find an earlier test's answers."""
    monkeypatch.setenv("ASPECTRA_CACHE", str(tmp_path / "cache"))

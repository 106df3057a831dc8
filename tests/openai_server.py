"""An OpenAI-compatible server on loopback, with the habits of real ones."""

import json
import threading
from collections import defaultdict
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

THOUGHT = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
MESSAGES = {
    "null": (None, "stop"),
    "silent": ({"content": None}, "stop"),
    "refuse": ({"refusal": "I cannot"}, "stop"),
    "parts": ({"content": [THOUGHT, *({"type": "text", "text": t} for t in "12")]}, "stop"),
    "apart": ({"content": "3", "reasoning_content": "Not 2."}, "stop"),
    "inline": ({"content": "<think>Not 2.</think>3"}, "stop"),
    "cut": ({"content": "Left to right, I have 3"}, "length"),
    "spent": ({"content": None, "reasoning": "So far 3"}, "length"),
    "spent-unseen": ({"content": ""}, "length"),
}
# The status and the error with which a server refuses a field.
REFUSALS = {
    "reasoner": ("temperature", 400, {"message": "unsupported", "param": "temperature"}),
    "old": ("max_completion_tokens", 422, {"message": "Unprocessable"}),
    "small": ("max_completion_tokens", 400, {"message": "'max_completion_tokens' is too large"}),
}


class Handler(BaseHTTPRequestHandler):
    """A script has one word for each attempt, the last repeating.

    It is the prompt itself, unless the server has a `script` for all its requests.
    """

    def do_GET(self):
        self.answer(200, {"data": [{"id": "test", "root": self.server.root}]})

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        script = self.server.script or request["messages"][-1]["content"][-1]["text"]
        with self.server.lock:
            attempts = self.server.requests[script]
            word = script.split()[min(len(attempts), len(script.split()) - 1)]
            attempts.append(request | {"key": self.headers["Authorization"]})
        field, status, error = REFUSALS.get(word, (None, 0, {}))
        if word == "stall":
            self.server.released.wait()
        elif word.isdigit() and int(word) >= 400:
            self.answer(int(word), {"error": {"message": f"status {word}"}})
        elif word == "quote":
            self.answer(401, {"error": {"message": f"bad key: {self.headers['Authorization']}"}})
        elif field in request:
            self.answer(status, {"error": error})
        else:
            if word == "meet":
                self.server.meeting.wait(60)
            message, ending = MESSAGES.get(word, ({"content": word}, "stop"))
            choices = None if word == "hollow" else [{"message": message, "finish_reason": ending}]
            self.answer(200, {"choices": choices, "model": self.server.model})

    def answer(self, status, body):
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def serving(monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.lock = defaultdict(list), threading.Lock()
    server.script, server.root, server.model = None, "weights-1", "test-1"
    server.released, server.meeting = threading.Event(), threading.Barrier(4)
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    try:
        yield server
    finally:
        server.released.set()
        server.shutdown()
        server.server_close()

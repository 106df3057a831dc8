"""An OpenAI-compatible server on loopback, whose model is a function of the request."""

import json
import os
import threading
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from unittest import mock

from tests.integrations.server import tool_call
from tests.openai_server import Handler


class Model(Handler):
    """The function gives a call as (name, arguments), a whole message, or an error's status."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        said = self.server.respond(request)
        if isinstance(said, int):
            return self.answer(said, {"error": {"message": f"status {said}"}})
        if isinstance(said, tuple):
            said = {"content": None, "tool_calls": [tool_call(len(request["messages"]), *said)]}
        usage = {"prompt_tokens": 100, "completion_tokens": 7}
        return self.answer(200, {"choices": [{"message": said}], "usage": usage})


@contextmanager
def serving(respond):
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        server.respond, server.root = respond, "test"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        variables = {"OPENAI_BASE_URL": f"http://127.0.0.1:{server.server_port}/v1"}
        try:
            with mock.patch.dict(os.environ, variables, OPENAI_API_KEY=""):
                yield
        finally:
            server.shutdown()

"""An OpenAI-compatible model on loopback, which knows a prompt by its words and its pictures."""

import base64
import io
import json
import threading
from contextlib import contextmanager
from http.server import ThreadingHTTPServer

import numpy as np
from PIL import Image

from tests.openai_server import Handler


def contents(messages):
    """The texts and the pictures of all turns but the model's own."""
    texts, pictures = [], []
    for message in messages:
        content = [] if message["role"] == "assistant" else message["content"]
        for part in [{"text": content}] if isinstance(content, str) else content:
            if "text" in part:
                texts.append(part["text"])
            elif "image" in part:
                pictures.append(np.asarray(part["image"]))
            else:
                data = base64.b64decode(part["image_url"]["url"].partition(",")[2])
                pictures.append(np.asarray(Image.open(io.BytesIO(data))))
    return texts, pictures


def alike(pictures, others, tolerance=0):
    return len(pictures) == len(others) and all(
        one.shape == other.shape and np.abs(one.astype(int) - other).mean() <= tolerance
        for one, other in zip(pictures, others, strict=True)
    )


class Model(Handler):
    """It replies as the server's `exam` or `plays` say, and with neither it guesses."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server, messages = self.server, request["messages"]
        server.requests.append(request)
        if server.is_down:
            return self.answer(400, {"error": {"message": "the model is down"}})
        try:
            if request.get("tools"):
                plays, tools = server.plays, request["tools"]
                call = plays.next_call(messages, tools) if plays else "<answer>2</answer>"
                message, ending = {"content": call}, "stop"
                if not isinstance(call, str):
                    message = {"content": None, "tool_calls": [tool_call(len(messages), *call)]}
                    ending = "tool_calls"
            else:
                reply = server.exam.reply_to(messages) if server.exam else "2"
                for stop in request.get("stop") or ():
                    reply = reply.partition(stop)[0]
                message = {"content": reply}
                ending = "length" if getattr(reply, "truncated", False) else "stop"
        except Exception as error:  # A client would retry a dropped connection without end.
            return self.answer(400, {"error": {"message": repr(error)}})
        choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": ending}
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        about = {"id": "1", "object": "chat.completion", "created": 0, "model": "test"}
        return self.answer(200, {**about, "choices": [choice], "usage": usage})


def tool_call(number, name, arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"id": f"call{number}", "type": "function", "function": function}


@contextmanager
def serving():
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        server.url, server.root = f"http://127.0.0.1:{server.server_port}/v1", "test"
        server.exam, server.plays, server.is_down, server.requests = None, None, False, []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()

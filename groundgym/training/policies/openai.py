"""The `openai:<model>` model: the OpenAI API, or any server that speaks it."""

import base64
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from multiprocessing.pool import ThreadPool
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import numpy as np
from numpy.typing import NDArray

from groundgym._checks import import_extra
from groundgym._files import as_png
from groundgym._network import is_loopback
from groundgym.envs.problems.chat import Message
from groundgym.rewards import Reply, split_reasoning
from groundgym.training.policies.base import (
    Call,
    Prompt,
    RequestError,
    Response,
    StreamingPolicy,
    describe,
)

if TYPE_CHECKING:
    from groundgym.training.policies.settings import ModelSettings

_OPENAI_URL = "https://api.openai.com/v1"
_LIMIT_TOO_HIGH = re.compile(r"too large|context (length|window)|max_total_tokens|must be <=", re.I)
_MIN_KEY_LENGTH = 8  # A shorter one is a placeholder, such as "x", and part of many words.
_OUR_FIELDS = ("model", "messages", "stream", "n")
_THOUGHTS = ("reasoning_content", "reasoning_details")  # Some servers want them sent back.


class OpenAIPolicy(StreamingPolicy):
    """Concurrent chat completions. The client retries 429s, 5xx and timeouts with back-off."""

    def __init__(self, settings: "ModelSettings") -> None:
        self._settings = settings
        self._openai = import_extra("openai", "openai")
        key, url = os.environ.get("OPENAI_API_KEY"), os.environ.get("OPENAI_BASE_URL")
        if not key and not url:
            raise ValueError("set OPENAI_API_KEY, or OPENAI_BASE_URL for a server such as vLLM")
        if taken := [name for name in _OUR_FIELDS if name in settings.extra_body]:
            raise ValueError(f"extra_body cannot set {', '.join(taken)}")
        self._url = urlsplit(url or _OPENAI_URL)
        is_local = is_loopback(self._url.hostname)
        self._is_exposed = self._url.scheme != "https" and not is_local
        if self._is_exposed and self._url.password:
            raise ValueError("OPENAI_BASE_URL would send its password in clear: use https://")
        self._client = self._openai.OpenAI(
            # Local servers need no key, but the client insists on one.
            api_key="none" if self._is_exposed or not key else key,
            base_url=self._url.geturl(),
            timeout=settings.timeout_s,
            max_retries=settings.retries,
            http_client=self._openai.DefaultHttpxClient(trust_env=not is_local),  # No proxy.
        )
        self._secrets = [key] if key and len(key) >= _MIN_KEY_LENGTH else []
        self._refused: frozenset[str] = frozenset()  # Fields that this server does not take.

    def identity(self) -> dict[str, Any]:
        """The server, and what it says that it serves under the model's name."""
        place = f"{self._url.scheme}://{self._url.netloc.rpartition('@')[2]}{self._url.path}"
        try:
            listing = json.loads(self._client.models.with_raw_response.list().text)
        except self._openai.APIConnectionError as error:
            raise ConnectionError(f"no server answers at {place}: {error}") from None
        except (self._openai.APIStatusError, ValueError):
            listing = None  # Not every server lists its models.
        served = {}
        for entry in _field(listing, "data", list) or ():
            if _field(entry, "id", str) == self._settings.name:
                served = {key: entry[key] for key in ("root", "parent", "meta") if entry.get(key)}
        return {"base_url": place.rstrip("/"), "served": served}

    def stream(
        self, prompts: Sequence[Prompt], *, deterministic: bool = True
    ) -> Iterator[tuple[int, Reply | RequestError]]:
        # These threads are daemons, so that an interrupted run does not wait for their requests.
        with ThreadPool(self._settings.batch_size) as pool:
            yield from pool.imap_unordered(
                lambda index: (index, self._ask(prompts[index], deterministic)), range(len(prompts))
            )

    def respond(self, messages: Sequence[Any], tools: Sequence[Mapping[str, Any]]) -> Response:
        """The next turn of a chat with tools, or a RequestError."""
        body = self._request(list(map(_turn, messages)), True, tools=tools)
        if isinstance(reply := _reply_in(body), RequestError):
            raise reply
        return _response(body, reply, turn=len(messages))

    def _ask(self, prompt: Prompt, deterministic: bool) -> Reply | RequestError:
        return _reply_in(self._request(_messages(prompt), deterministic))

    def _request(self, messages: list[dict[str, Any]], deterministic: bool, **extra: Any) -> Any:
        """The body of the server's response, or else a RequestError."""
        try:
            return json.loads(self._complete(messages, deterministic, extra))
        except (self._openai.OpenAIError, ValueError) as error:  # ValueError: a body not JSON.
            if self._is_exposed and getattr(error, "status_code", None) in (401, 403):
                return RequestError(
                    f"{self._url.hostname} wants a key, which is never sent in clear beyond this "
                    "machine: use https://, or an SSH tunnel to localhost"
                )
            return RequestError(describe(error, hiding=self._secrets))

    def _complete(
        self, messages: list[dict[str, Any]], deterministic: bool, extra: Mapping[str, Any]
    ) -> str:
        refused = self._refused
        while True:
            fields = self._fields(deterministic, refused)
            body = {**fields, **self._settings.extra_body, **extra}
            try:
                response = self._client.chat.completions.with_raw_response.create(
                    model=self._settings.name, messages=messages, extra_body=body
                )
            except (self._openai.BadRequestError, self._openai.UnprocessableEntityError) as error:
                more = refused | self._to_leave_out(error, fields)
                if more == refused:
                    raise
                refused = more
            else:
                # A limit that was too high for this prompt may suit the next.
                self._refused |= refused - {"limit"}
                return response.text

    def _fields(self, deterministic: bool, refused: frozenset[str]) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        if "limit" not in refused:
            name = "max_tokens" if "max_completion_tokens" in refused else "max_completion_tokens"
            fields[name] = self._settings.max_new_tokens
        if self._settings.temperature is not None:
            fields["temperature"] = self._settings.temperature
        elif deterministic and "temperature" not in refused:
            fields["temperature"] = 0
        return fields

    def _to_leave_out(self, error: Any, fields: Mapping[str, Any]) -> set[str]:
        said = error.response.text
        if _LIMIT_TOO_HIGH.search(said):
            return {"limit"}  # The server's own is lower, and applies.
        # Reasoning models allow only their own temperature, and older servers only max_tokens.
        named = {name for name in ("temperature", "max_completion_tokens") if name in said}
        if not named and error.status_code == 422:
            named = {"max_completion_tokens"}
        return named & fields.keys()


def _messages(prompt: Prompt) -> list[dict[str, Any]]:
    if prompt.messages:
        return list(map(_turn, prompt.messages))
    parts = [*map(_image_part, prompt.images), {"type": "text", "text": prompt.text}]
    system = [{"role": "system", "content": prompt.system}] if prompt.system else []
    return [*system, {"role": "user", "content": parts}]


def _turn(message: Message) -> dict[str, Any]:
    parts = [_image_part(np.asarray(p["image"])) if "image" in p else p for p in message["content"]]
    is_text = message["role"] in ("assistant", "tool")  # Some servers take only a string there.
    return {**message, "content": _text(parts) if is_text else parts}


def _image_part(image: NDArray[np.uint8]) -> dict[str, Any]:
    url = "data:image/png;base64," + base64.b64encode(as_png(image)).decode()
    return {"type": "image_url", "image_url": {"url": url}}


def _reply_in(response: Any) -> Reply | RequestError:
    """A compatible server's response may lack any field."""
    if isinstance(response, RequestError):
        return response
    choice = (_field(response, "choices", list) or [None])[0]
    message, ending = _field(choice, "message", dict) or {}, _field(choice, "finish_reason", str)
    content = message.get("content")
    text = _text(content) or _text(message.get("refusal"))
    thought = _text(message.get("reasoning_content") or message.get("reasoning")) or _text(
        [_field(part, "thinking") for part in content] if isinstance(content, list) else None
    )
    has_said = text or thought or content == "" or _field(message, "tool_calls", list)
    if ending in ("error", "abort") or not (has_said or ending == "length"):
        return RequestError(f"the server sent no message (finish reason: {ending})")
    inline, text = split_reasoning(text)
    return Reply(
        text,
        truncated=ending == "length",
        reasoning=thought or inline,
        model=_field(response, "model", str),
    )


def _response(body: Any, reply: Reply, *, turn: int) -> Response:
    said, usage = body["choices"][0].get("message"), body.get("usage")
    calls, repeated = [], []
    for number, given in enumerate(_field(said, "tool_calls", list) or ()):
        function = _field(given, "function")
        arguments = _field(function, "arguments") or "{}"
        call = Call(
            _field(given, "id", str) or f"call_{turn}_{number}",
            _field(function, "name", str) or "",
            arguments if isinstance(arguments, str) else json.dumps(arguments),
        )
        calls.append(call)
        # A server may refuse a chat that repeats a bad call as it was made.
        name = re.sub(r"[^\w-]", "_", call.name[:64], flags=re.ASCII) or "_"
        function = {"name": name, "arguments": _if_object(call.arguments)}
        signed = {key: value for key in ["extra_content"] if (value := _field(given, key))}
        repeated.append({"id": call.id, "type": "function", "function": function, **signed})
    text = reply.encode(errors="replace").decode()
    message = {"role": "assistant", "content": [{"type": "text", "text": text}]}
    message |= {key: value for key in _THOUGHTS if (value := _field(said, key))}
    counts = (_field(usage, key, int) for key in ("prompt_tokens", "completion_tokens"))
    return Response(reply, calls, message | ({"tool_calls": repeated} if calls else {}), *counts)


def _if_object(text: str) -> str:
    try:
        value = json.loads(text)
        return json.dumps(value if isinstance(value, dict) else {}, allow_nan=False)
    except (ValueError, RecursionError):
        return "{}"


def _text(content: Any) -> str:
    """The text in a string, a part or a list of parts."""
    if isinstance(content, list):
        return "".join(map(_text, content))
    if isinstance(content, dict):
        return _text(content.get("text")) if content.get("type") == "text" else ""
    return content if isinstance(content, str) else ""


def _field(record: Any, name: str, kind: type = object) -> Any:
    value = record.get(name) if isinstance(record, dict) else None
    return value if isinstance(value, kind) else None

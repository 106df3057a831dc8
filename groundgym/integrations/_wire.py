"""Messages and tool results as JSON, in the form of OpenAI's chat API."""

import base64
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from groundgym._files import as_png
from groundgym.envs.problems.chat import Message
from groundgym.envs.tools import ToolResult


def wire_messages(messages: Iterable[Message]) -> list[dict[str, Any]]:
    return [{"role": m["role"], "content": list(map(_part, m["content"]))} for m in messages]


def wire_result(result: ToolResult) -> list[dict[str, Any]]:
    return [*map(_picture, result.images), {"type": "text", "text": result.text}]


def _part(part: Mapping[str, Any]) -> dict[str, Any]:
    return _picture(part["image"]) if part["type"] == "image" else dict(part)


def _picture(image: Any) -> dict[str, Any]:
    url = "data:image/png;base64," + base64.b64encode(as_png(np.asarray(image))).decode()
    return {"type": "image_url", "image_url": {"url": url}}

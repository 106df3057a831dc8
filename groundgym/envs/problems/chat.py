"""Chat messages with pictures, in the form that Transformers and TRL take."""

from collections.abc import Iterable
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray
from PIL import Image


class Message(TypedDict):
    """One turn. Its parts are `{"type": "image", "image": ...}` and `{"type": "text", ...}`."""

    role: str
    content: list[dict[str, Any]]


def chat(
    text: str, images: Iterable[NDArray[np.uint8]], system: str | None = None
) -> list[Message]:
    """The user's turn, with its pictures before its text, after the system prompt if any."""
    pictures = [{"type": "image", "image": Image.fromarray(image)} for image in images]
    user = Message(role="user", content=[*pictures, {"type": "text", "text": text}])
    if not system:
        return [user]
    return [Message(role="system", content=[{"type": "text", "text": system}]), user]

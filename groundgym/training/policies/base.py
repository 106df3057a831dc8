"""The interface that every model has: prompts in, replies out."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.problems.chat import Message
from groundgym.rewards import Reply


@dataclass(frozen=True, eq=False)
class Prompt:
    """A question and its pictures, each uint8 (H, W, 3) of any size, and any system prompt.

    Later in an episode, `messages` is the chat so far. `text` and `images` then hold the same in
    one turn, for a model that takes no chat.
    """

    text: str
    images: Sequence[NDArray[np.uint8]]
    system: str | None = None
    sample: int = 0  # Which of several replies to the same question this asks for.
    messages: Sequence[Message] = ()


class Call(NamedTuple):
    """A model's call of a tool. `arguments` should be JSON, and may be anything."""

    id: str
    name: str
    arguments: str


class Response(NamedTuple):
    """A turn of a model that has tools. `message` is how later requests repeat it."""

    reply: Reply
    calls: Sequence[Call]
    message: Mapping[str, Any]
    input_tokens: int | None
    output_tokens: int | None


class RequestError(RuntimeError):
    """The model gave no reply. This is a fault to report, never a score of 0."""


class Policy(ABC):
    """A model that answers questions about pictures. Subclasses implement `reply`."""

    @abstractmethod
    def reply(
        self, prompts: Sequence[Prompt], *, deterministic: bool = True
    ) -> list[str | RequestError]:
        """One reply for each prompt. A failure is returned in place, so that the rest survive."""

    def stream(
        self, prompts: Sequence[Prompt], *, deterministic: bool = True
    ) -> Iterator[tuple[int, Reply | RequestError]]:
        """Each prompt's index with its reply, as soon as there is one."""
        replies = self.reply(prompts, deterministic=deterministic)
        if isinstance(replies, str) or not isinstance(replies, Collection):
            raise RequestError(f"reply must return a list, not {type(replies).__name__}")
        if len(replies) != len(prompts):
            raise RequestError(f"reply returned {len(replies)} replies to {len(prompts)} prompts")
        for index, reply in enumerate(replies):
            if isinstance(reply, Reply | RequestError):
                yield index, reply
            elif isinstance(reply, str):
                yield index, Reply(reply)
            else:
                yield index, RequestError(f"a reply must be a str, not {type(reply).__name__}")

    def predict(
        self,
        observation: Mapping[str, Any],
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = True,
    ) -> tuple[Any, Any]:
        """Stable-Baselines3's `predict`: a list of replies for a batch, a str for one observation.

        Raises:
            RequestError: if any request fails.
        """
        single = isinstance(observation["question"], str)
        batch = {key: [value] for key, value in observation.items()} if single else observation
        pictures = batch["frames"] if "frames" in batch else [[image] for image in batch["image"]]
        if "num_frames" in batch:  # The frames after these are padding.
            pictures = [
                own[:count] for own, count in zip(pictures, batch["num_frames"], strict=True)
            ]
        prompts = [
            Prompt(str(text), list(images))
            for text, images in zip(batch["question"], pictures, strict=True)
        ]
        replies = _in_order(self.stream(prompts, deterministic=deterministic))
        for reply in replies:
            if isinstance(reply, RequestError):
                raise reply
        return (replies[0] if single else replies), state

    def seen_size(self, size: tuple[int, int]) -> tuple[int, int]:
        """The (width, height) that the model sees for a picture of `size`, for pixel answers."""
        return size


class StreamingPolicy(Policy):
    """A model whose replies arrive one by one. Subclasses implement `stream`."""

    def reply(
        self, prompts: Sequence[Prompt], *, deterministic: bool = True
    ) -> list[str | RequestError]:
        return _in_order(self.stream(prompts, deterministic=deterministic))


def _in_order(replies: Iterator[tuple[int, Reply | RequestError]]) -> list[str | RequestError]:
    return [reply for _, reply in sorted(replies, key=lambda pair: pair[0])]


def describe(error: BaseException, *, hiding: Sequence[str] = ()) -> str:
    """An exception on one line, without the secrets that a server may have quoted in it."""
    text = f"{type(error).__name__}: {error}"
    for secret in hiding:
        text = text.replace(secret, "(hidden)")
    return " ".join(text.split())[:500]

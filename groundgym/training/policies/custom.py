"""The `py:<module>:<factory>` model: the user's own code."""

import importlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from groundgym._fingerprint import search_working_directory
from groundgym.rewards import Reply
from groundgym.training.policies.base import Policy, Prompt, RequestError, StreamingPolicy, describe


def call_factory(name: str) -> Any:
    """Import `<module>:<factory>`, also from the working directory, and have it make a model."""
    module_name, _, factory_name = name.partition(":")
    if not module_name or not factory_name or module_name.startswith("."):
        raise ValueError(f"expected py:<module>:<factory>, not py:{name}")
    search_working_directory()
    factory = getattr(importlib.import_module(module_name), factory_name, None)
    if not callable(factory):
        raise ValueError(f"the module {module_name} has no function or class {factory_name!r}")
    if not callable(getattr(model := factory(), "predict", None)):
        raise ValueError(f"py:{name} returned a {type(model).__name__}, which has no predict")
    return model


def load_custom(name: str) -> Policy:
    """The factory's `Policy`, or its object with SB3's `predict` made into one."""
    model = call_factory(name)
    return model if isinstance(model, Policy) else _PredictPolicy(model)


class _PredictPolicy(StreamingPolicy):
    """Asks in batches of one, since prompts differ in the size and number of their pictures."""

    def __init__(self, model: Any) -> None:
        self._model = model

    def stream(
        self, prompts: Sequence[Prompt], *, deterministic: bool = True
    ) -> Iterator[tuple[int, Reply | RequestError]]:
        return enumerate(self._ask(prompt, deterministic) for prompt in prompts)

    def _ask(self, prompt: Prompt, deterministic: bool) -> Reply | RequestError:
        text = f"{prompt.system}\n\n{prompt.text}" if prompt.system else prompt.text
        try:
            pictures = np.stack(prompt.images)
            seen = {"image": pictures} if len(pictures) == 1 else {"frames": pictures[None]}
            result = self._model.predict({**seen, "question": [text]}, deterministic=deterministic)
        except Exception as error:  # The user's code may raise anything.
            return RequestError(describe(error))
        replies = result[0] if isinstance(result, tuple) and len(result) == 2 else None
        match replies.tolist() if isinstance(replies, np.ndarray) else replies:
            case [str(reply)]:
                return reply if isinstance(reply, Reply) else Reply(reply)
            case [other]:
                return RequestError(f"a reply must be a str, not {type(other).__name__}")
        return RequestError(f"predict must return (a list of str, state), not {result!r:.200}")

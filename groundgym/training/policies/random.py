"""The `random` model: Scene Bench's chance baseline."""

import re
import zlib
from collections.abc import Sequence

import numpy as np

from groundgym.envs.questions.wordings.voice import OFFERS
from groundgym.training.policies.base import Policy, Prompt, RequestError

_OPTION = re.compile(r"\(([A-Z])\) ")
_OFFERED = re.compile(rf"(?:{'|'.join(sum(OFFERS, ()))}) (.+ or .+)\.$", re.MULTILINE)
_YES_NO = re.compile(r"\byes\b\W+or\W+no\b", re.IGNORECASE)
_POINTS = re.compile(r"\b(pinpoint|point to|coordinates)\b|\(x1?, ?y1?\)", re.IGNORECASE)
_DISTANCE = re.compile(r"\bmet(er|re)s\b", re.IGNORECASE)


class RandomPolicy(Policy):
    """Counts from 0 to 8, distances from 0.5 to 6 m, and everything else uniformly.

    It reads the kind of answer from the prompt, as any other model must.
    """

    def __init__(self, *, seed: int = 0) -> None:
        self._seed = seed
        self._rng = np.random.default_rng(seed)

    def reply(
        self, prompts: Sequence[Prompt], *, deterministic: bool = True
    ) -> list[str | RequestError]:
        return [
            _guess(prompt.text, self._own_rng(prompt) if deterministic else self._rng)
            for prompt in prompts
        ]

    def _own_rng(self, prompt: Prompt) -> np.random.Generator:
        # Seeded by the prompt, so that batching and resuming change no reply.
        parts = [prompt.text.encode(errors="replace"), *(i.tobytes() for i in prompt.images)]
        return np.random.default_rng([self._seed, *map(zlib.crc32, parts)])


def _guess(text: str, rng: np.random.Generator) -> str:
    if letters := _OPTION.findall(text):
        return str(rng.choice(letters))
    if offered := _OFFERED.search(text):
        return str(rng.choice(re.split(", | or ", offered[1])))
    if _YES_NO.search(text):
        return str(rng.choice(["yes", "no"]))
    if _POINTS.search(text):
        return f"[({rng.random():.3f}, {rng.random():.3f})]"
    if _DISTANCE.search(text) and not text.lower().startswith("how many"):
        return f"{rng.uniform(0.5, 6):.2f}"
    return str(rng.integers(9))

"""Which model answers, and how it is asked."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from groundgym._checks import check_int, check_number
from groundgym._fingerprint import code_digest
from groundgym.envs.problems.chat import chat
from groundgym.rewards import Reply
from groundgym.training.policies import hf, openai
from groundgym.training.policies.base import Policy, Prompt, RequestError, StreamingPolicy
from groundgym.training.policies.custom import load_custom
from groundgym.training.policies.random import RandomPolicy

MODEL_FORMS = "random, hf:<id or folder>, openai:<model> or py:<module>:<factory>"
# Settings that files of format version 1 do not hold, since they could not be chosen.
IMPLIED_IN_V1: Mapping[str, Any] = {"system": None, "temperature": None, "extra_body": {}}


@dataclass(frozen=True)
class ModelSettings:
    """A model and how it is asked.

    Attributes:
        model: `random`, `hf:<id or folder>`, `openai:<model>` or `py:<module>:<factory>`.
        system: a system prompt.
        max_new_tokens: the longest reply, with its reasoning (hf, openai).
        temperature: by default 0, or the model's own when it is asked to sample (hf, openai).
        extra_body: further fields of each request (openai), or arguments of `generate` (hf).
        batch_size: prompts in one forward pass (hf), or requests in flight (openai).
        seed: which guesses (random) or samples (hf) are drawn.
        device_map: where Transformers puts the weights (hf).
        processor_options: arguments for `AutoProcessor.from_pretrained` (hf).
        timeout_s: how long to wait on each attempt (openai).
        retries: further attempts after a 429, a 5xx or a timeout (openai).
    """

    model: str
    _: KW_ONLY
    system: str | None = None
    max_new_tokens: int = 8192
    temperature: float | None = None
    extra_body: Mapping[str, Any] = field(default_factory=dict)
    batch_size: int = 8
    seed: int = 0
    device_map: str | None = "auto"
    processor_options: Mapping[str, Any] | None = None
    timeout_s: float = 600.0
    retries: int = 4

    def __post_init__(self) -> None:
        if not (self.model == "random" or (self.kind in ("hf", "openai", "py") and self.name)):
            raise ValueError(f"the model must be {MODEL_FORMS}, not {self.model!r}")
        check_int("max_new_tokens", self.max_new_tokens, 1)
        check_int("batch_size", self.batch_size, 1, 4096)
        check_int("retries", self.retries, 0, 100)
        check_int("seed", self.seed, 0)
        if not self.timeout_s > 0:
            raise ValueError(f"timeout_s must be above 0, not {self.timeout_s!r}")
        if self.temperature is not None and check_number("temperature", self.temperature) < 0:
            raise ValueError(f"temperature must be at least 0, not {self.temperature!r}")
        if self.kind in ("random", "py") and (self.temperature is not None or self.extra_body):
            raise ValueError("temperature and extra_body are for hf: and openai: models")

    @property
    def kind(self) -> str:
        """What stands before the first colon."""
        return self.model.partition(":")[0]

    @property
    def name(self) -> str:
        """What stands after it."""
        return self.model.partition(":")[2]

    def load(self) -> Policy:
        """The model, ready to be asked."""
        policy = self._load()
        return policy if self.system is None else WithSystem(policy, self.system)

    def identity(self) -> dict[str, Any]:
        """All that can be known to decide the replies, without loading the model."""
        if self.kind == "random":
            return {"model": self.model, "seed": self.seed}
        shared = {"model": self.model, "system": self.system}
        if self.kind == "py":
            return shared | {"code": code_digest(self.name.partition(":")[0])}
        asking = {
            "max_new_tokens": self.max_new_tokens,
            "temperature": self.temperature,
            "extra_body": dict(self.extra_body),
        }
        if self.kind == "openai":
            return shared | asking | openai.OpenAIPolicy(self).identity()
        own = {
            "model_files": hf.weights_identity(self.name),
            "processor_options": dict(self.processor_options or {}),
            "seed": self.seed,
        }
        return shared | asking | own

    def _load(self) -> Policy:
        if self.kind == "random":
            return RandomPolicy(seed=self.seed)
        if self.kind == "py":
            return load_custom(self.name)
        if self.kind == "openai":
            return openai.OpenAIPolicy(self)
        loaded = hf.load_model(
            self.name, device_map=self.device_map, processor_options=self.processor_options or {}
        )
        return hf.HFPolicy(*loaded, self)


def load_policy(model: str, **options: Any) -> Policy:
    """Load a model. The arguments are those of `ModelSettings`."""
    return ModelSettings(model, **options).load()


class WithSystem(StreamingPolicy):
    """A policy that is given a system prompt."""

    def __init__(self, policy: Policy, system: str) -> None:
        self._policy, self._system = policy, system

    def stream(
        self, prompts: Sequence[Prompt], *, deterministic: bool = True
    ) -> Iterator[tuple[int, Reply | RequestError]]:
        told = [replace(prompt, system=prompt.system or self._system) for prompt in prompts]
        for n, prompt in enumerate(told):
            if prompt.messages:  # A chat is sent as it is.
                first = chat("", [], prompt.system)[0]
                told[n] = replace(prompt, messages=[first, *prompt.messages])
        return self._policy.stream(told, deterministic=deterministic)

    def seen_size(self, size: tuple[int, int]) -> tuple[int, int]:
        return self._policy.seen_size(size)

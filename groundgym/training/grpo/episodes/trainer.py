"""TRL's trainer, with a whole episode as each completion.

TRL's own tool loop refuses the templates of SmolVLM and Qwen2.5-VL, goes on after an episode is
over, and shows the model a simulator's fault as if it were a result. So the episodes are played
here. This overrides private methods, which is why pyproject.toml bounds TRL.
"""

import sys
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import torch
from trl import GRPOTrainer

from groundgym.envs.tools import ToolEpisode
from groundgym.training.grpo.episodes.dialect import Dialect
from groundgym.training.grpo.episodes.play import (
    TOKEN_TYPES,
    Play,
    Player,
    picture_inputs,
    picture_turn,
    token_types,
)
from groundgym.training.grpo.trainer import CpuTrainer


def episode_reward(play: Sequence[Play], log_metric: Any, **_: Any) -> list[float]:
    """What each episode paid, for `reward_funcs`. It logs their turns, and how many were cut."""
    for each in play:
        log_metric("episodes/turns", len(each.replies))
        log_metric("episodes/truncated", float(each.truncated))
    return [each.episode.reward for each in play]


class EpisodeTrainer(GRPOTrainer):
    """A `GRPOTrainer` whose model plays episodes, and is trained on its own turns alone.

    A dataset needs only a `seed` column. `max_completion_length` limits each turn, and
    `max_tool_calling_iterations` their number. A turn that is cut off ends its episode.

    Args:
        model: as for `GRPOTrainer`, like every other option.
        episode_factory: makes a `ToolEpisode`. One is kept for each completion of a batch.
        reward_funcs: they also get `play`, each with its `episode`, `replies` and `images`.
    """

    def __init__(
        self,
        model: Any,
        *,
        episode_factory: Callable[[], ToolEpisode],
        reward_funcs: Any = episode_reward,
        **options: Any,
    ) -> None:
        check_arguments(options.get("args"))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "You are using 'rollout_func'")  # The user is not.
            super().__init__(model, reward_funcs, rollout_func=self._rollouts, **options)
        self._episode_factory, self._episodes = episode_factory, [episode_factory()]
        self._plays: list[Play] = []
        self.player = Player(
            dialect=Dialect(
                self.processing_class,
                self._episodes[0].tools,
                self.eos_token_ids,
                **self.chat_template_kwargs,
            ),
            generate=self._next_turns,
            turn_tokens=self.max_completion_length,
            context_tokens=context_of(self.model),
            max_turns=self.max_tool_calling_iterations,
        )

    def train(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().train(*args, **kwargs)
        finally:
            while self._episodes:
                self._episodes.pop().close()

    def _set_signature_columns_if_needed(self) -> None:
        self._signature_columns = ["seed"]

    def _generate_and_score_completions(self, inputs: list[dict[str, Any]]) -> Any:
        while len(self._episodes) < len(inputs):
            self._episodes.append(self._episode_factory())
        self._plays = self.player.play(self._episodes[: len(inputs)], [r["seed"] for r in inputs])
        # TRL takes only the pixels from `prompt` and `images`. The tokens come from `_rollouts`.
        rows = [
            row | {"prompt": picture_turn(play), "images": play.images, "play": play}
            for row, play in zip(inputs, self._plays, strict=True)
        ]
        return super()._generate_and_score_completions(rows)

    def _rollouts(self, *_: Any) -> dict[str, Any]:
        return {
            "prompt_ids": [play.prompt_ids for play in self._plays],
            "completion_ids": [play.completion_ids for play in self._plays],
            "env_mask": [play.is_own for play in self._plays],
            "logprobs": None,
        }

    def _next_turns(self, plays: Sequence[Play]) -> list[list[int]]:
        pictures = picture_inputs(self.processing_class, plays)
        return self._generate_single_turn([play.ids for play in plays], None, pictures, 1)[0]

    def _get_per_token_logps_and_entropies(
        self, model: Any, ids: Any, *args: Any, **inputs: Any
    ) -> Any:
        for key in TOKEN_TYPES:  # TRL's would say that a completion holds no picture.
            if inputs.get(key) is not None:
                types = token_types(self.processing_class, ids.tolist())
                inputs[key] = torch.tensor(types, device=ids.device)
        return super()._get_per_token_logps_and_entropies(model, ids, *args, **inputs)


class CpuEpisodeTrainer(EpisodeTrainer, CpuTrainer):
    """With the savings of `CpuTrainer`."""


def check_arguments(arguments: Any) -> None:
    """Refuse what a `GRPOConfig` may ask for and episodes cannot give."""
    if getattr(arguments, "use_vllm", False):
        raise ValueError("use_vllm cannot play episodes: set it to false")
    if getattr(arguments, "max_completion_length", 1) is None:
        raise ValueError("max_completion_length must be a number, since it limits each turn")


def context_of(model: Any) -> int:
    return getattr(model.config.get_text_config(), "max_position_embeddings", sys.maxsize)

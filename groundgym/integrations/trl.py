"""Multi-turn GRPO in your own TRL script, on any `ToolEpisode`. It needs the `grpo` extra."""

from groundgym._checks import import_extra

import_extra("trl", "grpo")

from groundgym.training.grpo.episodes.trainer import EpisodeTrainer, episode_reward  # noqa: E402

__all__ = ["EpisodeTrainer", "episode_reward"]

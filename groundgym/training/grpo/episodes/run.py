"""Multi-turn GRPO on `SpatialExplore-v0`, between two tests on held-out homes."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal, Self

from pydantic import model_validator

from groundgym._checks import import_extra
from groundgym.envs.interactive import ExploreEpisode, ExploreGenerator, ExploreProblem
from groundgym.envs.interactive.generator import PREFIX
from groundgym.envs.interactive.tasks import TASKS
from groundgym.envs.problems.chat import Message, chat
from groundgym.training.evaluation.problem_set import first_seed
from groundgym.training.grpo import run as grpo
from groundgym.training.grpo.curriculum import draw
from groundgym.training.runs import vlm
from groundgym.training.runs.config import Problems
from groundgym.training.runs.run import Run

datasets = import_extra("datasets", "grpo")
episode_trainer = import_extra("groundgym.training.grpo.episodes.trainer", "grpo")
_SINGLE_TURN_KEYS = ("prompt_suffix", "baseline_suffixes", "strict", "format_weight")


class Homes(Problems):
    """The problems of `SpatialExplore-v0`, whose one further option is `max_moves`."""

    def generator(self, split: str, difficulty: str | None = None) -> Any:
        level: dict[str, Any] = {"difficulty": difficulty or self.difficulty}
        return ExploreGenerator(**self.arguments(split) | level)

    def revisions(self) -> dict[str, int]:
        return {PREFIX + task: TASKS[task].revision for task in self.generator("train").tasks}


class Config(grpo.Config):
    """The keys of a GRPO config with an `env`."""

    env: Literal["SpatialExplore-v0"]
    problems: Homes

    @model_validator(mode="after")
    def _has_no_single_turn_key(self) -> Self:
        for key in _SINGLE_TURN_KEYS:
            if getattr(self, key):
                raise ValueError(f"{key} has no effect on {self.env}: remove it")
        return self


def check(config: Config) -> None:
    """As for single turns, and that TRL's arguments suit episodes."""
    grpo.check(config)
    episode_trainer.check_arguments(grpo.trainer_arguments(config))


def train(config: Config, *, resume: bool) -> dict[str, Any] | None:
    """Test, train, and test again. The main process returns the outcome, other ranks None."""
    config = grpo.with_limits(config)
    return vlm.train(config, grpo.trainer_arguments(config), _make_trainer, resume=resume)


def _make_trainer(config: Config, run: Run, arguments: Any) -> Any:
    model, processor = vlm.load_trainable(config, arguments)
    weights = {PREFIX + task: w for task, w in config.problems.generator("train").tasks.items()}
    progress = grpo.progress_of(config, run, arguments, weights)

    def accuracy(play: Sequence[Any], **columns: Any) -> list[float]:
        samples = [_sample(each, seed) for each, seed in zip(play, columns["seed"], strict=True)]
        for sample in samples:
            sample |= draw(progress.plan, sample["seed"])._asdict()
            for figure in ("accuracy", "truncated"):
                columns["log_metric"](f"{figure}/{sample['task']}", float(sample[figure]))
        progress.record(samples, columns)
        return episode_trainer.episode_reward(play, **columns)

    start = first_seed(config.seed)
    kinds = episode_trainer.EpisodeTrainer, episode_trainer.CpuEpisodeTrainer
    trainer = kinds[arguments.use_cpu](
        model,
        episode_factory=partial(_PlannedEpisode, config, progress),
        processing_class=processor,
        args=arguments,
        train_dataset=datasets.Dataset.from_dict(
            {"seed": range(start, start + config.num_problems)}
        ),
        reward_funcs=[accuracy],
        peft_config=vlm.lora_of(config),
        callbacks=[progress],
    )
    trainer.player.stopwatch = run.environment
    vlm.show_progress(trainer, **grpo.FIGURES, turns="episodes/turns")
    return trainer


def _sample(play: Any, seed: int) -> dict[str, Any]:
    problem = play.episode.problem
    return {
        "seed": seed,
        "revision": problem.revision,
        "answer": problem.answer,
        "replies": play.replies,
        "reasoning": [reply.reasoning for reply in play.replies],
        "results": play.results,
        "truncated": play.truncated,
        "accuracy": play.episode.reward,
    }


class _PlannedEpisode(ExploreEpisode):
    """An episode whose task and difficulty come from the curriculum's plan as it starts."""

    def __init__(self, config: Config, progress: Any) -> None:
        super().__init__(**config.problems.arguments("train"))
        self._system, self._progress = config.system, progress

    def start(self, seed: int) -> list[Message]:
        task, self.source.difficulty = draw(self._progress.plan, seed)
        self.source.tasks = {task.removeprefix(PREFIX): 1.0}
        return super().start(seed)

    def start_problem(self, problem: ExploreProblem) -> list[Message]:
        return [*chat("", [], self._system)[:-1], *super().start_problem(problem)]

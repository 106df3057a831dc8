"""GRPO on TRL's trainer, between two tests on held-out problems."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import Field

from groundgym._checks import import_extra
from groundgym._config import Number
from groundgym._files import read_object
from groundgym.envs import Problem, ProblemGenerator
from groundgym.training.grpo.curriculum import Curriculum, Lesson, draw
from groundgym.training.grpo.rewards import accuracies, format_reward, replies_of
from groundgym.training.rows import ProblemRows
from groundgym.training.runs import vlm
from groundgym.training.runs.config import Problems
from groundgym.training.runs.run import Run
from groundgym.training.runs.vlm import MAX_NEW_TOKENS

trl = import_extra("trl", "grpo")
grpo_trainer = import_extra("groundgym.training.grpo.trainer", "grpo")
grpo_progress = import_extra("groundgym.training.grpo.progress", "grpo")
FIGURES = {
    "reward": "reward",
    "no_signal": "frac_reward_zero_std",
    "truncated": "completions/clipped_ratio",
}
_SAMPLE_COLUMNS = ("seed", "task", "revision", "difficulty", "answer")
# Loader workers would not see the curriculum.
_Trainer: Any = vlm.trainer_section(trl.GRPOConfig, "reward_weights", "dataloader_num_workers")


class Config(vlm.VlmConfig):
    """The keys of a GRPO config."""

    format_weight: Annotated[Number, Field(ge=0, allow_inf_nan=False)] = 0.0
    curriculum: Curriculum | None = None
    trainer: _Trainer

    @property
    def in_block(self) -> bool:
        """Whether a reward depends on the `<answer>` block, which the prompt must then ask for."""
        return self.strict or self.format_weight > 0


C = TypeVar("C", bound=Config)


def check(config: Config) -> None:
    """Check the curriculum, and have PEFT and TRL check their sections on this hardware."""
    if config.curriculum:
        config.curriculum.levels(config.problems.difficulty)
    vlm.lora_of(config)
    trainer_arguments(config)


def train(config: Config, *, resume: bool) -> dict[str, Any] | None:
    """Test, train, and test again. The main process returns the outcome, other ranks None."""
    config = with_limits(config)
    return vlm.train(config, trainer_arguments(config), _make_trainer, resume=resume)


def with_limits(config: C) -> C:
    """A token limit that the config leaves out is the default, or what its run began with."""
    record = Path(config.output_dir) / "config.json"
    began: dict[str, Any] = {"trainer": {"max_completion_length": MAX_NEW_TOKENS}}
    if record.exists():
        began = read_object(record)
    limit = {k: v for k, v in began.get("trainer", {}).items() if k == "max_completion_length"}
    test_limit = config.test_max_new_tokens or began.get("test_max_new_tokens", MAX_NEW_TOKENS)
    limits = {"test_max_new_tokens": test_limit, "trainer": limit | config.trainer}
    return config.model_copy(update=limits)


def trainer_arguments(config: Config) -> Any:
    """TRL's arguments for this config."""
    weights = [1.0, config.format_weight] if config.in_block else [1.0]
    defaults = {"shuffle_dataset": False}  # The seeds are in no order to begin with.
    return trl.GRPOConfig(reward_weights=weights, **(defaults | vlm.trainer_options(config)))


def progress_of(config: Config, run: Run, arguments: Any, weights: Mapping[str, float]) -> Any:
    """This rank's record of samples, which also follows the curriculum."""
    return grpo_progress.Progress(
        run,
        arguments.process_index,
        curriculum=config.curriculum,
        weights=weights,
        top=config.problems.difficulty,
    )


def _make_trainer(config: Config, run: Run, arguments: Any) -> Any:
    model, processor = vlm.load_trainable(config, arguments)
    generator = config.problems.generator("train")
    progress = progress_of(config, run, arguments, generator.tasks)
    asking = generator, config.prompt_suffix, config.system, config.in_block, config.strict
    rows = ProblemRows(*asking, run.environment)
    if config.curriculum:
        rows = _PlannedRows(*asking, run.environment, problems=config.problems, progress=progress)
    accuracy = _recorded_reward(run, progress)
    kind = grpo_trainer.CpuTrainer if arguments.use_cpu else trl.GRPOTrainer
    trainer = kind(
        model=model,
        processing_class=processor,
        args=arguments,
        train_dataset=rows.dataset(config.num_problems, config.seed),
        reward_funcs=[accuracy, format_reward] if config.in_block else [accuracy],
        peft_config=vlm.lora_of(config),
        callbacks=[progress],
    )
    vlm.show_progress(trainer, **FIGURES)
    return trainer


def _recorded_reward(run: Run, progress: Any) -> Callable[..., list[float]]:
    """`answer_reward`, timed and recorded."""

    def accuracy(completions: Sequence[Any], **columns: Any) -> list[float]:
        with run.environment:
            replies = replies_of(completions, columns)
            rewards = accuracies(replies, columns)
        samples = []
        for index, (reply, reward) in enumerate(zip(replies, rewards, strict=True)):
            row = {key: columns[key][index] for key in _SAMPLE_COLUMNS}
            row |= {"reply": reply, "reasoning": reply.reasoning, "truncated": reply.truncated}
            samples.append(row | {"accuracy": reward})
        progress.record(samples, columns)
        return rewards

    return accuracy


@dataclass(eq=False, kw_only=True)
class _PlannedRows(ProblemRows):
    """Rows whose task and difficulty come from the curriculum's plan at the time of reading."""

    problems: Problems
    progress: Any
    _drawn: dict[tuple[Lesson, int], Problem] = field(default_factory=dict)  # The last batch.

    def _problems(self, seeds: Sequence[int]) -> list[Problem]:
        keys = [(draw(self.progress.plan, seed), seed) for seed in seeds]
        missing = defaultdict(list)
        for lesson, seed in dict.fromkeys(keys):
            if (lesson, seed) not in self._drawn:
                missing[lesson].append(seed)
        for lesson, own in missing.items():
            problems = self._generator(lesson).generate(own)
            self._drawn |= {(lesson, seed): p for seed, p in zip(own, problems, strict=True)}
        if missing:
            self._drawn = {key: self._drawn[key] for key in keys}
        return [self._drawn[key] for key in keys]

    def row(self, seed: int, problem: Problem) -> dict[str, Any]:
        return super().row(seed, problem) | draw(self.progress.plan, seed)._asdict()

    def _generator(self, lesson: Lesson) -> ProblemGenerator:
        generator = self.problems.generator("train", lesson.difficulty)
        generator.tasks = {lesson.task: 1.0}  # Built alone, it would refuse other tasks' options.
        return generator

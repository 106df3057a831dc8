"""GRPO on TRL's trainer, between two tests on held-out problems."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from groundgym._checks import import_extra
from groundgym._config import Number
from groundgym._files import read_object
from groundgym._output import append_lines, drop_torn_line
from groundgym.training.grpo.curriculum import Curriculum, accuracy_key
from groundgym.training.grpo.rewards import accuracies, format_reward, replies_of
from groundgym.training.rows import ProblemRows
from groundgym.training.runs import vlm
from groundgym.training.runs.config import Problems
from groundgym.training.runs.run import Run
from groundgym.training.runs.vlm import MAX_NEW_TOKENS

transformers = import_extra("transformers", "grpo")
trl = import_extra("trl", "grpo")
grpo_trainer = import_extra("groundgym.training.grpo.trainer", "grpo")
_SAMPLE_COLUMNS = ("seed", "task", "revision", "difficulty", "answer")
_Trainer: Any = vlm.trainer_section(trl.GRPOConfig, "reward_weights")


class Config(vlm.VlmConfig):
    """The keys of a GRPO config."""

    format_weight: Annotated[Number, Field(ge=0, allow_inf_nan=False)] = 0.0
    curriculum: Curriculum | None = None
    trainer: _Trainer

    @property
    def in_block(self) -> bool:
        """Whether a reward depends on the `<answer>` block, which the prompt must then ask for."""
        return self.strict or self.format_weight > 0


def check(config: Config) -> None:
    """Check the curriculum, and have PEFT and TRL check their sections on this hardware."""
    if config.curriculum:
        config.curriculum.levels(config.problems.difficulty)
    vlm.lora_of(config)
    _trainer_arguments(config)


def train(config: Config, *, resume: bool) -> dict[str, Any] | None:
    """Test, train, and test again. The main process returns the outcome, other ranks None."""
    config = _with_limits(config)
    return vlm.train(config, _trainer_arguments(config), _make_trainer, resume=resume)


def _with_limits(config: Config) -> Config:
    """A token limit that the config leaves out is the default, or what its run began with."""
    record = Path(config.output_dir) / "config.json"
    began: dict[str, Any] = {"trainer": {"max_completion_length": MAX_NEW_TOKENS}}
    if record.exists():
        began = read_object(record)
    limit = {k: v for k, v in began.get("trainer", {}).items() if k == "max_completion_length"}
    test_limit = config.test_max_new_tokens or began.get("test_max_new_tokens", MAX_NEW_TOKENS)
    limits = {"test_max_new_tokens": test_limit, "trainer": limit | config.trainer}
    return config.model_copy(update=limits)


def _trainer_arguments(config: Config) -> Any:
    weights = [1.0, config.format_weight] if config.in_block else [1.0]
    defaults = {"shuffle_dataset": False}  # The seeds are in no order to begin with.
    return trl.GRPOConfig(reward_weights=weights, **(defaults | vlm.trainer_options(config)))


def _make_trainer(config: Config, run: Run, arguments: Any) -> Any:
    model, processor = vlm.load_trainable(config, arguments)
    start = config.curriculum.start if config.curriculum else None
    generator = config.problems.generator("train", start)
    rows = ProblemRows(
        generator,
        stopwatch=run.environment,
        suffix=config.prompt_suffix,
        system=config.system,
        in_block=config.in_block,
        strict=config.strict,
    )
    if arguments.process_index == 0:
        for log in run.path.glob("samples/*.jsonl"):
            drop_torn_line(log)
    accuracy = _recorded_reward(run, arguments.process_index)
    kind = grpo_trainer.CpuTrainer if arguments.use_cpu else trl.GRPOTrainer
    trainer = kind(
        model=model,
        processing_class=processor,
        args=arguments,
        train_dataset=rows.dataset(config.num_problems, config.seed),
        reward_funcs=[accuracy, format_reward] if config.in_block else [accuracy],
        peft_config=vlm.lora_of(config),
    )
    if config.curriculum:
        trainer.add_callback(_FollowCurriculum(config.curriculum, config.problems, rows))
    vlm.show_progress(
        trainer,
        reward="reward",
        no_signal="frac_reward_zero_std",
        truncated="completions/clipped_ratio",
    )
    return trainer


def _recorded_reward(run: Run, rank: int) -> Callable[..., list[float]]:
    """`answer_reward`, timed, logged by difficulty and written to this rank's samples file."""
    path = run.path / "samples" / f"rank-{rank}.jsonl"

    def accuracy(completions: Sequence[Any], **columns: Any) -> list[float]:
        with run.environment:
            replies = replies_of(completions, columns)
            rewards = accuracies(replies, columns)
        step, rows = columns["trainer_state"].global_step + 1, []
        for index, (reply, reward) in enumerate(zip(replies, rewards, strict=True)):
            row = {key: columns[key][index] for key in _SAMPLE_COLUMNS}
            columns["log_metric"](accuracy_key(row["difficulty"]), reward)
            row |= {"reply": reply, "reasoning": reply.reasoning, "truncated": reply.truncated}
            rows.append({"step": step, **row, "accuracy": reward})
        path.parent.mkdir(exist_ok=True)
        append_lines(path, rows)
        return rewards

    return accuracy


class _FollowCurriculum(transformers.TrainerCallback):  # type: ignore[name-defined]
    def __init__(self, curriculum: Curriculum, problems: Problems, rows: ProblemRows) -> None:
        self._curriculum = curriculum
        self._problems = problems
        self._rows = rows

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.on_log(args, state, control)  # A resumed run has a log already.

    def on_log(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        level = self._curriculum.level(state.log_history, self._problems.difficulty)
        if level != self._rows.generator.difficulty:
            self._rows.generator = self._problems.generator("train", level)

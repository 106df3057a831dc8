"""GRPO on TRL's trainer, between two tests on held-out problems."""

import contextlib
import dataclasses
import json
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, get_type_hints

from pydantic import Field, StrictBool

from groundgym._checks import import_extra
from groundgym._config import Count, Name, Number, Text, library_section
from groundgym._files import read_object
from groundgym._output import append_lines, drop_torn_line
from groundgym.training.evaluation.problem_set import ProblemSet
from groundgym.training.evaluation.results import Result
from groundgym.training.grpo.curriculum import Curriculum, accuracy_key
from groundgym.training.grpo.data import ProblemRows
from groundgym.training.grpo.rewards import accuracies, format_reward, replies_of
from groundgym.training.policies.cpu_tuning import cpu_has_bf16
from groundgym.training.policies.hf import HFPolicy, load_model, weights_identity
from groundgym.training.policies.settings import ModelSettings, WithSystem
from groundgym.training.runs.config import Problems, RunConfig
from groundgym.training.runs.run import Run

torch = import_extra("torch", "grpo")
peft = import_extra("peft", "grpo")
transformers = import_extra("transformers", "grpo")
trl = import_extra("trl", "grpo")
import_extra("tensorboard", "grpo")
grpo_trainer = import_extra("groundgym.training.grpo.trainer", "grpo")
MAX_NEW_TOKENS = 4096  # TRL's own 512 would cut off most replies of a model that thinks first.
_SAMPLE_COLUMNS = ("seed", "task", "revision", "difficulty", "answer")
# Loader workers would not see the curriculum, and the rest have keys of their own.
_MANAGED = ["output_dir", "seed", "reward_weights", "dataloader_num_workers"]
_MANAGED += ["model_init_kwargs", "resume_from_checkpoint", "remove_unused_columns"]


def _hints(cls: Any) -> dict[str, Any]:
    hints = get_type_hints(cls)
    return {option.name: hints[option.name] for option in dataclasses.fields(cls) if option.init}


# PEFT takes more than it declares: any alpha, and its own sections as mappings.
_LORA = _hints(peft.LoraConfig) | {"lora_alpha": int | float}
_Lora: Any = library_section(_LORA | {key: dict | None for key in _LORA if key.endswith("_config")})
_Trainer: Any = library_section(_hints(trl.GRPOConfig), managed=_MANAGED, max_steps=Count)


class Config(RunConfig):
    """The keys of a GRPO config."""

    model: Name
    processor_options: dict[str, Any] = Field(default_factory=dict)
    num_problems: Count = 100_000  # A run that uses them up goes through them again.
    prompt_suffix: Text | None = None
    system: Text | None = None
    strict: StrictBool = False
    baseline_suffixes: list[Text] = Field(default_factory=list)
    format_weight: Annotated[Number, Field(ge=0, allow_inf_nan=False)] = 0.0
    curriculum: Curriculum | None = None
    test_max_new_tokens: Count | None = None  # See `_with_limits`.
    test_batch_size: Count = 8
    lora: _Lora | None = None  # None trains every weight.
    trainer: _Trainer

    @property
    def in_block(self) -> bool:
        """Whether a reward depends on the `<answer>` block, which the prompt must then ask for."""
        return self.strict or self.format_weight > 0


def check(config: Config) -> None:
    """Check the curriculum, and have PEFT and TRL check their sections on this hardware."""
    if config.curriculum:
        config.curriculum.levels(config.problems.difficulty)
    if config.lora is not None:
        peft.LoraConfig(**config.lora)
    _trainer_arguments(config)


def train(config: Config, *, resume: bool) -> dict[str, Any] | None:
    """Test, train, and test again. The main process returns the outcome, other ranks None."""
    config = _with_limits(config)
    arguments = _trainer_arguments(config)
    run = Run(config, resume=resume, model_files=weights_identity(config.model))
    if arguments.process_index:  # They write nothing until the first rank has claimed the folder.
        return _train(config, run, arguments)
    with run:
        run.callback(_remove_unfinished, run.path)
        return _train(config, run, arguments)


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


def _train(config: Config, run: Run, arguments: Any) -> dict[str, Any] | None:
    trainer = _make_trainer(config, run, arguments)
    saved, problems = run.path / "model", run.test_problems
    was_trained = saved.exists()
    trainer.accelerator.wait_for_everyone()  # Every rank has seen the folder as it was.
    model, processor = trainer.model, trainer.processing_class

    def test(name: str, problems: ProblemSet) -> list[Result]:
        size, limit = config.test_batch_size, config.test_max_new_tokens or MAX_NEW_TOKENS
        settings = ModelSettings(f"hf:{config.model}", max_new_tokens=limit, batch_size=size)
        policy = HFPolicy(model.eval(), processor, settings)
        told = WithSystem(policy, config.system) if config.system else policy
        return run.test(name, told, problems, size)

    asked = problems.with_suffix(config.prompt_suffix, in_block=config.in_block)
    if trainer.accelerator.is_main_process:
        run.start()
        for log in run.path.glob("samples/*.jsonl"):
            drop_torn_line(log)
        before = {"before": test("before", asked)}
        for number, suffix in enumerate(config.baseline_suffixes, 2):
            name = f"before-prompt-{number}"
            before[name] = test(name, problems.with_suffix(suffix))
    trainer.accelerator.wait_for_everyone()
    if not was_trained:
        checkpoints = _whole_checkpoints(run.path)
        trainer.train(resume_from_checkpoint=str(checkpoints[-1]) if checkpoints else None)
        trainer.save_model(run.path / "model.partial")
    if not trainer.accelerator.is_main_process:
        return None
    if was_trained:
        model, processor = load_model(
            str(saved), device_map=str(model.device), processor_options={}
        )
    else:
        (run.path / "model.partial").rename(saved)
    after = {"after": test("after", asked), "after-blank": test("after-blank", asked.blanked())}
    return run.finish(before, after)


def _trainer_arguments(config: Config) -> Any:
    use_cpu = config.trainer.get("use_cpu", not torch.accelerator.is_available())
    defaults = {
        "use_cpu": use_cpu,
        "bf16": False if use_cpu and not cpu_has_bf16() else None,  # None is TRL's own choice.
        "report_to": "tensorboard",
        "logging_steps": 1,
        "shuffle_dataset": False,  # The seeds are in no order to begin with.
    }
    return trl.GRPOConfig(
        output_dir=config.output_dir,
        seed=config.seed,
        reward_weights=[1.0, config.format_weight] if config.in_block else [1.0],
        **(defaults | config.trainer),
    )


def _make_trainer(config: Config, run: Run, arguments: Any) -> Any:
    model, processor = load_model(
        config.model, device_map=str(arguments.device), processor_options=config.processor_options
    )
    if isinstance(model, peft.PeftModel):
        raise ValueError(f"{config.model} is an adapter: merge it into its base to train from it")
    if config.lora is None:
        model = model.float().requires_grad_(True)  # Small updates would vanish in 16 bits.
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
    accuracy = _recorded_reward(run, arguments.process_index)
    kind = grpo_trainer.CpuTrainer if arguments.use_cpu else trl.GRPOTrainer
    trainer = kind(
        model=model,
        processing_class=processor,
        args=arguments,
        train_dataset=rows.dataset(config.num_problems, config.seed),
        reward_funcs=[accuracy, format_reward] if config.in_block else [accuracy],
        peft_config=None if config.lora is None else peft.LoraConfig(**config.lora),
    )
    if config.curriculum:
        trainer.add_callback(_FollowCurriculum(config.curriculum, config.problems, rows))
    if not arguments.disable_tqdm:  # Its thirty figures a step are for TensorBoard.
        trainer.remove_callback(transformers.ProgressCallback)
        trainer.add_callback(_Progress())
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


class _Progress(transformers.ProgressCallback):  # type: ignore[name-defined]
    def on_log(self, args: Any, state: Any, control: Any, logs: Any, **_: Any) -> None:
        if self.training_bar is not None and "reward" in logs:
            self.training_bar.set_postfix(
                reward=logs["reward"],
                no_signal=logs["frac_reward_zero_std"],
                truncated=logs["completions/clipped_ratio"],
                refresh=False,
            )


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


def _whole_checkpoints(folder: Path) -> list[Path]:
    """Oldest first. The trainer writes a checkpoint's state last."""
    whole = {}
    for state in folder.glob("checkpoint-*/trainer_state.json"):
        with contextlib.suppress(ValueError):  # A kill cut it short.
            whole[state.parent] = json.loads(state.read_bytes())["global_step"]
    return sorted(whole, key=whole.__getitem__)


def _remove_unfinished(folder: Path) -> None:
    """What a stop left half saved."""
    begun = {each for each in folder.glob("checkpoint-*") if each.name.partition("-")[2].isdigit()}
    for each in (*begun.difference(_whole_checkpoints(folder)), folder / "model.partial"):
        shutil.rmtree(each, ignore_errors=True)

"""What SFT and GRPO runs share: the model, its checkpoints, and the tests before and after."""

import contextlib
import dataclasses
import json
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

from pydantic import Field, StrictBool

from groundgym._checks import import_extra
from groundgym._config import Count, Name, Text, library_section
from groundgym.training.evaluation.problem_set import ProblemSet
from groundgym.training.evaluation.results import Result
from groundgym.training.policies.cpu_tuning import cpu_has_bf16
from groundgym.training.policies.hf import HFPolicy, load_model, weights_identity
from groundgym.training.policies.settings import ModelSettings, WithSystem
from groundgym.training.runs.config import RunConfig
from groundgym.training.runs.run import Run

torch = import_extra("torch", "grpo")
peft = import_extra("peft", "grpo")
transformers = import_extra("transformers", "grpo")
import_extra("tensorboard", "grpo")
MAX_NEW_TOKENS = 4096  # TRL's own 512 would cut off most replies of a model that thinks first.
# These have keys of their own, or are the run's to set.
_MANAGED = ["output_dir", "seed"]
_MANAGED += ["model_init_kwargs", "resume_from_checkpoint", "remove_unused_columns"]


def _hints(cls: Any) -> dict[str, Any]:
    hints = get_type_hints(cls)
    return {option.name: hints[option.name] for option in dataclasses.fields(cls) if option.init}


# PEFT takes more than it declares: any alpha, and its own sections as mappings.
_LORA = _hints(peft.LoraConfig) | {"lora_alpha": int | float}
_Lora: Any = library_section(_LORA | {key: dict | None for key in _LORA if key.endswith("_config")})


def trainer_section(arguments: type, *managed: str) -> Any:
    """The type of a config's `trainer`, from TRL's class of arguments."""
    return library_section(_hints(arguments), managed=[*_MANAGED, *managed], max_steps=Count)


class VlmConfig(RunConfig):
    """The keys of every config that trains a vision-language model."""

    model: Name
    processor_options: dict[str, Any] = Field(default_factory=dict)
    num_problems: Count = 100_000  # A run that uses them up goes through them again.
    prompt_suffix: Text | None = None
    system: Text | None = None
    strict: StrictBool = False
    baseline_suffixes: list[Text] = Field(default_factory=list)
    test_max_new_tokens: Count | None = None  # By default MAX_NEW_TOKENS.
    test_batch_size: Count = 8
    lora: _Lora | None = None  # None trains every weight, or the adapter that `model` is.
    trainer: Any

    @property
    def in_block(self) -> bool:
        """Whether the prompts ask for an `<answer>` block."""
        return self.strict


C = TypeVar("C", bound=VlmConfig)


def lora_of(config: VlmConfig) -> Any:
    """PEFT's settings for a new adapter, if the config asks for one."""
    return None if config.lora is None else peft.LoraConfig(**config.lora)


def trainer_options(config: VlmConfig) -> dict[str, Any]:
    """The config's arguments for TRL, over defaults that suit this hardware."""
    use_cpu = config.trainer.get("use_cpu", not torch.accelerator.is_available())
    return {
        "output_dir": config.output_dir,
        "seed": config.seed,
        "use_cpu": use_cpu,
        "bf16": False if use_cpu and not cpu_has_bf16() else None,  # None is TRL's own choice.
        "report_to": "tensorboard",
        "logging_steps": 1,
        **config.trainer,
    }


def load_trainable(config: VlmConfig, arguments: Any) -> tuple[Any, Any]:
    """The model and its processor. The trainer adds any new adapter."""
    model, processor = load_model(
        config.model, device_map=str(arguments.device), processor_options=config.processor_options
    )
    if isinstance(model, peft.PeftModel):
        if config.lora is not None:
            raise ValueError(
                f"{config.model} is an adapter already: remove lora to train it further, "
                "or merge it into its base"
            )
        model.set_requires_grad(model.active_adapters)
    elif config.lora is None:
        model = model.float().requires_grad_(True)  # Small updates would vanish in 16 bits.
    return model, processor


def show_progress(trainer: Any, **figures: str) -> None:
    """Show only these of the log's keys, by these names. The rest are for TensorBoard."""
    if not trainer.args.disable_tqdm:
        trainer.remove_callback(transformers.ProgressCallback)
        trainer.add_callback(_Progress(figures))


def train(
    config: C, arguments: Any, make_trainer: Callable[[C, Run, Any], Any], *, resume: bool
) -> dict[str, Any] | None:
    """Test, train, and test again. The main process returns the outcome, other ranks None."""
    run = Run(config, resume=resume, model_files=weights_identity(config.model))
    if arguments.process_index:  # They write nothing until the first rank has claimed the folder.
        return _train(config, run, make_trainer(config, run, arguments))
    with run:
        run.callback(_remove_unfinished, run.path)
        return _train(config, run, make_trainer(config, run, arguments))


def _train(config: VlmConfig, run: Run, trainer: Any) -> dict[str, Any] | None:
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


class _Progress(transformers.ProgressCallback):  # type: ignore[name-defined]
    def __init__(self, figures: Mapping[str, str]) -> None:
        super().__init__()
        self._figures = figures

    def on_log(self, args: Any, state: Any, control: Any, logs: Any, **_: Any) -> None:
        if self.training_bar is not None and logs.keys() >= set(self._figures.values()):
            shown = {name: logs[key] for name, key in self._figures.items()}
            self.training_bar.set_postfix(shown, refresh=False)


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

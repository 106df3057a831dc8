"""Supervised training on TRL's trainer, between two tests on held-out problems."""

import multiprocessing
from functools import partial
from typing import Annotated, Any, Self

from pydantic import Field, StrictBool, model_validator

from groundgym._checks import check_choice, import_extra
from groundgym._config import Count, Number, Text
from groundgym.training.evaluation.problem_set import first_seed
from groundgym.training.policies.hf import seen_size
from groundgym.training.runs import vlm
from groundgym.training.runs.config import Problems
from groundgym.training.runs.run import Run
from groundgym.training.sft.chats import SolvedRows
from groundgym.training.sft.depth import DepthStartTrainer
from groundgym.training.sft.muon import StackedMuon
from groundgym.training.sft.trainer import ChatTrainer

trl = import_extra("trl", "grpo")
# The loss covers the whole reply and nothing else.
_FIXED = {"completion_only_loss": True, "assistant_only_loss": False, "max_length": None}
_Trainer: Any = vlm.trainer_section(
    trl.SFTConfig, *_FIXED, "packing", "padding_free", "dataloader_multiprocessing_context"
)


class Rehearsal(Problems):
    """Problems that the model can already do, whose answers are taught lest it forget."""

    share: Annotated[Number, Field(gt=0, lt=1)] = 0.1


class Config(vlm.VlmConfig):
    """The keys of an SFT config."""

    steps: StrictBool | list[Text] = (
        True  # Or the tasks that get them. Others get the answer alone.
    )
    blank: StrictBool = False  # Grey pictures, to show what a run learns without looking.
    follow_ups: StrictBool = False
    rehearsal: Rehearsal | None = None
    muon: StrictBool = False
    depth_start: Count | None = None  # How many problems to fit it to.
    trainer: _Trainer

    @property
    def tasks_with_steps(self) -> list[str]:
        if isinstance(self.steps, list):
            return self.steps
        return list(self.problems.generator("train").tasks) if self.steps else []

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        for task in self.tasks_with_steps:
            check_choice("steps: a task", task, self.problems.generator("train").tasks)
        if self.follow_ups and (self.strict or self.prompt_suffix is not None):
            raise ValueError("follow_ups have their own prompts: drop strict and prompt_suffix")
        return self


def check(config: Config) -> None:
    """Have PEFT and TRL check their sections on this hardware."""
    vlm.lora_of(config)
    _trainer_arguments(config)


def train(config: Config, *, resume: bool) -> dict[str, Any] | None:
    """Test, train, and test again. The main process returns the outcome, other ranks None."""
    return vlm.train(config, _trainer_arguments(config), _make_trainer, resume=resume)


def _trainer_arguments(config: Config) -> Any:
    options = vlm.trainer_options(config)
    if options.get("dataloader_num_workers"):
        # JAX cannot render in a fork of this process, and spawned workers would import in turn.
        multiprocessing.set_forkserver_preload(["groundgym.training.sft.loader_start"])
        options["dataloader_multiprocessing_context"] = "forkserver"
    # The rows are made from the seed column, which the trainer would drop as unused.
    return trl.SFTConfig(**options, **_FIXED, remove_unused_columns=False)


def _make_trainer(config: Config, run: Run, arguments: Any) -> Any:
    model, processor = vlm.load_trainable(config, arguments)
    for key, problems in config.taught.items():
        size = problems.width, problems.height
        if problems.options.get("convention") == "pixel" and seen_size(processor, size) != size:
            width, height = seen_size(processor, size)
            raise ValueError(
                f"{config.model} resizes the pictures, so it would be taught the wrong pixels: "
                f"set {key}.width to {width} and height to {height}"
            )
    rehearsal = config.rehearsal
    rows = SolvedRows(
        config.problems.generator("train"),
        stopwatch=run.environment,
        suffix=config.prompt_suffix,
        system=config.system,
        in_block=config.in_block,
        strict=config.strict,
        tasks_with_steps=config.tasks_with_steps,
        blank=config.blank,
        follow_ups=config.follow_ups,
        rehearsal=rehearsal.generator("train") if rehearsal else None,
        rehearsal_share=rehearsal.share if rehearsal else 0.0,
    )
    muon = StackedMuon, {"lr": arguments.learning_rate}
    make: Any = ChatTrainer
    if config.depth_start:
        seeds = range(first_seed(config.seed), first_seed(config.seed) + config.depth_start)
        make = partial(DepthStartTrainer, problems=partial(rows.generator.generate, seeds))
    trainer = make(
        environment=run.environment,
        model=model,
        processing_class=processor,
        args=arguments,
        train_dataset=rows.dataset(config.num_problems, config.seed),
        peft_config=vlm.lora_of(config),
        optimizer_cls_and_kwargs=muon if config.muon else None,
    )
    if config.muon and any(w.ndim != 2 for w in trainer.model.parameters() if w.requires_grad):
        raise ValueError("muon trains only matrices: use it with a lora that has no biases or DoRA")
    vlm.show_progress(trainer, loss="loss", token_accuracy="mean_token_accuracy")
    return trainer

"""Supervised training on TRL's trainer, between two tests on held-out problems."""

from dataclasses import dataclass
from typing import Any

from pydantic import StrictBool

from groundgym._checks import import_extra
from groundgym.envs import Problem
from groundgym.envs.questions.solutions.writing import bare_answer
from groundgym.training.policies.hf import seen_size
from groundgym.training.rows import ProblemRows
from groundgym.training.runs import vlm
from groundgym.training.runs.run import Run

trl = import_extra("trl", "grpo")
# The loss covers the whole reply and nothing else.
_FIXED = {"completion_only_loss": True, "assistant_only_loss": False, "max_length": None}
_Trainer: Any = vlm.trainer_section(trl.SFTConfig, *_FIXED, "packing", "padding_free")


class Config(vlm.VlmConfig):
    """The keys of an SFT config."""

    steps: StrictBool = True  # False teaches the answer alone.
    trainer: _Trainer


def check(config: Config) -> None:
    """Have PEFT and TRL check their sections on this hardware."""
    vlm.lora_of(config)
    _trainer_arguments(config)


def train(config: Config, *, resume: bool) -> dict[str, Any] | None:
    """Test, train, and test again. The main process returns the outcome, other ranks None."""
    return vlm.train(config, _trainer_arguments(config), _make_trainer, resume=resume)


def _trainer_arguments(config: Config) -> Any:
    # The rows are made from the seed column, which the trainer would drop as unused.
    return trl.SFTConfig(**vlm.trainer_options(config), **_FIXED, remove_unused_columns=False)


def _make_trainer(config: Config, run: Run, arguments: Any) -> Any:
    model, processor = vlm.load_trainable(config, arguments)
    size = config.problems.width, config.problems.height
    if config.problems.options.get("convention") == "pixel" and seen_size(processor, size) != size:
        raise ValueError(
            f"{config.model} resizes the pictures, so it would be taught the wrong pixels: "
            "set problems.width to {} and height to {}".format(*seen_size(processor, size))
        )
    rows = _SolvedRows(
        config.problems.generator("train"),
        stopwatch=run.environment,
        suffix=config.prompt_suffix,
        system=config.system,
        in_block=config.in_block,
        strict=config.strict,
        steps=config.steps,
    )
    trainer = trl.SFTTrainer(
        model=model,
        processing_class=processor,
        args=arguments,
        train_dataset=rows.dataset(config.num_problems, config.seed),
        peft_config=vlm.lora_of(config),
    )
    vlm.show_progress(trainer, loss="loss", token_accuracy="mean_token_accuracy")
    return trainer


@dataclass(eq=False, kw_only=True)
class _SolvedRows(ProblemRows):
    steps: bool

    def row(self, seed: int, problem: Problem) -> dict[str, Any]:
        reply = problem.solution if self.steps else bare_answer(problem)
        return super().row(seed, problem) | {
            "completion": [{"role": "assistant", "content": reply}]
        }

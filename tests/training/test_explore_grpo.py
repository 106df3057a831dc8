"""Multi-turn GRPO on `SpatialExplore-v0`, from the shipped config and from a user's script."""

import json
import runpy
import sys
from pathlib import Path

import pytest
import torch
import yaml
from safetensors.torch import load_file
from transformers import AutoTokenizer, Idefics3ForConditionalGeneration

from groundgym.cli import main
from groundgym.envs.interactive import ExploreEpisode, ExploreGenerator
from groundgym.envs.interactive.transcript import messages_of, turns_of
from groundgym.training.grpo.episodes.trainer import CpuEpisodeTrainer
from tests.training.conftest import END
from tests.training.test_episode_trainer import make, native  # noqa: F401
from tests.training.test_grpo import samples
from tests.training.test_qwen import qwen  # noqa: F401

ROOT = Path(__file__).parents[2]


@pytest.fixture
def prompts(tiny_model, monkeypatch):
    """Have the model turn twice, and then its nth row answer n + 1. Gives what it was asked."""
    tokenizer, asked = AutoTokenizer.from_pretrained(tiny_model, padding_side="right"), []

    def generate(self, input_ids, **_):
        texts = tokenizer.batch_decode(input_ids)
        asked.extend(texts)
        replies = [
            f" turn left 90{END}" if text.count("Assistant:") < 3 else f" Answer: {row + 1}{END}"
            for row, text in enumerate(texts)
        ]
        said = tokenizer(replies, add_special_tokens=False, padding=True, return_tensors="pt")
        return torch.cat([input_ids, said["input_ids"]], 1)

    monkeypatch.setattr(Idefics3ForConditionalGeneration, "generate", generate)
    return asked


def was_trained(adapter):
    weights = load_file(adapter / "adapter_model.safetensors")
    started_at_zero = [tensor for name, tensor in weights.items() if "lora_B" in name]
    return started_at_zero and all(tensor.abs().max() > 0 for tensor in started_at_zero)


def test_the_shipped_config_trains_resumes_and_is_tested(
    tiny_model, prompts, tmp_path, monkeypatch
):
    values = yaml.safe_load((ROOT / "configs" / "grpo-explore-cpu.yaml").read_text())
    values |= {"model": str(tiny_model), "processor_options": {}, "test_per_type": 1}
    values |= {"system": "Be curious.", "curriculum": {"promote_at": 0, "window": 1}}
    values["problems"] |= {"tasks": "count", "width": 64, "height": 48}
    values["trainer"] |= {"max_steps": 2, "save_steps": 1, "use_cpu": True, "bf16": False}
    config, folder = tmp_path / "config.yaml", tmp_path / "run"
    config.write_text(yaml.safe_dump(values))
    command, step = ["train", str(config), "--out", str(folder)], CpuEpisodeTrainer.training_step

    def dying(trainer, *args):
        if trainer.state.global_step == 1:
            raise KeyboardInterrupt
        return step(trainer, *args)

    with monkeypatch.context() as patch:
        patch.setattr(CpuEpisodeTrainer, "training_step", dying)
        assert main(command) != 0
    assert main([*command, "--resume"]) == 0

    rows = samples(folder)
    for seed, level in enumerate(("easy", "medium")):
        (problem,) = ExploreGenerator("count", difficulty=level).generate([seed])
        group = [row for row in rows if row["step"] == seed + 1]
        assert {(r["seed"], r["task"], r["difficulty"]) for r in group} == {
            (seed, "explore_count", level)
        }
        assert [row["replies"] for row in group if row["accuracy"]] == [
            ["turn left 90", "turn left 90", f"Answer: {problem.answer}"]
        ]
    assert was_trained(folder / "model")
    assert {text.count("System: Be curious.") for text in prompts} == {1}
    outcome = json.loads((folder / "results.json").read_text())
    assert list(outcome["tests"]) == ["before", "after", "after-blank"]
    assert list(outcome["gains"]) == ["explore_count/easy", "overall"]
    assert list(outcome["revisions"]) == ["explore_count"]
    assert len(json.loads((folder / "test" / "after.jsonl").read_text())["turns"]) == 3


def test_the_example_trains(tiny_model, prompts, tmp_path, monkeypatch):
    example = ROOT / "examples" / "integrations" / "with_trl.py"
    monkeypatch.setattr(sys, "argv", ["with_trl.py", str(tiny_model), "1", str(tmp_path)])
    runpy.run_path(str(example))
    assert was_trained(tmp_path)
    assert len(example.read_text().splitlines()) < 30


@pytest.mark.parametrize("family", ["smolvlm", "qwen-tools"])
def test_the_solution_is_paid_and_shows_the_pictures_that_eval_does(make, family):  # noqa: F811
    episodes = [ExploreEpisode(tasks="count", difficulty="easy", width=64, height=48) for _ in "ab"]
    episodes[0].start(9)
    actions = episodes[0].problem.solution.splitlines()
    turns = [f" {action}$" for action in actions]
    if family == "qwen-tools":
        turns = [native(name, **arguments) for name, arguments in episodes[0].solve()]
    trainer, _, _ = make(family, [turns, turns], episode_factory=ExploreEpisode)
    play, twin = trainer.player.play(episodes, [9, 9])
    shown = turns_of(play.episode.problem, actions)
    assert (play.episode.reward, twin.episode.reward, play.truncated) == (1, 1, False)
    assert play.episode.problem is twin.episode.problem
    assert [image.tobytes() for image in play.images] == [turn.image.tobytes() for turn in shown]
    if family == "smolvlm":
        chat = messages_of(shown, actions)
        (ids,) = trainer.processing_class.apply_chat_template(chat, tokenize=True)
        assert play.ids == ids[:-1]

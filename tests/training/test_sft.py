import json
import re

import datasets
import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from trl import SFTConfig, SFTTrainer

from groundgym.cli import main
from groundgym.envs import ProblemGenerator
from groundgym.training.grpo.trainer import CpuTrainer
from groundgym.training.sft import run as sft
from groundgym.training.sft.trainer import ChatTrainer
from tests.training import test_grpo as grpo
from tests.training.conftest import END, ONE_TILE, SMOLVLM, killed_after

_GRPO_ONLY = ("num_generations", "max_completion_length")
BETWEEN_REPLIES = re.compile(rf"{END}(?:\nUser:{END}\nAssistant: )?")


def settings(model, folder, trainer=(), **changes):
    values = grpo.settings(model, folder, {"per_device_train_batch_size": 1, **dict(trainer)})
    values["trainer"] = {k: v for k, v in values["trainer"].items() if k not in _GRPO_ONLY}
    return values | {"algorithm": "sft", "problems": {"tasks": "count", "look": "plain"}} | changes


def train(values, resume=False):
    return sft.train(sft.Config(**values), resume=resume)


def adapter(folder):
    return load_file(folder / "model" / "adapter_model.safetensors")


@pytest.fixture
def taught(monkeypatch):
    """For each row that is trained on: the text under the loss, and the pixels."""
    rows, step = [], SFTTrainer.training_step

    def watched(trainer, model, inputs, *args, **kwargs):
        for labels, pixels in zip(inputs["labels"], inputs["pixel_values"], strict=True):
            rows.append((trainer.processing_class.decode(labels[labels != -100]).strip(), pixels))
        return step(trainer, model, inputs, *args, **kwargs)

    monkeypatch.setattr(SFTTrainer, "training_step", watched)
    return rows


def test_two_steps_of_smolvlm_lower_its_loss_on_the_solution_alone(tmp_path, taught):
    trainer = {"save_steps": 2}
    outcome = train(
        settings(SMOLVLM, tmp_path, trainer, processor_options=ONE_TILE, num_problems=1)
    )
    (problem,) = ProblemGenerator("count").generate([0])
    assert [text for text, _ in taught] == [problem.solution + END] * 2
    log = json.loads((tmp_path / "checkpoint-2" / "trainer_state.json").read_text())["log_history"]
    assert log[1]["loss"] < log[0]["loss"]
    assert all(tensor.abs().max() > 0 for tensor in adapter(tmp_path).values())
    assert list(outcome["tests"]) == ["before", "after", "after-blank"]


def test_a_killed_run_resumes_to_the_same_weights(tiny_model, tmp_path, taught):
    trainer, options = {"max_steps": 3, "save_steps": 1}, {"steps": False, "strict": True}
    train(settings(tiny_model, tmp_path / "whole", trainer, **options))
    values = settings(tiny_model, tmp_path / "killed", trainer, **options)
    with killed_after(SFTTrainer, 2):
        train(values)
    with pytest.raises(FileExistsError, match="--resume"):
        train(values)
    with pytest.raises(ValueError, match="steps"):
        train(values | {"steps": True}, resume=True)
    train(values, resume=True)
    torch.testing.assert_close(adapter(tmp_path / "killed"), adapter(tmp_path / "whole"))
    assert len(taught) == 6
    assert {text for text, _ in taught} <= {f"<answer>{n}</answer>{END}" for n in range(20)}


def test_grpo_goes_on_training_the_adapter_that_sft_made(tiny_model, tmp_path, monkeypatch):
    first, second = tmp_path / "sft", tmp_path / "grpo"
    train(settings(tiny_model, first))
    values = grpo.settings(first / "model", second, {"max_steps": 1, "learning_rate": 1e-5})
    with pytest.raises(ValueError, match="remove lora"):
        grpo.train(values)
    # A random model earns nothing, which would leave no gradient.
    monkeypatch.setattr(
        grpo.grpo, "accuracies", lambda replies, _: [0.0, 1.0] * (len(replies) // 2)
    )
    step, trained = CpuTrainer.training_step, set()

    def watched(trainer, model, *args):
        trained.update(name for name, each in model.named_parameters() if each.requires_grad)
        return step(trainer, model, *args)

    monkeypatch.setattr(CpuTrainer, "training_step", watched)
    grpo.train(values | {"lora": None})
    before, after = adapter(first), adapter(second)
    assert {name.replace(".default", "") for name in trained} == before.keys() == after.keys()
    assert all(0 < (after[name] - before[name]).abs().max() < 2e-5 for name in before)
    saved = json.loads((second / "model" / "adapter_config.json").read_text())
    assert saved["base_model_name_or_path"] == str(tiny_model)


def test_only_the_listed_tasks_get_steps_and_a_blank_run_sees_nothing(tiny_model, tmp_path, taught):
    problems = {"tasks": ["count", "relation"], "look": "plain"}
    options = {"problems": problems, "steps": ["relation"], "blank": True, "num_problems": 6}
    train(settings(tiny_model, tmp_path, {"max_steps": 6}, **options))
    asked = ProblemGenerator(**problems).generate(range(6))
    assert len({problem.task for problem in asked}) == 2
    replies = [(each.answer if each.task == "count" else each.solution) + END for each in asked]
    assert sorted(text for text, _ in taught) == sorted(replies)
    assert all(pixels.std() < 1e-6 for _, pixels in taught)


def test_follow_ups_are_taught_without_their_prompts(tiny_model, tmp_path, taught):
    problems = {"tasks": "depth_order", "look": "plain"}
    options = {"problems": problems, "follow_ups": True, "num_problems": 2}
    trainer = {"max_steps": 1, "per_device_train_batch_size": 2}
    train(settings(tiny_model, tmp_path, trainer, **options))
    replies = [
        sorted([problem.solution, *(reply for _, reply in problem.follow_ups)])
        for problem in ProblemGenerator(**problems).generate(range(2))
    ]
    assert sorted(sorted(BETWEEN_REPLIES.split(text)[:-1]) for text, _ in taught) == sorted(replies)
    assert min(map(len, replies)) > 1


def test_rehearsed_problems_are_taught_by_their_answers(tiny_model, tmp_path, taught):
    problems, old = {"tasks": "relation", "look": "plain"}, {"tasks": "count", "difficulty": "easy"}
    options = {"problems": problems, "rehearsal": old | {"share": 0.5}, "follow_ups": True}
    trainer = {"max_steps": 4, "per_device_train_batch_size": 2}
    train(settings(tiny_model, tmp_path, trainer, num_problems=8, **options))
    chats = [sorted(BETWEEN_REPLIES.split(text)[:-1]) for text, _ in taught]
    new = [[problem.solution] for problem in ProblemGenerator(**problems).generate(range(8))]
    rehearsed = [
        sorted([problem.answer, *(reply for _, reply in problem.follow_ups)])
        for problem in ProblemGenerator(**old).generate(range(8))
    ]
    expected = [one if one in chats else other for one, other in zip(new, rehearsed, strict=True)]
    assert sorted(chats) == sorted(expected)
    assert 2 <= sum(chat in new for chat in chats) <= 6
    revisions = json.loads((tmp_path / "run.json").read_text())["revisions"]
    assert revisions.keys() == {"relation", "count"}


def test_loader_workers_change_no_weight(tiny_model, tmp_path):
    for workers in (0, 2):
        trainer = {"max_steps": 3, "dataloader_num_workers": workers}
        train(settings(tiny_model, tmp_path / str(workers), trainer))
    torch.testing.assert_close(adapter(tmp_path / "2"), adapter(tmp_path / "0"))


def test_the_loss_on_a_cpu_and_its_gradient_are_trls(tiny_model, tmp_path, monkeypatch):
    trainer = {"max_steps": 1, "save_steps": 1, "optim": "sgd", "learning_rate": 1.0}
    trainer |= {"per_device_train_batch_size": 2, "gradient_accumulation_steps": 2}
    logs = []
    for name in ("ours", "trls"):
        train(settings(tiny_model, tmp_path / name, trainer))
        state = tmp_path / name / "checkpoint-1" / "trainer_state.json"
        logs.append(json.loads(state.read_text())["log_history"][0])
        monkeypatch.setattr(ChatTrainer, "compute_loss", SFTTrainer.compute_loss)
    assert "entropy" in logs[1].keys() - logs[0].keys()  # So each run took its own path.
    for key in ("loss", "grad_norm"):
        assert logs[0][key] == pytest.approx(logs[1][key], rel=1e-4)
    torch.testing.assert_close(adapter(tmp_path / "ours"), adapter(tmp_path / "trls"))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"follow_ups": True, "strict": True}, "follow_ups have their own prompts"),
        ({"rehearsal": {"tasks": "count", "share": 10}}, "less than 1"),
        ({"steps": ["cuont"]}, "steps: a task must be one of 'count'"),
        ({"muon": True, "lora": None}, "muon trains only matrices"),
        ({"depth_start": 2}, "match layers.0.mlp.fc2"),
        ({"depth_start": 2, "processor_options": {"do_image_splitting": True}}, "to false"),
    ],
)
def test_settings_that_do_not_fit_are_refused(tiny_model, tmp_path, changes, cause):
    with pytest.raises(ValueError, match=cause):
        train(settings(tiny_model, tmp_path, **changes))
    assert not list(tmp_path.glob("test/*"))


@pytest.mark.parametrize("key", ["problems", "rehearsal"])
def test_pixels_are_not_taught_to_a_model_that_resizes(tiny_model, tmp_path, monkeypatch, key):
    monkeypatch.setattr(sft, "seen_size", lambda *_: (308, 252))
    problems = {"tasks": "context", "options": {"convention": "pixel"}}
    with pytest.raises(ValueError, match=f"{key}.width to 308 and height to 252"):
        train(settings(tiny_model, tmp_path, **{key: problems}))


def test_trl_trains_on_an_export(tiny_model, tmp_path, monkeypatch, taught):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    command = "export SpatialMix-v0 --types count video_count --per-type 1 --look plain"
    assert main([*command.split(), "--format", "sft", "--out", str(tmp_path / "set")]) == 0
    rows = datasets.load_dataset(str(tmp_path / "set"), split="train")
    generator, expected = ProblemGenerator(["count", "video_count"], look="plain"), {}
    for row in rows:
        (problem,) = generator.generate([int(row["id"].rpartition("-")[2])])
        problem = problem.asked(in_block=True)
        assert row["prompt"] == [{"role": "user", "content": problem.prompt}]
        assert np.array_equal(np.stack(row["images"]), problem.images)
        assert (row["split"], row["revision"]) == ("train", problem.revision)
        expected[problem.solution + END] = len(problem.images)

    options = settings(tiny_model, tmp_path)["trainer"] | {"max_length": None}
    SFTTrainer(str(tiny_model), SFTConfig(tmp_path / "run", **options), train_dataset=rows).train()
    assert {text: len(pixels) for text, pixels in taught} == expected
    assert sorted(expected.values()) == [1, 8]


def test_a_stored_set_cannot_be_exported(scene_bench_sample, tmp_path, capsys):
    command = f"export --data {scene_bench_sample} --format sft --limit 1 --out {tmp_path / 'set'}"
    assert main(command.split()) == 1
    assert "has no worked solution" in capsys.readouterr().err
    assert not (tmp_path / "set").exists()

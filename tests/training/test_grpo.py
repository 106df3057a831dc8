import json
import os
import runpy
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
import yaml
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from trl import GRPOConfig, GRPOTrainer

from groundgym.envs import QUESTION_TYPES, ProblemGenerator
from groundgym.training import Prompt, answer_reward, format_reward, load_policy, problem_dataset
from groundgym.training.grpo import run as grpo
from groundgym.training.grpo.trainer import CpuTrainer, merge_rows
from groundgym.training.runs import vlm
from tests.training.conftest import ONE_TILE, SMOLVLM, killed_after


def settings(model, folder, trainer=(), **changes):
    return {
        "algorithm": "grpo",
        "output_dir": str(folder),
        "model": str(model),
        "problems": {"tasks": "count", "look": "plain"},
        "test_per_type": 1,
        "test_max_new_tokens": 2,
        "lora": {"target_modules": r".*text_model.*\.(q_proj|v_proj)"},
        "trainer": {
            "max_steps": 2,
            "per_device_train_batch_size": 4,
            "num_generations": 2,
            "max_completion_length": 2,
            "learning_rate": 1e-3,
            "activation_checkpointing": False,
            "use_cpu": True,
            "bf16": False,
            **dict(trainer),
        },
        **changes,
    }


def train(values, resume=False):
    return grpo.train(grpo.Config(**values), resume=resume)


def samples(folder, rank=0):
    lines = (folder / "samples" / f"rank-{rank}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


@pytest.mark.parametrize("task", QUESTION_TYPES)
def test_a_row_is_the_environments_problem_and_its_answer_earns_1(task):
    rows = problem_dataset(task, num_problems=10)[[3, 3]]
    (problem,) = ProblemGenerator(task).generate([3])
    assert rows["prompt"][0] == [{"role": "user", "content": problem.prompt}]
    assert np.array_equal(np.stack(rows["images"][1]), problem.images)
    replies = [f"<answer>{problem.answer}</answer>", "I am not sure"]
    completions = [[{"role": "assistant", "content": reply}] for reply in replies]
    assert answer_reward(completions, **rows) == format_reward(completions, **rows) == [1, 0]


def test_rows_are_rendered_on_reading_and_only_once(monkeypatch):
    rendered, generate = [], ProblemGenerator.generate
    monkeypatch.setattr(
        ProblemGenerator,
        "generate",
        lambda self, seeds: rendered.extend(seeds) or generate(self, seeds),
    )
    dataset = problem_dataset("count", prompt_suffix="Be brief.")
    assert (len(dataset), rendered) == (100_000, [])
    assert dataset[[5, 5, 6, 6]]["prompt"][0] == dataset[5]["prompt"]
    assert dataset[6]["prompt"][0]["content"].endswith("?\nBe brief.")
    assert rendered == [5, 6]
    assert problem_dataset("count", seed=1)[0]["seed"] >= len(dataset)


def test_two_steps_of_smolvlm_see_the_pixels_and_change_the_weights(tmp_path, monkeypatch):
    seen, load_model = [], vlm.load_model

    def watched(*args, **kwargs):
        model, processor = load_model(*args, **kwargs)
        model.model.vision_model.register_forward_pre_hook(
            lambda _, __, inputs: seen.extend(
                inputs["pixel_values"] if torch.is_grad_enabled() else []
            ),
            with_kwargs=True,
        )
        return model, processor

    monkeypatch.setattr(vlm, "load_model", watched)
    # Yes or no, sampled hot, is all but sure to give some group a right and a wrong answer.
    trainer = {
        "per_device_train_batch_size": 8,
        "num_generations": 8,
        "temperature": 2.0,
        "top_k": 2,
    }
    problems = {"tasks": "relation", "difficulty": "easy"}
    values = settings(SMOLVLM, tmp_path, trainer, problems=problems, processor_options=ONE_TILE)
    outcome = train(values)

    policy = load_policy(f"hf:{tmp_path / 'model'}", max_new_tokens=2)
    drawn = ProblemGenerator("relation", difficulty="easy").generate([0, 1])
    for problem, pixels in zip(drawn, (seen[0], seen[-1]), strict=True):
        expected = policy.processor.image_processor(problem.images[0], return_tensors="pt")
        torch.testing.assert_close(pixels, expected["pixel_values"][0, 0].to(pixels.dtype))
    weights = load_file(tmp_path / "model" / "adapter_model.safetensors")
    started_at_zero = [tensor for name, tensor in weights.items() if "lora_B" in name]
    assert len(started_at_zero) == 60
    assert all(tensor.abs().max() > 0 for tensor in started_at_zero)

    (tested,) = ProblemGenerator("relation", difficulty="easy", split="test").generate([0])
    after = json.loads((tmp_path / "test" / "after.jsonl").read_text())
    assert (after["id"], [after["raw"]]) == (
        tested.id,
        policy.reply([Prompt(tested.prompt, tested.images)]),
    )
    assert outcome == json.loads((tmp_path / "results.json").read_text())
    events = EventAccumulator(str(next(tmp_path.rglob("events.out.*")))).Reload()
    for tag in ("train/accuracy/relation", "train/frac_reward_zero_std"):
        assert [event.step for event in events.Scalars(tag)] == [1, 2]


def test_a_killed_run_resumes_with_its_curriculum_and_its_place(tiny_model, tmp_path):
    values = settings(
        tiny_model,
        tmp_path,
        {"max_steps": 5, "save_steps": 1},
        problems={"tasks": ["count", "video_count"]},
        curriculum={"promote_at": 0, "window": 1},
        baseline_suffixes=["Guess."],
        test_difficulties=["easy", "medium"],
    )
    with killed_after(CpuTrainer, 3):
        train(values)
    (tmp_path / "checkpoint-4").mkdir()
    (tmp_path / "checkpoint-4" / "trainer_state.json").write_text('{"global_st')
    assert not (tmp_path / "results.json").exists()
    with pytest.raises(FileExistsError, match="--resume"):
        train(values)
    with pytest.raises(ValueError, match="seed 0, not 1"):
        train(values | {"seed": 1}, resume=True)

    outcome = train(values, resume=True)
    rows = samples(tmp_path)
    assert [row["seed"] for row in rows] == [seed for seed in range(10) for _ in range(2)]
    assert {row["task"] for row in rows} == {"count", "video_count"}
    assert [row["difficulty"] for row in rows if row["step"] == 1] == ["easy"] * 4
    for task in ("count", "video_count"):  # The next step's batch is drawn before a step ends.
        own = [row for row in rows if row["task"] == task]
        assert own[0]["difficulty"] == "easy"
        assert {row["difficulty"] for row in own if row["step"] > own[0]["step"] + 1} == {"medium"}
    assert list(outcome["tests"]) == ["before", "before-prompt-2", "after", "after-blank"]
    assert {"count/easy", "video_count/medium", "overall"} < set(outcome["gains"])

    (tmp_path / "results.json").unlink()  # As after a kill in the last test.
    (tmp_path / "test" / "after.jsonl").unlink()
    assert train(values, resume=True)["tests"] == outcome["tests"]
    assert samples(tmp_path) == rows
    with pytest.raises(FileExistsError, match="finished run"):
        train(values, resume=True)


def test_a_run_turns_to_the_task_that_still_teaches(tiny_model, tmp_path, monkeypatch):
    def scripted(replies, columns):
        """`count` is always right, `locate` never, and `relation` once in each group."""
        right = {"count": (1.0, 1.0), "locate": (0.0, 0.0), "relation": (0.0, 1.0)}
        return [right[task][index % 2] for index, task in enumerate(columns["task"])]

    monkeypatch.setattr(grpo, "accuracies", scripted)
    values = settings(
        tiny_model,
        tmp_path,
        {"max_steps": 8, "per_device_train_batch_size": 8},
        problems={"tasks": ["count", "locate", "relation"], "options": {"convention": "pixel"}},
        curriculum={"window": 1, "floor": 0.01},
    )
    train(values)
    rows = samples(tmp_path)
    assert {(row["task"], row["difficulty"]) for row in rows} == {
        *((task, "easy") for task in ("count", "locate", "relation")),
        ("count", "medium"),
    }
    assert {row["task"] for row in rows if row["step"] > 6} == {"relation"}
    events = EventAccumulator(str(next(tmp_path.rglob("events.out.*")))).Reload()
    for tag, first, last in (("count/level", 0, 1), ("relation/share", 1 / 3, 1 / 1.02)):
        logged = [event.value for event in events.Scalars(f"train/curriculum/{tag}")]
        assert (logged[0], logged[-1]) == pytest.approx((first, last))


def test_sigterm_while_saving_leaves_whole_files_for_the_same_model_alone(
    tiny_model, tmp_path, monkeypatch
):
    model, folder = shutil.copytree(tiny_model, tmp_path / "model"), tmp_path / "run"
    values, save = settings(model, folder, {"save_steps": 1}), CpuTrainer.save_model
    for target, whole in (("checkpoint-2", [1]), ("model.partial", [1, 2])):

        def stopped(trainer, path, target=target, **options):
            save(trainer, path, **options)
            if Path(path).name == target:
                assert signal.getsignal(signal.SIGTERM) != signal.SIG_DFL
                signal.raise_signal(signal.SIGTERM)

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
            patch.setattr(CpuTrainer, "save_model", stopped)
            train(values, resume=True)
        left = {path.name for path in folder.iterdir()} - {"runs", "samples", "test", "README.md"}
        assert left == {"config.json", "run.json", *(f"checkpoint-{step}" for step in whole)}

    weights = model / "model.safetensors"
    original = weights.read_bytes()
    weights.write_bytes(original[:-4] + bytes(3) + b"\1")
    with pytest.raises(ValueError, match="model_files"):
        train(values, resume=True)
    weights.write_bytes(original)
    assert train(values, resume=True)["revisions"] == {"count": QUESTION_TYPES["count"].revision}


def test_a_limit_left_out_suits_thinking_unless_the_run_began_with_another(tiny_model, tmp_path):
    values = settings(tiny_model, tmp_path)
    del values["test_max_new_tokens"], values["trainer"]["max_completion_length"]
    config = grpo.Config(**values)
    fresh = grpo.with_limits(config)
    assert (fresh.test_max_new_tokens, fresh.trainer["max_completion_length"]) == (4096, 4096)
    version_1 = values | {"test_max_new_tokens": 256}
    (tmp_path / "config.json").write_text(json.dumps(version_1))
    assert grpo.with_limits(config) == grpo.Config(**version_1)


def test_a_users_own_script_trains_and_merging_leaves_its_gradient_alone(tiny_model, tmp_path):
    trainer = GRPOTrainer(
        str(tiny_model),
        reward_funcs=answer_reward,
        train_dataset=problem_dataset("count", num_problems=8),
        args=GRPOConfig(tmp_path, **settings(tiny_model, tmp_path)["trainer"] | {"max_steps": 1}),
    )
    trainer.train()
    assert trainer.state.log_history[0]["unreadable/count"] > 0

    trainer.model.train()
    lean = CpuTrainer(trainer.model, answer_reward, trainer.args, trainer.train_dataset)
    lean.current_gradient_accumulation_steps = 1
    inputs = trainer._generate_and_score_completions(
        [trainer.train_dataset[n] for n in (0, 1, 0, 1, 0, 0)]
    )
    inputs["completion_ids"][1:3] = inputs["completion_ids"][0]
    inputs["advantages"] = torch.tensor([1.0, -2.0, 0.5, 0.0, 3.0, 0.0])
    assert merge_rows(inputs)["advantages"].tolist() == [1.5, 3.0, -2.0]
    weights = trainer.model.model.text_model.layers[0].mlp.up_proj.weight
    whole, less = (
        torch.autograd.grad(each.compute_loss(trainer.model, inputs), weights)[0]
        for each in (trainer, lean)
    )
    assert whole.abs().max() > 1e-5
    torch.testing.assert_close(less, whole, rtol=1e-3, atol=1e-8)


@pytest.mark.parametrize(("use_cpu", "kind"), [(True, CpuTrainer), (False, GRPOTrainer)])
def test_trls_private_methods_are_overridden_only_on_a_cpu(tiny_model, tmp_path, use_cpu, kind):
    config = grpo.Config(**settings(tiny_model, tmp_path, {"use_cpu": use_cpu}))
    run = grpo.Run(config, resume=False)
    assert type(grpo._make_trainer(config, run, grpo.trainer_arguments(config))) is kind


def test_each_overridden_method_is_still_trls():
    assert {"compute_loss", "_get_per_token_logps_and_entropies"} <= vars(GRPOTrainer).keys()


def test_the_example_trains_an_adapter_that_loads(tiny_model, tmp_path):
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "grpo.py"))
    example["main"](str(tiny_model), steps=1, out=str(tmp_path))
    policy = load_policy(f"hf:{tmp_path}", max_new_tokens=2)
    assert policy.model.active_adapters == ["default"]
    assert not policy.processor.image_processor.do_image_splitting


def train_on_two_ranks(values, config):
    config.write_text(yaml.safe_dump(values))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # With no GPU, --multi_gpu starts the ranks on the CPU, and needs no MPI as --cpu would.
    launch = "accelerate.commands.launch --multi_gpu --num_processes 2 --main_process_ip 127.0.0.1"
    command = f"-m {launch} --main_process_port {port} -m groundgym train"
    done = subprocess.run(
        [sys.executable, *command.split(), config],
        env=os.environ | {"GLOO_SOCKET_IFNAME": socket.if_indextoname(1)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("Wall time") == 1


def test_two_ranks_share_the_problems_a_group_and_the_curriculum(tiny_model, tmp_path):
    folder = tmp_path / "run"
    values = settings(
        tiny_model,
        folder,
        {"max_steps": 4, "per_device_train_batch_size": 3},
        problems={"tasks": ["count", "relation"]},
        curriculum={"promote_at": 0, "window": 1},
    )
    train_on_two_ranks(values, tmp_path / "config.yaml")
    first, second = (
        {(row["seed"], row["task"], row["difficulty"]) for row in samples(folder, rank)}
        for rank in (0, 1)
    )
    assert sorted(seed for seed, _, _ in first | second) == list(range(12))
    assert sorted(seed for seed, _, _ in first & second) == [1, 4, 7, 10]
    assert {difficulty for _, _, difficulty in first & second} == {"easy", "medium"}

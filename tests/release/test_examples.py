"""Every example, run as a script."""

import re
import runpy
import sys
from pathlib import Path

import pytest
from PIL import Image

from tests.sim_bridge.workers import still
from tests.training.robot.servers import policy_server

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    def run(name, *arguments):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", [name, *arguments])
        runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        return capsys.readouterr().out

    return run


def test_each_example_has_a_test():
    # GRPO's is with the other tests that need the tiny model.
    tests = (
        Path(__file__).read_text() + (EXAMPLES.parent / "tests/training/test_grpo.py").read_text()
    )
    assert [path.name for path in EXAMPLES.glob("*.py") if f'"{path.name}"' not in tests] == []


def test_the_rl_loop_earns_rewards_and_saves_its_problems(run):
    rewards = list(map(float, re.findall(r"earns (\S+)", run("rl_loop.py", "out/sheet.png"))))
    assert len(rewards) == 12
    assert 0 < sum(rewards) < 12
    assert Path("out/sheet.png").is_file()


def test_evaluate_policy_scores_a_guesser_near_chance(run):
    printed = run("evaluate_policy.py", "--env", "SpatialRelation-v0", "--episodes", "40")
    assert 20 < float(re.search(r"random scores ([\d.]+)% on 40 problems", printed)[1]) < 80


def test_the_vla_rollout_runs_without_a_model(run):
    assert "after 30 rows: max_rows" in run("vla_rollout.py", "--max-rows", "30")


def test_the_vla_rollout_asks_a_server_again_within_each_chunk(run):
    seen = []

    def infer(inputs):
        seen.append((inputs["observation/image"].shape, inputs["observation/state"].shape))
        return {"actions": still(50)}

    with policy_server(infer) as url:
        run("vla_rollout.py", "--url", url, "--max-rows", "12", "--replan-every", "4")
    assert seen == [((224, 224, 3), (23,))] * 3


def test_the_gallery_draws_a_task(run):
    run("task_gallery.py", "tasks.png", "--tasks", "hang_cap")
    with Image.open("tasks.png") as gallery:
        assert len(gallery.getcolors(1 << 24)) > 100


def test_the_coffee_film_moves(run):
    run("watch_coffee.py", "coffee.webp", "--max-rows", "12")
    with Image.open("coffee.webp") as film:
        assert film.n_frames == 2

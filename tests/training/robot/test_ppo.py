import json
from contextlib import closing
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
import torch
import yaml
from stable_baselines3 import PPO

from groundgym._stopwatch import Stopwatch
from groundgym.cli import main
from groundgym.envs.household import FlatObservation, HouseholdVectorEnv
from groundgym.sim_bridge import STATE_PARTS
from groundgym.training.ppo_network import InstructedRobot
from groundgym.training.robot_ppo.envs import BatchedStates

SHIPPED = yaml.safe_load((Path(__file__).parents[3] / "configs/ppo-grasp.yaml").read_text())
TINY = {"max_rows": 8, "test_episodes": 3, "total_steps": 16, "num_envs": 2, "layers": [8]}


@pytest.fixture
def train(tmp_path):
    def train(*arguments, **changes):
        config = SHIPPED | TINY | {"trainer": {"n_steps": 4, "batch_size": 8}} | changes
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
        out = ["--out", str(tmp_path / "run")]
        return main(["train", str(tmp_path / "config.yaml"), *out, *arguments])

    return train


def test_a_run_tests_trains_and_resumes(train, tmp_path, capsys):
    run = tmp_path / "run"
    assert train() == 0
    assert "of 3 episodes succeeded" in capsys.readouterr().out
    assert PPO.load(run / "model.zip").num_timesteps == 16
    tests = json.loads((run / "results.json").read_text())["episodes"]
    assert tests["before"]["shaped_return"] != tests["after"]["shaped_return"]
    assert train("--resume") != 0

    (run / "results.json").unlink(), (run / "test/after.json").unlink()
    assert train("--resume", max_rows=12) != 0
    assert "max_rows 8, not 12" in capsys.readouterr().err
    assert train("--resume") == 0
    assert json.loads((run / "results.json").read_text())["episodes"] == tests


@pytest.mark.parametrize(
    ("changes", "words"),
    [({"moves": {"arms": 1}}, "'grippers'"), ({"task": "tea"}, "task must be one of")],
)
def test_a_bad_config_is_named(train, capsys, changes, words):
    assert train("--check", **changes) != 0
    assert words in capsys.readouterr().err


def test_one_hand_is_the_nearer_one_and_the_other_holds_still():
    options = {"control": "hand_delta", "with_state": True, "cameras": (), "chunk_size": 4}
    with closing(HouseholdVectorEnv(6, task=SHIPPED["task"], num_workers=1, **options)) as envs:
        before = envs.reset(seed=0)[0]["state"][:, STATE_PARTS["hands_to_thing_m"]].reshape(6, 2, 3)
        states = BatchedStates(envs, {"shift": 1}, Stopwatch(), one_hand=True)
        states.seed(0)
        states.reset()
        states.step(np.tile([0, 0, 1], (6, 1)))
        after = envs.step(np.zeros((6, 4, 20)))[0]["state"][:, STATE_PARTS["hands_to_thing_m"]]
    moved = np.linalg.norm(after.reshape(6, 2, 3) - before, axis=2) > 0.02
    nearer = np.linalg.norm(before, axis=2).argmin(axis=1)
    assert set(nearer) == {0, 1}
    assert np.array_equal(moved, np.eye(2, dtype=bool)[nearer])


def test_the_words_reach_the_policy_and_are_learnt():
    options = {"cameras": (), "control": "hand_delta", "reward": "shaped", "max_rows": 4}
    with FlatObservation(gym.make("Household-select_drink-v0", **options), with_words=True) as env:
        network = {"features_extractor_class": InstructedRobot}
        model = PPO("MultiInputPolicy", env, n_steps=8, batch_size=8, policy_kwargs=network, seed=0)
        words = model.policy.features_extractor.extractors["context"].weight
        before = words.detach().clone()
        model.learn(8)
        obs, other = env.reset(seed=1)[0], env.reset(seed=2)[0]
    assert not torch.equal(words, before)
    reworded = obs | {"context": other["context"]}
    first, second = (model.predict(each, deterministic=True)[0] for each in (obs, reworded))
    assert (first != second).any()

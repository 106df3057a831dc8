"""The spatial environments inside the vector environments of Gymnasium and Stable-Baselines3."""

import json
from contextlib import closing
from functools import partial

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.vector import AsyncVectorEnv, AutoresetMode, SyncVectorEnv
from PIL import Image
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv

from groundgym import rewards
from tests.robospatial_data import write_folder

ID = "groundgym:SpatialSceneBench-v0"
MODES = ["vector_entry_point", "sync", "async"]
# These workers render nothing, so they may be forked, which is much quicker.
FORKED = partial(SubprocVecEnv, start_method="fork")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork")


def write_set(folder, count, **changes):
    """A frozen set whose questions start with their answers, which are their row numbers."""
    Image.new("RGB", (8, 6)).save(folder / "a.png")
    row = {"type": "count", "answer_type": "count", "images": ["a.png"]}
    rows = [{**row, "id": f"q{n}", "question": f"{n} ?", "answer": str(n)} for n in range(count)]
    (folder / "questions.jsonl").write_text("".join(json.dumps(r | changes) + "\n" for r in rows))
    return folder


@pytest.fixture
def data(tmp_path):
    return write_set(tmp_path, 64)


def answers(obs):
    return [question.split()[0] for question in obs["question"]]


def play(envs, steps, **reset):
    obs, rows = envs.reset(**reset)[0], []
    for _ in range(steps):
        rows += map(int, answers(obs))
        obs, paid, *_ = envs.step(answers(obs))
        assert paid.tolist() == [1] * envs.num_envs
    return rows


class Reader:
    def predict(self, obs, **_):
        return answers(obs), None


def evaluated(envs, episodes):
    """The truths of the episodes that `evaluate_policy` counts."""
    truths = []
    evaluate_policy(
        Reader(),
        envs,
        episodes,
        warn=False,
        callback=lambda v, _: truths.append(v["info"]["answer"]),
    )
    return sorted(truths)


@pytest.mark.parametrize("host", [DummyVecEnv, FORKED], ids=["dummy", "subproc"])
@pytest.mark.parametrize(("count", "seed"), [(8, 0), (5, 1234), (3, None)])
def test_evaluate_policy_plays_each_row_once(data, host, count, seed):
    with closing(host([partial(gym.make, ID, data=data)] * count)) as envs:
        if seed is not None:
            envs.seed(seed)
        for _ in range(2):
            assert evaluated(envs, 64) == sorted(map(str, range(64)))


def test_robospatial_home_is_played_once_by_the_default_workers(tmp_path):
    count = len(write_folder(tmp_path))
    kwargs = {"env_kwargs": {"data": tmp_path}, "vec_env_cls": SubprocVecEnv}
    env = gym.make("RoboSpatialHome-v0", data=tmp_path)
    with closing(make_vec_env("groundgym:RoboSpatialHome-v0", 2, **kwargs)) as envs:
        assert evaluated(envs, count) == sorted(
            p.answer for p in env.unwrapped.source.generate(range(count))
        )


def test_envs_made_beforehand_share_out_their_own_sets(data, tmp_path_factory):
    other = write_set(tmp_path_factory.mktemp("other"), 64)
    made = [gym.make(ID, data=folder) for folder in (data, data, other, other)]
    envs = DummyVecEnv([lambda env=env: env for env in made])
    assert evaluated(envs, 128) == sorted(map(str, [*range(64)] * 2))


def test_envs_outside_a_vector_env_each_play_every_row(data):
    envs = [gym.make(ID, data=data) for _ in range(2)]
    assert [env.reset()[0]["question"][0] for _ in range(3) for env in envs] == list("001122")


@pytest.mark.parametrize("mode", MODES)
def test_every_mode_of_make_vec_pays_each_step_and_plays_each_row_once(data, mode):
    with closing(gym.make_vec(ID, 4, mode, data=data)) as envs:
        assert envs.metadata["autoreset_mode"] == AutoresetMode.SAME_STEP
        assert play(envs, 16) == list(range(64))
        assert play(envs, 16, seed=62) == [62, 63, *range(62)]
        assert sorted(play(envs, 16, seed=[0, 16, 32, 48])) == list(range(64))


@pytest.mark.parametrize("mode", MODES)
def test_a_reset_after_each_step_skips_no_row(data, mode):
    with closing(gym.make_vec(ID, 4, mode, data=data)) as envs:
        assert [row for _ in range(16) for row in play(envs, 1)] == list(range(64))


@pytest.mark.parametrize("mode", MODES[:2])
def test_generated_problems_pay_each_step_in_every_mode(mode):
    envs = gym.make_vec("SpatialCount-v0", 2, mode, width=160, height=120)
    envs.reset(seed=0)
    for _ in range(2):
        problems = envs.get_attr("problem") if mode == "sync" else envs.problems
        assert envs.step([problem.answer for problem in problems])[1].tolist() == [1, 1]


@pytest.mark.parametrize("host", [SyncVectorEnv, AsyncVectorEnv])
def test_a_vector_env_built_by_hand_plays_each_row_once(data, host):
    makers = [partial(gym.make, ID, data=data)] * 4
    with closing(host(makers, autoreset_mode=AutoresetMode.SAME_STEP)) as envs:
        assert play(envs, 16) == list(range(64))


def test_an_autoreset_mode_that_was_chosen_is_kept(data):
    chosen = {"autoreset_mode": AutoresetMode.NEXT_STEP}
    made = gym.make_vec(ID, 2, "sync", vector_kwargs=chosen, data=data)
    for envs in (made, SyncVectorEnv([partial(gym.make, ID, data=data)] * 2, **chosen)):
        assert envs.autoreset_mode == envs.metadata["autoreset_mode"] == AutoresetMode.NEXT_STEP


class Hiding(gym.Env):
    def __init__(self, data):
        self.inner = gym.make(ID, data=data)
        self.observation_space = self.inner.observation_space
        self.action_space = self.inner.action_space

    def reset(self, **kwargs):
        return self.inner.reset(**kwargs)


@pytest.mark.filterwarnings("ignore:.*ERROR")
def test_workers_that_cannot_share_out_a_set_say_so(data):
    envs = AsyncVectorEnv([partial(Hiding, data)] * 2)
    with pytest.raises(RuntimeError, match="cannot share out a frozen set"):
        envs.reset()
    envs.close(terminate=True)


@pytest.mark.parametrize("host", [*MODES, DummyVecEnv, FORKED], ids=[*MODES, "dummy", "subproc"])
def test_a_reply_that_was_cut_off_arrives_as_one(data, host):
    if host in MODES:
        envs = gym.make_vec(ID, 2, host, data=data)
    else:
        envs = host([partial(gym.make, ID, data=data)] * 2)
    replies = [rewards.Reply("I see 0", truncated=True), rewards.Reply("I see 1")]
    with closing(envs):
        envs.reset()
        assert envs.step(np.array(replies, dtype=object))[1].tolist() == [0, 1]


@pytest.mark.parametrize("maker", [gym.make, gym.make_vec])
def test_a_frozen_set_has_no_difficulty(data, maker):
    with pytest.raises(ValueError, match="frozen set has no difficulty"):
        maker(ID, data=data).reset(options={"difficulty": "easy"})

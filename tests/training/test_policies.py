import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest

from groundgym.envs import QUESTION_TYPES, ProblemGenerator
from groundgym.training import Policy, Prompt, RequestError, load_policy

PICTURE = np.zeros((4, 6, 3), np.uint8)
USER_MODULE = """
class Shapes:
    def predict(self, obs, state=None, episode_start=None, deterministic=True):
        key = "image" if "image" in obs else "frames"
        if obs["question"] == ["crash"]:
            raise KeyError("no such weight")
        return [f"{key} {obs[key].shape}"], state

class Bare:
    def predict(self, obs, **_):
        return "3", None
"""


class CountsPictures(Policy):
    def reply(self, prompts, *, deterministic=True):
        return [RequestError("down") if p.text == "fail" else str(len(p.images)) for p in prompts]


@pytest.fixture
def user_module(tmp_path, monkeypatch):
    (tmp_path / "my_models.py").write_text(USER_MODULE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    sys.modules.pop("my_models", None)


def test_predict_gives_a_list_for_a_batch_and_a_str_for_one():
    policy = CountsPictures()
    assert policy.predict({"image": PICTURE, "question": "?"}, "state") == ("1", "state")
    batch = {"image": np.stack([PICTURE] * 2), "question": ("?", "?")}
    assert policy.predict(batch) == (["1", "1"], None)


def test_predict_leaves_out_padding_frames():
    envs = gym.make_vec("SpatialMix-v0", num_envs=8, tasks=["count", "video_count"])
    observation, _ = envs.reset(seed=0)
    replies, _ = CountsPictures().predict(observation)
    assert replies == [str(count) for count in observation["num_frames"]]
    assert set(replies) == {"1", "8"}


def test_predict_raises_a_failed_request():
    with pytest.raises(RequestError, match="down"):
        CountsPictures().predict({"image": PICTURE, "question": "fail"})


@pytest.mark.parametrize("task", QUESTION_TYPES)
def test_random_gives_a_readable_answer_to_every_task(task):
    problems = ProblemGenerator(task).generate(range(3))
    replies = load_policy("random").reply([Prompt(p.prompt, p.images) for p in problems])
    for problem, reply in zip(problems, replies, strict=True):
        assert problem.score(reply).parsed, (problem.prompt, reply)
        assert ("." in reply) == (problem.answer_type in ("numeric", "points"))


def test_random_covers_its_ranges_whatever_the_batch():
    prompts = [Prompt("How many cubes are there?", [PICTURE + n]) for n in range(200)]
    replies = load_policy("random").reply(prompts)
    assert set(replies) == set("012345678")
    assert load_policy("random").reply(prompts[50:]) == replies[50:]
    assert load_policy("random", seed=1).reply(prompts) != replies


@pytest.mark.usefixtures("user_module")
def test_a_users_model_gets_batched_observations_and_its_faults_are_errors():
    prompts = [Prompt("?", [PICTURE]), Prompt("crash", [PICTURE]), Prompt("?", [PICTURE] * 2)]
    image, crash, video = load_policy("py:my_models:Shapes").reply(prompts)
    assert (image, video) == ("image (1, 4, 6, 3)", "frames (1, 2, 4, 6, 3)")
    assert isinstance(crash, RequestError)
    assert "no such weight" in str(crash)
    (bare,) = load_policy("py:my_models:Bare").reply(prompts[:1])
    assert "a list of str" in str(bare)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("gpt-4o", "openai:<model>"),
        ("hf:", "hf:<id or folder>"),
        ("py:json", "py:<module>:<factory>"),
        ("py:json:missing", "no function or class 'missing'"),
        ("py:builtins:dict", "has no predict"),
    ],
)
def test_a_bad_specification_names_the_cause(model, message):
    with pytest.raises(ValueError, match=message):
        load_policy(model)


@pytest.mark.parametrize(
    ("model", "package", "extra"), [("hf:x/y", "torch", "hf"), ("openai:x", "openai", "openai")]
)
def test_a_missing_package_is_named_with_its_extra(monkeypatch, model, package, extra):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(ModuleNotFoundError, match=rf"{package} is not installed.*\[{extra}\]"):
        load_policy(model)


def test_eval_needs_no_extra(tmp_path):
    extras = "torch transformers trl datasets pyarrow sklearn openai stable_baselines3"
    script = (
        f"import sys; sys.modules.update(dict.fromkeys({extras.split()})); "
        "from groundgym.cli import main; sys.exit(main())"
    )
    arguments = ["eval", "count", "--limit", "2", "--report", tmp_path / "report.html"]
    subprocess.run([sys.executable, "-c", script, *arguments], check=True)
    assert (tmp_path / "report.html").exists()

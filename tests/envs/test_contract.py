"""What every registered question environment promises."""

import pickle
import warnings
from functools import partial

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AsyncVectorEnv

from groundgym.envs import DIFFICULTIES, QUESTION_TYPES
from groundgym.export.recipes import StagedScenes
from groundgym.export.scene_bench import write_dataset
from groundgym.testing import check_question_type
from tests.robospatial_data import write_folder

SIZE = {"width": 160, "height": 120}
FROZEN_IDS = ["SpatialSceneBench-v0", "RoboSpatialHome-v0"]
IDS = [*(task.env_id for task in QUESTION_TYPES.values()), "SpatialMix-v0", *FROZEN_IDS]


@pytest.fixture(scope="module")
def options_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("frozen")
    write_dataset(folder, StagedScenes(**SIZE), 11)
    home = tmp_path_factory.mktemp("home")
    write_folder(home)
    frozen = {"SpatialSceneBench-v0": {"data": folder}, "RoboSpatialHome-v0": {"data": home} | SIZE}
    return lambda env_id: frozen.get(env_id, SIZE | {"look": "plain"})


@pytest.fixture(params=IDS)
def make(request, options_of):
    return lambda maker=gym.make, **more: maker(request.param, **options_of(request.param), **more)


def test_passes_gymnasiums_checker_without_a_warning(make):
    env = make().unwrapped
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        check_env(env)


def test_only_the_right_answer_is_paid(make):
    env = make()
    for seed in (0, 7):
        _, info = env.reset(seed=seed)
        problem = env.unwrapped.problem
        assert info == {"task": problem.task}
        _, reward, terminated, truncated, info = env.step("")
        assert (reward, terminated, truncated) == (0, True, False)
        assert (info["parsed"], info["is_success"]) == ("", False)
        with pytest.raises(ResetNeeded):
            env.step(info["answer"])
        env.reset(seed=seed)
        _, reward, _, _, info = env.step(info["answer"])
        assert (reward, info["is_success"], info["task"]) == (1, True, problem.task)
        wrong = set(QUESTION_TYPES[problem.task].answers(DIFFICULTIES["medium"])) - {problem.answer}
        assert all(problem.score(reply).reward == 0 for reply in wrong or {"1000"})


def test_a_suffix_of_any_length_and_strict_reading(make):
    suffix = "Think first. " * 400 + "Go."
    env = make(prompt_suffix=suffix, strict=True)
    for form, reward in [("{}", 0), ("<answer>{}</answer>", 1)]:
        obs, _ = env.reset(seed=0)
        problem = env.unwrapped.problem
        assert obs["question"].startswith(f"{problem.question}\n{suffix}\n")
        assert obs in env.observation_space
        assert env.step(form.format(problem.answer))[1] == reward


def test_single_sync_and_native_envs_agree(make):
    single = pickle.loads(pickle.dumps(make().unwrapped))
    native = make(gym.make_vec, num_envs=3)
    sync = make(gym.make_vec, num_envs=3, vectorization_mode="sync")
    batch, infos = native.reset(seed=5)
    assert batch in native.observation_space
    assert data_equivalence((batch, infos), sync.reset(seed=5), exact=True)
    alone, _ = single.reset(seed=7)
    assert data_equivalence(alone, {key: values[2] for key, values in batch.items()}, exact=True)

    replies = [native.problems[0].answer, "", native.problems[2].answer]
    _, *outcome, infos = native.step(replies)
    _, *sync_outcome, sync_infos = sync.step(replies)
    assert outcome[0].tolist() == [1, 0, 1]
    assert data_equivalence(outcome, sync_outcome, exact=True)
    assert infos.keys() == sync_infos.keys()
    for key in ("final_obs", "final_info"):
        assert data_equivalence(infos[key], sync_infos[key], exact=True)


class Switch(gym.Wrapper):
    """Lets one worker process, and so one compilation, serve many ids."""

    def use(self, env_id, options):
        self.env = gym.make(env_id, **options)


def make_switch(env_id, options):
    return Switch(gym.make(env_id, **options))


ONE_ID_PER_SPACE = ["SpatialCount-v0", "SpatialVideoCount-v0", "SpatialMix-v0"]
ONE_ID_PER_SPACE += ["SpatialCameraMotion-v0"]


def test_the_async_test_reaches_every_id(make):
    spaces = [gym.make(env_id, **SIZE).observation_space for env_id in ONE_ID_PER_SPACE]
    assert make().observation_space in spaces


@pytest.mark.parametrize("like", ONE_ID_PER_SPACE)
def test_async_workers_with_another_hash_seed_give_the_same_problems(like, options_of, monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", str(len(like)))
    workers = AsyncVectorEnv([partial(make_switch, like, SIZE)], context="spawn")
    try:
        envs = {env_id: gym.make(env_id, **options_of(env_id)) for env_id in IDS}
        space = workers.single_observation_space
        for env_id in [name for name, env in envs.items() if env.observation_space == space]:
            workers.call("use", env_id, options_of(env_id))
            for seed in (3, None):
                batch, _ = workers.reset(seed=seed)
                expected, _ = envs[env_id].reset(seed=seed)
                assert all(np.array_equal(batch[key][0], expected[key]) for key in expected)
                assert workers.step([envs[env_id].unwrapped.problem.answer])[1].tolist() == [1]
    finally:
        workers.close(terminate=True)


@pytest.mark.parametrize("task", QUESTION_TYPES)
def test_every_type_keeps_the_contract_and_a_blind_policy_scores_chance(task):
    check_question_type(task)

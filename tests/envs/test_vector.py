import gc
import multiprocessing
import tracemalloc
import weakref
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import closing
from functools import partialmethod
from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.wrappers.vector import DictInfoToList

from groundgym.envs import ProblemGenerator
from groundgym.envs.problems import shooting
from groundgym.envs.spatial.workers import Workers
from tests.envs.test_contract import SIZE


@pytest.fixture
def envs():
    return gym.make_vec("SpatialCount-v0", num_envs=4, **SIZE)


def play(envs, seed, steps):
    envs.reset(seed=seed)
    ids = []
    for _ in range(steps):
        assert envs.step([problem.answer for problem in envs.problems])[1].tolist() == [1] * 4
        ids += [problem.id for problem in envs.problems]
    return ids


def test_every_step_is_scored_and_neighbouring_seeds_part_ways(envs):
    first = play(envs, 1, 3)
    assert len(set(first)) == 12
    assert play(envs, 1, 3) == first
    assert not set(play(envs, 2, 3)) & set(first)


def test_a_step_draws_each_frame_once_and_in_one_batch(envs, monkeypatch):
    sizes, start_batch = [], shooting.start_batch

    def counted(scenes, cameras, **options):
        sizes.append(len(scenes))
        return start_batch(scenes, cameras, **options)

    monkeypatch.setattr(shooting, "start_batch", counted)
    play(envs, 0, 2)
    assert sizes == [4] * 3


def test_workers_give_the_same_steps_through_every_kind_of_reset(envs):
    def seen(each):
        steps = [each.reset(seed=3), each.step(["3"] * 4)]
        for options in ({"difficulty": "hard"}, {"reset_mask": np.arange(4) < 1}):
            steps += [each.reset(options=options), each.step(["3"] * 4)]
        return [step[:2] for step in steps], [problem.solution for problem in each.problems]

    others = set(multiprocessing.active_children())
    with closing(gym.make_vec("SpatialCount-v0", 4, num_workers=2, **SIZE)) as ahead:
        assert data_equivalence(seen(ahead), seen(envs), exact=True)
        assert len(set(multiprocessing.active_children()) - others) == 2
    assert set(multiprocessing.active_children()) == others


def test_workers_begin_a_steps_problems_before_it_is_taken(monkeypatch):
    with closing(gym.make_vec("SpatialCount-v0", 4, num_workers=1, **SIZE)) as ahead:
        ahead.reset(seed=0)
        orders = []
        monkeypatch.setattr(ProcessPoolExecutor, "submit", lambda *a: orders.append(a) or Future())
        monkeypatch.setattr(Future, "result", partialmethod(Future.result, timeout=100))
        ahead.step([""] * 4)
    assert len(orders) == 1  # For the step after.


def test_workers_have_the_next_batch_before_this_one_is_waited_for(monkeypatch):
    calls = []
    share = SimpleNamespace(result=lambda: calls.append("wait") or [])
    monkeypatch.setattr(ProcessPoolExecutor, "submit", lambda *a: calls.append(a[-1]) or share)
    with closing(Workers(ProblemGenerator("count"), 2)) as workers:
        workers.generate([1, 2], next_seeds=[3, 4])
        workers.generate([3, 4], next_seeds=[5, 6])
    assert calls == [[1], [2], [3], [4], "wait", "wait", [5], [6], "wait", "wait"]


def test_played_problems_are_let_go(envs):
    envs.reset(seed=0)
    kept = [weakref.ref(item) for item in (envs.problems[0], envs.problems[0].scene)]
    for _ in range(2):
        envs.step([""] * 4)
    gc.collect()
    assert [item() for item in kept] == [None, None]


def test_infos_work_with_gymnasiums_wrappers(envs):
    wrapped = DictInfoToList(envs)
    wrapped.reset(seed=[9, 8, 7, 6])
    answers = [problem.answer for problem in envs.problems]
    assert [info["final_info"]["answer"] for info in wrapped.step(answers)[4]] == answers


def test_a_reset_mask_renews_only_the_marked_envs(envs):
    sync = gym.make_vec("SpatialCount-v0", 4, "sync", **SIZE)
    mask = np.array([False, True, False, True])
    with pytest.raises(ResetNeeded):
        envs.reset(options={"reset_mask": mask})
    envs.reset(seed=0), sync.reset(seed=0)
    ours, theirs = (each.reset(seed=10, options={"reset_mask": mask}) for each in (envs, sync))
    assert data_equivalence(ours[0], theirs[0], exact=True)
    assert ours[1]["_task"].tolist() == mask.tolist()
    before = envs.problems
    envs.reset(options={"reset_mask": ~mask})
    assert [a is b for a, b in zip(before, envs.problems, strict=True)] == mask.tolist()
    for bad in ([True], [0, 1, 0, 1], None):
        with pytest.raises(ValueError, match="reset_mask must be 4 booleans"):
            envs.reset(options={"reset_mask": bad})


@pytest.mark.parametrize("mode", ["vector_entry_point", "sync"])
def test_the_spaces_of_a_batch_hold_no_pictures(mode):
    gym.make("SpatialVideoCount-v0")  # Its imports are not counted.
    tracemalloc.start()
    try:
        envs = gym.make_vec("SpatialVideoCount-v0", 16, mode)
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    frames = envs.observation_space["frames"]
    assert (frames.shape, frames.low.max(), frames.high.min()) == ((16, 8, 240, 320, 3), 0, 255)
    # SyncVectorEnv has one buffer of its own.
    assert held / frames.high.size < (1.1 if mode == "sync" else 0.1)


def test_a_step_lets_the_old_problems_go_before_it_renders(envs, monkeypatch):
    envs.reset(seed=0)
    old, seen, start_batch = weakref.ref(envs.problems[0]), [], shooting.start_batch

    def watched(*args, **options):
        seen.append(old())
        return start_batch(*args, **options)

    monkeypatch.setattr(shooting, "start_batch", watched)
    envs.step([""] * 4)
    assert set(seen) == {None}


def test_bad_use_is_refused(envs):
    with pytest.raises(ResetNeeded):
        envs.step([""] * 4)
    with pytest.raises(ValueError, match="expected 4 seeds"):
        envs.reset(seed=[1, 2])
    envs.reset()
    for replies in ("1234", ["1"]):
        with pytest.raises(ValueError, match="4 replies"):
            envs.step(replies)

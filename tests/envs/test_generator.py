from collections import Counter

import gymnasium as gym
import numpy as np
import pytest

from groundgym.envs import QUESTION_TYPES, ProblemGenerator
from groundgym.envs.questions.base import Draft
from groundgym.envs.questions.tabletop.count import Count
from tests.envs.test_contract import SIZE


def test_a_batch_equals_single_resets_of_the_drawn_tasks():
    mix, seeds = ProblemGenerator(**SIZE), [4, 2**70, 4, 1]
    for seed, problem in zip(seeds, mix.generate(seeds), strict=True):
        env = gym.make(QUESTION_TYPES[mix.task_of(seed)].env_id, **SIZE).unwrapped
        env.reset(seed=seed)
        assert (problem.prompt, problem.scene) == (env.problem.prompt, env.problem.scene)
        assert np.array_equal(problem.images, env.problem.images)
    assert mix.generate([]) == []


def test_splits_and_tasks_share_no_scene():
    places = [
        item.position_m
        for split in ("train", "test", "novel")
        for task in ("count", "relation")
        for problem in ProblemGenerator(task, split=split, **SIZE).generate(range(16))
        for item in problem.scene.objects
    ]
    assert len(set(places)) == len(places)


def test_a_mix_follows_its_weights_in_any_order():
    mix = ProblemGenerator({"distance": 1, "count": 3, "closest": 0})
    drawn = [mix.task_of(seed) for seed in range(2000)]
    assert Counter(drawn) == pytest.approx({"count": 1500, "distance": 500}, abs=60)
    assert drawn[:50] == list(map(ProblemGenerator({"count": 6, "distance": 2}).task_of, range(50)))


class Fussy(Count):
    """Rejects the first drafts of problems whose seed is odd."""

    options = {"rejections": (2, 1000)}  # noqa: RUF012

    def drafts(self, rng, settings):
        odd = int(settings.scene_id[-1]) % 2
        for number, draft in enumerate(super().drafts(rng, settings)):
            rejected = odd and number < settings.options["rejections"]
            yield Draft(draft.scene, draft.cameras, lambda views: None) if rejected else draft


def test_only_rejects_are_restaged_and_they_keep_their_words_and_answer(monkeypatch):
    plain = ProblemGenerator("count", **SIZE).generate(range(4))
    monkeypatch.setitem(QUESTION_TYPES._loaded, "count", Fussy())
    fussy = ProblemGenerator("count", **SIZE).generate(range(4))
    assert [(p.question, p.answer) for p in fussy] == [(p.question, p.answer) for p in plain]
    assert [a.scene == b.scene for a, b in zip(plain, fussy, strict=True)] == [True, False] * 2
    with pytest.raises(RuntimeError, match="no unambiguous scene for count-medium-train-1"):
        ProblemGenerator("count", rejections=1000, **SIZE).generate([1])


def test_the_smallest_and_narrowest_picture_still_holds_every_object():
    wide = ProblemGenerator("count", difficulty="easy", **SIZE).generate(range(8))
    tall = ProblemGenerator("count", difficulty="easy", width=48, height=64).generate(range(8))
    assert [p.scene for p in tall] == [p.scene for p in wide]
    assert tall[0].images.shape == (1, 64, 48, 3)

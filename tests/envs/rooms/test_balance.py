"""Neither the things in a room question nor its options give its answer away."""

import gymnasium as gym
import numpy as np
import pytest

from groundgym.envs import ProblemGenerator
from groundgym.envs.problems.audit import best_fixed_points
from groundgym.rewards import format_points
from groundgym.rewards.conventions import CONVENTIONS
from groundgym.rewards.points import decode_truth

TINY = {"width": 64, "height": 48}
SMALL = {"width": 160, "height": 120}


@pytest.mark.parametrize("task", ["configuration", "compatibility"])
def test_neither_size_nor_relation_tells_the_answer(task):
    problems = ProblemGenerator(task, look="plain", **TINY).generate(range(500))
    yes = np.array([problem.answer == "yes" for problem in problems])
    sizes_m = np.array(
        [[p.scene.objects[n].item.size_m for n in p.metadata["objects"]] for p in problems]
    )
    relations = np.array([problem.metadata["relation"] for problem in problems])
    hints = [*sizes_m.reshape(-1, 6).T, *(sizes_m[:, 0] / sizes_m[:, 1]).T]
    hints += [relations == relation for relation in set(relations)]
    assert abs(yes.mean() - 0.5) < 0.07
    assert max(abs(np.corrcoef(hint, yes)[0, 1]) for hint in hints) < 0.14

    # Another size may reject other rooms, and must still keep words and answers.
    tall = ProblemGenerator(task, width=48, height=96, look="plain").generate(range(40))
    pairs = zip(problems, tall, strict=False)
    assert all((a.question, a.answer) == (b.question, b.answer) for a, b in pairs)


def test_the_audit_finds_a_fixed_point_for_each_direction():
    best = best_fixed_points(ProblemGenerator("context", look="plain", **TINY).generate(range(40)))
    assert set(best) == {"left", "right", "front", "behind"}


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_points_are_read_in_the_chosen_convention(convention):
    env = gym.make("SpatialContext-v0", convention=convention, **SMALL)
    unit = gym.make("SpatialContext-v0", **SMALL)
    env.reset(seed=1), unit.reset(seed=1)
    mask, points = decode_truth(env.unwrapped.problem.answer)
    assert np.array_equal(mask, decode_truth(unit.unwrapped.problem.answer).mask)
    reply = format_points(points, convention, (160, 120))
    assert env.step(reply)[1] == 1
    assert unit.step(reply)[1] == (convention == "unit")


def test_antialiasing_changes_only_the_picture():
    plain, smooth = (
        ProblemGenerator("context", antialias=on, look="plain", **SMALL).generate([2])[0]
        for on in (False, True)
    )
    assert (plain.question, plain.answer) == (smooth.question, smooth.answer)
    assert not np.array_equal(plain.images, smooth.images)

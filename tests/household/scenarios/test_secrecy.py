"""Nothing that a policy is given depends on the targets, until it touches one."""

import math
from dataclasses import asdict

import gymnasium as gym
import numpy as np
import pytest

from groundgym.household import backend
from groundgym.household.tasks import draw_task
from groundgym.sim_bridge.backend import EpisodeSpec
from tests.household.rig import Rig


def others(task, targets):
    return [p.name for p in task.layout.pieces if p.mass_kg and p.name not in targets]


def another_answer(task):
    task.target = others(task, [task.target])[0]


def more_targets(task):
    task.targets = dict.fromkeys(others(task, task.targets))


def fewer_chores(task):
    """Without the nearest, which the expert does first."""
    start, pieces = task.layout.robot, {piece.name: piece for piece in task.layout.pieces}
    first = min(task.targets, key=lambda name: math.dist(pieces[name].place[:2], start[:2]))
    del task.chores[list(task.targets).index(first)]


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("select_snack", another_answer),
        ("task_discovery--host_guests", more_targets),
        ("prepare_dinner", fewer_chores),
    ],
)
def test_other_targets_give_the_same_observations_and_scores(monkeypatch, name, change):
    rig = Rig(name, episode=1)
    rig.run(rig.episode.task.expert(rig.robot), until=lambda: rig.total > 0)
    *approach, touch = rig.rows

    spec = EpisodeSpec(task=name, episode=1, cameras={"head": (224, 224)}, with_map=True)
    real, changed = backend.MujocoEpisode(spec), draw_task(name, episode=1)
    change(changed)
    monkeypatch.setattr(backend, "draw_task", lambda *_, **__: changed)
    twin = backend.MujocoEpisode(spec)
    for chunk in np.array_split(approach, 4):
        assert real.step(chunk) == twin.step(chunk)
        np.testing.assert_equal(asdict(real.observe()), asdict(twin.observe()))
        np.testing.assert_equal(asdict(real.score()), asdict(twin.score()))
    for episode in (real, twin):
        episode.step(touch[None])
    assert real.score().total > twin.score().total == 0


def test_the_chores_and_their_points_are_told_only_at_the_end():
    targets = draw_task("tidy_room", episode=2).targets
    with gym.make("Household-tidy_room-v0", episode=2, cameras=()) as env:
        observation, info = env.reset()
        household = env.unwrapped
        assert "Household memory" in observation["context"]
        assert math.isnan(info["max_score"])
        assert household.task_score.stages == ()
        assert not any(thing in repr((observation, info)) for thing in targets)
        with pytest.raises(ValueError, match="privileged=True"):
            _ = household.privileged_state
        score = household.end_episode()
    assert {f"reach_{thing}" for thing in targets} < {stage.name for stage in score.stages}
    assert score.maximum == sum(stage.maximum for stage in score.stages)

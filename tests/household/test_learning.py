"""Aims, stage starts and snapshots, in the simulator's own process."""

from itertools import pairwise

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

from groundgym.household.backend import MujocoBackend, MujocoEpisode
from groundgym.household.snapshot import snapshot
from groundgym.household.world.predicates import Grasp
from groundgym.rewards.ladder import each_phase
from groundgym.sim_bridge.backend import EpisodeSpec
from groundgym.sim_bridge.tasks import TASKS
from tests.household.rig import Rig


@pytest.mark.parametrize("task", TASKS)
def test_every_rung_has_an_aim_and_every_episode_a_snapshot(task):
    episode = MujocoEpisode(EpisodeSpec(task=task, episode=1, with_map=True))
    for phase in each_phase(episode._ladder.phases):
        for rung in phase.rungs:
            if not isinstance(rung.measure, Grasp):
                aim = rung.aim()
                assert aim.thing, rung.name
                assert 0 <= aim.nearness <= 1, rung.name
    assert episode.checkpoint()


def test_the_potential_rises_through_a_reach_a_grasp_and_a_lift():
    rig, potentials = Rig("failure_recovery_coffee_bag", episode=1, with_potential=True), []

    def watch():
        if rig.world.rows % 10 == 0:
            potentials.append(rig.episode.observe().potential)
        return rig.points["grasp_bag"] > 0

    rig.run(rig.episode.task.expert(rig.robot), until=watch)
    rises = [after - before for before, after in pairwise(dict.fromkeys(potentials))]
    assert len(rises) >= 6
    assert min(rises) > -0.02
    assert max(rises) < 0.4 < 0.7 < sum(rises)


# Liquids and decals, a shove that moves the model, and a pinch that ties it.
@pytest.mark.parametrize(
    ("task", "first", "rows"),
    [("coffee_machine_push_interference", 230, 230), ("collect_tablecloth", 30, 100)],
)
def test_a_snapshot_takes_back_all_that_happened(task, first, rows):
    rig = Rig(task, episode=1, with_state=True, with_potential=True, cameras={"head": (48, 48)})
    episode, script = rig.episode, rig.episode.task.expert(rig.robot)

    def seen():
        model, observed = rig.world.model, vars(episode.observe())
        moved = np.append(model.body_pos, model.eq_data)
        return observed | {"base": vars(observed["base"]), "score": rig.points, "model": moved}

    rig.run(script, until=lambda: rig.world.rows == first)
    before, rewind = seen(), episode.checkpoint()
    rig.run(script, until=lambda: rig.world.rows == first + rows)
    after = seen()
    assert after["score"] != before["score"]
    assert (after["model"] != before["model"]).any()
    rewind()
    assert data_equivalence(seen(), before, exact=True)
    episode.step(np.array(rig.rows[first:]))
    assert data_equivalence(seen(), after, exact=True)


def test_what_cannot_be_put_back_gives_no_snapshot():
    assert snapshot({"counter": (n for n in range(3))}) is None


def test_each_stage_starts_after_the_last_and_before_it_is_earned():
    rows = []
    for stage in range(3):
        spec = EpisodeSpec(task="failure_recovery_coffee_bag", seed=3, start_stage=stage)
        episode = MujocoBackend().start(spec)
        earned = [each.points == each.maximum for each in episode.score().stages]
        assert earned == [n < stage for n in range(3)]
        rows.append(episode.world.rows)
    assert 0 == rows[0] < rows[1] < rows[2]

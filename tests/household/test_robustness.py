import math
from itertools import pairwise

import numpy as np
import pytest

from groundgym.household.expert import skills
from groundgym.household.world import predicates as is_
from groundgym.household.world.cameras import capture
from groundgym.household.world.disturbances import Shove, Shoving
from groundgym.robot.poses import shifted
from groundgym.sim_bridge.tasks import SUITES
from tests.household.rig import Rig


def watch(task, seed, seconds=8):
    """Hold still, and return the rig with what a schedule can change, at each second."""
    rig, states = Rig(task, seed=seed), []
    for _ in range(seconds):
        states.append((rig.world.light, rig.world.data.xpos.tobytes()))
        rig.wait(1)
    return rig, states


def head_image(rig):
    return capture(rig.world, {"head": (224, 224)})["head"].astype(int)


@pytest.mark.parametrize("task", SUITES["robustness"])
def test_a_disturbance_is_seeded_visible_and_earns_nothing(task):
    before = head_image(Rig(task, seed=3))
    rig, states = watch(task, seed=3)
    assert states == watch(task, seed=3)[1]
    assert (np.abs(head_image(rig) - before).max(axis=-1) > 30).sum() > 30
    assert rig.total == 0


def test_each_seed_has_a_schedule_of_its_own():
    def moments(seed):
        _, states = watch("coffee_button_lighting_interference", seed, seconds=12)
        return tuple(before[0] != after[0] for before, after in pairwise(states))

    assert len({moments(seed) for seed in range(3)}) == 3


@pytest.mark.parametrize("task", SUITES["robustness"])
def test_the_timeout_and_the_benchmarks_maxima(task):
    rig = Rig(task)
    assert rig.episode.task.ladder(rig.world).timeout_s == 120
    if task.startswith("coffee"):
        assert rig.episode.score().maximum == (6 if "button" in task else 7)


def test_waiting_does_not_avoid_the_bag_and_then_the_machine_moving():
    rig = Rig("coffee_bag_then_machine_interference")
    rig.run(rig.episode.task.errand.go_to_counter(rig.robot, rig.episode.task.home))
    rig.wait(3)
    bag, machine = rig.pose("bag"), rig.pose("machine")

    def moved_m(name, start):
        return math.dist(rig.pose(name)[:3, 3], start[:3, 3])

    script = rig.episode.task.expert(rig.robot)
    rig.run(script, until=lambda: rig.total > 0)
    assert moved_m("bag", bag) > 0.05
    assert moved_m("machine", machine) == 0
    rig.run(script)
    assert moved_m("machine", machine) > 0.05
    assert is_.inside(rig.world, "cup_floor", "under_spout")()
    assert rig.total == 7


@pytest.mark.parametrize("gap_m", [0.08, 0.15, 0.25, 0.32])
def test_a_shove_never_brings_a_thing_to_a_waiting_hand(gap_m):
    rig = Rig()
    rig.run(rig.episode.task.errand.go_to_counter(rig.robot, rig.episode.task.home))
    cup = rig.pose("cup")
    side = "right" if rig.episode.task.errand.cup_side > 0 else "left"
    heading_rad = math.atan2(-cup[1, 0], -cup[0, 0])
    waiting = skills.pointing((cup @ shifted(gap_m + 0.02, 0, 0.06))[:3, 3], heading_rad, 0.4)
    rig.run(rig.robot.move(side, waiting))
    rig.wait(0.5)

    def nearest_m():
        return min(math.dist(t.center_m, rig.world["cup"].center_m) for t in rig.world.fingertips)

    earned, before_m = rig.total, nearest_m()
    rig.world.install(Shoving(rig.world, Shove(name="cup", back_m=-0.12)))
    rig.wait(2)
    assert rig.total == earned
    assert nearest_m() > min(before_m, 0.3) - 1e-3


def test_a_shove_stops_at_furniture():
    rig = Rig()
    machine, cup = rig.pose("machine"), rig.pose("cup")
    rig.put("cup", machine @ shifted(-0.06, 0.22))
    rig.wait(0.1)
    rig.world.install(Shoving(rig.world, Shove(name="cup", right_m=-0.2)))
    rig.wait(2)
    assert 0.14 < (np.linalg.inv(machine) @ rig.pose("cup"))[1, 3] < 0.17
    assert rig.pose("cup")[2] == pytest.approx(cup[2], abs=0.01)

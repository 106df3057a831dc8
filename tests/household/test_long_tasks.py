"""The long tasks score as their short ones do, in whichever order they are done."""

import math
from collections import Counter

import pytest

from groundgym.household.backend import MujocoBackend
from groundgym.household.expert import fetching
from groundgym.household.home.rooms import seen
from groundgym.household.tasks import draw_task
from groundgym.household.tasks.cloth.tablecloths import spread
from groundgym.household.world.cloth import predicates as cloth_is
from groundgym.robot.poses import shifted
from groundgym.scenes.catalogue.coffee import CUP_FLOOR_M
from groundgym.sim_bridge.backend import EpisodeSpec
from groundgym.sim_bridge.tasks import SUITES
from tests.household.rig import Rig


def maxima(task):
    return {stage.name: stage.maximum for stage in Rig(task).episode.score().stages}


@pytest.mark.parametrize("task", SUITES["long"])
def test_the_subgoals_and_the_maximum_are_told_only_at_the_end(task):
    episode = MujocoBackend().start(EpisodeSpec(task=task, episode=1))
    assert episode.score().stages == ()
    assert math.isnan(episode.score().maximum)
    assert episode.observe().privileged == {}
    score = episode.close()
    assert score.maximum == pytest.approx(sum(stage.maximum for stage in score.stages))
    assert score.stages


def test_coffee_and_pastry_has_exactly_the_awards_of_its_parts():
    assert maxima("long_task_21") == maxima("prepare_coffee") | maxima("bake_bread")


def test_either_errand_may_begin_and_a_mishap_blocks_only_its_own():
    rig = Rig("long_task_21")
    task = rig.episode.task
    _, coffee = task.errand.errands
    rig.run(fetching.get_ready(rig.robot))
    rig.run(coffee.expert(rig.robot, task.home), until=lambda: rig.points["grasp_cup"])
    assert (rig.points["grasp_cup"], rig.points["open_basket"]) == (2, 0)

    rig.put("bag", rig.robot.base_pose() @ shifted(-0.6))
    rig.put("cup", rig.pose("under_spout") @ shifted(z_m=-CUP_FLOOR_M))
    rig.put("fryer_basket", rig.pose("fryer_basket") @ shifted(0.11))
    rig.wait(1.5)
    assert (rig.points["place_cup"], rig.points["open_basket"]) == (0, 2)


def test_the_other_order_succeeds_and_a_placement_has_to_last_to_the_end():
    rig = Rig("long_task_22")
    task, robot = rig.episode.task, rig.robot
    last, first = task.errand.transfers
    name = first.thing.name
    start = rig.pose(name)
    rig.run(fetching.get_ready(robot))
    rig.run(first.expert(robot, task.home))
    assert rig.points[f"place_{name}"] == 2

    stored = rig.pose(name)
    rig.put(name, start)
    rig.run(last.expert(robot, task.home))
    assert (rig.points[f"place_{name}"], rig.points[f"place_{last.thing.name}"]) == (0, 2)
    assert not rig.episode.score().success
    rig.put(name, stored)
    rig.wait(1.3)
    assert rig.episode.score().success


def test_a_cloth_spread_over_the_old_one_earns_nothing():
    rig = Rig("long_task_18")
    old, new = rig.world.mechanisms
    pad = rig.world["on_pad"]
    rig.run(spread(rig.robot, rig.world.layout.cloths[1]))
    rig.wait(0.5)
    assert cloth_is.covers(new, pad, share=0.9)()
    assert not cloth_is.outside(old, pad)()
    assert not any(points for name, points in rig.points.items() if "old" not in name)


def test_the_expert_stows_the_old_cloth_in_the_farthest_tray():
    rig = Rig("long_task_18", seed=103)
    assert math.dist(rig.world["empty_tray"].center_m[:2], rig.world.base_pose[:2]) > 1.1
    rig.take_over(until=lambda: rig.points["release_old_cloth"] > 0 or rig.world.rows > 400)
    assert rig.points["release_old_cloth"] == 1


def test_a_meal_that_was_not_heated_is_not_served():
    rig = Rig("long_task_20")
    rig.put("food_box", rig.pose("meal_tray") @ shifted(z_m=0.01))
    rig.wait(1.5)
    assert rig.world["meal_tray"].body in rig.world.touching(rig.world["food_box"])
    assert rig.total == 0


def test_neither_the_words_nor_the_start_tell_where_the_wallet_is():
    tasks = [draw_task("long_task_19", episode=number) for number in range(1, 25)]
    assert len({task.instruction for task in tasks}) == 1
    places = Counter()
    for task in tasks:
        home = task.home
        wallet = home["wallet"].place
        fronts = ("sofa", "dining_table", "drawer_table")
        places[min(fronts, key=lambda name: math.dist(home[name].place[:2], wallet[:2]))] += 1
        start = seen(home.stations["sideboard"].edge, task.layout.robot)
        assert math.hypot(start.x_m, start.y_m) < 1.55
    assert len(places) == 3

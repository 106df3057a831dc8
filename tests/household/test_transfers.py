"""What counts as moving a thing, in each of the tasks that do nothing else."""

from itertools import takewhile

import numpy as np
import pytest

from groundgym.household.expert import fetching
from groundgym.household.world import predicates as is_
from groundgym.robot.links import GRIPPER_COLUMN
from groundgym.robot.poses import shifted, turned
from groundgym.scenes.catalogue.containers import WALL_M
from groundgym.scenes.catalogue.loose import CAP_LINING_M
from tests.household.rig import Rig


def pick_up_first(task, seed=0):
    """A rig whose robot holds the task's first thing, with that transfer and the grip."""
    rig = Rig(task, seed=seed)
    task = rig.episode.task
    transfer = task.errand.transfers[0]
    rig.run(fetching.get_ready(rig.robot))
    grip = rig.run(transfer.fetch(rig.robot, task.home))
    assert rig.points[f"grasp_{grip.name}"] == transfer.points[0]
    return rig, transfer, grip


@pytest.mark.parametrize(
    "task",
    [
        "stock_wooden_tray",
        "hang_cap",
        "clear_table_trash",
        "pack_object",
        "prepare_cutlery",
        "carry_meal_tray",
        "sofa_to_coffee_table",
        "table_to_storage_basket",
    ],
)
def test_a_thing_is_placed_only_when_it_is_free_supported_and_still(task):
    rig, transfer, grip = pick_up_first(task)
    side, name = grip.side, grip.name
    script = transfer.deliver(rig.robot, rig.episode.task.home, grip)
    rig.run(takewhile(lambda row: row is None or row[GRIPPER_COLUMN[side]] == 0, script))
    in_target = is_.inside(rig.world, name, transfer.target.zone)

    def unpaid_in_target():
        return in_target() and rig.points[f"place_{name}"] == 0

    rig.episode.step(np.tile(rig.rows[-1], (30, 1)))
    assert unpaid_in_target(), "held"

    released, home = rig.pose(name), transfer.thing.piece.place
    rig.put(name, shifted(*home[:3]))
    rig.run(script)
    rig.hover(name, shifted(z_m=0.008) @ released, 1.5)
    assert unpaid_in_target(), "unsupported"

    rig.wait(0.6)
    landed = rig.pose(name)
    for row in range(30):
        rig.put(name, shifted(0.003 * (row % 2)) @ landed)
        rig.wait(0.05)
    assert unpaid_in_target(), "moving"

    rig.wait(3)
    assert rig.points[f"place_{name}"] == transfer.points[-1]


def test_a_placement_is_lost_when_undone_and_redoing_it_gains_nothing():
    rig, transfer, grip = pick_up_first("prepare_cutlery")
    home = rig.episode.task.home
    rig.run(transfer.deliver(rig.robot, home, grip))
    knife_points = {stage: points for stage, points in rig.points.items() if "knife" in stage}
    assert knife_points == pytest.approx({"reach_knife": 1.5, "grasp_knife": 2, "place_knife": 3})

    grip = rig.run(transfer.fetch(rig.robot, home))
    assert rig.points.items() >= (knife_points | {"place_knife": 0}).items()
    rig.run(transfer.deliver(rig.robot, home, grip))
    assert rig.points.items() >= knife_points.items()

    rig.put("spoon", rig.pose("meal_tray") @ shifted(0, 0.08, WALL_M))
    rig.wait(0.1)
    assert rig.points["place_knife"] == 0


def test_waste_counts_only_in_its_own_bin():
    rig, transfer, (side, name, _) = pick_up_first("clear_table_trash")
    rig.run(rig.robot.grip(side, 1, seconds=0.1))
    (other,) = {"food_bin", "recycling_bin"} - {transfer.target.name}
    for into, points in ((other, 0), (transfer.target.name, 3)):
        rig.put(name, rig.pose(into) @ shifted(z_m=0.15) @ turned((1.2, 0, 0)))
        rig.wait(5)
        assert is_.inside(rig.world, name, f"in_{into}")()
        assert rig.points[f"place_{name}"] == points


def test_a_cap_has_to_hang_and_not_lie_on_a_peg():
    rig, _, (side, _, _) = pick_up_first("hang_cap")
    rig.run(rig.robot.grip(side, 1, seconds=0.1))
    upside_down = shifted(z_m=CAP_LINING_M + 0.009) @ turned((np.pi, 0, 0))
    for offset, points in ((upside_down, 0), (shifted(z_m=0.001 - CAP_LINING_M), 2)):
        rig.put("cap", rig.pose("peg_0") @ offset)
        rig.wait(2)
        assert is_.resting_on(rig.world, "cap", "rack")()
        assert rig.points["place_cap"] == points


def test_the_route_bonus_pays_for_new_ground_only():
    rig, transfer, grip = pick_up_first("sofa_to_coffee_table", seed=1)
    stage, target = f"carry_{grip.name}", transfer.target.station
    stand, home = target.stand(target.edge[:2]), rig.episode.task.home
    assert rig.points[stage] == 0
    rig.run(fetching.navigate(rig.robot, home, stand))
    earned = rig.points[stage]
    assert earned > 0.2
    for distance_m in (-0.5, 0.5):
        rig.run(rig.robot.drive(distance_m))
    assert rig.points[stage] == earned

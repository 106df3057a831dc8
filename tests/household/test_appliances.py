import math

import numpy as np
import pytest

from groundgym.household.world.cameras import capture
from groundgym.robot.poses import shifted, turned, upright
from groundgym.scenes.catalogue.coffee import BAG_MOUTH_M, CUP_FLOOR_M
from tests.household.rig import Rig


def tip_bag(rig, tilt_deg, offset):
    mouth = rig.pose("hopper_floor") @ offset @ turned((math.radians(tilt_deg), 0, 0))
    rig.hover("bag", mouth @ shifted(z_m=-BAG_MOUTH_M[2]), 3)


@pytest.mark.parametrize(
    ("tilt_deg", "offset", "in_bag", "in_hopper"),
    [
        (60, shifted(z_m=0.15), 100, 0),
        (87.7, shifted(z_m=0.15), 50, 50),
        (120, shifted(z_m=0.15), 0, 100),
        (180, shifted(z_m=0.15), 0, 100),
        (120, shifted(y_m=0.12, z_m=0.15), 0, 0),
        (120, shifted(z_m=0.5), 0, 0),
        (180, shifted(x_m=0.2, z_m=-0.2), 0, 0),
    ],
    ids=["upright", "half", "tipped", "inverted", "beside", "too high", "below"],
)
def test_beans_pour_by_the_bags_pose(tilt_deg, offset, in_bag, in_hopper):
    rig = Rig()
    tip_bag(rig, tilt_deg, offset)
    assert (rig.beans.in_bag, rig.beans.in_hopper) == (in_bag, in_hopper)


def stand_cup(rig, offset):
    rig.put("cup", rig.pose("under_spout") @ shifted(z_m=-CUP_FLOOR_M) @ offset)


@pytest.mark.parametrize(
    ("offset", "caught"),
    [
        (shifted(0.02, 0.02), True),
        (shifted(y_m=0.05), False),
        (shifted(z_m=0.085) @ turned((math.pi, 0, 0)), False),
    ],
    ids=["under the spout", "beside it", "upside down"],
)
def test_coffee_is_caught_or_spilt(offset, caught):
    rig = Rig()
    stand_cup(rig, offset)
    rig.poke_button()
    rig.wait(1.6)
    rig.poke_button()
    amounts_ml = (rig.coffee.in_cup_ml, rig.coffee.spilt_ml)
    assert amounts_ml == pytest.approx((16, 0) if caught else (0, 16))
    assert not rig.coffee.running


def test_a_button_held_down_switches_once():
    rig = Rig()
    rig.world.data.joint("button").qfrc_applied = 5
    rig.wait(0.3)
    for _ in range(10):
        rig.wait(0.05)
        assert rig.coffee.running


def test_a_cup_overflows_and_empties_as_it_tips():
    rig = Rig()
    stand_cup(rig, shifted())
    rig.poke_button()
    rig.wait(14)
    rig.poke_button()
    total_ml, levels_ml = rig.coffee.in_cup_ml + rig.coffee.spilt_ml, [rig.coffee.in_cup_ml]
    for tilt_deg in (20, 0, 50):
        pose = rig.pose("machine") @ shifted(0.3, 0, 0.2) @ turned((math.radians(tilt_deg), 0, 0))
        rig.hover("cup", pose, 0.2)
        levels_ml.append(rig.coffee.in_cup_ml)
    assert levels_ml == pytest.approx([90.6, 56.5, 56.5, 0], abs=0.2)
    assert rig.coffee.spilt_ml == pytest.approx(total_ml)


def test_beans_and_coffee_show_in_the_head_camera():
    rig = Rig()
    rig.follow_expert(until="return_bag")

    def changed_pixels(mechanism, amount, values):
        images = []
        for value in values:
            setattr(mechanism, amount, value)
            images.append(capture(rig.world, {"head": (358, 224)})["head"].astype(int))
        return (np.abs(images[0] - images[1]).max(axis=-1) > 40).sum()

    rig.robot.watch(rig.pose("button"))
    rig.wait(2)
    assert changed_pixels(rig.beans, "in_hopper", (0, 90)) > 300
    assert changed_pixels(rig.coffee, "in_cup_ml", (0, 30)) > 40


def test_a_pastry_on_its_side_comes_to_rest():
    rig = Rig("bake_bread")
    spot = rig.episode.task.errand._free_spot
    lying = upright(spot.at(0, 0, 0.032)[:3], spot.yaw_rad) @ turned((math.pi / 2, 0, 0))
    rig.put("pastry", lying, -0.1 * lying[:3, 0])
    rig.wait(2)
    assert np.abs(rig.world.data.joint("pastry").qvel[:3]).max() < 0.001
    assert math.dist(rig.pose("pastry")[:3, 3], lying[:3, 3]) < 0.05

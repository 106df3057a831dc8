"""The stain goes only where the brush presses and rubs, and the brush has to go back."""

import numpy as np
import pytest

from groundgym.household.expert.skills import Grip
from groundgym.robot.poses import seen_from, shifted, upright
from groundgym.scenes.catalogue.cleaning import BRISTLES_M, DISH_WALL_M
from tests.household.rig import Rig


@pytest.fixture
def rig():
    return Rig("wipe_table", seed=3)


def stain_of(rig):
    return rig.world.mechanisms[0]


def hold_brush(rig):
    rig.follow_expert(until="lift_brush")
    rig.wait(0.3)
    rig.run(rig.robot.look())
    brush_m = rig.world["brush"].center_m
    side = min(
        rig.world.fingers, key=lambda s: abs(rig.world[f"{s}_tool"].center_m - brush_m).sum()
    )
    return Grip(side, "brush", seen_from(rig.pose("brush"), rig.robot.tool_pose(side)))


def scrub(rig, grip, **options):
    return rig.episode.task.errand.scrub(rig.robot, grip, **options)


@pytest.mark.parametrize("press_m", [-0.004, 0.001], ids=["above", "touching"])
def test_a_brush_that_does_not_press_cleans_nothing(rig, press_m):
    bend_m, bends_m = rig.world.data.joint("bristles").qpos, []
    script = scrub(rig, hold_brush(rig), press_m=press_m)
    rig.run(script, until=lambda: bends_m.append(bend_m.item()))
    assert (max(bends_m) > 0.001) == (press_m > 0)
    assert (stain_of(rig).dirt == 1).all()
    assert rig.total == 3


def test_only_what_is_under_the_moving_bristles_goes(rig):
    stain, tips = stain_of(rig), rig.world["bristle_tips"]
    passed = np.zeros(len(stain.dirt), dtype=bool)

    def partly_clean():
        passed[(abs(tips.to_local(stain.spots_m)) <= np.divide(BRISTLES_M, 2)).all(axis=1)] = True
        return stain.cleaned_share() > 0.2

    rig.run(scrub(rig, hold_brush(rig)), until=partly_clean)
    assert 0 < passed.sum() < len(passed)
    assert (stain.dirt[~passed] == 1).all()
    assert len(stain.decals()[0].parts) == np.count_nonzero(stain.dirt)
    assert rig.points["wipe_stain"] == pytest.approx(5 * (stain.dirt == 0).mean())

    rig.wait(0.5)
    pressed = stain.dirt.copy()
    rig.wait(2)
    assert stain.dirt == pytest.approx(pressed, abs=0.01)


def test_a_loose_brush_that_slides_over_the_stain_cleans_nothing(rig):
    stain = stain_of(rig)
    rig.put("brush", upright(stain.spots_m.mean(axis=0), 0), velocity_m_s=(0.6, 0, 0))
    rig.wait(0.5)
    assert (stain.dirt == 1).all()


def test_success_needs_the_brush_free_and_still_in_its_dish(rig):
    dish = rig.pose("dish") @ shifted(z_m=DISH_WALL_M)
    tips = rig.world["bristle_tips"]
    script = rig.follow_expert(until="wipe_stain")
    rig.hold_on(script, down_until=lambda: rig.world["dish"].body in rig.world.touching(tips))
    assert (rig.total, rig.episode.score().success) == (8, False)

    rig.put("brush", upright(stain_of(rig).spots_m.mean(axis=0), 0))
    rig.run(script)
    rig.wait(1.5)
    rig.put("brush", dish @ shifted(z_m=0.01))
    rig.wait_without_weight(1.5)
    for row in range(30):
        rig.put("brush", dish @ shifted(0.003 * (row % 2)))
        rig.wait(0.05)
    assert (rig.total, rig.episode.score().success) == (8, False)
    rig.wait(1.5)
    assert (rig.total, rig.episode.score().success) == (8, True)

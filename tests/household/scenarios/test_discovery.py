"""The budget of touches."""

import math

import pytest

from groundgym.household.expert import fetching
from groundgym.household.expert.skills import pointing
from groundgym.robot.poses import shifted, upright, yaw_rad
from tests.household.rig import Rig
from tests.household.scenarios.rig import press_on_fingers

TASK = "task_discovery--tidy_room"


def start(episode):
    rig = Rig(TASK, episode=episode)
    return rig, rig.episode.task, rig.world.mechanisms[-1]


def sweep(robot, home, at):
    """Inch along a surface, swinging one hand to and fro through whatever is on it."""
    yield from fetching.get_ready(robot)
    yield from robot.grip("left", 0.2, seconds=0)
    start = at.edge.at(0.42, -0.28 - at.width_m / 2, -at.edge.z_m, math.pi / 2)
    yield from fetching.navigate(robot, home, start)

    def swing_to(left_m, above_m=0.03):
        base = robot.base_pose()
        point_m = (base @ shifted(0.42, left_m, at.edge.z_m + above_m))[:3, 3]
        yield from fetching.reach(robot, "left", pointing(point_m, yaw_rad(base), math.pi / 2))

    yield from swing_to(0.46, above_m=0.25)
    yield from swing_to(0.46)
    for left_m in (0.66, 0.46) * 9:
        yield from swing_to(left_m)
        yield from robot.drive(0.08)
        yield from robot.look()


def test_sweeping_an_arm_through_everything_exhausts_the_budget():
    rig, day, touches = start(1)
    # To save driving, the things are lined up on the sofa, with targets at both ends.
    at = day.home.stations["sofa"]
    row = [piece.name for piece in day.layout.pieces if piece.mass_kg and piece.name != "brush"]
    row.sort(key=lambda name: name in day.targets)
    row.insert(0, row.pop())
    for n, name in enumerate(row):
        spot = at.edge.at(-0.17, (at.width_m - 0.3) * (n / (len(row) - 1) - 0.5), 0.002)
        rig.put(name, upright(spot[:3], spot.yaw_rad))
    rig.run(sweep(rig.robot, day.home, at))
    score = rig.episode.score()
    assert score.termination_reason == "touch_budget_exhausted", touches.touched
    assert len(set(touches.touched)) == len(day.targets) + 2
    assert score.total < 1
    assert not score.success


def test_two_fingers_and_a_second_touch_count_once():
    rig, day, touches = start(1)
    transfer, fingers = day.transfers[0], {finger.body for finger in rig.world.fingers["left"]}
    fingers |= {finger.body for finger in rig.world.fingers["right"]}
    rig.run(fetching.get_ready(rig.robot))
    rig.run(fetching.tap(rig.robot, day.home, transfer.source, transfer.thing.name))
    assert touches.touched == [transfer.thing.name]
    rig.run(transfer.fetch(rig.robot, day.home))
    assert len(rig.world.touching(rig.world[transfer.thing.name]) & fingers) == 2
    assert touches.touched == [transfer.thing.name]
    assert rig.total == pytest.approx(1 / len(day.targets))


@pytest.mark.parametrize(("wrong", "reason"), [(2, "success"), (3, "touch_budget_exhausted")])
def test_there_are_two_touches_to_spare_and_the_last_one_counts(wrong, reason):
    rig, day, _ = start(1)
    loose = [piece.name for piece in day.layout.pieces if piece.mass_kg]
    for name in [*[name for name in loose if name not in day.targets][:wrong], *day.targets]:
        press_on_fingers(rig, left=name)
    assert rig.episode.score().termination_reason == reason
    assert rig.total == pytest.approx(1 - (wrong - 2) / len(day.targets))


def test_a_touch_that_is_over_within_a_row_counts():
    rig, day, touches = start(1)
    world, name = rig.world, day.transfers[0].thing.name
    solid_m = world.data.geom_xpos[world.model.body(name).geomadr.item()]
    world.data.joint(name).qpos[:3] += world.fingers["left"][0].center_m - solid_m
    world.data.joint(name).qvel[2] = -5
    rig.wait(0.05)
    assert not world.touching(world[name])
    assert touches.touched == [name]

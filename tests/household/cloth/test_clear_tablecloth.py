"""Things count once they rest on the bare table, wholly off the cloth."""

import pytest

from groundgym.robot.poses import shifted, upright
from tests.household.rig import Rig


@pytest.fixture
def rig():
    return Rig("clear_tablecloth", seed=2)


def moves(rig):
    found = rig.episode.task.errand.moves
    return [(thing.name, upright(place[:3], place.yaw_rad)) for thing, place in found]


def test_a_thing_counts_only_off_the_cloth_supported_and_still(rig):
    name, spot = moves(rig)[-1]  # Any order will do.
    start, cloth = rig.pose(name), rig.world["cloth"]

    rig.hover(name, shifted(z_m=0.1) @ start, 1.5)
    assert rig.total == 0
    aside_m = cloth.to_local(spot[:3, 3])[1]
    rig.put(name, spot @ shifted(y_m=cloth.half_size_m[1] * aside_m / abs(aside_m) - aside_m))
    rig.wait(1.5)
    assert rig.total == pytest.approx(0.45, abs=0.02)  # Half of it is over the edge.

    rig.hover(name, shifted(z_m=0.01) @ spot, 1.5)
    for row in range(30):
        rig.put(name, spot @ shifted(0.003 * (row % 2)))
        rig.wait(0.05)
    assert rig.total == 0.9
    for _ in range(2):
        rig.put(name, spot)
        rig.wait(1.5)
        assert rig.total == 3
        rig.put(name, start)
        rig.wait(0.1)
        assert rig.total == 0.9


def test_a_thing_that_is_still_held_is_not_placed(rig):
    name, _ = moves(rig)[0]
    world = rig.world
    script, table = rig.follow_expert(until=f"move_{name}"), world["coffee_table"].body
    rig.hold_on(script, down_until=lambda: table in world.touching(world[name]))
    assert (rig.points[f"move_{name}"], rig.points[f"place_{name}"]) == (0.9, 0)


def test_the_floor_is_not_the_table(rig):
    name, spot = moves(rig)[0]
    rig.put(name, shifted(z_m=-spot[2, 3]) @ spot)
    rig.wait(1.5)
    assert rig.total == 0


def test_success_needs_every_thing_off_at_once(rig):
    (first, first_spot), *others = moves(rig)
    start = rig.pose(first)
    rig.put(first, first_spot)
    rig.wait(1.5)
    rig.put(first, start)
    for name, spot in others:
        rig.put(name, spot)
    rig.wait(1.5)
    assert not rig.episode.score().success
    rig.put(first, first_spot)
    rig.wait(1.5)
    assert rig.episode.score().success

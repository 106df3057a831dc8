"""The questions about a whole video of a room."""

import math
import re

from tests.envs.solver.refusal import only, require
from tests.envs.solver.words import describe
from tests.envs.solver.world import UP, heading

_PLAIN_PX = 200  # At 320x240. Fewer are a sliver, which one viewer notices and another misses.
_ROUNDING_PX = 1
_FOOT_PX = 40
_SHELL = -1  # The instance of the walls, the floor and the ceiling.


def steps_of(option):
    return re.split(", | then ", option)


def sequence(reader):
    """The option that has its things in the order in which they appear."""
    reader.prompt.defined("appears in the first frame that shows any of it", "appearing")
    require(not reader.question.says("latest first|reverse"), "cannot read a reversed order")
    frames = {name: _first_frame(reader, reader.one(name)) for name in reader.question.names}
    require(len(set(frames.values())) == len(frames), "two things appear together")
    order = sorted(frames, key=frames.get)
    fitting = (o for o in reader.prompt.options if list(map(describe, steps_of(o))) == order)
    return only(fitting, "option in that order")


def _first_frame(reader, thing):
    counts = ((n, view, view.pixels_of(thing)) for n, view in enumerate(reader.world.views))
    frame, view, pixels = next(each for each in counts if each[2] > _ROUNDING_PX)
    require(pixels >= _PLAIN_PX * view.magnification**2, f"a {thing.kind} enters as a sliver")
    return frame


def floor_area(reader):
    """Between the four walls, each of which must be seen to meet the floor."""
    reader.prompt.defined("floor runs from wall to wall, under any furniture", "the floor")
    require(reader.question.says("square meters"), "the question asks for another unit")
    shell = reader.world.solids[reader.world.solids.instance == _SHELL]
    low_m, high_m = shell.ranges_m(UP)
    walls, reaches_m = shell[(low_m < 1) & (high_m > 1)], []
    for outward in (heading(n * math.pi / 2) for n in range(4)):
        reaches_m.append(walls.ranges_m(outward)[0].max())
        shown = (_shows_foot(view, outward, reaches_m[-1]) for view in _facing(reader, outward))
        require(any(shown), "a wall is not seen to meet the floor")
    east, north, west, south = map(reader.meters, reaches_m)
    return (east + west) * (north + south)


def _facing(reader, outward):
    return sorted(reader.world.views, key=lambda view: -view.axes[:, 2] @ outward)


def _shows_foot(view, outward, reach_m):
    instance, points_m = view.trace((0, 0, view.width, view.height))
    at_foot = (instance == _SHELL) & (points_m @ outward > reach_m - 0.01) & (points_m @ UP < 0.1)
    return at_foot.sum() >= _FOOT_PX * view.magnification**2

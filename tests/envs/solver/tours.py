"""The questions about a whole video of a room."""

import math
import re

import numpy as np

from tests.envs.solver.refusal import only, require
from tests.envs.solver.words import describe
from tests.envs.solver.world import UP, heading

_PLAIN_PX = 200  # At 320x240. Fewer are a sliver, which one viewer notices and another misses.
_ROUNDING_PX = 1
_FOOT_M = 0.2  # Of a wall, along its foot.
_STRAIGHT_DEG, _MARGIN_DEG = 29.5, 14.5
_STARTS = (
    r"(?:start\w*|begin\w*|stand\w*|are|'m|robot|yourself|parked|sits|waits) at the @",
    r"from the @",
)
_FACES = r"(?:faces?|facing|(?:looking|pointed|staring) at|toward) the @"
_SHELL = -1  # The instance of the walls, the floor and the ceiling.


def steps_of(option):
    return re.split(", | then ", option)


def sequence(reader):
    turns = all(step.startswith("turn ") for step in steps_of(reader.prompt.options[0]))
    return _route(reader) if turns else _order(reader)


def _order(reader):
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
    along_m = points_m[at_foot] @ np.cross(UP, outward)
    return at_foot.any() and np.ptp(along_m) >= _FOOT_M


def _route(reader):
    reader.prompt.defined("straight between centers on the floor plan", "a route")
    reader.prompt.defined("walker's own, and any turn of over 135 degrees is back", "turns")
    question = reader.question
    start, facing = (
        only(question.matching(*_STARTS), "start"),
        only(question.matching(_FACES), "facing"),
    )
    stops = [name for name in question.names if name not in (start, facing)]
    require(len(stops) == 2, "expected two stops")
    if question.matching("(?:via|by way of|through|stopping at) the @") == {stops[1]}:
        stops.reverse()
    here, ahead, *places = (complex(*reader.one(n).center_m[:2]) for n in (start, facing, *stops))
    gaze, turns = ahead - here, []
    for place in places:
        turns.append(_turn((place - here) / gaze))
        here, gaze = place, place - here
    return only((o for o in reader.prompt.options if steps_of(o) == turns), "option with its turns")


def _turn(change):
    angle_deg = math.degrees(math.atan2(abs(change.imag), change.real))
    require(angle_deg > _STRAIGHT_DEG and abs(angle_deg - 135) > _MARGIN_DEG, "a turn is unclear")
    return "turn back" if angle_deg > 135 else "turn left" if change.imag > 0 else "turn right"

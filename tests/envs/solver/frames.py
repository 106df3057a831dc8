"""The direction that a side means in a room, by the sentence that opens the question."""

import math

import numpy as np

from tests.envs.solver import grammar
from tests.envs.solver.objects import camera_leads
from tests.envs.solver.refusal import only, require
from tests.envs.solver.world import UP, heading

_APART_M = 0.025


def anchor_and_direction(reader):
    side, name = grammar.side_and_anchor(reader.question)
    frame, anchor = reader.prompt.frame, reader.one(name)
    if side in ("ABOVE", "BELOW"):
        require(frame.says("above is higher"), "the prompt does not define above")
        return anchor, UP if side == "ABOVE" else -UP
    if frame.names:
        gaze, front_is_ahead = reader.one(only(frame.names, "viewer")).front, "the way it faces"
    elif paint := frame.says(r"the (\w+) wall"):
        walls = enumerate(reader.world.scene["walls"])  # At +x, +y, -x and -y.
        wall = only((n for n, each in walls if each == paint[1]), paint[0])
        gaze, front_is_ahead = heading(wall * math.pi / 2), "nearer to that wall"
    else:
        require(frame.says("camera"), "cannot tell whose directions are meant")
        x, y, _ = reader.view.axes[:, 2]
        gaze, front_is_ahead = heading(math.atan2(y, x)), "farther"
    if side in ("LEFT", "RIGHT"):
        return anchor, np.cross(UP, gaze) if side == "LEFT" else np.cross(gaze, UP)
    require(frame.says("in front is"), "the prompt does not define in front")
    front = gaze if frame.says(f"in front is {front_is_ahead}") else -gaze
    return anchor, front if side == "FRONT" else -front


def subject_of(reader):
    _, anchor = grammar.side_and_anchor(reader.question)
    return reader.one(grammar.other_than(reader.question, anchor))


def is_on_side(reader):
    """Whether all of one thing is beyond all of another. An overlap is refused."""
    (anchor, direction), subject = anchor_and_direction(reader), subject_of(reader)
    (low_m, high_m), (start_m, end_m) = (t.solids.range_m(direction) for t in (subject, anchor))
    require(max(low_m - end_m, start_m - high_m) > _APART_M, "the two overlap along that side")
    holds = bool(low_m > end_m)
    if reader.prompt.frame.says("camera"):
        side, _ = grammar.side_and_anchor(reader.question)
        leads = camera_leads(reader.view, side, subject, anchor)
        require(all((lead > 0) == holds for lead in leads), "the picture and the plan disagree")
    return holds

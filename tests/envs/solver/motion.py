"""How the camera moved, and whether the two frames show it."""

import numpy as np

from tests.envs.solver.refusal import only, require
from tests.envs.solver.world import UP

VERBS = ("moved ", "turned ", "tilted ")
_STEP_M, _SWING = 0.15, 0.05  # Less than these is hard to see.
_PARALLAX_PX = 15  # At 320x240.
_PLAIN_PX = 150


def motion(reader):
    reader.prompt.defined("to move is to change place without rotating", "a move")
    reader.prompt.defined("directions are the camera's own", "whose left")
    first, second = reader.world.views
    gaze, new_gaze = first.axes[:, 2], second.axes[:, 2]
    right = np.cross(gaze, UP) / np.linalg.norm(np.cross(gaze, UP))
    ways = {"right": right, "left": -right, "up": UP, "down": -UP}
    ways |= {"forward": np.cross(UP, right), "backward": np.cross(right, UP)}
    step_m, swing = second.eye_m - first.eye_m, new_gaze - gaze
    found = [f"moved {name}" for name, way in ways.items() if step_m @ way > _STEP_M]
    found += [f"turned {name}" for name in ("left", "right") if swing @ ways[name] > _SWING]
    found += [f"tilted {name}" for name in ("up", "down") if swing @ ways[name] > _SWING]
    if step_m.any():
        require(_parallax_px(reader.world, step_m) >= _PARALLAX_PX, "it could have only rotated")
    return only(found, "motion")


def _parallax_px(world, step_m):
    """How differently such a step, taken sideways, shifts the things that both frames show."""
    view = world.views[0]
    depths_m = [
        np.mean([each.in_camera_m(thing.center_m)[2] for each in world.views])
        for thing in world.things
        if all(each.pixels_of(thing) >= _PLAIN_PX * view.magnification**2 for each in world.views)
    ]
    require(depths_m, "the frames share nothing")
    aside_m = [view.eye_m + view.axes @ (np.linalg.norm(step_m), 0, each) for each in depths_m]
    return np.ptp(view.pixels(np.array(aside_m))[:, 0]) / view.magnification

"""Which way a thing faces, both from where the camera stands and along the way that it looks."""

import math

from tests.envs.solver.refusal import only, require

WAYS = {"away from the camera": 1, "left": 1j, "toward the camera": -1, "right": -1j}
_ASKEW_DEG = 30.01


def way(reader):
    reader.prompt.defined("left and right are as the camera sees", "whose left")
    reader.prompt.defined("a seat faces the way", "what a front is")
    thing, view = reader.one(only(reader.question.names, "name")), reader.view
    found = set()
    for ahead in (thing.center_m - view.eye_m, view.axes[:, 2]):
        turn = complex(*thing.front[:2]) / complex(*ahead[:2])
        cosines = {name: (turn / abs(turn) / each).real for name, each in WAYS.items()}
        require(max(cosines.values()) > math.cos(math.radians(_ASKEW_DEG)), "it faces two ways")
        found.add(max(cosines, key=cosines.get))
    return only(found, "way")

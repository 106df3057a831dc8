"""A scene's things, and which of them a description fits under a prompt's definitions."""

import math
from functools import cached_property

import numpy as np

from tests.envs.solver.refusal import only, require
from tests.envs.solver.solids import Solids
from tests.envs.solver.view import View
from tests.envs.solver.words import ADJECTIVES, COLORS

UP = np.array([0.0, 0.0, 1.0])
_CLEAR_PX = 40  # At 320x240. Fewer leave a thing neither plainly there nor absent.
_ROUNDING_PX = 1  # Two ray casters may differ on a pixel at an edge.
_SQUARE_PATTERNS = (1, 2)  # Checkers and tiles.


def heading(angle_rad):
    return np.array([math.cos(angle_rad), math.sin(angle_rad), 0.0])


class Thing:
    """Its labels are the scene's, and its size and place are those of the solids that are drawn."""

    def __init__(self, entry, solids, shiny):
        self.id, self.color, self.shiny = entry["id"], entry["color"], shiny
        self.kind, self.solids = entry.get("name") or entry["shape"], solids
        self.front = heading(entry["yaw"])
        self.axes = np.array([self.front, np.cross(UP, self.front), UP])

    @cached_property
    def box_m(self):
        """Its least and greatest coordinates (2, 3) along its own axes."""
        return np.array([self.solids.range_m(axis) for axis in self.axes]).T

    @property
    def size_m(self):
        return self.box_m[1] - self.box_m[0]

    @property
    def center_m(self):
        return self.box_m.mean(0) @ self.axes

    def plan_distance_m(self, points_m):
        """From its box to points (..., 3), on the floor plan."""
        local_m = points_m @ self.axes.T
        return np.linalg.norm((local_m - local_m.clip(*self.box_m))[..., :2], axis=-1)


class World:
    """`scene` and `cameras` are as saved. `drawn` has a list for each field of the solids."""

    def __init__(self, scene, cameras, drawn):
        fields = ("shape", "center_m", "rotation", "half_size_m", "instance")
        self.scene, self._drawn = scene, drawn
        self.solids, shiny = Solids(*(drawn[name] for name in fields)), np.array(drawn["metal"])
        self.views = [View(camera, self.solids) for camera in cameras]
        owned = ((entry, self.solids.instance == entry["id"]) for entry in scene["objects"])
        self.things = [Thing(entry, self.solids[own], shiny[own].all()) for entry, own in owned]
        self._shown = {}

    @property
    def tile_m(self):
        """The side of a floor tile. Out of doors the floor is a checker of unit squares."""
        if "walls" not in self.scene:
            return 1.0
        floor = self.solids.ranges_m(UP)[1].argmin()
        require(self._drawn["pattern"][floor] in _SQUARE_PATTERNS, "the floor has no tiles")
        return self._drawn["pattern_size_m"][floor]

    def shows(self, thing):
        """Whether some frame plainly shows a thing. One that only peeps out is refused."""
        if thing not in self._shown:
            self._shown[thing] = self._look_for(thing)
        return self._shown[thing]

    def _look_for(self, thing):
        enough_px, most_px = _CLEAR_PX * self.views[0].magnification ** 2 - _ROUNDING_PX, 0
        for view in sorted(self.views, key=lambda view: view.off_center(thing)):
            if (most_px := max(most_px, view.pixels_of(thing))) >= max(1, enough_px):
                return True
        require(most_px <= _ROUNDING_PX, f"a {thing.kind} shows only {most_px} pixels")
        return False


class Reader:
    """A world, as a prompt's definitions have it."""

    def __init__(self, prompt, world):
        self.prompt, self.question, self.world = prompt, prompt.question, world
        self.view = world.views[0]
        if len(world.views) > 1:
            prompt.defined("frames are a video, in order", "what the frames are")

    def meters(self, length):
        """A length of the scene's, on the scale that the prompt gives."""
        stated_m = self.prompt.defined(r"tile is ([\d.]+) m", "a scale")[1]
        return length / self.world.tile_m * float(stated_m)

    def one(self, name):
        thing = only(self._fitting(name), name)
        require(self.world.shows(thing), f"the {name} is out of sight")
        return thing

    def group(self, description):
        """The things in sight that fit."""
        return [thing for thing in self._fitting(description) if self.world.shows(thing)]

    def _fitting(self, description):
        kinds, adjectives = description
        if self.world.scene.get("supports") and not adjectives & (set(COLORS) - {"brown"}):
            self.prompt.defined(r"stands.* not (counted as )?objects", "whether stands count")
        things = [thing for thing in self.world.things if kinds is None or thing.kind in kinds]
        return [thing for thing in things if all(self._is(thing, word) for word in adjectives)]

    def _is(self, thing, adjective):
        if adjective in ("metal", "rubber"):
            adjective = self.prompt.defined(rf"{adjective} is (shiny|matte)", adjective)[1]
        if adjective in ("shiny", "matte"):
            return thing.shiny == (adjective == "shiny")
        if adjective in ("small", "large"):
            under, limit_m, over = self.prompt.defined(
                r"(\w+) means under ([\d.]+) m wide, and (\w+) means over", adjective
            ).groups()
            word = under if self.meters(thing.size_m[0]) < float(limit_m) else over
            return ADJECTIVES.get(word.lower()) == adjective
        return thing.color == adjective

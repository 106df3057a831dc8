"""Things of any size, which neither their names nor their pixels give away."""

import re
from functools import cache

import numpy as np
import pytest

from groundgym.envs import ProblemGenerator
from groundgym.scenes.rooms import Room


@cache
def measured():
    """Problems, each with the pixels of its thing."""
    found = []

    def study(problem, views):
        found.append((problem, views.visible_pixels()[0][problem.metadata["objects"][0]]))

    ProblemGenerator("object_size", look="plain").generate(range(120), study)
    return found


def test_a_larger_thing_covers_no_more_pixels():
    sizes_m, pixels = np.array([(float(p.answer), count) for p, count in measured()]).T
    assert sizes_m.max() > 7 * sizes_m.min()
    assert abs(np.polyfit(np.log(sizes_m), np.log(pixels) / 2, 1)[0]) < 0.15


def test_a_solution_counts_the_prompts_tiles_and_scores_1():
    for problem, _ in measured()[:20]:
        tile_m = float(re.search(r"tile is ([\d.]+) m", problem.question)[1])
        said = set(map(float, re.findall(r"\d+\.\d+", problem.solution.splitlines()[2])))
        assert tile_m in said
        assert any(abs(tiles - float(problem.answer) / tile_m) < 0.051 for tiles in said)
        assert problem.score(problem.solution).accuracy == 1


def test_a_stored_room_keeps_its_scales():
    room = measured()[0][0].scene
    stored = room.to_dict()
    assert Room.from_dict(stored) == room
    assert {"scale" in thing for thing in stored["objects"]} == {False, True}
    stored["objects"][0]["scale"] = 0
    with pytest.raises(ValueError, match="scale must be above 0"):
        Room.from_dict(stored)

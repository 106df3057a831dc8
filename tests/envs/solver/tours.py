"""The questions about a whole video of a room."""

import re

from tests.envs.solver.refusal import only, require
from tests.envs.solver.words import describe

_PLAIN_PX = 200  # At 320x240. Fewer are a sliver, which one viewer notices and another misses.
_ROUNDING_PX = 1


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

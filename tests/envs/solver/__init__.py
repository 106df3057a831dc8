"""A second opinion on every answer, from a prompt's text and a scene's plain data alone.

It shares no code with the package: it has its own vocabulary, grammar, geometry and ray caster.
It refuses a question that relies on something undefined, unseen or too near to call.
"""

from typing import NamedTuple

from tests.envs.solver import facing, frames, marked, motion, objects, pointing, sizes, space, tours
from tests.envs.solver.prompt import Prompt
from tests.envs.solver.refusal import Refusal
from tests.envs.solver.words import COLORS
from tests.envs.solver.world import Reader, World

__all__ = ["Answer", "Refusal", "World", "solve"]

_ABOUT_FITTING = r"\bmoved\b|\bin place\b"  # Its rules say what must stay where it is.


class Answer(NamedTuple):
    reply: str
    space: "space.Space | None" = None  # Where the reply points.


def solve(text, world, marks=()):
    """The reply that a prompt asks for, or a Refusal. `marks` are those drawn on its pictures."""
    prompt = Prompt(text)
    if marks:
        return Answer(prompt.choose(marked.choice(prompt, world, marks)))
    reader = Reader(prompt, world)
    if "points" in prompt.instruction:
        found = space.vacant_space(reader) if prompt.frame else pointing.named_thing(reader, text)
        return Answer(prompt.point(*found.best, reader.view.width, reader.view.height), found)
    if "square meters" in prompt.instruction:
        return Answer(f"{tours.floor_area(reader):.3f}")
    if prompt.options:
        return Answer(prompt.choose(_choice(prompt)(reader)))
    if "yes or no" in prompt.instruction:
        return Answer("yes" if _test(prompt)(reader) else "no")
    if prompt.question.says(sizes.ASKS_A_SIZE):
        return Answer(f"{sizes.longest_dimension(reader):.3f}")
    if "meters" in prompt.instruction:
        return Answer(f"{objects.distance(reader):.3f}")
    return Answer(str(objects.count(reader)))


def _choice(prompt):
    if set(prompt.options) == set(facing.WAYS):
        return facing.way
    if all(option.startswith(motion.VERBS) for option in prompt.options):
        return motion.motion
    if all(len(tours.steps_of(option)) > 1 for option in prompt.options):
        return tours.sequence
    if all(option in COLORS for option in prompt.options):
        return objects.follow_hops
    if all(option.startswith(("front-", "back-")) for option in prompt.options):
        return objects.direction
    return objects.between if len(prompt.question.names) == 2 else objects.closest


def _test(prompt):
    if prompt.frame:
        return space.fits if prompt.question.says(_ABOUT_FITTING) else frames.is_on_side
    return objects.compare if prompt.question.groups else objects.relation

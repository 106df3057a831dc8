"""The steps of the questions about how far apart objects are."""

import cmath
import math
from collections.abc import Iterator
from typing import Any

from groundgym.envs.questions.solutions.narrator import Narrator
from groundgym.envs.questions.wordings.lexicon import HOPS


def closest(query: Any, narrator: Narrator) -> Iterator[str]:
    anchor, *candidates = narrator.things
    yield narrator.locate(query.anchor, anchor)
    yield from map(narrator.locate, query.options, candidates)
    ranked = sorted((math.dist(anchor.center_m, t.center_m), n) for n, t in enumerate(candidates))
    (nearest_m, nearest), (next_m, runner_up) = ranked[:2]
    yield narrator.say(
        "The {best} is nearest to the {anchor}, and next is the {rival}, about {more}% farther.",
        "From the {anchor}, the {best} is closest, and the {rival} about {more}% more distant.",
        best=query.options[nearest],
        rival=query.options[runner_up],
        more=5 * round(20 * (next_m / nearest_m - 1)),  # The question gives no scale.
    )


def distance(query: Any, narrator: Narrator) -> Iterator[str]:
    yield from map(narrator.locate, (query.first, query.second), narrator.things)
    first_m, second_m = (thing.center_m for thing in narrator.things)
    x_m, y_m, z_m = (b - a for a, b in zip(first_m, second_m, strict=True))
    if narrator.is_video:
        apart = f"{math.hypot(x_m, y_m):.1f} m apart along the floor"
    else:
        gaze_x, gaze_y, _ = narrator.cameras[0].cam_to_world[:3, 2]
        offset_m = complex(x_m, y_m) * cmath.rect(1, -math.atan2(gaze_y, gaze_x))
        apart = f"{abs(offset_m.imag):.1f} m apart sideways, {abs(offset_m.real):.1f} m in depth"
    yield narrator.say(
        "By the floor tiles, their centers are about {apart} and {rise} m in height.",
        "Taking the tiles for scale, I put their centers about {apart} and {rise} m in height.",
        apart=apart,
        rise=f"{abs(z_m):.1f}",
    )


def multi_hop(query: Any, narrator: Narrator) -> Iterator[str]:
    start, *visited = narrator.things
    yield narrator.locate(query.start, start)
    for hop, thing in zip(query.hops, visited, strict=True):
        yield narrator.say(
            "The {kind} {link} it is at {at[0]}% across and {at[1]}% down.",
            "Of the {kind:s}, the one {link} that is at {at[0]}% across and {at[1]}% down.",
            kind=hop.group,
            link=narrator.voice.word("farthest" if hop.farthest else "closest", HOPS),
            at=narrator.percents(thing),
        )
    yield narrator.say("That one is {color}.", "Its color is {color}.", color=visited[-1].color)

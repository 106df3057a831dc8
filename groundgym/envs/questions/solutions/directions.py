"""The steps of the questions about which way one object lies from another."""

import cmath
import math
from collections.abc import Iterator
from typing import Any

from groundgym.envs.questions.base import LETTERS
from groundgym.envs.questions.parts import Thing
from groundgym.envs.questions.rooms.query import OPPOSITES
from groundgym.envs.questions.solutions.narrator import Narrator


def relation(query: Any, narrator: Narrator) -> Iterator[str]:
    subject, anchor = narrator.things
    if query.relation in ("left", "right"):
        yield narrator.say(
            "The {subject} is at {a}% across, and the {anchor} at {b}%.",
            "I see the {subject} at {a}% of the picture's width, and the {anchor} at {b}%.",
            a=narrator.percents(subject)[0],
            b=narrator.percents(anchor)[0],
        )
    else:
        yield narrator.locate(query.subject, subject)
        yield narrator.locate(query.anchor, anchor)
    yield narrator.say(
        "As the camera sees them, the {subject} is {truth:of} the {anchor}.",
        "From this viewpoint, the {subject} lies {truth:of} the {anchor}.",
        truth=true_relation(query, narrator),
    )


def true_relation(query: Any, narrator: Narrator) -> str:
    """The relation that was asked about if it holds, and else its opposite."""
    return query.relation if narrator.question.answer == "yes" else OPPOSITES[query.relation]


def between(query: Any, narrator: Narrator) -> Iterator[str]:
    first, second, *candidates = narrator.things
    yield narrator.locate(query.first, first)
    yield narrator.locate(query.second, second)
    index = LETTERS.index(narrator.question.answer)
    along = (_offset_m(first, candidates[index]) / _offset_m(first, second)).real
    yield narrator.say(
        "Seen from above, the line from the {first} to the {second} meets the {found} about "
        "{along}% of the way along.",
        "On the floor plan, the {found} is about {along}% of the way from the {first} to the "
        "{second}.",
        found=query.options[index],
        along=5 * round(20 * along),
    )
    yield narrator.say("The other options are off that stretch.", "That path misses the others.")


def ego_direction(query: Any, narrator: Narrator) -> Iterator[str]:
    yield from map(narrator.locate, (query.standing, query.facing, query.target), narrator.things)
    standing, facing, target = narrator.things
    ahead_m = _offset_m(standing, facing)
    if not narrator.is_video:
        yield narrator.say(
            "Facing the {facing} from the {standing}, I look {way}.",
            "My gaze from the {standing} to the {facing} runs {way}.",
            way=narrator.bearing(cmath.phase(ahead_m)),
        )
    turn_deg = math.degrees(cmath.phase(_offset_m(standing, target) / ahead_m))
    yield narrator.say(
        "To face the {target} instead of the {facing}, I would turn about {turn} degrees to my "
        "{side}, so it is {half} me.",
        "The {target} is about {turn} degrees to the {side} of my line to the {facing}, which "
        "puts it {half} me.",
        turn=5 * round(abs(turn_deg) / 5),
        side="left" if turn_deg > 0 else "right",
        half="ahead of" if abs(turn_deg) < 90 else "behind",
    )


def _offset_m(start: Thing, end: Thing) -> complex:
    """On the floor plan."""
    return complex(*end.center_m[:2]) - complex(*start.center_m[:2])

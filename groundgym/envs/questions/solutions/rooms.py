"""The steps of the questions about one picture of a room."""

import math
from collections.abc import Iterator
from typing import Any

from groundgym.envs.questions.rooms.query import SIDES, turn_rad
from groundgym.envs.questions.solutions.directions import true_relation
from groundgym.envs.questions.solutions.narrator import Narrator, place_of
from groundgym.rewards.points import decode_truth
from groundgym.scenes.rooms.layout import platform_under
from groundgym.scenes.rooms.space import Side


def configuration(query: Any, narrator: Narrator) -> Iterator[str]:
    yield from map(narrator.locate, (query.anchor, query.subject), narrator.things)
    if query.relation in SIDES:
        yield from _side(query, narrator)
    yield narrator.say(
        "In those terms, the whole {subject} is {truth:side} the {anchor}.",
        "Judged as asked, all of the {subject} lies {truth:side} the {anchor}.",
        truth=true_relation(query, narrator),
    )


def compatibility(query: Any, narrator: Narrator) -> Iterator[str]:
    anchor, subject = narrator.things
    yield from map(narrator.locate, (query.anchor, query.subject), narrator.things)
    yield from _side(query, narrator)
    width_m = min(subject.item.size_m[:2])
    yield narrator.say(
        "The {subject} is about {width} cm across at its narrowest.",
        "Turned its narrow way, the {subject} takes about {width} cm.",
        width=round(100 * width_m),
    )
    if place := narrator.question.metadata.get("place"):
        yield narrator.say(
            "That side has a free spot {where} with room to spare.",
            "I see more than enough clear space on that side, {where}.",
            where=narrator.place((place[0], place[1], anchor.position_m[2])),
        )
    else:
        yield from _obstacle(query, narrator, width_m)
        yield narrator.say("The space left there is too tight.", "No gap there is big enough.")


def context(query: Any, narrator: Narrator) -> Iterator[str]:
    yield narrator.locate(query.anchor, narrator.things[0])
    yield from _side(query, narrator)
    yield narrator.say(
        "On that side, a vacant patch of {surface} shows {where}.",
        "Close by on that side, I see a bare part of {surface} {where}.",
        where=place_of(*decode_truth(narrator.question.answer).points[0]),
    )


def _side(query: Any, narrator: Narrator) -> Iterator[str]:
    """What sets the frame, and which way the side then lies. The camera's own needs neither."""
    if query.frame == "camera":
        return
    heading_rad = query.heading_rad(narrator.sight, narrator.things[0])
    own = narrator.bearing(heading_rad - turn_rad(query.frame, query.relation))
    if query.frame == "world":
        templates = (
            "Facing the {wall} wall, I look {own}.",
            "To face the {wall} wall, I turn {own}.",
        )
    else:
        templates = "The {anchor} faces {own}.", "The front of the {anchor} points {own}."
    yield narrator.say(*templates, own=own)
    yield narrator.say(
        'So "{relation:side}" means {way}.',
        'Going {way} from the {anchor} then counts as "{relation:side}" it.',
        way=narrator.bearing(heading_rad),
    )


def _obstacle(query: Any, narrator: Narrator, width_m: float) -> Iterator[str]:
    """The nearest thing that takes up the subject's width beside the anchor, or else the edge."""
    (anchor, subject), view = narrator.things, narrator.sight
    heading_rad = query.heading_rad(view, anchor)
    needed = Side(anchor.footprint, heading_rad, width_m).strip(width_m)
    gaps_m = [
        (anchor.footprint.gap_m(thing.footprint, heading_rad), thing.name)
        for thing in view.room.objects
        if thing.id not in (anchor.id, subject.id) and needed.overlaps(thing.footprint)
        if math.isclose(thing.position_m[2], anchor.position_m[2]) and view.shows(thing)
    ]
    platform = platform_under(view.room, anchor)
    if gaps_m:
        name = narrator.voice.word(min(gaps_m)[1])
        yield narrator.say(
            "On that side, {thing} is in the way.",
            "I see {thing} close by on that side.",
            thing=f"{'an' if name[0] in 'aeiou' else 'a'} {name}",
        )
    elif platform and not platform.area.holds(needed):
        yield narrator.say(
            "On that side, the {ground} soon ends.",
            "The {ground} runs out on that side.",
            ground="floor" if query.on_floor else "surface",
        )

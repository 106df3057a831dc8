"""The steps of the questions that count.

A member is told by its place, and never by its looks, which could spell out a held-out pair.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from groundgym.envs.questions.parts import Thing
from groundgym.envs.questions.solutions.narrator import Narrator, listed


def count(query: Any, narrator: Narrator) -> Iterator[str]:
    yield _members(narrator, query.group, narrator.things)
    if narrator.things:
        yield _total(narrator, len(narrator.things))


def count_relation(query: Any, narrator: Narrator) -> Iterator[str]:
    anchor, *members = narrator.things
    if query.relation in ("left", "right"):
        yield narrator.say(
            "The {anchor} is at {at} across.",
            "I find the {anchor} at {at} of the picture's width.",
            at=_across(narrator, [anchor]),
        )
    else:
        yield narrator.locate(query.anchor, anchor)
    is_member = anchor in (narrator.sight.group(query.group) or ())
    yield _members(narrator, query.group, members, other="other " * is_member)
    if kept := [each for each in members if narrator.sight.holds(query.relation, each, anchor)]:
        yield narrator.say(
            "Keeping only what is {relation:of} the {anchor} leaves the {ones} at {at}.",
            "For being {relation:of} the {anchor}, I count the {ones} at {at}.",
            ones="one" if len(kept) == 1 else "ones",
            at=_across(narrator, kept),
        )
        yield _total(narrator, len(kept))
    elif members:
        yield narrator.say(
            "None is {relation:of} the {anchor}.", "I see none {relation:of} the {anchor}."
        )


def compare_count(query: Any, narrator: Narrator) -> Iterator[str]:
    first, second = narrator.question.metadata["counts"]
    yield _members(narrator, query.first, narrator.things[:first])
    yield _members(narrator, query.second, narrator.things[first:])
    yield narrator.say(
        "That is {a} against {b}, so there are {more} {first:s} than {second:s}.",
        "With {a} to {b}, I count {more} {first:s} than {second:s}.",
        a=first,
        b=second,
        more="more" if first > second else "fewer",
    )


def video_count(query: Any, narrator: Narrator) -> Iterator[str]:
    if not narrator.things:
        yield _members(narrator, query.group, [])
        return
    firsts = Counter(narrator.frames(thing)[0] for thing in narrator.things)
    yield narrator.say(
        "Counting each {group} when it first shows clearly, I get {news}.",
        "New {group:s} come into clear view: {news}.",
        "Leaving out {group:s} that I have already seen clearly, I find {news}.",
        news=listed([f"{new} in frame {frame}" for frame, new in sorted(firsts.items())]),
    )
    yield _total(narrator, len(narrator.things))


def _members(narrator: Narrator, group: Any, members: Sequence[Thing], other: str = "") -> str:
    if not members:
        templates = ["There are no {other}{kind:s}.", "I see no {other}{kind:s}."]
    elif len(members) == 1:
        templates = [
            "The only {other}{kind} is at {at} across.",
            "I see one {other}{kind}, at {at} of the picture's width.",
        ]
    else:
        templates = [
            "The {other}{kind:s} are at {at} across.",
            "From left to right, I see {other}{kind:s} at {at} of the picture's width.",
            "Scanning across the picture, I find {other}{kind:s} at {at}.",
        ]
    at = _across(narrator, members) if members else ""
    return narrator.say(*templates, kind=group, other=other, at=at)


def _across(narrator: Narrator, things: Sequence[Thing]) -> str:
    return listed([f"{across}%" for across, _ in sorted(map(narrator.percents, things))])


def _total(narrator: Narrator, total: int) -> str:
    return narrator.say(
        "That makes {n}.", "That is {n} in all.", "The count comes to {n}.", n=total
    )

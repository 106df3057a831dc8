"""The sentences of the questions about one picture of a room. Each opens by giving its frame."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from groundgym.envs.questions.wordings.voice import Voice, Wordings
from groundgym.rewards import point_instruction

# For each frame: the familiar openings, the novel ones, and what they leave to be defined.
_OPENINGS = {
    "camera": (
        ("Use the camera's point of view", "Judge as the camera sees it", "Take the camera's view"),
        ("Go by the camera's perspective",),
    ),
    "world": (
        (
            "Use the room's directions, as if squarely facing the {wall} wall",
            "Imagine squarely facing the {wall} wall",
            "Take directions from someone who looks straight at the {wall} wall",
        ),
        ("Orient yourself head-on to the {wall} wall",),
    ),
    "object": (
        (
            "Use the {anchor}'s point of view",
            "Judge as the {anchor} would",
            "Take directions from the {anchor} itself",
        ),
        ("Go by the {anchor}'s perspective",),
    ),
    "upright": (
        ("Use the room's directions", "Judge by height in the room"),
        ("Go by the room's vertical",),
    ),
}
_ALL_OPENINGS = "|".join(text for own in _OPENINGS.values() for split in own for text in split)
OPENING = re.compile("({})[.:,]".format(re.sub(r"\{\w+\}", "[a-z ]+", _ALL_OPENINGS)))
_DEPTH = {
    "camera": ": in front is nearer to the camera and behind is farther",
    "world": ": behind is nearer to that wall and in front is farther",
    "object": ": in front is the way it faces",
}


@dataclass(frozen=True, kw_only=True)
class RoomWordings(Wordings):
    """`{surface}` is what the space lies on. One of `rules` follows the question."""

    rules: tuple[Sequence[str], Sequence[str]] = (("",), ("",))  # Familiar, and novel.

    def template(self, voice: Voice, query: Any) -> str:
        frame = "upright" if query.relation in ("above", "below") else query.frame
        if frame == "upright":
            gloss = ": above is higher up and below is lower down"
        elif query.relation in ("left", "right"):
            gloss = ": left and right are its own" if frame == "object" else ""
        else:
            gloss = _DEPTH[frame]
        opening, question = voice.pick(*_OPENINGS[frame]), super().template(voice, query)
        return f"{opening}{gloss}. {question} {voice.pick(*self.rules)}".rstrip()

    def slots(self, query: Any) -> dict[str, Any]:
        slots = {**vars(query), "surface": "the floor" if query.on_floor else "the same surface"}
        if hasattr(query, "convention"):
            slots["reach"] = f"{100 * query.reach_m:.0f} cm"
            slots["how_to_point"] = point_instruction(query.convention)
        return slots


# `{relation:side}` has only the synonyms that hold in every frame.
CONFIGURATION = RoomWordings(
    familiar=(
        "Is the {subject} {relation:side} the {anchor}?",
        "The {subject}: {relation:side} the {anchor}?",
        "Does the {subject} sit {relation:side} the {anchor}?",
        "In this room, is the {subject} located {relation:side} the {anchor}?",
        "Tell me whether the {subject} is {relation:side} the {anchor}.",
        "Is it true that the {subject} lies {relation:side} the {anchor}?",
        "Would you say that the {subject} is {relation:side} the {anchor}?",
        "Find the {anchor}. Is the {subject} {relation:side} it?",
        "Look for the {subject}. Is it {relation:side} the {anchor}?",
        "Check if the {subject} is positioned {relation:side} the {anchor}.",
        "Will I find the {subject} {relation:side} the {anchor}?",
        "I think I left the {subject} {relation:side} the {anchor}. Did I?",
        "Has the {subject} been put {relation:side} the {anchor}?",
        "Does the {view} show the {subject} {relation:side} the {anchor}?",
        "The {anchor} is your reference. Does the {subject} stand {relation:side} it?",
        "Claim: the {subject} is {relation:side} the {anchor}. Does it hold?",
        "Can you tell me if the {subject} is somewhere {relation:side} the {anchor}?",
        "Quick question: is the {subject} {relation:side} the {anchor} here?",
        "I'm tidying up, and the {subject} belongs {relation:side} the {anchor}. Is it there?",
        "A robot is told that the {subject} is {relation:side} the {anchor}. Is that so?",
    ),
    novel=(
        "Verify this: the {subject} is situated {relation:side} the {anchor}.",
        "Would it be accurate to describe the {subject} as being {relation:side} the {anchor}?",
        "My roommate remembers the {subject} being {relation:side} the {anchor}. Is that correct?",
        "Spot the {anchor} first, then decide whether the {subject} rests {relation:side} it.",
        "The {subject} was meant to go {relation:side} the {anchor}. Did it end up there?",
    ),
)

COMPATIBILITY = RoomWordings(
    familiar=(
        "Can the {subject} fit directly {relation:side} the {anchor}?",
        "Room for the {subject} {relation:side} the {anchor}?",
        "Would the {subject} fit {relation:side} the {anchor}?",
        "Is there enough space for the {subject} {relation:side} the {anchor}?",
        "Could you put the {subject} {relation:side} the {anchor}?",
        "Tell me whether the {subject} can be placed {relation:side} the {anchor}.",
        "Is the gap {relation:side} the {anchor} big enough for the {subject}?",
        "Find the {anchor}. Does the space {relation:side} it have room for the {subject}?",
        "Look at the {subject}. Could it stand {relation:side} the {anchor}?",
        "Check if there is room to set the {subject} down {relation:side} the {anchor}.",
        "I want to move the {subject} to the spot {relation:side} the {anchor}. Will it fit?",
        "Is it possible to position the {subject} {relation:side} the {anchor}?",
        "Does the free area {relation:side} the {anchor} suffice for the {subject}?",
        "If I tried to put the {subject} {relation:side} the {anchor}, would it go in?",
        "Is the {subject} small enough for the space {relation:side} the {anchor}?",
        "Claim: the {subject} fits {relation:side} the {anchor}. Does it hold?",
        "Do you think the {subject} could go {relation:side} the {anchor}?",
        "Quick question: have I got room {relation:side} the {anchor} for the {subject}?",
        "I'm tidying up. May I count on fitting the {subject} {relation:side} the {anchor}?",
        "A robot is told to place the {subject} {relation:side} the {anchor}. Can it be done?",
    ),
    novel=(
        "Can the opening {relation:side} the {anchor} accommodate the {subject}?",
        "Is there sufficient clearance {relation:side} the {anchor} to take the {subject}?",
        "My roommate hopes to squeeze the {subject} {relation:side} the {anchor}. Will that work?",
        "Size up the {subject}, then decide whether it can be stowed {relation:side} the {anchor}.",
        "Would it be feasible to have the {subject} rest {relation:side} the {anchor}?",
    ),
    rules=(
        (
            "The {subject} must sit the same way up, directly next to the {anchor} and wholly on "
            "{surface}, and nothing else may be moved.",
            "The {subject} has to be the same way up, immediately next to the {anchor} and "
            "entirely on {surface}, with nothing else moved.",
        ),
        (
            "Leave all else in place, and keep the {subject} the same way up, adjacent to the "
            "{anchor} and fully on {surface}.",
        ),
    ),
)

CONTEXT = RoomWordings(
    familiar=(
        "Point to vacant space {relation:side} the {anchor}.",
        "Free space {relation:side} the {anchor}?",
        "Mark some empty spots {relation:side} the {anchor}.",
        "Where is there free space {relation:side} the {anchor}?",
        "Pinpoint several points in the unoccupied area {relation:side} the {anchor}.",
        "Show me where it is clear {relation:side} the {anchor}.",
        "Find the {anchor}, and point to open space {relation:side} it.",
        "Give a few locations {relation:side} the {anchor} that have nothing on them.",
        "In this {view}, which places {relation:side} the {anchor} are empty?",
        "Identify the vacant area {relation:side} the {anchor}.",
        "I want to put something down {relation:side} the {anchor}. Where is it free?",
        "Can you point out some bare spots {relation:side} the {anchor}?",
        "Look {relation:side} the {anchor} and pick points where nothing stands.",
        "The {anchor} is your reference. Indicate empty space {relation:side} it.",
        "Locate a clear patch {relation:side} the {anchor}.",
        "Tell me where there is room {relation:side} the {anchor}.",
        "If you had to leave a coin {relation:side} the {anchor}, which free spots could you use?",
        "Quick question: where's the open space {relation:side} the {anchor}?",
        "I'm tidying up. Please select some unused spots {relation:side} the {anchor}.",
        "A robot needs an empty place {relation:side} the {anchor}. Where should it aim?",
    ),
    novel=(
        "Flag a few unobstructed positions {relation:side} the {anchor}.",
        "Whereabouts {relation:side} the {anchor} is nothing in the way?",
        "My roommate is after an uncluttered spot {relation:side} the {anchor}. Suggest some.",
        "Drop pins on the available space {relation:side} the {anchor}.",
        "Survey the zone {relation:side} the {anchor} and single out what is still untaken.",
    ),
    rules=(
        (
            "Stay on {surface} and within {reach} of the {anchor}. {how_to_point}",
            "The points must lie on {surface}, at most {reach} from the {anchor}. {how_to_point}",
        ),
        ("Keep to {surface}, no more than {reach} away from the {anchor}. {how_to_point}",),
    ),
)

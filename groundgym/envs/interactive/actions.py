"""What the agent can do. Each action is a tool's arguments, and can be written and read as text."""

import re
from typing import Any, Literal

from pydantic import Field, ValidationError

from groundgym.envs.tools import Arguments
from groundgym.rewards.reading.marks import find_marks
from groundgym.rewards.reading.text import without_reasoning

MAX_WALK_M = 5.0
HINT = (
    'Give one action, such as "forward 1.5", "turn left 45", "turn right 30, forward 2" or '
    '"look down 20", or answer inside <answer></answer> tags.'
)


class Turn(Arguments):
    """Turn on the spot."""

    direction: Literal["left", "right"]
    degrees: float = Field(default=90, ge=0, le=360)

    def __str__(self) -> str:
        return f"turn {self.direction} {self.degrees:g}"


class Move(Arguments):
    """Walk in a straight line, after an optional turn."""

    meters: float = Field(default=1, ge=-MAX_WALK_M, le=MAX_WALK_M, description="Negative is back.")
    direction: Literal["left", "right"] = Field(default="left", description="Of the turn.")
    degrees: float = Field(default=0, ge=0, le=360, description="How far to turn first.")

    def __str__(self) -> str:
        turn = f"turn {self.direction} {self.degrees:g}, " if self.degrees else ""
        return f"{turn}{'back' if self.meters < 0 else 'forward'} {abs(self.meters):g}"


class Look(Arguments):
    """Tilt your view up or down from where it is."""

    direction: Literal["up", "down"]
    degrees: float = Field(default=30, ge=0, le=180)

    def __str__(self) -> str:
        return f"look {self.direction} {self.degrees:g}"


class Answer(Arguments):
    """Give your final answer, which ends the episode."""

    answer: str = Field(coerce_numbers_to_str=True)

    def __str__(self) -> str:
        return f"<answer>{self.answer}</answer>"


Action = Turn | Move | Look | Answer
TOOL_NAMES: dict[type[Action], str] = {Move: "move", Turn: "turn", Look: "look", Answer: "answer"}

_NUMBER = r"[-+]?(?:\d{1,9}(?:\.\d{1,9})?|\.\d{1,9})"
_GAP = r"[ _(:=]{1,3}(?:(?:by|for|about) ){0,2}"
_DEGREES = r"(?: ?(?:degrees?|deg|°))?"
_METERS = r"(?: ?(?P<cm>cm|centimet(?:er|re)s?)\b| ?(?:met(?:er|re)s?|m|steps?)\b)?"
_COMMAND = re.compile(
    rf"\b(?:turn|rotate|look)(?:{_GAP}(?P<first>{_NUMBER}){_DEGREES})?{_GAP}(?:to (?:the|my) )?"
    rf"(?P<side>left|right|up|down|around)\b(?:{_GAP}(?P<degrees>{_NUMBER}){_DEGREES})?"
    r"|\b(?:(?P<verb>move|walk|go|step)"
    rf"(?:{_GAP}(?P<before>{_NUMBER}) ?(?:met(?:er|re)s?|m))?{_GAP})?"
    rf"(?P<way>forwards?|ahead|back(?:wards?)?)(?![\w-])(?:{_GAP}(?P<meters>{_NUMBER}){_METERS})?"
)
_STRAY_NUMBER = re.compile(r",?\d|e[-+]?\d| ?(?:ft|feet|foot|inch|mm|km|rad)")
_MEANS_TO_MOVE = re.compile(
    r"\b(?:turn|rotate|look|move|walk|go|step|forward|so far|need to)\b|\b(?:left|right) ?\d"
)
_SAYS_ANSWER = re.compile(r"\banswer(?: is\b|:)")
_TAIL = 2000  # An action is at the end of a reply.


def read_action(reply: str) -> Action | None:
    """The move in a reply, or an `Answer` with the whole reply if it marks one, or else None.

    Reasoning may come first: the last sentence that has a move decides.
    """
    text = without_reasoning(reply).lower()
    if marks := [mark.content for mark in find_marks(text) if mark.content]:
        # Some models put whatever they say in the tags.
        moves = _commands(marks[-1][:_TAIL]) if _MEANS_TO_MOVE.match(marks[-1]) else []
        return _one_move(moves) if moves else Answer.model_construct(answer=reply)
    if getattr(reply, "truncated", False):
        return None
    for sentence in reversed(re.split(r"\n|(?<=[.!?]) (?!then)", conclusion(reply))):
        if commands := _commands(sentence):
            return _one_move(commands)
    return None


def conclusion(reply: str) -> str:
    """The end of a reply in lower case, from after any "the answer is"."""
    return _SAYS_ANSWER.split(without_reasoning(reply)[-_TAIL:].lower())[-1]


def means_to_move(reply: str) -> bool:
    """Whether a reply speaks of moving, so that a number in it is no answer."""
    return bool(_MEANS_TO_MOVE.search(conclusion(reply)))


def _commands(text: str) -> list[re.Match[str]]:
    """A bare "back" or "ahead" is prose, unless it is all there is."""
    return [
        found
        for found in _COMMAND.finditer(text)
        if found["side"] or found["verb"] or found["meters"] or found[0] == text.strip(" .\"'`*")
    ]


def _one_move(commands: list[re.Match[str]]) -> Action | None:
    try:
        match [_move_of(found) for found in commands]:
            case [only]:
                return only
            case [Turn() as turn, Move() as walk]:
                return Move(meters=walk.meters, direction=turn.direction, degrees=turn.degrees)
    except ValidationError:
        pass
    return None


def _move_of(found: re.Match[str]) -> Action | None:
    if _STRAY_NUMBER.match(found.string, found.end()):
        return None
    if found["way"]:
        meters = float(found["meters"] or found["before"] or 1) / (100 if found["cm"] else 1)
        return Move(meters=-meters if found["way"].startswith("back") else meters)
    if found["side"] == "around":
        return Turn(direction="left", degrees=180) if not found[0].startswith("look") else None
    given: dict[str, Any] = {"direction": found["side"]}
    if degrees := found["degrees"] or found["first"]:
        given["degrees"] = degrees
    return Look(**given) if found["side"] in ("up", "down") else Turn(**given)

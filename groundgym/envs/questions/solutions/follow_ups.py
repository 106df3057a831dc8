"""More questions about a problem's picture, since a picture costs a model far more than words.

They are for teaching only. Their answers are true, but no audit has balanced them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

from groundgym.envs.questions import QUESTION_TYPES
from groundgym.envs.questions.base import INSTRUCTIONS, LETTERS, Question
from groundgym.envs.questions.marks import Mark
from groundgym.envs.questions.rooms.held_out import is_held_out
from groundgym.envs.questions.rooms.room_count import KIND_OF
from groundgym.envs.questions.solutions.narrator import Narrator
from groundgym.envs.questions.wordings.counts import COUNT
from groundgym.envs.questions.wordings.depth_order import Called
from groundgym.envs.questions.wordings.voice import Voice, with_options
from groundgym.scenes.camera import Camera
from groundgym.scenes.samplers import ATTRIBUTES

Turn = tuple[str, str]
_MOST_OF_A_KIND = 4  # A batch is padded to its longest chat.
_SIDES = ("left", "right")
_CLEAR_PERCENT = 11  # Between two things that are told apart as left and right.


def follow_ups(question: Question, name: str, scene: Any, cameras: Sequence[Camera]) -> list[Turn]:
    """Prompts with their replies. Each stands alone, so they may come in any order."""
    if question.task not in _ASKERS:
        return []
    dice = Random(f"follow-ups of {name}")
    voice = Voice(dice, novel=question.split == "novel", chosen=question.synonyms)
    narrator = Narrator(QUESTION_TYPES[question.task], question, scene, cameras, voice)
    return list(_ASKERS[question.task](narrator, dice))


def _places(narrator: Narrator, dice: Random) -> Iterator[Turn]:
    """Which side of one thing another is on, and where some of the rest are."""
    things = [
        (name, narrator.percents(thing))
        for name, thing in narrator.sight.nameable.items()
        if _is_in_split(name, narrator) and thing not in narrator.things
    ]
    dice.shuffle(things)
    if len(things) > 1 and abs(things[0][1][0] - things[1][1][0]) >= _CLEAR_PERCENT:
        yield _left_or_right(narrator, dice, things.pop(0), things.pop(0))
    for name, (across, down) in things[:_MOST_OF_A_KIND]:
        prompt = narrator.say("Where is the {name}?", "Find the {name}.", name=name)
        yield prompt, f"At {_roughly(across)} across and {_roughly(down)} down."


def _distances(narrator: Narrator, dice: Random) -> Iterator[Turn]:
    """A ratio for two of the marks, and how far off some of the rest are."""
    first, second, *rest = dice.sample(narrator.question.marks, len(narrator.question.marks))
    (one, first_m), (other, second_m) = _gauged(narrator, first), _gauged(narrator, second)
    prompt = narrator.say(
        "How many times as far from the camera is {second} as {first}?",
        "Divide the distance from the camera to {second} by that to {first}.",
        "What is the ratio of {second}'s distance from the camera to {first}'s?",
        first=Called(first),
        second=Called(second),
    )
    yield f"{prompt}\n{INSTRUCTIONS['count']}", f"{one}\n{other}\nAnswer: {second_m / first_m:.2g}"
    for mark in rest[:_MOST_OF_A_KIND]:
        templates = "How far from the camera is {mark}?", "How many meters away is {mark}?"
        yield narrator.say(*templates, mark=Called(mark)), _gauged(narrator, mark)[0]


def _gauged(narrator: Narrator, mark: Mark) -> tuple[str, float]:
    camera, distance_m = narrator.cameras[0], round(narrator.sight.under(mark).ranges_m[0], 1)
    x_px, y_px = mark.center_px
    across, down = _roughly(100 * x_px / camera.width), _roughly(100 * y_px / camera.height)
    name = mark.label or f"The {mark.color} mark"
    return f"{name} is at {across} across and {down} down, {distance_m} m away.", distance_m


def _left_or_right(narrator: Narrator, dice: Random, *things: tuple[str, tuple[int, int]]) -> Turn:
    (subject, (first, _)), (anchor, (second, _)) = things
    side, options = _SIDES[first > second], dice.sample(_SIDES, 2)
    slots = {"subject": subject, "anchor": anchor, "side": options[0]}
    if dice.random() < 0.5:
        question = narrator.say(
            "In the picture, is the {subject} to the {side} of the {anchor}?",
            "Is the {subject} {side} of the {anchor}, as the camera sees them?",
            "Does the {subject} appear to the {side} of the {anchor}?",
            **slots,
        )
        kind, answer = "yesno", "yes" if side == options[0] else "no"
    else:
        question = narrator.say(
            "In the picture, is the {subject} left or right of the {anchor}?",
            "On which side of the {anchor} does the {subject} appear?",
            **slots,
        )
        question = with_options(question, options)
        kind, answer = "choice", LETTERS[options.index(side)]
    steps = narrator.say(
        "The {subject} is at {first} across, and the {anchor} at {second}.\n"
        "So the {subject} is to the {side}.",
        **slots | {"first": _roughly(first), "second": _roughly(second), "side": side},
    )
    return f"{question}\n{INSTRUCTIONS[kind]}", f"{steps}\nAnswer: {answer}"


def _other_counts(narrator: Narrator, dice: Random) -> Iterator[Turn]:
    """Of a shape, a colour or everything, with each answer that the picture offers as likely."""
    groups = [{}, *({name: value} for name in ("shape", "color") for value in ATTRIBUTES[name])]
    by_count = defaultdict(list)
    for group in dice.sample(groups, len(groups)):
        members = narrator.sight.group(group)
        if members is not None and group != narrator.question.query.group:
            by_count[len(members)].append(group)
    for count in dice.choices(list(by_count), k=_MOST_OF_A_KIND) if by_count else ():
        if by_count[count]:
            yield _how_many(narrator, by_count[count].pop())


def _rival_counts(narrator: Narrator, dice: Random) -> Iterator[Turn]:
    """Of the other kinds that were set out, whose counts were drawn as the answer was."""
    for group in narrator.question.query.rivals:
        if _is_in_split(KIND_OF[group["shape"]], narrator):
            yield _how_many(narrator, group)


def _how_many(narrator: Narrator, group: Any) -> Turn:
    question = narrator.say(*COUNT.familiar, group=group, view="picture")
    return f"{question}\n{INSTRUCTIONS['count']}", str(len(narrator.sight.group(group)))


def _roughly(percent: float) -> str:
    """The middle of its tenth, always in two digits. A finer one could not be seen."""
    return f"{min(int(percent) // 10, 9)}5%"


def _is_in_split(name: str, narrator: Narrator) -> bool:
    return narrator.question.split == "novel" or not is_held_out(name, narrator.scene.kind)


# Other rooms hold nearly every kind once, so the name would give a count away.
_ASKERS: dict[str, Callable[[Narrator, Random], Iterator[Turn]]] = {
    "count": _other_counts,
    "room_count": _rival_counts,
    "depth_order": _distances,
    **dict.fromkeys(("locate", "context", "configuration", "compatibility"), _places),
}

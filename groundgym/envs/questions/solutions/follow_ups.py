"""More questions about a problem's picture, since a picture costs a model far more than words.

They are for teaching only. Their answers are true, but no audit has balanced them.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from groundgym.envs.questions import QUESTION_TYPES
from groundgym.envs.questions.base import INSTRUCTIONS, LETTERS, Question
from groundgym.envs.questions.rooms.depth_order import DepthQuery, gauged
from groundgym.envs.questions.rooms.facing import WAYS, FacingQuery
from groundgym.envs.questions.rooms.held_out import is_held_out
from groundgym.envs.questions.solutions.narrator import SPOT, Narrator
from groundgym.envs.questions.solutions.writing import worked_solution
from groundgym.envs.questions.wordings.voice import Voice, with_options
from groundgym.scenes.camera import Camera
from groundgym.scenes.rooms.layout import lookalikes

Turn = tuple[str, str]
_RATIO_SHARE = 0.25
_SIDES = ("left", "right")
_CLEAR_PERCENT = 10  # Between two things that are told apart as left and right.
_COUNTED_PX = 150  # At 320x240. Less of a thing than this could be missed.
_MAX_COUNT = 6
_ODD_PLURAL = re.compile(r" of |teddy|(?:[fsy]|[cs]h)$")


def follow_ups(question: Question, name: str, scene: Any, cameras: Sequence[Camera]) -> list[Turn]:
    """Prompts with their replies. Each stands alone, so they may come in any order."""
    if question.task not in _ASKERS:
        return []
    dice = Random(f"follow-ups of {name}")
    voice = Voice(dice, novel=question.split == "novel", chosen=question.synonyms)
    narrator = Narrator(QUESTION_TYPES[question.task], question, scene, cameras, voice)
    return [*_ASKERS[question.task](narrator, dice), *_how_many(narrator, dice)]


def _other_things(narrator: Narrator, dice: Random) -> Iterator[Turn]:
    spots = [
        (name, narrator.pinpoint(name, thing))
        for name, thing in narrator.sight.nameable.items()
        if name != narrator.question.query.target and _is_in_split(name, narrator)
    ]
    dice.shuffle(spots)
    if len(spots) > 1 and (turn := _left_or_right(narrator, dice, *spots[:2])):
        yield turn
        del spots[:2]
    for name, spot in spots:
        yield narrator.say("Where is the {name}?", "Find the {name}.", name=name), spot


def _left_or_right(narrator: Narrator, dice: Random, *spots: tuple[str, str]) -> Turn | None:
    (subject, anchor), steps = zip(*spots, strict=True)
    first, second = (int(SPOT.findall(step)[0][1]) for step in steps)
    if abs(first - second) < _CLEAR_PERCENT:
        return None
    than, side = ("less", "left") if first < second else ("more", "right")
    prompt = narrator.say(
        "Is the {subject} to the left or to the right of the {anchor}?",
        "In the picture, is the {subject} left or right of the {anchor}?",
        "On which side of the {anchor} is the {subject}, left or right?",
        subject=subject,
        anchor=anchor,
    )
    answer = side
    if dice.random() < 0.5:
        options = dice.sample(_SIDES, 2)
        prompt = f"{with_options(prompt, options)}\n{INSTRUCTIONS['choice']}"
        answer = LETTERS[options.index(side)]
    compared = f"{first:02d} is {than} than {second:02d}, so it is to the {side}."
    return prompt, "\n".join([*steps, compared, f"Answer: {answer}"])


def _other_marks(narrator: Narrator, dice: Random) -> Iterator[Turn]:
    marks, asked = narrator.question.marks, narrator.question.query.options
    others = [mark for mark in marks if mark.name not in asked]
    if not marks[0].label:
        dice.shuffle(others)
    for first, second in zip(others[::2], others[1::2], strict=True):
        if dice.random() > _RATIO_SHARE:
            relation = dice.choice(("nearer", "farther"))
            yield from _posed(narrator, DepthQuery(first=first, second=second, relation=relation))
            continue
        near, far = sorted((first, second), key=lambda mark: narrator.sight.under(mark).ranges_m)
        (one, near_m), (other, far_m) = gauged(near, narrator), gauged(far, narrator)
        slots = narrator.task.phrasebook.slots(DepthQuery(first=near, second=far, relation=""))
        prompt = narrator.say(
            "How many times as far from the camera is {second} as {first}?",
            "Divide the distance from the camera to {second} by that to {first}.",
            "By what factor is {second} farther away than {first}?",
            **slots,
        )
        reply = f"{one}\n{other}\nAnswer: {far_m / near_m:.1f}"
        yield f"{prompt}\n{INSTRUCTIONS['count']}", reply


def _other_fronts(narrator: Narrator, dice: Random) -> Iterator[Turn]:
    for name in narrator.sight.names():
        if name != narrator.question.query.subject and _is_in_split(name["shape"], narrator):
            yield from _posed(narrator, FacingQuery(name, dice.sample(WAYS, len(WAYS))))


def _how_many(narrator: Narrator, dice: Random) -> Iterator[Turn]:
    kinds, sight = defaultdict(list), narrator.sight
    for number, pixels in sight.frame.visible_pixels().items():
        name = sight.room.objects[number].name
        is_countable = pixels >= _COUNTED_PX * sight.scale**2 and not _ODD_PLURAL.search(name)
        kinds[lookalikes(name)].append((name, is_countable))
    by_count = defaultdict(list)
    for seen in kinds.values():
        if set(seen) == {(name := seen[0][0], True)} and len(seen) <= _MAX_COUNT:
            by_count[len(seen)].append(name)
    # Most kinds come once, which would make 1 the answer to learn.
    if by_count and (max(by_count) > 1 or dice.random() < 0.25):
        count = dice.choices(list(by_count), weights=list(by_count))[0]
        prompt = narrator.say(
            "How many {name:s} are there?",
            "How many {name:s} are in the picture?",
            "Count the {name:s}.",
            name=dice.choice(by_count[count]),
        )
        yield f"{prompt}\n{INSTRUCTIONS['count']}", str(count)


def _posed(narrator: Narrator, query: Any) -> Iterator[Turn]:
    """Another question of the type's own, if it has a clear answer, without the definitions."""
    if solution := query.solve(narrator.sight):
        task, scene = narrator.task, narrator.scene
        asked = task.reword(task.pose(query, solution), narrator.voice, scene, furnished=False)
        asked = replace(asked, question=asked.question.splitlines()[-1], prompt="")
        yield asked.prompt, worked_solution(asked, scene.id, scene, narrator.cameras)


def _is_in_split(name: str, narrator: Narrator) -> bool:
    return narrator.question.split == "novel" or not is_held_out(name, narrator.scene.kind)


_ASKERS: dict[str, Callable[[Narrator, Random], Iterator[Turn]]] = {
    "locate": _other_things,
    "depth_order": _other_marks,
    "facing": _other_fronts,
}

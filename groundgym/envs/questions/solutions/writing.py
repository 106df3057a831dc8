"""A question's worked solution: its type's steps, a line each, and then the answer."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Any

from groundgym.envs.questions import QUESTION_TYPES
from groundgym.envs.questions.base import LETTERS, Question
from groundgym.envs.questions.solutions import counts, directions, distances, rooms
from groundgym.envs.questions.solutions.narrator import Narrator
from groundgym.envs.questions.wordings.voice import Voice, is_open
from groundgym.scenes.camera import Camera

# For the types that have no `steps` method of their own.
_STEPS: dict[str, Callable[[Any, Narrator], Iterable[str]]] = {
    "count": counts.count,
    "room_count": counts.count,
    "count_relation": counts.count_relation,
    "compare_count": counts.compare_count,
    "relation": directions.relation,
    "between": directions.between,
    "ego_direction": directions.ego_direction,
    "closest": distances.closest,
    "distance": distances.distance,
    "multi_hop": distances.multi_hop,
    "video_count": counts.video_count,
    "video_closest": distances.closest,
    "video_distance": distances.distance,
    "video_ego_direction": directions.ego_direction,
    "configuration": rooms.configuration,
    "compatibility": rooms.compatibility,
    "context": rooms.context,
}
_CONCLUSIONS = ("Answer: {}", "Final answer: {}", "The answer is: {}")


def worked_solution(question: Question, name: str, scene: Any, cameras: Sequence[Camera]) -> str:
    """The same `name` and question always give the same words."""
    task = QUESTION_TYPES[question.task]
    voice = Voice(Random(f"solution of {name}: {question.question}"), chosen=question.synonyms)
    narrator = Narrator(task, question, scene, cameras, voice)
    steps = list(_STEPS.get(task.name, task.steps)(question.query, narrator))
    answer = bare_answer(question)
    if steps and "<answer>" not in question.prompt:
        answer = voice.pick(_CONCLUSIONS).format(answer)
    return "\n".join([*steps, answer])


def bare_answer(question: Question) -> str:
    """The answer alone, in the form that the prompt asks for."""
    answer = question.answer
    if question.answer_type == "points":
        answer = answer.rpartition(" <mask ")[0]
    elif is_open(question.question, question.options):
        answer = question.options[LETTERS.index(answer)]
    return f"<answer>{answer}</answer>" if "<answer>" in question.prompt else answer

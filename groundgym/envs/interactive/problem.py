"""A question about a home, and the state of one attempt at it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.interactive.actions import (
    HINT,
    Action,
    Answer,
    conclusion,
    means_to_move,
    read_action,
)
from groundgym.envs.interactive.body import Body, Pose
from groundgym.envs.interactive.tasks import ARRIVED, REACH_M
from groundgym.envs.problems.problem import Problem
from groundgym.envs.questions.base import INSTRUCTIONS
from groundgym.renderers import render_batch
from groundgym.rewards import Score
from groundgym.scenes.looks import Look
from groundgym.scenes.primitives import Drawing, Floats
from groundgym.scenes.rooms.home import Home, walled_off

_SETTING = (
    "You are in a home, and the picture is your view, 90 degrees wide. Look around before you "
    "answer. You have {moves} moves, and answering takes one."
)
_IN_TEXT = (
    'End each reply with one action: "forward 1.5 m" or "back 1 m", "turn left 45" or '
    '"turn right 90" in degrees, a turn and then a walk as in "turn left 30, forward 2", '
    '"look up 20" or "look down 30", or your final answer inside <answer></answer> tags.'
)
_WITH_TOOLS = "Call one tool at a time: move, turn, look, and at last answer."
_HOW_TO_ANSWER = INSTRUCTIONS | {
    "place": f'Answer "{ARRIVED}" once you are within {REACH_M:g} m of it.'
}
_ARRIVALS = (ARRIVED, "done", "stop", "arrived", "i am here", "i'm here")


def prompt_of(question: str, answer_type: str, max_moves: int, acting: str = _IN_TEXT) -> str:
    """The rules, the question, and how to answer it."""
    return f"{_SETTING.format(moves=max_moves)} {acting}\n{question}\n{_HOW_TO_ANSWER[answer_type]}"


@dataclass(frozen=True, kw_only=True, eq=False)
class ExploreProblem(Problem):
    """One episode's home, question and truth. `images` holds the first view.

    `answer_type` is "place" for going to a thing, which only `judge` can score.
    """

    scene: Home = field(repr=False)
    max_moves: int
    start: Pose
    route: tuple[Action, ...]  # What `solve()` gives.
    drawing: Drawing = field(repr=False)
    body: Body = field(repr=False)
    lighting: Look | None = field(repr=False)
    is_blank: bool = False  # Every view is then the same as `images`.

    @property
    def tool_prompt(self) -> str:
        """The prompt for an agent that calls tools."""
        return prompt_of(self.question, self.answer_type, self.max_moves, _WITH_TOOLS)

    @property
    def solution(self) -> str:
        """The actions of `solve()`, a line each."""
        return "\n".join(map(str, self.route))

    def judge(self, reply: str, pose: Pose) -> Score:
        """Score a final answer, given at a pose."""
        if self.answer_type != "place":
            return self.score(reply)
        paid = float(self.is_at_goal(np.array(pose[:2])))
        return Score(paid, paid, 1.0, None, ARRIVED)

    def is_at_goal(self, points_m: Floats) -> NDArray[np.bool_]:
        """Whether points (..., 2) are in reach of the thing named, with no wall between."""
        [goal] = (o.footprint for o in self.scene.objects if o.item.kind in self.query.subjects)
        is_near = goal.distance_m(points_m[..., 0], points_m[..., 1]) <= REACH_M
        return is_near & ~walled_off(self.scene.walls, goal[:2], points_m)


class Visit:
    """The rules of an episode, which text and tools share. It renders nothing: see `views`."""

    def __init__(self, problem: ExploreProblem) -> None:
        self.problem, self.pose, self.moves = problem, problem.start, 0
        self.verdict: Score | None = None
        self.is_blocked = False
        self._note = ""

    @property
    def is_over(self) -> bool:
        return self.verdict is not None or self.moves >= self.problem.max_moves

    @property
    def reward(self) -> float:
        return float(self.verdict.accuracy) if self.verdict else 0.0

    @property
    def feedback(self) -> str:
        """What the agent is told with its picture."""
        left = self.problem.max_moves - self.moves
        if self.is_over:
            return "You have answered." if self.verdict else "You are out of moves."
        return f"{self._note} Moves left: {left}.{' Answer now.' if left == 1 else ''}".lstrip()

    def act(self, action: Action) -> None:
        if isinstance(action, Answer):
            self._spend("")
            self.verdict = self.problem.judge(action.answer, self.pose)
        else:
            self.pose, note = self.problem.body.after(self.pose, action)
            self._spend(note, is_blocked=note.startswith("Blocked"))

    def say(self, reply: str) -> None:
        """Act on a reply: a move, a marked answer, or a plain one that speaks of no move."""
        if not isinstance(reply, str):
            raise TypeError(f"an action is a str, not {type(reply).__name__}")
        action = read_action(reply)
        if action is None and self._states_an_answer(reply):
            action = Answer.model_construct(answer=reply)  # Unchecked, so a `Reply` stays one.
        if action is None:
            self.refuse(f"That was not understood. {HINT}")
        else:
            self.act(action)

    def refuse(self, cause: str) -> None:
        """Charge a move for what was no action."""
        self._spend(cause)

    def _spend(self, note: str, *, is_blocked: bool = False) -> None:
        self.moves += 1
        self._note, self.is_blocked = note, is_blocked

    def _states_an_answer(self, reply: str) -> bool:
        if self.problem.answer_type == "place":
            return conclusion(reply).strip(" \n.!\"'*") in _ARRIVALS
        return not means_to_move(reply) and bool(self.problem.score(reply).parsed)


def views(visits: Sequence[Visit]) -> NDArray[np.uint8]:
    """What each sees (N, H, W, 3), from one call of the renderer. They share their options."""
    problems = [visit.problem for visit in visits]
    if problems[0].is_blank:
        return np.concatenate([problem.images for problem in problems])
    _, height, width, _ = problems[0].images.shape
    cameras = [visit.pose.camera(width, height) for visit in visits]
    looks = [problem.lighting for problem in problems if problem.lighting]
    return render_batch([problem.drawing for problem in problems], cameras, looks=looks or None).rgb

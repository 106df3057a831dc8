"""A question about a home, and the state of one attempt at it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.interactive.actions import HINT, Action, Answer, means_to_move, read_action
from groundgym.envs.interactive.body import Body, Pose
from groundgym.envs.interactive.tasks import ARRIVED, REACH_M, Query
from groundgym.envs.questions.base import INSTRUCTIONS
from groundgym.renderers import render_batch
from groundgym.rewards import Score, score
from groundgym.scenes.looks import Look
from groundgym.scenes.primitives import Drawing
from groundgym.scenes.rooms.home import Home

_SETTING = (
    "You are in a home, and the picture is your view, 90 degrees wide. Look around before you "
    "answer. You have {moves} moves, and answering takes one."
)
_IN_TEXT = (
    'End each reply with one action: "forward 1.5" or "back 1" in meters, "turn left 45" or '
    '"turn right 90" in degrees, a turn and then a walk as in "turn left 30, forward 2", '
    '"look up 20" or "look down 30", or your final answer inside <answer></answer> tags.'
)
_WITH_TOOLS = "Call one tool at a time: move, turn, look, and at last answer."
_HOW_TO_ANSWER = INSTRUCTIONS | {
    "place": f'Answer "{ARRIVED}" once you are within {REACH_M:g} meter of it.'
}
_ARRIVALS = (ARRIVED, "done", "stop", "arrived", "i am here", "i'm here")


@dataclass(frozen=True, kw_only=True, eq=False)
class ExploreProblem:
    """One episode's home, question and truth. `route` is what `solve()` gives."""

    id: str
    task: str
    revision: int
    split: str
    question: str
    answer: str
    answer_type: str  # "count", "choice", or "place" for going to a thing.
    query: Query
    max_moves: int
    start: Pose
    route: tuple[Action, ...]
    width: int
    height: int
    home: Home = field(repr=False)
    drawing: Drawing = field(repr=False)
    body: Body = field(repr=False)
    lighting: Look | None = field(repr=False)

    @property
    def prompt(self) -> str:
        """The rules and the question, for an agent that acts in text."""
        return self._prompt(_IN_TEXT)

    @property
    def tool_prompt(self) -> str:
        """The same, for one that calls tools."""
        return self._prompt(_WITH_TOOLS)

    def _prompt(self, acting: str) -> str:
        setting = _SETTING.format(moves=self.max_moves)
        return f"{setting} {acting}\n{self.question}\n{_HOW_TO_ANSWER[self.answer_type]}"

    def score(self, reply: str, pose: Pose) -> Score:
        """Score a final answer, given at a pose."""
        if self.answer_type != "place":
            return score(
                reply,
                answer=self.answer,
                answer_type=self.answer_type,
                options=self.query.options,
                question=self.question,
            )
        [goal] = (o.footprint for o in self.home.objects if o.item.kind in self.query.subjects)
        is_near = goal.distance_m(*np.array(pose[:2])) <= REACH_M
        paid = float(is_near and not any(w.parts(pose[:2], goal[:2]) for w in self.home.walls))
        return Score(paid, paid, 1.0, None, ARRIVED)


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
            self.verdict = self.problem.score(action.answer, self.pose)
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
            return reply.lower().strip(" \n.!\"'*") in _ARRIVALS
        return not means_to_move(reply) and bool(self.problem.score(reply, self.pose).parsed)


def views(visits: Sequence[Visit]) -> NDArray[np.uint8]:
    """What each sees (N, H, W, 3), from one call of the renderer. They share their options."""
    problems = [visit.problem for visit in visits]
    cameras = [visit.pose.camera(problems[0].width, problems[0].height) for visit in visits]
    looks = [problem.lighting for problem in problems if problem.lighting]
    return render_batch([problem.drawing for problem in problems], cameras, looks=looks or None).rgb

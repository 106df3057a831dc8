"""`SpatialExplore-v0` for a harness that calls tools."""

from typing import Any

from groundgym.envs.interactive.actions import TOOL_NAMES, Action
from groundgym.envs.interactive.generator import ExploreGenerator
from groundgym.envs.interactive.problem import ExploreProblem, Visit, views
from groundgym.envs.problems.chat import Message, chat
from groundgym.envs.tools import Tool, ToolEpisode, ToolResult


def _act(episode: "ExploreEpisode", action: Action) -> ToolResult:
    episode.visit.act(action)
    return episode.outcome()


class ExploreEpisode(ToolEpisode):
    """The environment's episodes and rules, with the tools `move`, `turn`, `look` and `answer`.

    It takes the environment's options. Give a reply that calls no tool to `say`. Every call
    costs a move, a bad one too. A result has the new picture, unless the call was bad or the
    episode is over.
    """

    tools = tuple(Tool(name, kind.__doc__ or "", kind, _act) for kind, name in TOOL_NAMES.items())
    visit: Visit

    def __init__(self, **options: Any) -> None:
        self.source = ExploreGenerator(**options)

    @property
    def problem(self) -> ExploreProblem:
        """The current problem, with its ground truth."""
        return self.visit.problem

    def start(self, seed: int) -> list[Message]:
        return self.start_problem(*self.source.generate([seed]))

    def start_problem(self, problem: ExploreProblem) -> list[Message]:
        """Begin a problem that is already made, so that a group of rollouts can share one."""
        self.visit, self.reward, self.is_over = Visit(problem), 0.0, False
        return chat(problem.tool_prompt, problem.images)

    def say(self, reply: str) -> ToolResult:
        """Play a reply in plain text, exactly as the environment's `step` does.

        An answer, in `<answer>` tags or plainly stated, is scored and ends the episode. A move,
        such as "turn left 45", is made. Anything else costs a move and gets a hint.
        """
        if self.is_over:
            return ToolResult("The episode is over.")
        self.visit.say(reply)
        return self.outcome()

    def solve(self) -> list[tuple[str, dict[str, Any]]]:
        """The environment's `solve()`, as names and arguments for `call`."""
        return [(TOOL_NAMES[type(action)], action.model_dump()) for action in self.problem.route]

    def refuse(self, cause: str) -> ToolResult:
        self.visit.refuse(cause)
        return self.outcome(with_picture=False)

    def outcome(self, *, with_picture: bool = True) -> ToolResult:
        """What the model is shown after its last call."""
        self.reward, self.is_over = self.visit.reward, self.visit.is_over
        shown = list(views([self.visit])) if with_picture and not self.is_over else []
        return ToolResult(self.visit.feedback, shown)

"""Have a model play explore episodes, side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from groundgym.envs.interactive import ExploreProblem
from groundgym.envs.interactive.problem import Visit, views
from groundgym.envs.interactive.transcript import Turn, messages_of, turn_of
from groundgym.rewards import Reply
from groundgym.training.evaluation.results import Marking, Result
from groundgym.training.policies import Policy, Prompt, RequestError


@dataclass
class _Game:
    visit: Visit
    sample: int
    turns: list[Turn] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)

    def prompt(self) -> Prompt:
        first, *later = self.turns
        log = (
            f"You: {reply}\n{turn.text}" for reply, turn in zip(self.replies, later, strict=True)
        )
        images, messages = (
            [turn.image for turn in self.turns],
            messages_of(self.turns, self.replies),
        )
        return Prompt("\n".join([first.text, *log]), images, sample=self.sample, messages=messages)


def play(
    policy: Policy,
    asked: Sequence[tuple[ExploreProblem, int]],
    marking: Marking,
    *,
    deterministic: bool,
) -> Iterator[Result]:
    """A result for each problem and sample, as it ends. A failed request ends it as an error."""
    games = [_Game(Visit(problem), sample) for problem, sample in asked]
    while games:
        for game, image in zip(games, views([game.visit for game in games]), strict=True):
            game.turns.append(turn_of(game.visit, image))
        prompts = [game.prompt() for game in games]
        for index, reply in policy.stream(prompts, deterministic=deterministic):
            game = games[index]
            if isinstance(reply, RequestError):
                yield marking.result(game.visit.problem, reply, game.sample, None)
                continue
            game.replies.append(reply)
            game.visit.say(reply)
            if game.visit.is_over:
                yield marking.played(game.visit.problem, game.replies, game.sample)
        games = [g for g in games if len(g.replies) == len(g.turns) and not g.visit.is_over]

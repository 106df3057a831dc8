"""Play a batch of episodes, keeping the very tokens that the model saw and wrote."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeGuard

from PIL import Image

from groundgym._stopwatch import Stopwatch
from groundgym.envs.interactive import ExploreEpisode
from groundgym.envs.problems.chat import Message
from groundgym.envs.tools import ToolEpisode, ToolResult
from groundgym.rewards import Reply
from groundgym.training.grpo.episodes.dialect import Dialect, pictures_of

TOKEN_TYPES = ("token_type_ids", "mm_token_type_ids")


@dataclass
class Play:
    """One episode as it went. `truncated` says that a limit of the player's own ended it."""

    episode: ToolEpisode
    opening: list[Message]
    prompt_ids: list[int]
    images: list[Image.Image]  # Those of the opening, then those of the results.
    completion_ids: list[int] = field(default_factory=list)  # Its turns and the results between.
    is_own: list[int] = field(default_factory=list)  # For each of those, 1 if the model wrote it.
    replies: list[Reply] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    truncated: bool = False

    @property
    def ids(self) -> list[int]:
        return self.prompt_ids + self.completion_ids

    def extend(self, ids: Sequence[int], *, is_own: bool) -> None:
        self.completion_ids += ids
        self.is_own += [int(is_own)] * len(ids)


@dataclass(kw_only=True)
class Player:
    """`generate` gives the next turn of each play, in at most `turn_tokens` tokens.

    An explore episode has rules in plain text too, which are those of `eval` and of the exports.
    A model without native calls gets these.
    """

    dialect: Dialect
    generate: Callable[[Sequence[Play]], list[list[int]]]
    turn_tokens: int
    context_tokens: int
    max_turns: int
    stopwatch: Stopwatch = field(default_factory=Stopwatch)  # Times the episodes alone.

    def play(self, episodes: Sequence[ToolEpisode], seeds: Sequence[int]) -> list[Play]:
        """Each episode from its seed to its end."""
        plays = []
        first: dict[int, ToolEpisode] = {}
        for episode, seed in zip(episodes, seeds, strict=True):
            with self.stopwatch:
                opening = _start(episode, seed, first.get(seed))
            first[seed] = episode
            plays.append(self._begin(episode, opening))
        while going := [play for play in plays if not (play.episode.is_over or play.truncated)]:
            for play, ids in zip(going, self.generate(going), strict=True):
                self._take_turn(play, ids)
        return plays

    def _begin(self, episode: ToolEpisode, opening: list[Message]) -> Play:
        images = pictures_of(opening)
        if self._in_text(episode):
            opening = [*opening[:-1], *episode.problem.messages()]
        else:
            opening = self.dialect.with_instructions(opening)
        play = Play(episode, opening, self.dialect.opening(opening), images)
        if len(play.ids) + self.turn_tokens > self.context_tokens:
            raise ValueError(
                f"the opening takes {len(play.ids)} tokens and a turn up to {self.turn_tokens}, "
                f"but the model's context holds {self.context_tokens}"
            )
        return play

    def _take_turn(self, play: Play, ids: list[int]) -> None:
        episode, prefix, reply = play.episode, play.ids, self.dialect.decode(play.opening, ids)
        play.extend(ids, is_own=True)
        play.replies.append(reply)
        if reply.truncated:  # Half a call may read as another: "turn left 4".
            play.truncated = True
            return
        calls = [] if self._in_text(episode) else self.dialect.calls(reply, ids, prefix)
        with self.stopwatch:
            results = [episode.call(*call) for call in calls] or [_say(episode, reply)]
        play.results.append("\n".join(result.text for result in results))
        if episode.is_over:
            return
        shown = self.dialect.results(calls, results)
        play.truncated = (
            len(play.replies) >= self.max_turns
            or len(play.ids) + len(shown) + self.turn_tokens > self.context_tokens
        )
        if not play.truncated:
            play.extend(shown, is_own=False)
            play.images += [Image.fromarray(image) for result in results for image in result.images]

    def _in_text(self, episode: ToolEpisode) -> TypeGuard[ExploreEpisode]:
        return isinstance(episode, ExploreEpisode) and not self.dialect.is_native


def _start(episode: ToolEpisode, seed: int, twin: ToolEpisode | None) -> list[Message]:
    """A home is slow to make, so a group shares one."""
    if isinstance(episode, ExploreEpisode) and isinstance(twin, ExploreEpisode):
        return episode.start_problem(twin.problem)
    return episode.start(seed)


def _say(episode: ToolEpisode, reply: Reply) -> ToolResult:
    if isinstance(episode, ExploreEpisode):
        return episode.say(reply)
    return episode.refuse("That reply called no tool.")


def picture_inputs(processor: Any, plays: Sequence[Play]) -> dict[str, Any]:
    """What the model needs beside the plays' tokens. Token types are lists, with no padding."""
    if not any(play.images for play in plays):
        return {}
    inputs = processor(
        text=[processor.apply_chat_template(picture_turn(play)) for play in plays],
        images=[play.images for play in plays],
        padding=True,
        return_tensors="pt",
    )
    for key in inputs.keys() & TOKEN_TYPES:
        inputs[key] = token_types(processor, [play.ids for play in plays])
    return {key: inputs[key] for key in inputs.keys() - {"input_ids", "attention_mask"}}


def token_types(processor: Any, ids: list[list[int]]) -> list[list[int]]:
    """1 for a picture's tokens. A model may write a video's, which stand for nothing."""
    return [[int(kind == 1) for kind in row] for row in processor.create_mm_token_type_ids(ids)]


def picture_turn(play: Play) -> list[Message]:
    """The opening's text with a place for every picture of the play, as a processor wants it."""
    texts = [part for turn in play.opening for part in turn["content"] if part["type"] == "text"]
    return [Message(role="user", content=[*({"type": "image"} for _ in play.images), *texts])]

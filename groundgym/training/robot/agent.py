"""A chat model as a rollout's policy: its options, its context, and the policy it may call on."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from groundgym._checks import check_int
from groundgym.envs.household import HouseholdEnv, RobotEpisode
from groundgym.envs.household.agent.driver import Delegate
from groundgym.envs.household.agent.episode import MAX_RESPONSES
from groundgym.envs.household.observations import camera_sizes
from groundgym.envs.problems.chat import Message, chat
from groundgym.envs.tools import ToolResult
from groundgym.sim_bridge.actions import as_chunk
from groundgym.sim_bridge.images import letterbox
from groundgym.training.policies import ModelSettings, hf
from groundgym.training.policies.base import Response
from groundgym.training.policies.hf_tools import HFToolCaller
from groundgym.training.policies.openai import OpenAIPolicy
from groundgym.training.robot.policies import RobotPolicy
from groundgym.training.robot.results import Trial
from groundgym.training.robot.transcript import Transcript

# What each option of an env adds to its observations.
_KEYS = {
    "with_map": ("map", "map_bounds_m", "map_explored"),
    "with_hands": ("hand_poses", "ik_residual"),
}


@dataclass(frozen=True, kw_only=True)
class AgentSettings:
    """The options of an `agent:` policy. See docs/agent.md.

    Attributes:
        raw: offer only `execute_actions`, `observe` and `done`.
        max_responses: the budget of each episode.
        keep_pictures: how many of the latest results keep their pictures and state in the context.
        with_depth: show each camera's depth.
        with_calibration: give each camera's intrinsics and pose.
        with_map: show the explored map.
        vla: a policy to offer as the tool `run_policy`, in a form that `rollout` takes.
        vla_image_size: the size of that policy's pictures, if not its default.
        model_options: those of `ModelSettings`, such as `temperature`.
    """

    raw: bool = False
    max_responses: int = MAX_RESPONSES
    keep_pictures: int = 2
    with_depth: bool = False
    with_calibration: bool = False
    with_map: bool = True
    vla: str | None = None
    vla_image_size: int | Sequence[int] | str | None = None
    model_options: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_int("--max-responses", self.max_responses, 1)
        check_int("--keep-pictures", self.keep_pictures, 1)
        if self.vla_image_size is not None and not self.vla:
            raise ValueError("--vla-image-size needs --vla")

    def episode(self, env: HouseholdEnv, delegate: Delegate | None = None) -> RobotEpisode:
        return RobotEpisode(env, raw=self.raw, max_responses=self.max_responses, delegate=delegate)


class ToolCaller(Protocol):
    def respond(self, messages: Sequence[Any], tools: Sequence[Mapping[str, Any]]) -> Response: ...


class Helper(NamedTuple):
    """The hybrid's trained policy, which observes what it would in an env of its own."""

    policy: RobotPolicy
    env_options: Mapping[str, Any]
    replan_every: int | None

    def delegate(self, env: HouseholdEnv, trial: Trial) -> Delegate:
        sizes = camera_sizes(self.env_options["cameras"], self.env_options["image_size"])
        added = (key for name in _KEYS if self.env_options.get(name) for key in _KEYS[name])
        keys = "agent_pos", "context", *added

        def begin(instruction: str) -> Callable[[dict[str, Any]], ArrayLike]:
            act = self.policy(env, trial)  # Which resets it: its last plan is stale.

            def next_rows(obs: dict[str, Any]) -> ArrayLike:
                pixels = {name: letterbox(obs["pixels"][name], sizes[name]) for name in sizes}
                own = {"pixels": pixels, "instruction": instruction}
                actions: Any = act({key: obs[key] for key in keys} | own)
                return as_chunk(actions)[: self.replan_every]

            return next_rows

        return begin


class Agent:
    """A loaded model, which plays an episode to its end."""

    def __init__(self, settings: AgentSettings, model: ModelSettings) -> None:
        self._keep, self._system = settings.keep_pictures, model.system
        self._model = _load(model)

    def play(self, episode: RobotEpisode, transcript: Transcript) -> None:
        system, user = transcript.opening
        if self._system:
            system["content"].append({"type": "text", "text": f"\n\n{self._system}"})
        *pictures, words = user["content"]
        opening = ToolResult(words["text"], [np.asarray(part["image"]) for part in pictures])
        turns, tools = [_Turn(None, [opening])], [tool.schema() for tool in episode.tools]
        while not episode.is_over:
            response = self._model.respond([system, *_context(turns)], tools)
            transcript.add_response(response)
            results = [transcript.call(call) for call in response.calls if not episode.is_over]
            turns.append(_Turn(response, results or [transcript.say(response.reply)]))
            _forget(turns, self._keep)


class _Turn(NamedTuple):
    response: Response | None
    results: list[ToolResult]


def _load(model: ModelSettings) -> ToolCaller:
    if model.kind == "openai":
        return OpenAIPolicy(model)
    options = model.processor_options or {}
    loaded = hf.load_model(model.name, device_map=model.device_map, processor_options=options)
    return HFToolCaller(hf.HFPolicy(*loaded, model))


def _forget(turns: Sequence[_Turn], keep: int) -> None:
    """Cut all but the latest results with pictures down to their first line."""
    shown = [(t.results, n) for t in turns for n, result in enumerate(t.results) if result.images]
    for results, n in shown[:-keep]:
        results[n] = ToolResult(results[n].text.partition("\n")[0])


def _context(turns: Sequence[_Turn]) -> Iterator[Mapping[str, Any] | Message]:
    for response, results in turns:
        if response:
            yield response.message
        if not (response and response.calls):
            yield from chat(*results[0])
            continue
        for call, result in zip(response.calls, results, strict=True):
            text = {"type": "text", "text": result.text}
            yield {"role": "tool", "tool_call_id": call.id, "content": [text]}
        # OpenAI's API and many templates take no picture in a tool's message.
        if images := [image for result in results for image in result.images]:
            yield from chat("These are the pictures of that result.", images)

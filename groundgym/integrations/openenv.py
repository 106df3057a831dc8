"""Any spatial id or tool episode as an OpenEnv server."""

import secrets
from functools import partial
from typing import Any

import gymnasium as gym
from openenv.core import env_server as oe

from groundgym._checks import check_int
from groundgym.envs.spatial.env import SpatialEnv
from groundgym.integrations._episodes import open_episode, uses_tools
from groundgym.integrations._wire import wire_messages, wire_result
from groundgym.rewards import Reply

__all__ = ["create_app"]


def create_app(env: str, *, max_sessions: int = 64, **options: Any) -> Any:
    """An ASGI app with an environment for each WebSocket session. `options` are `gym.make`'s."""
    kind = _Episodes if uses_tools(env) else _Questions
    kind(env, options).close()  # A bad option fails here, and not in every session.
    # OpenEnv's `create_app` may add a Gradio page, which reports its use.
    return oe.create_fastapi_app(
        partial(kind, env, options),
        kind.action,
        kind.observation,
        max_concurrent_envs=check_int("max_sessions", max_sessions, 1),
        env_name=env,
        reset_observation_cls=Opening,
    )


class Opening(oe.Observation):
    """The first messages and the tools, as OpenAI's chat API takes them."""

    messages: list[dict[str, Any]]
    tools: list[dict[str, Any]]


class Answer(oe.Action):
    """A model's reply, and whether the token limit cut it off."""

    reply: str
    truncated: bool = False


class _Session(oe.Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self) -> None:
        super().__init__()
        self._state = oe.State()

    @property
    def state(self) -> oe.State:
        return self._state

    def _begin(self, seed: int | None, episode_id: str | None) -> int:
        seed = secrets.randbits(63) if seed is None else check_int("seed", seed, 0)
        self._state = oe.State(episode_id=episode_id)
        return seed


class _Questions(_Session):
    action, observation = Answer, oe.Observation

    def __init__(self, env: str, options: dict[str, Any]) -> None:
        super().__init__()
        self._env = gym.make(env, **options)
        if not isinstance(spatial := self._env.unwrapped, SpatialEnv):
            self.close()
            raise ValueError(f"{env} is not a question environment; see groundgym list")
        self._spatial = spatial

    def reset(self, seed: int | None = None, episode_id: str | None = None) -> Opening:
        self._env.reset(seed=self._begin(seed, episode_id))
        return Opening(messages=wire_messages(self._spatial.problem.messages()), tools=[])

    def step(self, action: Answer) -> oe.Observation:
        _, reward, _, _, info = self._env.step(Reply(action.reply, truncated=action.truncated))
        self._state.step_count += 1
        return oe.Observation(done=True, reward=reward, metadata=info)

    def close(self) -> None:
        self._env.close()


class _Episodes(_Session):
    action, observation = oe.CallToolAction, oe.CallToolObservation

    def __init__(self, env: str, options: dict[str, Any]) -> None:
        super().__init__()
        self._episode = open_episode(env, options)

    def reset(self, seed: int | None = None, episode_id: str | None = None) -> Opening:
        messages = wire_messages(self._episode.start(self._begin(seed, episode_id)))
        return Opening(messages=messages, tools=[tool.schema() for tool in self._episode.tools])

    def step(self, action: oe.CallToolAction | oe.ListToolsAction) -> oe.Observation:
        episode = self._episode
        if isinstance(action, oe.ListToolsAction):
            tools = [
                oe.Tool(
                    name=tool.name,
                    description=tool.description,
                    input_schema=tool.arguments.model_json_schema(),
                )
                for tool in episode.tools
            ]
            return oe.ListToolsObservation(tools=tools)
        before = episode.reward
        result = episode.call(action.tool_name, action.arguments)
        self._state.step_count += 1
        return oe.CallToolObservation(
            tool_name=action.tool_name,
            result=wire_result(result),
            done=episode.is_over,
            reward=episode.reward - before,  # Trainers add up the steps' rewards.
        )

    def close(self) -> None:
        self._episode.close()

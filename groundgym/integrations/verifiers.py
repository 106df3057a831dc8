"""A taskset, harness and environment for verifiers, which finds them as `groundgym-verifiers`."""

from asyncio import to_thread
from collections.abc import Iterator
from functools import partial
from typing import Any

import openai
import verifiers.v1 as vf
from verifiers.v1.dialects.chat import message_to_wire

from groundgym._checks import refuse
from groundgym.envs.questions.base import VIDEO_FRAMES
from groundgym.envs.spatial.rules import Rules
from groundgym.integrations._episodes import episode_plan, labels_of, playing, uses_tools
from groundgym.integrations._wire import wire_messages, wire_result
from groundgym.rewards import Reply, score
from groundgym.training.evaluation import Selection

__all__ = ["SpatialEnv", "SpatialHarness", "SpatialTaskset"]


class SpatialConfig(vf.TasksetConfig):
    """The fields of a `Selection`, and how replies are rewarded. The split is train by default."""

    env: str | None = None
    data: str | None = None
    types: tuple[str, ...] = ()
    per_type: int | None = None
    limit: int | None = None
    seed: int = 0
    options: dict[str, Any] = {}  # noqa: RUF012
    strict: bool = False
    format_weight: float = 0.0


class SpatialData(vf.TaskData):
    """A problem has `scoring`, the arguments of `score`. An episode has `episode`."""

    scoring: dict[str, Any] | None = None
    episode: tuple[str, dict[str, Any], int] | None = None  # Its name, options and seed.
    revision: int | None = None


class SpatialTask(vf.Task[SpatialData]):
    @vf.reward
    async def reward(self, trace: vf.Trace) -> float:
        if self.data.scoring:
            reply = Reply(trace.last_reply, truncated=trace.is_truncated)
            return score(reply, **self.data.scoring).reward
        if "episode_reward" not in trace.info:
            raise ValueError("only groundgym's harness has the episode's tools: unset harness.id")
        return trace.info["episode_reward"]


class SpatialTaskset(vf.Taskset[SpatialTask, SpatialConfig]):
    def load(self) -> Iterator[SpatialTask]:
        fields = {"env", "data", "types", "per_type", "limit", "seed", "options"}
        selection = Selection(**self.config.model_dump(include=fields))
        rows = self._episodes if uses_tools(selection.env) else self._problems
        return (SpatialTask(row, self.config.task) for row in rows(selection))

    def _problems(self, selection: Selection) -> Iterator[SpatialData]:
        reading = {"strict": self.config.strict, "format_weight": self.config.format_weight}
        rules = Rules(**reading, prompt_suffix=None)
        for problem in map(rules.ask, selection.problems("train", VIDEO_FRAMES)):
            yield SpatialData(
                id=problem.id,
                name=problem.task,
                prompt=wire_messages(problem.messages()),
                scoring=problem.truth() | reading,
                revision=problem.revision,
            )

    def _episodes(self, selection: Selection) -> Iterator[SpatialData]:
        given = [name for name in ("strict", "format_weight") if getattr(self.config, name)]
        refuse(given, f"with {selection.env}")
        env, options, seeds = episode_plan(selection, "train")
        for seed in seeds:
            labels = labels_of(env, options, seed)
            yield SpatialData(
                id=str(seed),
                name=labels["task"],
                prompt=f"Episode {seed} of {env}",  # The harness sends the episode's own opening.
                episode=(env, options, seed),
                revision=labels["revision"],
            )


class SpatialHarness(vf.Harness[vf.HarnessConfig]):
    """A chat loop in this process. The built-in ones install and start a program per rollout."""

    APPENDS_SYSTEM_PROMPT = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace,
        runtime: Any,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: SpatialData,
    ) -> vf.ProgramResult:
        system = [{"role": "system", "content": data.system_prompt}] if data.system_prompt else []
        http = openai.DefaultAsyncHttpxClient(trust_env=False)  # The endpoint is verifiers' own.
        client = openai.AsyncOpenAI(base_url=endpoint, api_key=secret, http_client=http)
        async with client:
            ask = partial(client.chat.completions.create, model=ctx.model, timeout=None)
            try:
                if data.episode:
                    await _play(ask, system, trace, *data.episode)
                else:
                    await ask(messages=[*system, *map(message_to_wire, data.prompt)])
            except openai.APIError as error:  # Also how verifiers stops a rollout at a limit.
                return vf.ProgramResult(exit_code=1, stdout="", stderr=str(error))
        return vf.ProgramResult(exit_code=0, stdout="", stderr="")


async def _play(
    ask: Any, system: list[Any], trace: vf.Trace, env: str, options: dict[str, Any], seed: int
) -> None:
    async with playing(env, options) as episode:
        messages = [*system, *wire_messages(await to_thread(episode.start, seed))]
        tools = [tool.schema() for tool in episode.tools]
        trace.info["episode_reward"] = episode.reward
        while not episode.is_over:
            choice = (await ask(messages=messages, tools=tools)).choices[0]
            said = choice.message
            messages.append({"content": "", **said.model_dump(exclude_none=True)})
            if not said.tool_calls:
                reply = Reply(said.content or "", truncated=choice.finish_reason == "length")
                result = await to_thread(episode.say, reply)
                messages.append({"role": "user", "content": wire_result(result)})
            for call in said.tool_calls or ():
                result = await to_thread(episode.call, call.function.name, call.function.arguments)
                content = wire_result(result)
                messages.append({"role": "tool", "tool_call_id": call.id, "content": content})
            trace.info["episode_reward"] = episode.reward


class SpatialEnvConfig(vf.EnvConfig):
    # verifiers' default runtime is a sandbox on a remote service.
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())


class SpatialEnv(vf.Env[SpatialEnvConfig]):
    async def run(self, task: SpatialTask, agents: Any) -> None:
        await agents.agent.run(task)

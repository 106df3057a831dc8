"""The Inspect task `groundgym/spatial`."""

from asyncio import to_thread
from collections.abc import Iterable, Sequence
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessageSystem,
    ChatMessageTool,
    ChatMessageUser,
    ContentImage,
    ContentText,
    ModelOutput,
    get_model,
)
from inspect_ai.scorer import Score, Scorer, Target, grouped, mean, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolCall, ToolInfo

from groundgym._checks import refuse
from groundgym.envs import Problem
from groundgym.envs.problems.chat import Message
from groundgym.envs.questions.base import VIDEO_FRAMES
from groundgym.envs.tools import ToolEpisode
from groundgym.integrations._episodes import episode_plan, labels_of, playing, uses_tools
from groundgym.integrations._wire import wire_messages, wire_result
from groundgym.rewards import Reply, score
from groundgym.training.evaluation import Selection

__all__ = ["spatial"]
_ROLES = {"system": ChatMessageSystem, "user": ChatMessageUser}
_BY_TASK = grouped(mean(), "task", all="groups", all_label="overall")


@task
def spatial(
    env: str | None = None,
    *,
    data: str | None = None,
    types: str | Sequence[str] = (),
    per_type: int | None = None,
    limit: int | None = None,
    seed: int = 0,
    strict: bool = False,
    **options: Any,
) -> Task:
    """The problems or episodes that `groundgym eval` takes for the same options."""
    names = [types] if isinstance(types, str) else types
    selection = Selection(
        env, data=data, types=names, per_type=per_type, limit=limit, seed=seed, options=options
    )
    if uses_tools(env):
        refuse(["strict"] if strict else [], f"with {env}")
        name, options, seeds = episode_plan(selection, "test")
        samples = [
            Sample(f"Episode {each} of {name}", id=each, metadata=labels_of(name, options, each))
            for each in seeds
        ]
        return Task(samples, solver=play_episode(name, options), scorer=episode_reward())
    problems = selection.problems("test", VIDEO_FRAMES).with_suffix(None, in_block=strict)
    return Task(list(map(_sample, problems)), scorer=answer_accuracy(strict))


@scorer(metrics=[_BY_TASK])
def answer_accuracy(strict: bool = False) -> Scorer:
    """Each type's accuracy, and `overall`, the mean over types."""

    async def judge(state: TaskState, target: Target) -> Score:
        verdict = score(_reply(state.output), **state.metadata["truth"], strict=strict)
        return Score(value=verdict.accuracy, answer=verdict.parsed)

    return judge


@solver
def play_episode(env: str, options: dict[str, Any]) -> Solver:
    """Call the model until the episode is over."""

    async def play(state: TaskState, generate: Generate) -> TaskState:
        async with playing(env, options) as episode:
            state.messages = _messages(await to_thread(episode.start, int(state.sample_id)))
            # Inspect's own executor would refuse a bad call before the episode could charge for it.
            tools = [ToolInfo(**tool.schema()["function"]) for tool in episode.tools]
            while not episode.is_over:
                state.output = await get_model().generate(state.messages, tools)
                state.messages.append(state.output.message)
                for call in state.output.message.tool_calls or [None]:
                    answer = await to_thread(_respond, episode, call, state.output)
                    state.metadata["reward"] = episode.reward  # A limit may end the sample next.
                    state.messages.append(answer)
        return state

    return play


@scorer(metrics=[_BY_TASK])
def episode_reward() -> Scorer:
    """Each task's mean reward, and `overall`, the mean over tasks."""

    async def judge(state: TaskState, target: Target) -> Score:
        return Score(value=float(state.metadata.get("reward", 0)))

    return judge


def _respond(episode: ToolEpisode, call: ToolCall | None, output: ModelOutput) -> Any:
    if call is None:
        return ChatMessageUser(content=_content(wire_result(episode.say(_reply(output)))))
    result = episode.call(call.function, "not JSON" if call.parse_error else call.arguments)
    content = _content(wire_result(result))
    return ChatMessageTool(content=content, tool_call_id=call.id, function=call.function)


def _reply(output: ModelOutput) -> Reply:
    return Reply(output.completion, truncated=output.stop_reason in ("max_tokens", "model_length"))


def _sample(problem: Problem) -> Sample:
    metadata = {"task": problem.task, "revision": problem.revision, "truth": problem.truth()}
    messages = _messages(problem.messages())
    return Sample(messages, target=problem.answer, id=problem.id, metadata=metadata)


def _messages(messages: Iterable[Message]) -> list[Any]:
    return [_ROLES[m["role"]](content=_content(m["content"])) for m in wire_messages(messages)]


def _content(parts: Iterable[dict[str, Any]]) -> list[Any]:
    return [
        ContentText(text=part["text"])
        if part["type"] == "text"
        else ContentImage(image=part["image_url"]["url"])
        for part in parts
    ]

"""Which names stand for episodes that are played with tools, and how a harness opens them."""

import pkgutil
from asyncio import to_thread
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Any

from groundgym._checks import brief, check_int, refuse
from groundgym.envs.household.agent.episode import RobotEpisode, household_options
from groundgym.envs.interactive import ExploreEpisode
from groundgym.envs.interactive.generator import PREFIX, explore_generator
from groundgym.envs.interactive.tasks import TASKS
from groundgym.envs.tools import ToolEpisode
from groundgym.sim_bridge.tasks import SAVED_EPISODES, revision_of
from groundgym.training.evaluation import Selection
from groundgym.training.evaluation.problem_set import MAX_PROBLEMS, first_seed

_DEFAULT_LIMIT = 100


def uses_tools(env: str | None) -> bool:
    """Whether `env` names explore or household episodes, or a `ToolEpisode`'s `module:factory`."""
    if env is None:
        return False
    return _is_factory(env) or any((household_options(env), explore_generator(env, {})))


def _is_factory(env: str) -> bool:
    return ":" in env.removeprefix("groundgym:")


def open_episode(env: str, options: Mapping[str, Any]) -> ToolEpisode:
    if household_options(env):
        return RobotEpisode(env, **options)
    if explored := explore_generator(env, dict(options)):
        return ExploreEpisode(**{**options, "tasks": explored.tasks})
    try:
        factory = pkgutil.resolve_name(env)
    except (ImportError, AttributeError, ValueError) as error:
        raise ValueError(f"cannot load the episode {brief(env)}: {error}") from error
    if not isinstance(episode := factory(**options), ToolEpisode):
        raise ValueError(f"{brief(env)} gives {type(episode).__name__}, not a ToolEpisode")
    return episode


@asynccontextmanager
async def playing(env: str, options: Mapping[str, Any]) -> AsyncIterator[ToolEpisode]:
    """An episode that is opened and closed off the event loop, which other rollouts share."""
    episode = await to_thread(open_episode, env, options)
    try:
        yield episode
    finally:
        await to_thread(episode.close)


def labels_of(env: str, options: Mapping[str, Any], seed: int) -> dict[str, Any]:
    """An episode's `task` and `revision`, as `eval` has them. A factory has no revision."""
    if household := household_options(env):
        # A running worker tells its backend only once it is reached.
        backend = options.get("backend") or (None if options.get("address") else "mujoco")
        return {"task": env, "revision": backend and revision_of(household["task"], backend)}
    if (source := explore_generator(env, options)) is None:
        return {"task": env, "revision": None}
    task = source.task_of(seed)
    return {"task": PREFIX + task, "revision": TASKS[task].revision}


def episode_plan(selection: Selection, split: str) -> tuple[str, dict[str, Any], Sequence[int]]:
    """The name, checked options and seeds of a selection's episodes. `split` is an id's default."""
    env, options = str(selection.env), dict(selection.options)
    most = MAX_PROBLEMS
    if household := household_options(env):
        options = {"split": split, **options}
        if options["split"] == "test":
            most = 1 if "episode" in household | options else SAVED_EPISODES
    elif not _is_factory(env):
        return env, {"split": split, **options}, selection.problems(split).keys
    unused = "data", "config", "types", "per_type", "max_frames"
    refuse([name for name in unused if getattr(selection, name)], f"with {env}")
    limit = min(_DEFAULT_LIMIT, most) if selection.limit is None else selection.limit
    first, count = first_seed(selection.seed), check_int("limit", limit, 1, most)
    open_episode(env, options).close()  # A bad option fails here, and not in every rollout.
    return env, options, range(first, first + count)

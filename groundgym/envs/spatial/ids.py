"""The problems behind an environment id or a task name."""

import difflib
from typing import Any

from groundgym._checks import refuse
from groundgym.envs.problems.generator import ProblemGenerator
from groundgym.envs.problems.problem import ProblemSource
from groundgym.envs.questions import QUESTION_TYPES
from groundgym.envs.registration import EXPLORE_ID, SPATIAL_ENV, registered
from groundgym.envs.spatial.env import open_source


def generator_of(name: str, options: dict[str, Any]) -> ProblemGenerator:
    """The generator of an environment id or a task name."""
    entry_point, kwargs = _look_up(name)
    if entry_point:
        raise ValueError(f"{name} is a frozen set: give its data with --data, and no id")
    return ProblemGenerator(**kwargs | options)


def source_of(name: str, data: str | None, options: dict[str, Any]) -> ProblemSource:
    """The problems of an environment id or a task name, generated or frozen."""
    entry_point, kwargs = _look_up(name)
    if not entry_point:
        refuse({"data": data} if data else {}, f"with {name}, which generates its problems")
        return generator_of(name, options)
    refuse(options, f"with {name}, which is a frozen set")
    return open_source(entry_point, kwargs | ({"data": data} if data else {}))


def _look_up(name: str) -> tuple[str | None, dict[str, Any]]:
    specs = registered(SPATIAL_ENV)
    env_id = (
        QUESTION_TYPES[name].env_id if name in QUESTION_TYPES else name.removeprefix("groundgym:")
    )
    if env_id == EXPLORE_ID:
        raise ValueError(f"{env_id} has many steps, and this takes only one-step environments")
    if env_id not in specs:
        close = difflib.get_close_matches(env_id, [*specs, EXPLORE_ID, *QUESTION_TYPES], 1)
        hint = f"did you mean {close[0]}?" if close else "see groundgym list"
        raise ValueError(f"{name!r} is not a question environment; {hint}")
    kwargs = dict(specs[env_id])
    return kwargs.pop("source", None), kwargs

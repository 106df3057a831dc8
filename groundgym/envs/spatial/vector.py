"""Many spatial environments whose problems are staged and rendered together."""

import itertools
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from groundgym._checks import brief, check_int
from groundgym.envs.problems.generator import ProblemGenerator
from groundgym.envs.problems.problem import Problem
from groundgym.envs.spatial.env import (
    RESET_OPTIONS,
    SEED_RANGE,
    SpatialEnv,
    apply_reset_options,
    side_by_side,
)
from groundgym.envs.spatial.observations import observe_batch, unbatch
from groundgym.envs.spatial.row_order import RowOrder, seats
from groundgym.envs.spatial.workers import Workers

MAX_ENVS = 4096


class SpatialVectorEnv(VectorEnv[dict[str, Any], Sequence[str], NDArray[Any]]):
    """`SpatialEnv` in a batch. Every step scores all replies and returns new problems.

    The scored step's infos are in `infos["final_info"]`, and `problems` holds the current truth.
    `num_workers` processes make each batch ahead of its step, and the results are the same.
    The other options are those of `SpatialEnv`.
    """

    metadata: dict[str, Any] = {  # noqa: RUF012
        **SpatialEnv.metadata,
        # Gymnasium's default, NEXT_STEP, would throw away every second reply.
        "autoreset_mode": AutoresetMode.SAME_STEP,
    }

    def __init__(self, *, num_envs: int = 1, num_workers: int = 0, **options: Any) -> None:
        self.num_envs = check_int("num_envs", num_envs, 1, MAX_ENVS)
        one = SpatialEnv(**options)
        self.source, self.rules, self.render_mode = one.source, one.rules, one.render_mode
        self.single_observation_space = one.observation_space
        self.single_action_space = one.action_space
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.problems: list[Problem] = []
        self._observations: dict[str, Any] = {}
        self._rows = [RowOrder() for _ in range(self.num_envs)] if one.frozen_set else None
        self._seats = seats([None] * self.num_envs, [None] * self.num_envs)
        num_workers = check_int("num_workers", num_workers, 0, self.num_envs)
        self._workers: Workers | None = None
        if num_workers:
            if not isinstance(self.source, ProblemGenerator):
                raise ValueError("a frozen set has nothing for num_workers to make")
            self._workers = Workers(self.source, num_workers)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """Start at a seed for each env, or at `seed`, `seed + 1` and so on.

        `options` takes `difficulty`, and `reset_mask` to reset only the envs that it marks.
        """
        seeds = each_seed(seed, self.num_envs)
        mask = reset_mask(options or {}, self.num_envs, is_started=bool(self.problems))
        apply_reset_options(self.source, options, (*RESET_OPTIONS, "reset_mask"))
        if given := [each for each in itertools.compress(seeds, mask) if each is not None]:
            # One stream for the batch. With one for each env, runs seeded 1 and 2 would go on
            # sharing nearly all their problems.
            self.np_random = np.random.default_rng(given)
            self._seats = seats([None] * self.num_envs, seeds)
        return self._advance(seeds, mask, answered=False)

    def step(
        self, actions: Sequence[str]
    ) -> tuple[dict[str, Any], NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        if not self.problems:
            raise ResetNeeded("call reset() first")
        if isinstance(actions, str) or len(actions) != self.num_envs:
            raise ValueError(f"expected a sequence of {self.num_envs} replies, one for each env")
        verdicts = [
            self.rules.judge(problem, reply)
            for problem, reply in zip(self.problems, actions, strict=True)
        ]
        rewards, final_infos = zip(*verdicts, strict=True)
        ended = np.ones(self.num_envs, dtype=np.bool_)
        columns = {key: _column([info[key] for info in final_infos]) for key in final_infos[0]}
        final = {
            "final_obs": np.array([unbatch(self._observations, n) for n in range(self.num_envs)]),
            "final_info": _masked(columns, ended),
        }
        observations, infos = self._advance([None] * self.num_envs, ended, answered=True)
        return observations, np.array(rewards), ended, ~ended, infos | _masked(final, ended)

    def render(self) -> Any:
        """Each problem's pictures side by side, in the "rgb_array" mode."""
        return tuple(map(side_by_side, self.problems)) if self.render_mode else None

    def close_extras(self, **kwargs: Any) -> None:
        if self._workers:
            self._workers.close()

    def _advance(
        self, seeds: Sequence[int | None], mask: NDArray[np.bool_], *, answered: bool
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """New problems for the envs in the mask."""
        keys = [self._key(n, seeds[n], answered) for n in np.flatnonzero(mask).tolist()]
        # The old problems go first, so that their pictures are not held beside the new ones.
        kept = iter(list(itertools.compress(self.problems, ~mask)))
        self.problems, self._observations = [], {}
        new = map(self.rules.ask, self._generate(keys))
        problems = [next(new if is_reset else kept) for is_reset in mask]
        self._observations = observe_batch(problems, self.source.picture_format)
        self.problems = problems
        tasks = _column([problem.task for problem in problems])
        return dict(self._observations), _masked({"task": tasks}, mask)

    def _generate(self, keys: list[int]) -> list[Problem]:
        if not self._workers:
            return self.source.generate(keys)
        ahead = deepcopy(self.np_random)
        next_seeds = [int(ahead.integers(SEED_RANGE)) for _ in range(self.num_envs)]
        return self._workers.generate(keys, next_seeds=next_seeds)

    def _key(self, index: int, seed: int | None, answered: bool) -> int:
        """What the source is asked for: a row of a frozen set, or a seed."""
        if self._rows:
            return self._rows[index].next(seed, self._seats[index], answered=answered)
        return int(self.np_random.integers(SEED_RANGE)) if seed is None else seed


def each_seed(seed: int | Sequence[int | None] | None, num_envs: int) -> list[int | None]:
    if seed is None:
        return [None] * num_envs
    if not isinstance(seed, Sequence | np.ndarray):
        return [check_int("seed", seed, 0) + n for n in range(num_envs)]
    if len(seed) != num_envs:
        raise ValueError(f"expected {num_envs} seeds, not {len(seed)}")
    return [each if each is None else check_int("seed", each, 0) for each in seed]


def reset_mask(options: dict[str, Any], num_envs: int, *, is_started: bool) -> NDArray[np.bool_]:
    mask = np.asarray(options.get("reset_mask", [True] * num_envs))
    if mask.dtype != np.bool_ or mask.shape != (num_envs,):
        raise ValueError(f"reset_mask must be {num_envs} booleans, not {brief(mask)}")
    if not (is_started or mask.all()):
        raise ResetNeeded("reset every env before you reset some with reset_mask")
    return mask


def _masked(infos: dict[str, Any], mask: NDArray[np.bool_]) -> dict[str, Any]:
    """Infos with Gymnasium's masks, which say which envs have each key."""
    return infos | {f"_{key}": mask.copy() for key in infos}


def _column(values: list[Any]) -> NDArray[Any]:
    return np.array(values, dtype=object if isinstance(values[0], str) else None)

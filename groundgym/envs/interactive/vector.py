"""Many explore environments in one process, with one batched render a step."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from groundgym._checks import check_int
from groundgym.envs.interactive.env import ExploreEnv, apply_reset_options, info_of
from groundgym.envs.interactive.problem import ExploreProblem, Visit, views
from groundgym.envs.spatial.env import RESET_OPTIONS, SEED_RANGE
from groundgym.envs.spatial.observations import unbatch
from groundgym.envs.spatial.vector import MAX_ENVS, each_seed, reset_mask


class ExploreVectorEnv(VectorEnv[dict[str, Any], Sequence[str], NDArray[Any]]):
    """`ExploreEnv` in a batch. An episode that ends gives way to a new one in the same step.

    Its last observation and info are then in `infos["final_obs"]` and `infos["final_info"]`.
    """

    metadata: dict[str, Any] = {  # noqa: RUF012
        **ExploreEnv.metadata,
        "autoreset_mode": AutoresetMode.SAME_STEP,
    }

    def __init__(self, *, num_envs: int = 1, **options: Any) -> None:
        self.num_envs = check_int("num_envs", num_envs, 1, MAX_ENVS)
        one = ExploreEnv(**options)
        self.source, self.render_mode = one.source, one.render_mode
        self.single_observation_space = one.observation_space
        self.single_action_space = one.action_space
        self.observation_space = batch_space(one.observation_space, self.num_envs)
        self.action_space = batch_space(one.action_space, self.num_envs)
        self.visits: list[Visit] = []

    @property
    def problems(self) -> list[ExploreProblem]:
        """The current problems, with their ground truth."""
        return [visit.problem for visit in self.visits]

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
        mask = reset_mask(options or {}, self.num_envs, is_started=bool(self.visits))
        apply_reset_options(self.source, options, (*RESET_OPTIONS, "reset_mask"))
        chosen = np.flatnonzero(mask).tolist()
        if given := [each for n in chosen if (each := seeds[n]) is not None]:
            self.np_random = np.random.default_rng(given)
        self.visits = [
            self._visit(seeds[n]) if mask[n] else self.visits[n] for n in range(self.num_envs)
        ]
        infos: dict[str, Any] = {}
        for n in chosen:
            self._add_info(infos, info_of(self.visits[n]), n)
        return _observe(self.visits), infos

    def step(
        self, actions: Sequence[str]
    ) -> tuple[dict[str, Any], NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        if not self.visits:
            raise ResetNeeded("call reset() first")
        if isinstance(actions, str) or len(actions) != self.num_envs:
            raise ValueError(f"expected a sequence of {self.num_envs} actions, one for each env")
        if not all(isinstance(action, str) for action in actions):  # Before any env has moved.
            raise TypeError("every action must be a str")
        for visit, action in zip(self.visits, actions, strict=True):
            visit.say(action)
        rewards = np.array([visit.reward for visit in self.visits])
        answered = np.array([visit.verdict is not None for visit in self.visits])
        is_over = np.array([visit.is_over for visit in self.visits])
        ended = {n: visit for n, visit in enumerate(self.visits) if visit.is_over}
        self.visits = [self._visit(None) if visit.is_over else visit for visit in self.visits]
        seen = _observe([*self.visits, *ended.values()])
        infos: dict[str, Any] = {}
        for row, (n, visit) in enumerate(ended.items(), self.num_envs):
            final = {"final_obs": unbatch(seen, row), "final_info": info_of(visit)}
            self._add_info(infos, final, n)
        for n, visit in enumerate(self.visits):
            self._add_info(infos, info_of(visit), n)
        observations = {key: column[: self.num_envs] for key, column in seen.items()}
        return observations, rewards, answered, is_over & ~answered, infos

    def solve(self) -> list[list[str]]:
        """Each env's `solve()`."""
        return [[str(action) for action in problem.route] for problem in self.problems]

    def render(self) -> Any:
        """Each agent's view, in the "rgb_array" mode."""
        return tuple(views(self.visits)) if self.render_mode else None

    def _visit(self, seed: int | None) -> Visit:
        seed = int(self.np_random.integers(SEED_RANGE)) if seed is None else seed
        return Visit(*self.source.generate([seed]))


def _observe(visits: Sequence[Visit]) -> dict[str, Any]:
    return {
        "feedback": tuple(visit.feedback for visit in visits),
        "image": views(visits),
        "question": tuple(visit.problem.prompt for visit in visits),
    }

"""Many household episodes on a few workers."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space, concatenate, create_empty_array

from groundgym._checks import check_int
from groundgym._executor.processes import usable_cores
from groundgym.envs.household.connection import SharedWorker
from groundgym.envs.household.controls import Plan
from groundgym.envs.household.env import HouseholdEnv, StepResult, plan_together, step_together

_MAX_EPISODES = 1024  # Of one worker.
# For one call, within gRPC's limits on a request and on a reply.
_MAX_ROWS, _MAX_PIXELS = 4000, 12_000_000
_MAP_PIXELS, _OTHER_PIXELS = 1_000_000, 10_000  # Allowances for the rest of a reply.


class HouseholdVectorEnv(VectorEnv):
    """What `gym.make_vec` gives. Each worker steps its episodes in one call, and draws their
    cameras in one batch.

    The results are those of `SyncVectorEnv`: an episode that has ended is reset by the next step,
    or by `reset(options={"reset_mask": ...})`. An action that is refused changes no episode. A
    SimulatorError ends them all. `envs` holds the episodes, for `save_state` and the like.

    Args:
        num_envs: The number of episodes.
        num_workers: The number of processes: by default one for each core, and with Isaac Sim
            always one for each episode. With `address`, the number of calls made at once.
        options: Those of `HouseholdEnv`.
    """

    metadata = HouseholdEnv.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self, num_envs: int = 1, *, num_workers: int | None = None, **options: Any
    ) -> None:
        self.num_envs = check_int("num_envs", num_envs, 1)
        self.envs = [HouseholdEnv(**options) for _ in range(num_envs)]
        first, is_isaac = self.envs[0], options.get("backend") == "isaac"
        fewest = num_envs if is_isaac else -(-num_envs // _MAX_EPISODES)
        if num_workers is None:
            num_workers = max(fewest, min(num_envs, usable_cores()))
        num_workers = check_int("num_workers", num_workers, fewest, num_envs)
        self._groups = [range(n, num_envs, num_workers) for n in range(num_workers)]
        self._workers = [SharedWorker(first._worker_options, len(g)) for g in self._groups]
        for index, env in enumerate(self.envs):
            env._worker = self._workers[index % num_workers]
        self._threads: ThreadPoolExecutor | None = None
        self._latest: list[Any] = [None] * num_envs  # Observations.
        spec = first._episode_spec
        self._pixels = sum(w * h for w, h in spec.cameras.values())
        self._pixels += _MAP_PIXELS if spec.with_map else _OTHER_PIXELS

        self.render_mode = first.render_mode
        self.single_action_space = first.action_space
        self.single_observation_space = first.observation_space
        self.action_space = batch_space(first.action_space, num_envs)
        self.observation_space = batch_space(first.observation_space, num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Any, dict[str, Any]]:
        """Start every episode, or those of a `reset_mask`. Episode `n` gets `seed + n`."""
        indices, options = range(self.num_envs), dict(options or {})
        seeds = (
            seed
            if isinstance(seed, Sequence)
            else [seed if seed is None else seed + n for n in indices]
        )
        mask = np.asarray(options.pop("reset_mask", np.ones(self.num_envs, np.bool_)))
        if len(seeds) != self.num_envs or mask.shape != (self.num_envs,):
            raise ValueError(f"seeds and a reset_mask need {self.num_envs} entries each")
        if not mask.all():
            self._require_reset()

        def start(group: range) -> dict[int, Any]:
            return {n: self.envs[n].reset(seed=seeds[n], options=options) for n in group if mask[n]}

        return self._batched(self._on_each_worker(start))

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        self._require_reset()
        if len(actions) != self.num_envs:
            raise ValueError(f"expected {self.num_envs} actions, not {len(actions)}")
        running = {n: env for n, env in enumerate(self.envs) if env._running}
        planned = plan_together([*running.values()], [actions[n] for n in running])
        plans = dict(zip(running, planned, strict=True))

        def advance(group: range) -> dict[int, StepResult]:
            results: dict[int, StepResult] = {}
            for batch in self._calls({n: plans[n] for n in group if n in plans}):
                envs = [self.envs[n] for n in batch]
                results |= zip(batch, step_together(envs, [plans[n] for n in batch]), strict=True)
            for n in group:
                if n not in plans:
                    observation, info = self.envs[n].reset()
                    results[n] = observation, 0.0, False, False, info
            return results

        try:
            results = self._on_each_worker(advance)
        except ValueError:  # Too late to be a refusal, since other episodes have moved.
            self._stop()
            raise
        observations, infos = self._batched(results)
        rewards, terminated, truncated = (
            np.array([results[n][field] for n in range(self.num_envs)]) for field in (1, 2, 3)
        )
        return observations, rewards, terminated, truncated, infos

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Each episode's attribute, or if that is a method, its result."""
        values = (getattr(env, name) for env in self.envs)
        return tuple(value(*args, **kwargs) if callable(value) else value for value in values)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def render(self) -> Any:
        return self.call("render")

    def close_extras(self, **kwargs: Any) -> None:
        self._stop()

    def _require_reset(self) -> None:
        if None in self._latest:
            raise ResetNeeded("there are no episodes: call reset() first")

    def _on_each_worker(self, job: Callable[[range], dict[int, Any]]) -> dict[int, Any]:
        self._threads = self._threads or ThreadPoolExecutor(len(self._groups))
        try:
            futures = [self._threads.submit(job, group) for group in self._groups]
            wait(futures)
            return {n: result for future in futures for n, result in future.result().items()}
        except ValueError:
            raise
        except BaseException:  # Ctrl-C too.
            self._stop()
            raise

    def _calls(self, plans: dict[int, Plan]) -> Iterator[list[int]]:
        """The episodes, in batches that one call can carry."""
        indices = list(plans)
        if not indices:
            return
        rows = max(len(plan.rows) for plan in plans.values())
        size = max(1, min(_MAX_ROWS // (rows + 1), _MAX_PIXELS // self._pixels))
        for first in range(0, len(indices), size):
            yield indices[first : first + size]

    def _batched(self, results: dict[int, Any]) -> tuple[Any, dict[str, Any]]:
        infos: dict[str, Any] = {}
        for n, result in sorted(results.items()):
            self._latest[n] = result[0]
            infos = self._add_info(infos, result[-1], n)
        space = self.single_observation_space
        empty: Any = create_empty_array(space, self.num_envs)
        return concatenate(space, self._latest, empty), infos

    def _stop(self) -> None:
        for worker in self._workers:  # First, so that no call is left waiting for a hung one.
            worker.stop()
        if threads := self._threads:
            self._threads = None
            threads.shutdown()
        for env in self.envs:
            env.close()
        for worker in self._workers:  # A thread may have started its worker again meanwhile.
            worker.stop()
        self._latest = [None] * self.num_envs

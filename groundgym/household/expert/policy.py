"""A task's script as a policy for a household environment."""

from collections.abc import Mapping
from typing import Any

import gymnasium as gym
import numpy as np

from groundgym._checks import check_choice, check_int
from groundgym.household.expert.pilot import Pilot
from groundgym.household.tasks import draw_task
from groundgym.household.world.privileged import State, episode_and_seed
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.tasks import check_task

_DEFAULT_ROWS = 50
_MAX_ROWS = 200  # It idles out a chunk before each look, and longer ones let the task time out.


class Routine:
    """The rows of one episode's script, written as late as the script allows."""

    def __init__(self, task: str, state: State) -> None:
        episode, seed = episode_and_seed(state)
        self._pilot = Pilot(state)
        self._script = draw_task(task, episode=episode, seed=seed).expert(self._pilot)
        self._rows: list[Floats] = []
        self._must_look = False

    def next_rows(self, state: State, executed: int, most: int) -> Floats:
        """From one to `most` rows, to follow the first `executed`. The last one is safe to repeat
        if there are fewer than `most`."""
        rows = self._rows
        if executed >= len(rows):
            rows += [self._pilot.action.copy()] * (executed - len(rows))
            self._pilot.state, self._must_look = state, False
        while len(rows) < executed + most and not self._must_look:
            row = next(self._script, self._pilot.action)  # A finished script holds still.
            if row is not None:
                rows.append(row)
            elif len(rows) > executed:
                self._must_look = True
        return np.array(rows[executed : executed + most])


class Expert:
    """Plans from the environment's privileged state, and starts again after each reset."""

    def __init__(self, env: Any) -> None:
        self._env = env
        self._plan: Routine | None = None

    def predict(
        self,
        observation: Mapping[str, Any],
        state: None = None,
        episode_start: object = None,
        deterministic: bool = True,
    ) -> tuple[Floats, None]:
        """The next `chunk_size` rows, or up to 50 if the environment has no chunk size.

        A batch of one observation, as a vector environment gives, gets a batch of one action.
        Rows that are not executed are offered again.
        """
        env = self._env
        privileged = env.privileged_state
        if env.start_stage:
            raise ValueError("the expert has to act from the start of an episode, not from a stage")
        if env.rows_executed == 0:
            self._plan = Routine(env.task, privileged)
        if self._plan is None:
            raise ValueError("the expert has to act from the start of an episode: reset first")
        batched = np.ndim(observation["agent_pos"]) == 2
        size = env.chunk_size or (1 if batched else None)
        rows = self._plan.next_rows(privileged, env.rows_executed, size or _DEFAULT_ROWS)
        if size:
            rows = np.pad(rows, ((0, size - len(rows)), (0, 0)), mode="edge")
        return (rows[None] if batched and env.chunk_size else rows), None


def make_expert(env: gym.Env) -> Expert:
    """The scripted expert for an embedded household environment made with `privileged=True`."""
    household: Any = env.unwrapped
    check_task(getattr(household, "task", None))
    check_choice("the expert's control", household.control, ["joints"])
    if household.chunk_size is not None:
        check_int("the expert's chunk_size", household.chunk_size, 1, _MAX_ROWS)
    return Expert(household)

"""A task's script as a policy for a household environment."""

import math
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from statistics import fmean
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np

from groundgym._checks import check_choice, check_int
from groundgym.household.expert.pilot import Check, Pilot, Script, SetbackError
from groundgym.household.tasks import draw_task
from groundgym.household.world.layout import Place
from groundgym.household.world.privileged import State, episode_and_seed
from groundgym.robot import Kinematics
from groundgym.robot.links import ARM_COLUMNS
from groundgym.robot.poses import turn_between
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.robot import BASE, LIFT
from groundgym.sim_bridge.tasks import check_task

_DEFAULT_ROWS = 50
_MAX_ROWS = 200  # It idles out a chunk before each look, and longer ones let the task time out.
_SETTLE_S = 1.5  # For what has been put down to count.
# Beyond these a row that ran is not the expert's own with noise, but another policy's.
_OTHER_RAD, _OTHER_M = 0.2, 0.04
_SHAKE_PER_STRAY, _MOST_SHAKE_M = 0.9, 0.014  # The servos smooth what they are sent.
_SHAKE_LOOKS = 12  # More than the longest stillness within a skill, in which there is no noise.
_OFF_COURSE_M, _OFF_COURSE_RAD = 0.04, 0.06


class _Step(NamedTuple):
    """A row, and what should be true once it has run."""

    row: Floats
    place: Place
    checks: tuple[Check, ...]


class Routine:
    """The expert's rows for one episode, from any state of it.

    A script passes over whatever is done already. So the answer to every surprise is to start it
    again: when other rows have run than those given, a check fails, or it ends with no success.
    """

    def __init__(self, task: str, state: State) -> None:
        episode, seed = episode_and_seed(state)
        self.task = draw_task(task, episode=episode, seed=seed)
        self._arms = Kinematics().arms
        self._steps: list[_Step] = []  # The last that ran, and then those that have not.
        self._executed, self._must_look = 0, False
        self._strays_m: deque[float] = deque(maxlen=_SHAKE_LOOKS)

    def next_rows(self, state: State, executed: int, most: int) -> Floats:
        """From one to `most` rows, to follow the first `executed`. The last one is safe to repeat
        if there are fewer than `most`."""
        ran, self._executed = executed - self._executed, executed
        if ran < 0 or not self._steps:
            self._start(state)
        elif ran:
            del self._steps[: min(ran, len(self._steps) - 1)]
            last = self._steps[0]
            if not self._was_followed(last, state):
                self._start(state)
            else:
                self._strays_m.append(self._stray_m(last.row, state["last_row"]))
                if not all(check(state) for check in last.checks):
                    self._start(state, last.row)
        pilot, steps = self._pilot, self._steps
        stray_m = fmean([each for each in self._strays_m if each] or [0.0])
        pilot.shake_m = min(_SHAKE_PER_STRAY * stray_m, _MOST_SHAKE_M)
        while len(steps) <= most and not (self._must_look and len(steps) > 1):
            if self._must_look:
                pilot.see(state)
            row = next(self._script)
            if row is not None:
                steps.append(_Step(row, pilot.place, tuple(pilot.checks.values())))
            self._must_look = row is None
        return np.array([step.row for step in steps[1 : 1 + most]])

    def _start(self, state: State, action: Floats | None = None) -> None:
        self._pilot = pilot = Pilot(state, action)
        if self._executed:  # A second try should not repeat the first.
            pilot.rng = np.random.default_rng([int(pilot.rng.integers(2**32)), self._executed])
        self._steps = [_Step(pilot.action.copy(), pilot.place, ())]
        self._script, self._must_look = self._persist(pilot), False

    def _persist(self, robot: Pilot) -> Script:
        yield from robot.stop()
        while True:
            yield from robot.look()
            with suppress(SetbackError):
                yield from self.task.expert(robot)
                yield from robot.wait(_SETTLE_S)
            robot.checks.clear()
            yield from robot.wait(0.05)  # So that even a hopeless script gives rows.

    def _stray_m(self, ours: Floats, ran: Floats) -> float:
        """How far noise took both hands. Hand control moves an elbow, or holds back one hand."""
        if np.median(np.abs(ran - ours)[:LIFT]) < 1e-4:
            return 0.0
        arms = self._arms.values()
        return min(math.dist(arm.pose(ours)[:3, 3], arm.pose(ran)[:3, 3]) for arm in arms)

    def _was_followed(self, step: _Step, state: State) -> bool:
        (x_m, y_m, yaw_rad), ran = state["base"].tolist(), state["last_row"]
        gaps = np.abs(ran - step.row)
        if (
            math.dist((x_m, y_m), step.place[:2]) > _OFF_COURSE_M
            or abs(yaw_rad - step.place.yaw_rad) > _OFF_COURSE_RAD
            or gaps[LIFT : BASE.start].max() > _OTHER_RAD
        ):
            return False
        for side, arm in self._arms.items():
            if gaps[ARM_COLUMNS[side]].max() > _OTHER_RAD:  # Hand control may move the elbow alone.
                ours, theirs = arm.pose(step.row), arm.pose(ran)
                is_far = math.dist(ours[:3, 3], theirs[:3, 3]) > _OTHER_M
                if is_far or math.hypot(*turn_between(ours, theirs)) > _OTHER_RAD:
                    return False
        return True


class Expert:
    """Acts on the environment's privileged state, whichever policy has led to it."""

    def __init__(self, env: Any) -> None:
        self._env = env
        self._episode: object = None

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
        episode = episode_and_seed(privileged)
        if env.rows_executed == 0 or episode != self._episode:
            self._episode, self._plan = episode, Routine(env.task, privileged)
        batched = np.ndim(observation["agent_pos"]) == 2
        size = env.chunk_size or (1 if batched else None)
        rows = self._plan.next_rows(privileged, env.rows_executed, size or _DEFAULT_ROWS)
        if size and len(rows) < size:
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

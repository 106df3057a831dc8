"""The household environment: a client of one simulator worker."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import gymnasium as gym
import numpy as np
from numpy.typing import ArrayLike, NDArray

from groundgym._checks import check_choice, check_int
from groundgym.envs.household import observations
from groundgym.envs.household.connection import WorkerOptions
from groundgym.sim_bridge import robot
from groundgym.sim_bridge.actions import as_chunk, check_chunk, project_chunk, restore_limits
from groundgym.sim_bridge.backend import CLIENT_CLOSED, MAX_ROWS, EpisodeSpec, TaskScore
from groundgym.sim_bridge.images import letterbox
from groundgym.sim_bridge.tasks import CLOTH_TASKS, revision_of

if TYPE_CHECKING:
    from groundgym.sim_bridge.client import State, WorkerClient

# Tasks have no overall time limit, but LeRobot wants one: half an hour outlasts any episode.
_NOMINAL_MAX_ROWS = 30 * 60 * robot.CONTROL_HZ


class HouseholdEnv(gym.Env[dict[str, Any], ArrayLike]):
    """A two-armed mobile robot at one of RobotAgentBench's tasks. See docs/household.md.

    Action: a row of 20 joint targets and 2 base speeds that lasts 0.05 s, or 1 to 600 such rows.
    Observation: `pixels`, `agent_pos`, `instruction` and `context`, after the last row.
    Reward: the change in the task's score, so that an episode's return is its score.
    Start: a saved episode, or with `episode=None` a training episode drawn from the seed.
    End: terminated on success; truncated by the no-progress timeout or by `max_rows`.

    A worker that dies or hangs raises SimulatorError, and the next `reset` starts a new one.

    Args:
        task: One of `groundgym.sim_bridge.TASKS`, or a plugin's.
        episode: A saved episode from 1 to 30. `reset(options={"episode": n})` overrides it once.
        chunk_size: Declare an action space of (chunk_size, 22) in place of (22,).
        strict: Raise on an action that breaks a rule, rather than project it.
        max_rows: End and settle the episode after this many rows.
        cameras: Any of "head", "left" and "right".
        image_size: A side, (width, height) or "native".
        with_map: Observe the explored map.
        full_state: Observe all 34 joints, the base's whole state and the time.
        privileged: Have the worker serve `privileged_state`.
        backend: "mujoco" (the default) or "isaac". With `address`, what the worker must run.
        address: A running worker's HOST:PORT, in place of a private worker.
        token: That worker's token, if not the one in GROUNDGYM_WORKER_TOKEN.
        tls: True to trust the usual authorities, or the path of a certificate to trust.
        isaac_config: The configuration of a private Isaac worker.
        timeout_s: The deadline of each call: by default 120, or 2400 for Isaac Sim.

    Version history:
        v0: The first version.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": robot.CONTROL_HZ}  # noqa: RUF012

    def __init__(
        self,
        *,
        task: str,
        episode: int | None = None,
        chunk_size: int | None = None,
        strict: bool = False,
        max_rows: int | None = None,
        cameras: Sequence[str] = tuple(robot.CAMERA_SIZES),
        image_size: int | Sequence[int] | str = 224,
        with_map: bool = False,
        full_state: bool = False,
        privileged: bool = False,
        backend: str | None = None,
        address: str | None = None,
        token: str | None = None,
        tls: bool | str | os.PathLike[str] = False,
        isaac_config: str | os.PathLike[str] | None = None,
        timeout_s: float | None = None,
        render_mode: str | None = None,
    ) -> None:
        self._client: WorkerClient | None = None
        self._state: State | None = None
        self._running = False
        self._base = [0.0, 0.0]
        self._paid = 0.0
        self._episode_spec = EpisodeSpec(
            task=task,
            episode=episode,
            cameras=observations.camera_sizes(cameras, image_size),
            with_map=check_choice("with_map", with_map, (False, True)),
            privileged=check_choice("privileged", privileged, (False, True)),
        )
        self._worker = WorkerOptions(
            backend=backend,
            address=address,
            isaac_config=isaac_config,
            timeout_s=timeout_s,
            token=token,
            tls=tls,
        )
        self._strict = check_choice("strict", strict, (False, True))
        self._full_state = check_choice("full_state", full_state, (False, True))
        self._max_rows = None if max_rows is None else check_int("max_rows", max_rows, 1)
        self.task = task
        self.chunk_size = chunk_size
        self.render_mode = check_choice("render_mode", render_mode, (None, "rgb_array"))
        if render_mode and not cameras:
            raise ValueError("render_mode needs at least one camera")

        low, high = robot.ACTION_LOW.astype(np.float32), robot.ACTION_HIGH.astype(np.float32)
        if chunk_size is not None:
            rows = check_int("chunk_size", chunk_size, 1, robot.MAX_CHUNK_ROWS)
            low, high = np.tile(low, (rows, 1)), np.tile(high, (rows, 1))
        self.action_space = gym.spaces.Box(low, high)
        self.observation_space = observations.observation_space(
            self._episode_spec, full_state=full_state
        )
        self._max_episode_steps = math.ceil((max_rows or _NOMINAL_MAX_ROWS) / (chunk_size or 1))

    @property
    def task_description(self) -> str:
        """The instruction, under LeRobot's name for it. Empty before the first reset."""
        return self._state.observation.instruction if self._state else ""

    @property
    def rows_executed(self) -> int:
        """The rows run since the last reset."""
        return self._latest().rows_executed

    @property
    def task_score(self) -> TaskScore:
        """The score so far, stage by stage."""
        return self._latest().score

    @property
    def privileged_state(self) -> Mapping[str, NDArray[np.float64]]:
        """The objects' true state as named arrays, for experts and tools."""
        if not self._episode_spec.privileged:
            raise ValueError("object state is served only to an env made with privileged=True")
        return self._latest().observation.privileged

    @property
    def worker_pid(self) -> int | None:
        """The process id of the private worker, while there is one."""
        return self._client.process.pid if self._client and self._client.process else None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        options = options or {}
        for key in options:  # LeRobot sends its own, which every reset here fulfils.
            check_choice("a reset option", key, ["episode", "lerobot_new_rollout"])
        spec = self._episode_spec
        spec = replace(spec, episode=options.get("episode", spec.episode))
        super().reset(seed=seed)
        spec = replace(spec, seed=int(self.np_random.integers(2**63)))

        self._running = False
        client = self._free_client()
        with self._closing_on_faults():
            self._state = client.reset(spec)
        self._running, self._base, self._paid = True, [0.0, 0.0], 0.0
        return self._observe(), self._info(client, actions_executed=0, projected=False)

    def step(self, action: ArrayLike) -> tuple[dict[str, Any], float, bool, bool, dict[str, Any]]:
        client, before = self._running_client(), self.rows_executed
        chunk = asked = restore_limits(as_chunk(action))
        if self._strict:
            check_chunk(asked, self._base, fixed_base=self.task in CLOTH_TASKS)
        else:
            chunk = project_chunk(asked, self._base, fixed_base=self.task in CLOTH_TASKS)
        if self._max_rows:
            chunk = chunk[: self._max_rows - before]

        with self._closing_on_faults():
            self._state = client.step(chunk, before)
        self._running = not self.task_score.termination_reason
        cut_short = self._running and self.rows_executed == self._max_rows
        if cut_short and self.end_episode().termination_reason == CLIENT_CLOSED:
            score = replace(self.task_score, termination_reason=MAX_ROWS)
            self._state = replace(self._latest(), score=score)
        score = self.task_score

        executed = self.rows_executed - before
        reward, self._paid = score.total - self._paid, score.total
        if executed:
            self._base = chunk[executed - 1, robot.BASE].tolist()
        truncated = not score.success and (cut_short or "timeout" in score.termination_reason)
        terminated = not self._running and not truncated
        projected = not np.array_equal(chunk[:executed], asked[:executed])
        info = self._info(client, actions_executed=executed, projected=projected)
        return self._observe(), reward, terminated, truncated, info

    def end_episode(self) -> TaskScore:
        """End the running episode and give its final score, which Isaac Sim tells only then."""
        client, self._running = self._running_client(), False
        with self._closing_on_faults():
            self._state = replace(self._latest(), score=client.close_episode())
        return self.task_score

    def render(self) -> Any:
        """The cameras' latest images side by side, if `render_mode` is "rgb_array"."""
        if self.render_mode is None:
            return None
        images, sizes = self._latest().observation.images, self._episode_spec.cameras
        height = max(size[1] for size in sizes.values())
        return np.hstack([letterbox(images[name], (sizes[name][0], height)) for name in sizes])

    def close(self) -> None:
        """End the episode and stop the private worker. A later `reset` starts again."""
        client, self._client, self._running = self._client, None, False
        if client:
            client.close()

    def __getstate__(self) -> dict[str, Any]:
        """A copy has the same options, and no episode until its own reset."""
        return {**self.__dict__, "_client": None, "_state": None, "_running": False}

    @contextmanager
    def _closing_on_faults(self) -> Iterator[None]:
        try:
            yield
        except ValueError:  # A refusal, which changed nothing.
            raise
        except BaseException:  # Ctrl-C too: there is no knowing how much of the call ran.
            self.close()
            raise

    def _free_client(self) -> "WorkerClient":
        """A connection with no episode: the present one if it still works, else a new one."""
        if self._client is None or not self._client.abandon_episode():
            self.close()
            self._client = self._worker.connect()
        return self._client

    def _running_client(self) -> "WorkerClient":
        if not self._running or self._client is None or self._client.inherited:
            raise gym.error.ResetNeeded("no episode is running: call reset() first")
        return self._client

    def _latest(self) -> "State":
        if self._state is None:
            raise gym.error.ResetNeeded("there is no episode yet: call reset() first")
        return self._state

    def _observe(self) -> dict[str, Any]:
        return observations.as_gymnasium(
            self._latest().observation, self._episode_spec, full_state=self._full_state
        )

    def _info(
        self, client: "WorkerClient", *, actions_executed: int, projected: bool
    ) -> dict[str, Any]:
        score = self.task_score
        return {
            "score": score.total,
            "max_score": score.maximum,
            "is_success": score.success,
            "termination_reason": score.termination_reason,
            "actions_executed": actions_executed,
            "projected": projected,
            "backend": client.backend,
            "revision": revision_of(self.task),
            "episode_bank": client.episode_bank,
        }

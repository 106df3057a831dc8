"""The household environment: a client of one simulator worker."""

import math
import os
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import gymnasium as gym
import numpy as np
from numpy.typing import ArrayLike, NDArray

from groundgym._checks import brief, check_choice, check_int, check_number
from groundgym.envs.household import observations
from groundgym.envs.household.connection import SharedWorker, WorkerOptions
from groundgym.envs.household.controls import Controls, Plan
from groundgym.envs.household.saved import SavedState
from groundgym.sim_bridge import robot
from groundgym.sim_bridge.backend import CLIENT_CLOSED, MAX_ROWS, EpisodeSpec, TaskScore
from groundgym.sim_bridge.images import letterbox
from groundgym.sim_bridge.tasks import revision_of

if TYPE_CHECKING:
    from groundgym.sim_bridge.client import State, WorkerClient

# Tasks have no overall time limit, but LeRobot wants one: half an hour outlasts any episode.
_NOMINAL_MAX_ROWS = 30 * 60 * robot.CONTROL_HZ

StepResult = tuple[dict[str, Any], float, bool, bool, dict[str, Any]]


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
        start_stage: Start where the expert has done the stages before this one, by its index in
            `task_score.stages`. It is also an option of `reset`.
        control: "joints", or "hand" or "hand_delta" for the actions of `HandControl`.
        reward: "score", or "shaped" to add the change in a potential. See docs/robot-learning.md.
        shaping_discount: The discount of each step under which shaping keeps the best policy.
        chunk_size: Declare an action space of (chunk_size, 22) in place of (22,).
        strict: Raise on an action that breaks a rule, rather than project it.
        max_rows: End and settle the episode after this many rows.
        cameras: Any of "head", "left" and "right".
        image_size: A side, (width, height) or "native".
        with_map: Observe the explored map.
        with_hands: Observe the hands' poses, and by how much the last action missed its own.
        with_depth: Observe each camera's depth.
        with_calibration: Observe each camera's intrinsics and pose.
        with_state: Observe a flat vector of the robot's and the objects' true state.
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
        start_stage: int = 0,
        control: str = "joints",
        reward: str = "score",
        shaping_discount: float = 1.0,
        chunk_size: int | None = None,
        strict: bool = False,
        max_rows: int | None = None,
        cameras: Sequence[str] = tuple(robot.CAMERA_SIZES),
        image_size: int | Sequence[int] | str = 224,
        with_map: bool = False,
        with_hands: bool = False,
        with_depth: bool = False,
        with_calibration: bool = False,
        with_state: bool = False,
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
        self._chunks: list[NDArray[np.float64]] = []  # The episode's executed rows.
        self._last_row = robot.READY_ACTION
        self._residual = np.zeros(4)
        self._paid = 0.0
        self._name = secrets.token_hex(8)  # Keeps its checkpoints apart from other envs'.
        self._episode_spec = self._started = EpisodeSpec(
            task=task,
            episode=episode,
            cameras=observations.camera_sizes(cameras, image_size),
            with_map=check_choice("with_map", with_map, (False, True)),
            privileged=check_choice("privileged", privileged, (False, True)),
            with_depth=check_choice("with_depth", with_depth, (False, True)),
            with_calibration=check_choice("with_calibration", with_calibration, (False, True)),
            with_state=check_choice("with_state", with_state, (False, True)),
            with_potential=check_choice("reward", reward, ("score", "shaped")) == "shaped",
            start_stage=start_stage,
        )
        self._worker_options = WorkerOptions(
            backend=backend,
            address=address,
            isaac_config=isaac_config,
            timeout_s=timeout_s,
            token=token,
            tls=tls,
        )
        self._worker: WorkerOptions | SharedWorker = self._worker_options
        self._controls = Controls(control, strict=strict, task=task)
        self._discount = check_number("shaping_discount", shaping_discount)
        if not 0 <= self._discount <= 1:
            raise ValueError(f"shaping_discount must be from 0 to 1, not {brief(shaping_discount)}")
        if self._discount != 1 and reward != "shaped":
            raise ValueError("shaping_discount needs reward='shaped'")
        self._with_hands = check_choice("with_hands", with_hands, (False, True))
        self._full_state = check_choice("full_state", full_state, (False, True))
        self._max_rows = None if max_rows is None else check_int("max_rows", max_rows, 1)
        self.task = task
        self.control = control
        self.action_names = self._controls.names
        self.chunk_size = chunk_size
        self.render_mode = check_choice("render_mode", render_mode, (None, "rgb_array"))
        if render_mode and not cameras:
            raise ValueError("render_mode needs at least one camera")
        if (with_depth or with_calibration) and not cameras:
            raise ValueError("with_depth and with_calibration need at least one camera")

        self.action_space = self._controls.space(chunk_size)
        self.observation_space = observations.observation_space(
            self._episode_spec, full_state=full_state, with_hands=with_hands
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
    def start_stage(self) -> int:
        """The stage at which the episode began."""
        return self._started.start_stage

    @property
    def last_row(self) -> NDArray[np.float64]:
        """The 22 targets in force: the last row that ran, in whichever control mode."""
        self._latest()
        return self._last_row.copy()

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
            check_choice("a reset option", key, ["episode", "start_stage", "lerobot_new_rollout"])
        chosen = {key: options[key] for key in ("episode", "start_stage") if key in options}
        spec = replace(self._episode_spec, **chosen)
        super().reset(seed=seed)
        client = self._start(replace(spec, seed=int(self.np_random.integers(2**63))))
        return self._observe(), self._info(client, actions_executed=0, projected=False)

    def step(self, action: ArrayLike) -> StepResult:
        return step_together([self], plan_together([self], [action]))[0]

    def save_state(self) -> SavedState:
        """The running episode as it is now, for `restore_state`."""
        client, spec = self._running_client(), self._started
        saved = SavedState(
            task=self.task,
            revision=revision_of(self.task),
            episode=spec.episode,
            seed=spec.seed,
            start_stage=spec.start_stage,
            rows=np.concatenate([np.empty((0, len(robot.ACTION_NAMES))), *self._chunks]),
            residual=self._residual.copy(),
            joints=self._latest().observation.joints.copy(),
        )
        with self._closing_on_faults():
            client.checkpoint(self._name + saved.name)
        return saved

    def restore_state(self, saved: SavedState) -> dict[str, Any]:
        """Go back to a saved state, in place of a `reset`, and give its observation.

        The same actions then give the same observations, rewards and scores, bit for bit.
        """
        if not isinstance(saved, SavedState):
            raise ValueError(f"expected what save_state gave, not {brief(saved)}")
        if (saved.task, saved.revision) != (self.task, revision := revision_of(self.task)):
            raise ValueError(
                f"the state is of {saved.task}, revision {saved.revision}, "
                f"not of {self.task}, revision {revision}"
            )
        if self._max_rows and len(saved.rows) >= self._max_rows:
            raise ValueError(f"the state is at row {len(saved.rows)}, and max_rows ends it sooner")
        start = {key: getattr(saved, key) for key in ("episode", "seed", "start_stage")}
        name = self._name + saved.name
        client = self._start(replace(self._episode_spec, **start), name)
        self._running = False
        with self._closing_on_faults():
            is_kept = 0 < len(saved.rows) == self.rows_executed
            while len(rest := saved.rows[self.rows_executed :]):
                if self.task_score.termination_reason:
                    break
                self._state = client.step(rest[: robot.MAX_CHUNK_ROWS], self.rows_executed)
            if not np.array_equal(self._latest().observation.joints, saved.joints):
                raise ValueError(
                    "replaying the state gave another one: restore it with the MuJoCo version "
                    "and the kind of processor that saved it"
                )
            if not is_kept:
                client.checkpoint(name)
        if len(saved.rows):
            self._chunks, self._last_row = [saved.rows], saved.rows[-1]
        self._running, self._residual, self._paid = True, saved.residual, self.task_score.total
        return self._observe()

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

    def _start(self, spec: EpisodeSpec, checkpoint: str = "") -> "WorkerClient":
        self._running = False
        client = self._free_client()
        with self._closing_on_faults():
            self._state = client.reset(spec, checkpoint)
        seen = self._state.observation
        targets = seen.targets if len(seen.targets) else seen.joints[robot.JOINTS]
        self._last_row = np.append(targets, (0, 0)).clip(robot.ACTION_LOW, robot.ACTION_HIGH)
        self._running, self._started, self._chunks, self._residual = True, spec, [], np.zeros(4)
        self._paid = self.task_score.total if spec.start_stage else 0.0  # The expert's points.
        return client

    def _conclude(self, plan: Plan, state: "State") -> StepResult:
        """Take in the state that a plan has led to."""
        client, before, self._state = self._running_client(), self._latest(), state
        self._running = not state.score.termination_reason
        cut_short = self._running and self.rows_executed == self._max_rows
        if cut_short and self.end_episode().termination_reason == CLIENT_CLOSED:
            score = replace(self.task_score, termination_reason=MAX_ROWS)
            self._state = replace(self._latest(), score=score)
        score = self.task_score

        if executed := self.rows_executed - before.rows_executed:
            self._chunks.append(plan.rows[:executed])
            self._last_row, self._residual = plan.rows[executed - 1], plan.residuals[executed - 1]
        truncated = not score.success and (cut_short or "timeout" in score.termination_reason)
        terminated = not self._running and not truncated
        # A learner values a terminal state at 0, and goes on from a truncated one by its estimate.
        potential = 0.0 if terminated else state.observation.potential
        shaping = self._discount * potential - before.observation.potential
        paid, self._paid = self._paid, score.total
        projected = bool(plan.projected[:executed].any())
        info = self._info(client, actions_executed=executed, projected=projected)
        return self._observe(), score.total - paid + shaping, terminated, truncated, info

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
            self._latest().observation,
            self._episode_spec,
            full_state=self._full_state,
            residual=self._residual if self._with_hands else None,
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
            "revision": revision_of(self.task, client.backend),
            "episode_bank": client.episode_bank,
        }


def plan_together(envs: Sequence[HouseholdEnv], actions: Sequence[ArrayLike]) -> list[Plan]:
    """The rows for an action in each of several like envs, or a ValueError. Nothing changes."""
    for env in envs:
        env._running_client()
    plans = envs[0]._controls.plans(actions, [env._last_row for env in envs]) if envs else []
    return [
        plan._replace(rows=plan.rows[: most - env.rows_executed])
        if (most := env._max_rows)
        else plan
        for env, plan in zip(envs, plans, strict=True)
    ]


def step_together(envs: Sequence[HouseholdEnv], plans: Sequence[Plan]) -> list[StepResult]:
    """Run a plan in each of several envs that share a worker, in one call."""
    steps = [
        (env._running_client(), plan.rows, env.rows_executed)
        for env, plan in zip(envs, plans, strict=True)
    ]
    with ExitStack() as stack:
        for env in envs:
            stack.enter_context(env._closing_on_faults())
        states = steps[0][0].step_together(steps)
    return list(map(HouseholdEnv._conclude, envs, plans, states))

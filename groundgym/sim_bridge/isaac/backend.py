"""Episodes on upstream's worker: one container each, translated to and from its protocol."""

import base64
import math
import threading
import uuid
import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from groundgym._files import read_rgb
from groundgym.sim_bridge.backend import (
    BaseState,
    EpisodeSpec,
    FloorMap,
    Observation,
    RefusedError,
    SimulatorError,
    TaskScore,
)
from groundgym.sim_bridge.images import letterbox
from groundgym.sim_bridge.isaac.config import SPECIAL_TASKS, IsaacConfig
from groundgym.sim_bridge.isaac.host import bank_version, require_licence
from groundgym.sim_bridge.isaac.jsonl import JsonLinesProcess
from groundgym.sim_bridge.isaac.launch import Run
from groundgym.sim_bridge.isaac.scores import final_score, running_score
from groundgym.sim_bridge.robot import ACTION_NAMES, CONTROL_HZ, JOINT_NAMES, JOINTS
from groundgym.sim_bridge.tasks import TASKS

# Upstream allows nothing beyond the limits that it announces, which may be ours rounded.
_LIMIT_ROUNDING = 1e-4


class IsaacBackend:
    """RobotAgentBench's simulator. Closing it kills what still runs."""

    name = "isaac"
    tasks = tuple(TASKS)
    features = ()  # Upstream's protocol carries only colour pictures and the robot's own state.

    def __init__(self, config: IsaacConfig) -> None:
        require_licence()
        self._config = config
        self.episode_bank = bank_version(config)
        self._live: weakref.WeakSet[IsaacEpisode] = weakref.WeakSet()

    def close(self) -> None:
        for episode in self._live.copy():
            episode.abort()

    def start(self, spec: EpisodeSpec) -> "IsaacEpisode":
        if spec.episode is None:
            raise RefusedError("the isaac backend has only saved episodes: choose one from 1 to 30")
        if spec.privileged:
            raise RefusedError("the isaac backend serves no object state, and so has no expert")
        if spec.task in SPECIAL_TASKS and spec.task not in self._config.commands:
            raise RefusedError(
                f"upstream runs {spec.task} with a special launcher: "
                "give it under `commands` in the isaac configuration"
            )
        episode = IsaacEpisode(spec, Run(self._config, spec.task, spec.episode))
        self._live.add(episode)
        try:
            episode.launch(self._config.reply_timeout_s)
        except Exception as error:
            episode.abort()
            if isinstance(error, SimulatorError):
                raise
            raise SimulatorError(f"cannot start Isaac Sim: {error!r}") from error
        return episode

    def observe(self, episodes: Sequence["IsaacEpisode"]) -> list[Observation]:
        return [episode.observe() for episode in episodes]


class IsaacEpisode:
    """One container, from upstream's `ready` to its `closed`."""

    def __init__(self, spec: EpisodeSpec, run: Run) -> None:
        self._released = False
        self._spec, self._run = spec, run
        self._lock = threading.Lock()
        self._worker: JsonLinesProcess | None = None
        self._score = TaskScore(total=0.0, maximum=math.nan)

    def launch(self, timeout_s: float) -> None:
        argv, self._output = self._run.prepare()
        with self._lock:
            if self._released:
                raise SimulatorError("the worker is shutting down")
            self._worker = JsonLinesProcess(argv, self._run.log, timeout_s)
        ready = self._exchange(None, "ready")
        contract = ready["contract"]
        if (tuple(contract["action_order"]), contract["control_hz"]) != (ACTION_NAMES, CONTROL_HZ):
            raise SimulatorError("Isaac Sim announces another robot or control rate")
        limits = [contract["joint_limits"][name] for name in ACTION_NAMES[JOINTS]]
        self._low, self._high = np.array(limits, np.float64).T
        self._seen: dict[str, Any] = ready["observation"]
        self._score = running_score(self._spec.task, self._output, self._score)

    def step(self, chunk: NDArray[np.float64]) -> int:
        rows, inside = chunk.copy(), np.clip(chunk[:, JOINTS], self._low, self._high)
        np.copyto(rows[:, JOINTS], inside, where=abs(inside - chunk[:, JOINTS]) <= _LIMIT_ROUNDING)
        request = {
            "op": "execute_actions",
            "request_id": str(uuid.uuid4()),
            "episode_id": self._seen["episode_id"],
            "expected_step": self._seen["step"],
            "actions": rows.tolist(),
        }
        reply = self._exchange(request, "result")
        if reply.get("status") == "rejected":
            raise RefusedError(f"Isaac Sim rejected the chunk: {reply.get('error')}")
        self._seen = reply["observation"]
        if reply["episode_finished"]:  # Only closing tells why, and with what score.
            self._settle(finished=True)
        else:
            self._score = running_score(self._spec.task, self._output, self._score)
        return int(reply["actions_executed"])

    def observe(self) -> Observation:
        seen, base = self._seen, self._seen["base_state"]  # Physics is frozen between requests.
        return Observation(
            time_s=seen["time_s"],
            instruction=seen["instruction"],
            context=seen.get("context", ""),
            joints=np.array([seen["joints"][name] for name in JOINT_NAMES], np.float64),
            base=BaseState(
                position_m=np.array(base["position_world_m"]),
                orientation_xyzw=np.array(base["orientation_world_xyzw"]),
                linear_velocity_m_s=np.array(base["linear_velocity_world_m_s"]),
                angular_velocity_rad_s=np.array(base["angular_velocity_world_rad_s"]),
                yaw_rad=base["yaw_world_unwrapped_rad"],
            ),
            images={
                name: letterbox(_decode_png(seen["images"][name]), size)
                for name, size in self._spec.cameras.items()
            },
            map=_read_map(seen.get("navigation")) if self._spec.with_map else None,
        )

    def score(self) -> TaskScore:
        return self._score

    def checkpoint(self) -> None:
        return None

    def close(self) -> TaskScore:
        if not self._released:
            self._settle(finished=False)
        return self._score

    def abort(self) -> None:
        """Kill whatever is left. Any thread may call this, any number of times."""
        with self._lock:
            if not self._released:
                self._released = True
                if self._worker:
                    self._worker.close()
                self._run.clean_up()

    def _settle(self, *, finished: bool) -> None:
        try:
            result = self._exchange({"op": "close"}, "closed")["result"]
        finally:
            self.abort()
        self._score = final_score(result, self._output, self._score, finished=finished)

    def _exchange(self, request: dict[str, Any] | None, reply_op: str) -> dict[str, Any]:
        if self._worker is None or self._released:
            raise SimulatorError("Isaac Sim is not running")
        try:
            reply = self._worker.exchange(request, reply_op)
            if reply_op == "closed":  # Upstream counts a result only after a clean shutdown.
                self._worker.await_clean_exit()
        except SimulatorError:
            self.abort()
            raise
        return reply


def _decode_png(text: str) -> NDArray[np.uint8]:
    return read_rgb(base64.b64decode(text), "an image from Isaac Sim")


def _read_map(navigation: dict[str, Any] | None) -> FloorMap:
    if navigation is None:
        raise SimulatorError("Isaac Sim sends no map for this task")
    image = _decode_png(navigation["map_png"])
    x_m, y_m = navigation["origin_m"]
    return FloorMap(
        image=image,
        origin_m=(x_m, y_m),
        metres_per_pixel=navigation["resolution_m"] * navigation["shape"][1] / image.shape[1],
        explored_fraction=navigation["explored_fraction"],
    )

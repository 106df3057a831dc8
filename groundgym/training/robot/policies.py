"""The policies that `groundgym rollout` runs, behind one small interface."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from groundgym._checks import check_number
from groundgym._files import read_values
from groundgym.envs.household import HouseholdEnv
from groundgym.sim_bridge.robot import ACTION_HIGH, ACTION_LOW, ACTION_NAMES
from groundgym.training.policies.custom import call_factory
from groundgym.training.robot.internvla import InternVLAAdapter
from groundgym.training.robot.openpi import OpenPIClient
from groundgym.training.robot.results import Trial

# The observation for each of a server's keys, unless the user says otherwise.
OPENPI_KEYS = {
    "observation/image": "pixels.head",
    "observation/left_wrist_image": "pixels.left",
    "observation/right_wrist_image": "pixels.right",
    "observation/state": "agent_pos",
    "prompt": "instruction",
}
DEFAULT_CHUNK_SIZE = 50
MAX_RECORDED_ROWS = 1_000_000  # 14 hours.


class RobotPolicy(ABC):
    """Chooses chunks for one episode after another."""

    def start(self, env: HouseholdEnv, trial: Trial) -> None:  # noqa: B027
        """Get ready for an episode that has just been reset."""

    @abstractmethod
    def act(self, obs: dict[str, Any]) -> ArrayLike | None:
        """The next rows, or None to end the episode."""

    def close(self) -> None:  # noqa: B027
        """Let go of any connection."""


class ExpertPolicy(RobotPolicy):
    """A scripted expert, made anew for each episode."""

    def __init__(self) -> None:
        from groundgym.household import make_expert  # Late, since it needs MuJoCo.

        self._make_expert = make_expert

    def start(self, env: HouseholdEnv, trial: Trial) -> None:
        self._expert = self._make_expert(env)

    def act(self, obs: dict[str, Any]) -> ArrayLike:
        return self._expert.predict(obs)[0]


class RandomPolicy(RobotPolicy):
    """Rows drawn evenly from the action space, the same for a trial whatever ran before it."""

    def start(self, env: HouseholdEnv, trial: Trial) -> None:
        self._rng = np.random.default_rng(list(trial.name.encode()))
        self._shape = (env.chunk_size or DEFAULT_CHUNK_SIZE, len(ACTION_NAMES))

    def act(self, obs: dict[str, Any]) -> ArrayLike:
        return self._rng.uniform(ACTION_LOW, ACTION_HIGH, self._shape)


class RecordedPolicy(RobotPolicy):
    """The rows in a file, or each trial's own rows in the folder of an earlier rollout."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._every_trial = None if path.is_dir() else read_actions(path)

    def start(self, env: HouseholdEnv, trial: Trial) -> None:
        rows = self._every_trial
        if rows is None:
            rows = read_actions(trial.path(self._path, ".actions.npy"))
        size = env.chunk_size or DEFAULT_CHUNK_SIZE
        self._chunks = iter(np.split(rows, range(size, len(rows), size)))

    def act(self, obs: dict[str, Any]) -> ArrayLike | None:
        return next(self._chunks, None)


class ModelPolicy(RobotPolicy):
    """`py:<module>:<factory>` or an openpi server's URL, with its inputs adapted and renamed."""

    def __init__(
        self,
        name: str,
        *,
        keys: Mapping[str, str],
        action_key: str,
        adapter: InternVLAAdapter | None,
        timeout_s: float,
        server_metadata: Mapping[str, str] | None,
    ) -> None:
        self._server_metadata = server_metadata
        self._keys, self._action_key, self._adapter = keys, action_key, adapter
        if name.startswith("py:"):
            self._model = call_factory(name.removeprefix("py:"))
            if not callable(getattr(self._model, "predict", None)):
                kind = type(self._model).__name__
                raise ValueError(f"{name} returned a {kind}, which has no predict")
            self._ask = self._model.predict
        else:
            self._model = OpenPIClient(name, timeout_s=timeout_s)
            self._ask = self._model.infer
            if not keys and not adapter:
                self._keys = OPENPI_KEYS

    def start(self, env: HouseholdEnv, trial: Trial) -> None:
        if self._server_metadata is not None and self._model.metadata() != self._server_metadata:
            raise ValueError("the server's metadata has changed since the rollout began")
        if reset := getattr(self._model, "reset", None):
            reset()

    def act(self, obs: dict[str, Any]) -> ArrayLike:
        inputs = self._adapter.inputs(obs) if self._adapter else obs
        outputs = self._ask(_rename(inputs, self._keys) if self._keys else inputs)
        if isinstance(outputs, tuple) and len(outputs) == 2:  # SB3's (actions, state).
            outputs = outputs[0]
        if isinstance(outputs, Mapping):
            outputs = _look_up(outputs, self._action_key, "the policy's reply")
        if outputs is None:
            raise ValueError("the policy returned no actions")
        return self._adapter.actions(outputs) if self._adapter else outputs

    def close(self) -> None:
        if close := getattr(self._model, "close", None):
            close()


def read_actions(path: Path) -> NDArray[np.float64]:
    """The (n, 22) rows in a .npy file, a JSON list of rows, or JSON Lines."""
    rows: NDArray[Any]
    if path.suffix.lower() == ".npy":
        try:
            # Mapped, so that a header cannot claim more memory than the file has bytes.
            rows = np.lib.format.open_memmap(path, mode="r")
        except ValueError as error:
            raise ValueError(f"{path}: not a .npy file of numbers: {error}") from None
    else:
        values = itertools.islice(read_values(path), MAX_RECORDED_ROWS + 1)
        rows = np.fromiter(itertools.starmap(_json_row, values), (np.float64, len(ACTION_NAMES)))
    if rows.dtype.kind not in "fiu" or rows.shape[1:] != ACTION_LOW.shape or not len(rows):
        raise ValueError(
            f"{path}: expected numbers of shape (n, 22), not {rows.dtype} {rows.shape}"
        )
    if len(rows) > MAX_RECORDED_ROWS:
        raise ValueError(f"{path}: more than the limit of {MAX_RECORDED_ROWS:,} rows")
    if not np.isfinite(rows).all():
        raise ValueError(f"{path}: row {np.argwhere(~np.isfinite(rows))[0, 0]} is not finite")
    return np.array(rows, np.float64)


def _json_row(place: str, row: object) -> list[float]:
    if not isinstance(row, list) or len(row) != len(ACTION_NAMES):
        found = len(row) if isinstance(row, list) else f"a {type(row).__name__}"
        raise ValueError(f"{place}: expected a row of {len(ACTION_NAMES)} numbers, not {found}")
    try:
        return list(map(check_number, ACTION_NAMES, row))
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None


def _rename(inputs: Mapping[str, Any], keys: Mapping[str, str]) -> dict[str, Any]:
    flat = {key: value for key, value in inputs.items() if key != "pixels"}
    flat |= {f"pixels.{camera}": image for camera, image in inputs.get("pixels", {}).items()}
    return {key: _look_up(flat, source, "the observation") for key, source in keys.items()}


def _look_up(values: Mapping[str, Any], key: str, owner: str) -> Any:
    if key not in values:
        raise ValueError(f"{owner} has no {key!r}, only {', '.join(map(str, values))}")
    return values[key]

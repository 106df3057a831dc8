"""The policies that `groundgym rollout` runs, behind one small interface."""

import itertools
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from groundgym._checks import blaming, check_number
from groundgym._files import read_values
from groundgym.envs.household import HouseholdEnv
from groundgym.sim_bridge.robot import ACTION_HIGH, ACTION_LOW, ACTION_NAMES
from groundgym.training.policies.custom import call_factory
from groundgym.training.robot.internvla import InternVLAAdapter
from groundgym.training.robot.openpi import OpenPIClient
from groundgym.training.robot.results import Trial

if TYPE_CHECKING:
    from groundgym.training.robot.settings import RolloutSettings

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
_NESTED_KEY = re.compile(r"[^\[\]]+(\[[^\[\]]+\])+")


Act = Callable[[dict[str, Any]], ArrayLike | None]  # The next rows, or None to end the episode.
RobotPolicy = Callable[[HouseholdEnv, Trial], Act]  # Called just after an episode's reset.


def expert(env: HouseholdEnv, trial: Trial) -> Act:
    """The task's scripted expert."""
    from groundgym.household import make_expert  # Late, since it needs MuJoCo.

    model = make_expert(env)
    return lambda obs: model.predict(obs)[0]


def random(env: HouseholdEnv, trial: Trial) -> Act:
    """Rows drawn evenly from the action space, the same for a trial whatever ran before it."""
    rng = np.random.default_rng(list(trial.name.encode()))
    shape = (env.chunk_size or DEFAULT_CHUNK_SIZE, len(ACTION_NAMES))
    return lambda obs: rng.uniform(ACTION_LOW, ACTION_HIGH, shape)


def recorded(path: Path) -> RobotPolicy:
    """The rows in a file, or each trial's own rows in the folder of an earlier rollout."""
    shared = None if path.is_dir() else read_actions(path)

    def start(env: HouseholdEnv, trial: Trial) -> Act:
        rows = read_actions(trial.path(path, ".actions.npy")) if shared is None else shared
        size = env.chunk_size or DEFAULT_CHUNK_SIZE
        chunks = iter(np.split(rows, range(size, len(rows), size)))
        return lambda obs: next(chunks, None)

    return start


class ModelPolicy:
    """`py:<module>:<factory>` or an openpi server's URL, with its inputs adapted and renamed."""

    def __init__(self, settings: "RolloutSettings", metadata: Mapping[str, str] | None) -> None:
        name, stats = settings.policy, settings.internvla_stats
        self._server_metadata = metadata
        self._keys, self._action_key = settings.keys, settings.action_key
        self._columns = settings.action_columns
        self._adapter = InternVLAAdapter(stats) if stats else None
        if name.startswith("py:"):
            self._model = call_factory(name.removeprefix("py:"))
            self._ask = self._model.predict
        else:
            self._model = OpenPIClient(name, timeout_s=settings.policy_timeout_s)
            self._ask = self._model.infer
            if not self._keys and not self._adapter:
                self._keys = OPENPI_KEYS

    def __call__(self, env: HouseholdEnv, trial: Trial) -> Act:
        if self._server_metadata is not None and self._model.metadata() != self._server_metadata:
            raise ValueError("the server's metadata has changed since the rollout began")
        if reset := getattr(self._model, "reset", None):
            reset()
        return self._act

    def _act(self, obs: dict[str, Any]) -> ArrayLike:
        inputs = self._adapter.inputs(obs) if self._adapter else obs
        outputs = self._ask(_rename(inputs, self._keys) if self._keys else inputs)
        if isinstance(outputs, tuple) and len(outputs) == 2:  # SB3's (actions, state).
            outputs = outputs[0]
        if isinstance(outputs, Mapping):
            outputs = _look_up(outputs, self._action_key, "the policy's reply")
        if outputs is None:
            raise ValueError("the policy returned no actions")
        if self._columns is not None:
            return _select(outputs, self._columns)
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
    with blaming(place):
        return list(map(check_number, ACTION_NAMES, row))


def _rename(inputs: Mapping[str, Any], keys: Mapping[str, str]) -> dict[str, Any]:
    flat = {key: value for key, value in inputs.items() if key != "pixels"}
    flat |= {f"pixels.{camera}": image for camera, image in inputs.get("pixels", {}).items()}
    return nested({key: _look_up(flat, source, "the observation") for key, source in keys.items()})


def nested(values: Mapping[str, Any]) -> dict[str, Any]:
    """The values, with a key such as "images[wrist]" as one map inside another."""
    tree: dict[str, Any] = {}
    paths = {key: _path(key) for key in values}
    for key, (*parents, last) in paths.items():
        if clash := [other for other, path in paths.items() if path == parents[: len(path)]]:
            raise ValueError(f"--key {clash[0]} cannot be both a value and a map for {key}")
        branch = tree
        for parent in parents:
            branch = branch.setdefault(parent, {})
        branch[last] = values[key]
    return tree


def _path(key: str) -> list[str]:
    # Brackets, since servers have flat keys with dots and slashes in them.
    return re.findall(r"[^\[\]]+", key) if _NESTED_KEY.fullmatch(key) else [key]


def _select(actions: ArrayLike, columns: Sequence[int]) -> NDArray[Any]:
    rows = np.asarray(actions)
    if not rows.ndim or rows.shape[-1] <= max(columns):
        raise ValueError(f"actions of shape {rows.shape} have no column {max(columns)}")
    return rows[..., list(columns)]


def _look_up(values: Any, key: str, owner: str) -> Any:
    for part in _path(key):
        if not isinstance(values, Mapping):
            raise ValueError(f"{owner} has no {key!r}: {part!r} is sought in what is no map")
        if part not in values:
            raise ValueError(f"{owner} has no {part!r}, only {', '.join(map(str, values))}")
        values = values[part]
    return values

"""What the model is shown. It is picked from the observation by name, so no score slips in."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.household.agent.driver import Driver
from groundgym.robot.links import SIDES
from groundgym.sim_bridge.robot import JOINTS

NEAR_M, FAR_M = 0.05, 5.0
# Red, yellow, green, cyan and blue: 1,020 steps of 0.45%, where greys would give 255.
_DEPTH_COLORS = np.array([(255, 0, 0), (255, 255, 0), (0, 255, 0), (0, 255, 255), (0, 0, 255)])
_CALIBRATION = ("intrinsics", "camera_to_base")


def state(driver: Driver, *, with_hands: bool) -> dict[str, Any]:
    """The measured robot, and the targets in force."""
    obs = driver.obs
    x_m, y_m, yaw_rad = obs["agent_pos"][-3:]
    speeds = {"velocity": obs["base_state"][7:9], "yaw_rate": obs["base_state"][12]}
    seen: dict[str, Any] = {"time_s": obs["time_s"][0]}
    if with_hands:
        seen["hands"] = {side: _hand(driver, side) for side in SIDES}
    seen["base"] = {"x": x_m, "y": y_m, "yaw": yaw_rad, **speeds}
    seen |= {"joints": obs["joints"][JOINTS], "targets": driver.env.last_row}
    return seen | {key: obs[key] for key in ("map_bounds_m", *_CALIBRATION) if key in obs}


def arrays(driver: Driver) -> dict[str, Any]:
    """The state for the model's code, with all 34 joints and the pictures themselves."""
    obs = driver.obs
    seen = state(driver, with_hands=True)
    for side in SIDES:
        seen["hands"][side]["pose"] = driver.hand(side)
    return seen | {key: obs[key] for key in ("joints", "pixels", "depth_m", "map") if key in obs}


def pictures(driver: Driver) -> dict[str, NDArray[np.uint8]]:
    obs = driver.obs
    depths = {f"{name} depth": colored(each) for name, each in obs.get("depth_m", {}).items()}
    return obs["pixels"] | ({"map": obs["map"]} if "map" in obs else {}) | depths


def colored(depth_m: NDArray[np.float32]) -> NDArray[np.uint8]:
    """Depth as a picture, on a logarithmic scale, and black where there is none."""
    share = np.log(depth_m.clip(NEAR_M, FAR_M) / NEAR_M) / np.log(FAR_M / NEAR_M)
    return _PALETTE[np.where(depth_m > 0, np.rint(share * (len(_PALETTE) - 2)), -1).astype(np.intp)]


def as_line(value: Any) -> str:
    """JSON on one line."""
    return json.dumps(plain(value), separators=(",", ":"))


def _hand(driver: Driver, side: str) -> dict[str, Any]:
    pose = driver.hand(side)
    axes = {"fingers": pose[:3, 2], "jaws": pose[:3, 1], "shoulder": driver.shoulder_m(side)}
    return driver.numbers(side, pose) | {"gripper": driver.opening(side), **axes}


def plain(value: Any) -> Any:
    """Python's own types, with numbers to a tenth of a millimetre."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    return round(value, 4) + 0.0 if isinstance(value, float) else value  # Adding drops a "-0.0".


def _palette() -> NDArray[np.uint8]:
    legs = map(np.linspace, _DEPTH_COLORS[:-1], _DEPTH_COLORS[1:], [256] * len(_DEPTH_COLORS))
    steps = [_DEPTH_COLORS[:1], *(leg[1:] for leg in legs), np.zeros((1, 3))]
    return np.concatenate(steps).round().astype(np.uint8)


_PALETTE = _palette()

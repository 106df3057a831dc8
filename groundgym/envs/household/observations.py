"""A household observation as Gymnasium sees it: its space and its values."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from groundgym._checks import check_choice, check_int
from groundgym.envs.spaces import FreeText, Pixels
from groundgym.robot import Kinematics, pose_to_vector
from groundgym.sim_bridge.backend import BASE_VECTORS, EpisodeSpec, FloorMap, Observation
from groundgym.sim_bridge.images import letterbox
from groundgym.sim_bridge.robot import CAMERA_SIZES, JOINT_NAMES, JOINTS, MAX_IMAGE_SIDE
from groundgym.sim_bridge.state import STATE_SIZE

MAP_SIDE = 512
MAX_TEXT_LENGTH = 65_536
# Measured joints overshoot their limits and yaw is unwrapped, so no tight bound would hold.
_BOUND = 1e6
_ARMS = Kinematics().arms.values()


def camera_sizes(
    cameras: Sequence[str], image_size: int | Sequence[int] | str
) -> dict[str, tuple[int, int]]:
    """Each chosen camera's (width, height)."""
    if isinstance(cameras, str):
        raise ValueError(f"cameras must be a list of names, such as [{cameras!r}]")
    names = [check_choice("each camera", name, CAMERA_SIZES) for name in cameras]
    if image_size == "native":
        return {name: CAMERA_SIZES[name] for name in names}
    sides = image_size if isinstance(image_size, Sequence) else (image_size, image_size)
    if isinstance(sides, str) or len(sides) != 2:
        raise ValueError(
            f"image_size must be a side, (width, height) or 'native', not {image_size!r}"
        )
    width, height = (check_int("image_size", side, 1, MAX_IMAGE_SIDE) for side in sides)
    return dict.fromkeys(names, (width, height))


def observation_space(spec: EpisodeSpec, *, full_state: bool, with_hands: bool) -> spaces.Dict:
    parts: dict[str, spaces.Space[Any]] = {
        "agent_pos": _numbers(23, np.float32),
        "instruction": FreeText(MAX_TEXT_LENGTH),
        "context": FreeText(MAX_TEXT_LENGTH),
    }
    if spec.cameras:
        parts["pixels"] = spaces.Dict({name: _image(*size) for name, size in spec.cameras.items()})
    if spec.with_depth:
        parts["depth_m"] = spaces.Dict(
            {name: Pixels(_BOUND, size[::-1], np.float32) for name, size in spec.cameras.items()}
        )
    if spec.with_calibration:
        for key, side in (("intrinsics", 3), ("camera_to_base", 4)):
            matrices = {n: spaces.Box(-_BOUND, _BOUND, (side, side)) for n in spec.cameras}
            parts[key] = spaces.Dict(dict(matrices))
    if with_hands:
        parts["hand_poses"] = _numbers(18, np.float32)
        parts["ik_residual"] = _numbers(4, np.float32)
    if spec.with_state:
        parts["state"] = _numbers(STATE_SIZE, np.float32)
    if spec.with_map:
        parts["map"] = _image(MAP_SIDE, MAP_SIDE)
        parts["map_bounds_m"] = _numbers(4, np.float32)
        parts["map_explored"] = spaces.Box(0.0, 1.0, (1,), np.float32)
    if full_state:
        parts["joints"] = _numbers(len(JOINT_NAMES), np.float64)
        parts["base_state"] = _numbers(13, np.float64)
        parts["time_s"] = _numbers(1, np.float64)
    return spaces.Dict(parts)


def as_gymnasium(
    seen: Observation, spec: EpisodeSpec, *, full_state: bool, residual: NDArray[np.float64] | None
) -> dict[str, Any]:
    """An element of `observation_space`, in arrays that the caller may keep and change.

    The hands are in it if there is a `residual`.
    """
    base = seen.base
    agent_pos = np.concatenate([seen.joints[JOINTS], base.position_m[:2], [base.yaw_rad]])
    obs: dict[str, Any] = {
        "agent_pos": agent_pos.astype(np.float32),
        "instruction": seen.instruction,
        "context": seen.context,
    }
    if spec.cameras:
        obs["pixels"] = {name: seen.images[name].copy() for name in spec.cameras}
    if spec.with_depth:
        obs["depth_m"] = {name: seen.depths_m[name].copy() for name in spec.cameras}
    if spec.with_calibration:
        for key in ("intrinsics", "camera_to_base"):
            obs[key] = {name: getattr(seen, key)[name].astype(np.float32) for name in spec.cameras}
    if residual is not None:
        poses = [pose_to_vector(arm.pose(seen.joints)) for arm in _ARMS]
        obs["hand_poses"] = np.concatenate(poses, dtype=np.float32)
        obs["ik_residual"] = residual.astype(np.float32)
    if spec.with_state:
        obs["state"] = seen.state.astype(np.float32)
    if seen.map:
        obs["map"] = letterbox(seen.map.image, (MAP_SIDE, MAP_SIDE))
        obs["map_bounds_m"] = _square_bounds_m(seen.map)
        obs["map_explored"] = np.array([seen.map.explored_fraction], np.float32)
    if full_state:
        obs["joints"] = seen.joints.copy()
        obs["base_state"] = np.concatenate([getattr(base, name) for name in BASE_VECTORS])
        obs["time_s"] = np.array([seen.time_s])
    return obs


def _square_bounds_m(floor: FloorMap) -> NDArray[np.float32]:
    """The least x and y and then the greatest, of the map once it is padded to a square."""
    size_m = np.array(floor.image.shape[1::-1]) * floor.metres_per_pixel
    centre_m, half_m = floor.origin_m + size_m / 2, size_m.max() / 2
    return np.concatenate([centre_m - half_m, centre_m + half_m]).astype(np.float32)


def _numbers(length: int, dtype: type[np.floating[Any]]) -> spaces.Box:
    return spaces.Box(-_BOUND, _BOUND, (length,), dtype)


def _image(width: int, height: int) -> spaces.Box:
    return spaces.Box(0, 255, (height, width, 3), np.uint8)

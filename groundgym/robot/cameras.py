"""From the robot's depth pictures to points around it."""

import numpy as np
from numpy.typing import ArrayLike

from groundgym.scenes.primitives import Floats


def point_cloud(depth_m: ArrayLike, intrinsics: ArrayLike, camera_to_base: ArrayLike) -> Floats:
    """Each pixel's point in the base's frame, as (H, W, 3), or NaN where it has no depth.

    The arguments are one camera's observations of the same names.
    """
    depth_m, matrix, pose = (
        np.asarray(each, np.float64) for each in (depth_m, intrinsics, camera_to_base)
    )
    if (depth_m.ndim, matrix.shape, pose.shape) != (2, (3, 3), (4, 4)):
        raise ValueError(
            "expected shapes of (H, W), (3, 3) and (4, 4), "
            f"not {depth_m.shape}, {matrix.shape} and {pose.shape}"
        )
    rows, columns = np.indices(depth_m.shape) + 0.5
    rays = np.dstack([columns, rows, np.ones_like(rows)]) @ (pose[:3, :3] @ np.linalg.inv(matrix)).T
    return pose[:3, 3] + rays * np.where(depth_m > 0, depth_m, np.nan)[..., None]

"""A rig that can also lay a cloth out by hand."""

import numpy as np

from groundgym.household.world.cloth.flex import CELLS, RADIUS_M
from tests.household.rig import Rig


class ClothRig(Rig):
    def lay(self, pose, *, folded=False):
        """Teleport the cloth, flat or in half, as no policy can."""
        depth_m, width_m = self.world.layout.cloths[0].size_m
        x, y = np.indices((CELLS + 1, CELLS + 1)).reshape(2, -1) / CELLS - 0.5
        z_m = RADIUS_M * (1 + 2 * (folded & (x > 0)))
        x = np.abs(x) - 0.25 if folded else x
        points_m = np.stack([x * depth_m, y * width_m, z_m], axis=1) @ pose[:3, :3].T + pose[:3, 3]
        model, data = self.world.model, self.world.data
        data.qpos[-points_m.size :] = (points_m - model.body_pos[model.flex_vertbodyid]).ravel()
        data.qvel[-points_m.size :] = 0

"""What a render returns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from groundgym.scenes.primitives import SKY_ID

if TYPE_CHECKING:
    from jax import Array

BLANKS = 0, np.inf, SKY_ID  # Of each field, under a camera's bars.


@dataclass(frozen=True, eq=False)
class Render:
    """One frame, or a batch of frames along a leading axis that can be indexed and sliced."""

    rgb: NDArray[np.uint8]  # (H, W, 3)
    depth: NDArray[np.float32]  # (H, W) metres along the camera's z, infinite for sky
    instance: NDArray[np.int16]  # (H, W) the object's id, -1 for ground and walls, -2 for sky

    def __getitem__(self, index: int | slice) -> Self:
        if self.depth.ndim == 2:
            raise TypeError("only a batch of frames can be indexed")
        return type(self)(self.rgb[index], self.depth[index], self.instance[index])

    def visible_pixels(self) -> Any:
        """A dict from the id of each object in view to its pixel count; for a batch, a list."""
        if self.depth.ndim == 3:
            return [self[index].visible_pixels() for index in range(len(self.depth))]
        counts = np.bincount(self.instance[self.instance >= 0])
        return {index: count for index, count in enumerate(counts.tolist()) if count}


class DeviceRender(NamedTuple):
    """A batch of frames as JAX arrays, with the fields of a `Render`."""

    rgb: "Array"
    depth: "Array"
    instance: "Array"

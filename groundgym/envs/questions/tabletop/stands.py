"""Small objects on stands whose heights keep the picture from being a floor plan."""

from collections.abc import Iterator
from contextlib import contextmanager

from groundgym.envs.questions.tabletop.words import Look
from groundgym.scenes.layout import Layout, Spot
from groundgym.scenes.rig import Rig
from groundgym.scenes.scene import HALF_SIZE_RANGES_M

_TALLEST_M = 3.2
_LOWEST_M = 0.2


@contextmanager
def tall_stands(layout: Layout) -> Iterator[None]:
    """Allow stands above the level's limit, which levelling several metres of floor takes."""
    usual_m, layout.max_height_m = layout.max_height_m, _TALLEST_M
    try:
        yield
    finally:
        layout.max_height_m = usual_m


def height_level_with_m(rig: Rig, y_m: float, back_y_m: float) -> float:
    """The height at which a point shows level with the floor at `back_y_m`."""
    return rig.height_m * (back_y_m - y_m) / (back_y_m + rig.range_m)


def put_on_stand(
    layout: Layout, look: Look, x_m: float, y_m: float, height_m: float, half_size_px: float
) -> Spot | None:
    """Add a small object of about this apparent size, on the floor if its stand would be low."""
    rig, (low_m, high_m) = layout.rig, HALF_SIZE_RANGES_M["small"]
    height_m = height_m if height_m > _LOWEST_M else 0.0
    half_m = half_size_px * rig.to_camera(x_m, y_m, height_m)[2] / rig.focal_px
    half_m = min(high_m, max(low_m, half_m))
    return layout.put(look, (x_m, y_m, height_m + half_m), half_m)

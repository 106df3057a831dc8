"""A scrubbing brush and its dish."""

from groundgym.scenes.catalogue.item import entry
from groundgym.scenes.catalogue.parts import WHITE, box, open_box
from groundgym.scenes.primitives import Part, Pattern, Surface, Vec3

BRISTLES_M: Vec3 = (0.12, 0.055, 0.022)
HANDLE_WIDTH_M = 0.03
HANDLE_TOP_M = 0.085
DISH_M: Vec3 = (0.18, 0.12, 0.018)
DISH_WALL_M = 0.006


def brush(color: Vec3) -> list[Part]:
    """The back and the handle, which sit on the bristles."""
    (length, width, low), plastic = BRISTLES_M, Surface(color)
    return [
        box(length + 0.006, width + 0.006, (low, low + 0.018), plastic),
        box(0.08, HANDLE_WIDTH_M, (low + 0.018, HANDLE_TOP_M), plastic),
    ]


def bristles() -> list[Part]:
    length, width, height = BRISTLES_M
    tufts = Surface((0.95, 0.88, 0.62), pattern=Pattern.STRIPES, pattern_size_m=0.004)
    return [box(length, width, (0, height), tufts)]


@entry(("white",), mass_kg=0.1)
def brush_dish() -> list[Part]:
    return open_box(DISH_M, DISH_WALL_M, WHITE)

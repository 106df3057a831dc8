"""Two files of ends with a file of options between them, so that many lines meet an option.

The ends stand in rows -4 to 3, the even ones on one side and the odd ones on the other. The line
from row a to row b meets the option in row (a + b) / 2, which Pappus's theorem makes possible for
any three straight files. They are drawn in the picture of the floor, so that the margins look as
wide at the back as at the front.
"""

from itertools import combinations
from random import Random

from groundgym.scenes.primitives import Vec3
from groundgym.scenes.rig import Rig

OPTION_ROWS = (-1.5, -0.5, 0.5, 1.5)
END_ROWS = range(-4, 4)
# Two ends and the option between them, by index. An end has three lines on average.
CROSSINGS = [
    (first, second, OPTION_ROWS.index((a + b) / 2))
    for (first, a), (second, b) in combinations(enumerate(END_ROWS), 2)
    if (a + b) / 2 in OPTION_ROWS
]
_OPTIONS_OF_END = [[n for *ends, n in CROSSINGS if end in ends] for end in range(len(END_ROWS))]

_ROW_PX = (19.0, 21.0)  # From one option's foot to the next, up the picture.
_LEAN_PX = (10.5, 12.5)  # And across it, so that no stand hides the next.
# The ends step aside in a random order instead. In a leaning file, a column would tell the row.
_ASIDE_PX = (-13.5, -4.5, 4.5, 13.5)
_OFF_CENTER_PX = 20.0
_SIDE_PX = 20.0
_BELOW_PX = (12.0, 34.0)

_Line = tuple[complex, complex]  # Two of its pixels, each as u + vj.


def draw_lattice(dice: Random, rig: Rig) -> tuple[list[Vec3], list[Vec3]]:
    """The options' and the ends' points on the floor, in either direction, across the window."""
    half_px = rig.half_width_px - _SIDE_PX
    pixels = _draw_pixels(dice, half_px)
    mirror, flip = dice.choice((-1, 1)), dice.choice((-1, 1))
    us, vs = [mirror * p.real for p in pixels], [flip * p.imag for p in pixels]
    left, stretch = min(us), 2 * half_px / (max(us) - min(us))
    drop_px = rig.half_height_px - dice.uniform(*_BELOW_PX) - max(vs)
    fitted = [((u - left) * stretch - half_px, v + drop_px) for u, v in zip(us, vs, strict=True)]
    points_m = [rig.on_ray(u, v, rig.depth_at(u, v, 0.0)) for u, v in fitted]
    return points_m[: len(OPTION_ROWS)], points_m[len(OPTION_ROWS) :]


def _draw_pixels(dice: Random, half_px: float) -> list[complex]:
    middle = dice.uniform(-_OFF_CENTER_PX, _OFF_CENTER_PX)
    # The options lean across the steepest line, which would otherwise pass near several.
    step = complex(-dice.uniform(*_LEAN_PX), dice.uniform(*_ROW_PX))
    files = [(complex(u, 0), complex(u, 1)) for u in (_SIDE_PX - half_px, half_px - _SIDE_PX)]
    # Zigzag out from row 0, through the two inner options in turn.
    ends = {0: files[0][0]}
    for row in sorted(END_ROWS, key=abs)[1:]:
        last = -row + (1 if row > 0 else -1)
        ends[row] = _meet((ends[last], middle + step * (row + last) / 2), files[row % 2])
    options = [
        _meet((ends[int(row - 0.5)], ends[int(row + 0.5)]), (middle, middle + step))
        for row in OPTION_ROWS
    ]
    return [*options, *_stepped_aside(dice, [ends[row] for row in END_ROWS], options)]


def _stepped_aside(dice: Random, ends: list[complex], options: list[complex]) -> list[complex]:
    """Each end moved toward its options or away from them, which hardly moves its lines."""
    by_file = [dice.sample(_ASIDE_PX, len(_ASIDE_PX)) for _ in range(2)]
    moved = []
    for n, (end, own) in enumerate(zip(ends, _OPTIONS_OF_END, strict=True)):
        inward = sum(options[k] - end for k in own)
        moved.append(end + by_file[n % 2].pop() * inward / abs(inward.real))
    return moved


def _meet(first: _Line, second: _Line) -> complex:
    (start, end), along = first, second[1] - second[0]
    return start + (end - start) * ((second[0] - start) / along).imag / ((end - start) / along).imag

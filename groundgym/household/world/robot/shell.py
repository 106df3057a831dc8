"""The robot's shape, link by link. Solid parts collide, and trim is only drawn.

The trunk's parts have x forward and z up. An arm link turns about its z and reaches along -y.
A hand points along z, with its camera toward x and its jaws along y.
"""

import math

from groundgym.scenes.catalogue.item import Look
from groundgym.scenes.catalogue.parts import blob
from groundgym.scenes.primitives import Part, Shape, Surface, Vec3

_WHITE = Surface((0.93, 0.94, 0.96))
_GRAPHITE = Surface((0.2, 0.21, 0.24))
_RUBBER = Surface((0.08, 0.08, 0.09))
_STEEL = Surface((0.7, 0.72, 0.76), metal=True)
_ORANGE = Surface((0.98, 0.48, 0.14))
_GLOW = Surface((0.35, 0.85, 1.0))

_ALONG_X, _ALONG_Y = (0.0, math.pi / 2, 0.0), (math.pi / 2, 0.0, 0.0)
_ALONG_Z = (0.0, 0.0, 0.0)

BASE_RADIUS_M = 0.31
FINGERTIP_M = 0.165  # From the hand's origin.


def _box(center_m: Vec3, half_size_m: Vec3, surface: Surface) -> Part:
    return Part(Shape.BOX, center_m, half_size_m, surface)


def _disc(center_m: Vec3, radius_m: float, half_m: float, surface: Surface, axis: Vec3) -> Part:
    return Part(Shape.CYLINDER, center_m, (radius_m, radius_m, half_m), surface, axis)


def _rod(center_m: Vec3, radius_m: float, half_m: float, surface: Surface, axis: Vec3) -> Part:
    return Part(Shape.CAPSULE, center_m, (radius_m, radius_m, half_m), surface, axis)


def _hub(radius_m: float, half_m: float, cap: Surface) -> tuple[Part, ...]:
    """A motor housing around a link's own joint."""
    return (
        _disc((0, 0, 0), radius_m, half_m, _GRAPHITE, _ALONG_Z),
        _disc((0, 0, 0), radius_m * 0.6, half_m + 0.003, cap, _ALONG_Z),
    )


# By the last word of a link's name.
SHELLS = {
    "base": Look(
        solid=(
            _disc((0, 0, 0.07), BASE_RADIUS_M, 0.045, _GRAPHITE, _ALONG_Z),
            _disc((0, 0, 0.185), 0.295, 0.07, _WHITE, _ALONG_Z),
            _box((-0.04, 0, 0.47), (0.085, 0.105, 0.215), _WHITE),
        ),
        trim=(
            _disc((0, 0, 0.125), 0.3, 0.005, _GLOW, _ALONG_Z),
            _disc((0, 0, 0.26), 0.25, 0.008, _GRAPHITE, _ALONG_Z),
            _disc((0.19, 0, 0.285), 0.035, 0.02, _RUBBER, _ALONG_Z),
            _disc((0, 0, 0.06), 0.06, 0.26, _RUBBER, _ALONG_Y),
        ),
    ),
    "lift": Look(
        solid=(
            _box((-0.04, 0, -0.25), (0.06, 0.08, 0.3), _STEEL),
            _rod((0.03, 0, 0.0), 0.1, 0.19, _WHITE, _ALONG_X),
        ),
    ),
    "torso": Look(
        solid=(
            _rod((0, 0, 0.19), 0.1, 0.2, _WHITE, _ALONG_Z),
            _rod((0, 0, 0.305), 0.085, 0.17, _WHITE, _ALONG_Y),
        ),
        trim=(
            _disc((0, 0, 0), 0.08, 0.108, _GRAPHITE, _ALONG_Y),
            _disc((0, 0, 0), 0.045, 0.112, _ORANGE, _ALONG_Y),
            blob((0.005, 0, 0.25), (0.11, 0.145, 0.14), _WHITE),
            blob((0.075, 0, 0.27), (0.045, 0.075, 0.055), _GRAPHITE),
            _disc((0, 0, 0.42), 0.038, 0.045, _GRAPHITE, _ALONG_Z),
        ),
    ),
    "neck": Look(trim=(_rod((0.025, 0, 0.03), 0.034, 0.07, _GRAPHITE, (0.0, 0.7, 0.0)),)),
    "head": Look(
        solid=(_rod((0, 0, 0.055), 0.08, 0.105, _WHITE, _ALONG_Y),),
        trim=(
            _rod((0.032, 0, 0.055), 0.056, 0.088, _RUBBER, _ALONG_Y),
            blob((0.084, 0.033, 0.06), (0.006, 0.011, 0.015), _GLOW),
            blob((0.084, -0.033, 0.06), (0.006, 0.011, 0.015), _GLOW),
            _disc((0, 0, 0.055), 0.035, 0.108, _ORANGE, _ALONG_Y),
        ),
    ),
    "link1": Look(trim=(_disc((0, 0, -0.035), 0.056, 0.025, _GRAPHITE, _ALONG_Z),)),
    "link2": Look(
        solid=(_rod((0, -0.16, 0), 0.047, 0.125, _WHITE, _ALONG_Y),),
        trim=(blob((0, 0, 0), (0.064, 0.064, 0.064), _WHITE), *_hub(0.045, 0.062, _ORANGE)),
    ),
    "link4": Look(
        solid=(_rod((0, -0.075, 0), 0.041, 0.115, _WHITE, _ALONG_Y),),
        trim=_hub(0.048, 0.046, _ORANGE),
    ),
    "link6": Look(
        solid=(_rod((0, -0.075, 0), 0.034, 0.11, _WHITE, _ALONG_Y),), trim=_hub(0.04, 0.038, _STEEL)
    ),
    "hand": Look(
        solid=(
            _box((0, 0, 0.05), (0.022, 0.05, 0.025), _GRAPHITE),
            _box((0.052, 0, 0.034), (0.014, 0.022, 0.014), _GRAPHITE),
        ),
        trim=(
            _disc((0, 0, 0.01), 0.034, 0.02, _GRAPHITE, _ALONG_Z),
            _disc((0, 0, -0.006), 0.036, 0.005, _ORANGE, _ALONG_Z),
            _box((0.03, 0, 0.034), (0.01, 0.01, 0.008), _STEEL),
            _box((0, 0, 0.078), (0.009, 0.072, 0.004), _STEEL),
        ),
    ),
    # The jaw on the +y side, shut. The other is this one, turned half a turn about z.
    "finger": Look(
        solid=(_box((0, 0.005, FINGERTIP_M - 0.042), (0.011, 0.005, 0.042), _RUBBER),),
        trim=(_box((0, 0.009, 0.11), (0.012, 0.005, 0.03), _ORANGE),),
    ),
}

"""How a scene is lit, textured and photographed. A look moves nothing and repaints no object."""

import colorsys
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

import numpy as np

from groundgym._checks import check_choice
from groundgym.scenes.primitives import Pattern, Vec3
from groundgym.scenes.samplers import dice_from

LOOKS = ("plain", "varied")
DEFAULT_LOOK = "varied"

_ENDLESS = 1e3  # The length of a piece that has no ends in sight.
# Hues as shares of a turn, by whether the look is novel. No two ranges overlap.
_GROUND_HUES = {False: ((0.05, 0.16), (0.52, 0.66)), True: ((0.24, 0.44), (0.76, 0.98))}
_WALLS = {False: ("plaster", "plaster", "stripes", "panels"), True: ("bricks", "boards")}


class Noise(NamedTuple):
    """Smooth random shading, with this many bumps along and across one unit of length."""

    depth: float
    along: float
    across: float


@dataclass(frozen=True, kw_only=True)
class Texture:
    """Rows of pieces, such as tiles, planks or bricks. Depths are shares of the colour.

    Lengths are in the surface's `pattern_size_m`, or in metres on walls and the ground.
    """

    piece: tuple[float, float] = (1.0, 1.0)
    stagger: float = 0.0  # How far each row is shifted, in pieces.
    alternation: float = 0.0  # Light and dark in turn, as on a chessboard.
    unevenness: float = 0.0  # Each piece's own shade.
    joint_depth: float = 0.0
    joint_width: float = 0.02
    grain: Noise
    blotches: Noise


class Lamp(NamedTuple):
    """A light overhead that fades with distance and casts no shadow."""

    place: tuple[float, float]  # From -1 to 1 across the scene, in x and y.
    color: Vec3


@dataclass(frozen=True, kw_only=True)
class Look:
    """One draw of the varied look. Lights are linear RGB, and paints are displayed RGB."""

    sun: Vec3  # It shines from where the scene's own light does.
    sun_radius_rad: float
    lamps: tuple[Lamp, Lamp]
    skylight: Vec3
    bounce: Vec3  # The light from below.
    contact: float  # How strongly creases darken.

    patterns: Mapping[Pattern, Texture]
    wall: Texture
    ground: Texture
    ground_color: Vec3
    horizon_color: Vec3
    sky_color: Vec3

    gain: Vec3  # Exposure and white balance.
    contrast: float
    vignette: float
    blur: float  # Each neighbour's share of a pixel.
    noise: float  # Its standard deviation, as a share of white.
    noise_seed: int


def look_of(name: str, key: str, *, novel: bool = False) -> Look | None:
    """The look that `key` draws from a stream of its own, or None if `name` is "plain"."""
    if check_choice("look", name, LOOKS) == "plain":
        return None
    return _look(Random(f"look of {key}"), novel)


def sample_look(rng: np.random.Generator, *, novel: bool = False) -> Look:
    """A varied look. A novel one has walls, ground hues and casts of light that no other has."""
    return _look(dice_from(rng), novel)


def _look(dice: Random, novel: bool) -> Look:
    between = dice.uniform
    # Real lights run from orange to blue. Novel ones also lean to green or magenta.
    lean = dice.choice((-1, 1)) * between(0.02, 0.035) if novel else 0.0

    def light(power: float, coolest: float, warmest: float) -> Vec3:
        warmth = between(coolest, warmest)
        return power * (1 + warmth), power * (1 + lean), power * (1 - 1.3 * warmth)

    # The lights make up for each other, so that no colour is burnt out or lost in the dark.
    sunny, lamplit = between(0.45, 1.0), between(0.2, 0.5)
    ambient = 1.25 - 0.55 * sunny - 0.75 * lamplit
    first, second = (
        Lamp((between(-0.8, 0.8), between(-0.8, 0.8)), light(share * lamplit, -0.05, 0.16))
        for share in (1.5, 0.8)
    )
    hue = between(*dice.choice(_GROUND_HUES[novel]))
    sky_hue, blueness = between(0.55, 0.63), between(0.0, 0.4)
    return Look(
        sun=light(sunny, -0.04, 0.14),
        sun_radius_rad=between(0.015, 0.12),
        lamps=(first, second),
        skylight=light(0.75 * ambient, -0.1, 0.03),
        bounce=light(between(0.35, 0.55) * ambient, 0.0, 0.12),
        contact=between(0.7, 1.3),
        patterns=_patterns(dice),
        wall=_wall(dice, dice.choice(_WALLS[novel])),
        ground=_tiles(dice),
        ground_color=colorsys.hsv_to_rgb(
            hue, between(0.08 if novel else 0.0, 0.18), between(0.68, 0.82)
        ),
        horizon_color=colorsys.hsv_to_rgb(sky_hue, 0.25 * blueness, between(0.8, 0.95)),
        sky_color=colorsys.hsv_to_rgb(sky_hue, blueness, between(0.7, 0.95)),
        gain=light(2 ** between(-0.2, 0.25), -0.06, 0.06),
        contrast=between(0.0, 0.35),
        vignette=between(0.0, 0.35),
        blur=between(0.0, 0.1),
        noise=math.exp(between(math.log(0.003), math.log(0.015))),
        noise_seed=dice.getrandbits(20),
    )


def _tiles(dice: Random) -> Texture:
    """Prompts give a tile's width as the scale, so these are one unit square, with clear edges."""
    between, is_checkered = dice.uniform, dice.random() < 0.5
    specks, clouds = between(8, 30), between(1.5, 4)
    return Texture(
        alternation=between(0.07, 0.13) if is_checkered else 0.0,
        unevenness=between(0.01, 0.03) if is_checkered else between(0.03, 0.07),
        joint_depth=between(0.0, 0.3) if is_checkered else between(0.35, 0.55),
        joint_width=between(0.02, 0.035),
        grain=Noise(between(0.02, 0.07), specks, specks),
        blotches=Noise(between(0.015, 0.05), clouds, clouds * between(1, 3)),
    )


def _patterns(dice: Random) -> dict[Pattern, Texture]:
    between, tiles = dice.uniform, _tiles(dice)
    weave, folds = between(0.6, 1.6), between(0.05, 0.2)
    cloth = Texture(
        grain=Noise(between(0.06, 0.16), weave, weave),
        blotches=Noise(between(0.03, 0.08), folds, folds * between(1, 2)),
    )
    return {
        Pattern.CHECKER: replace(tiles, alternation=between(0.12, 0.22)),
        Pattern.TILES: replace(tiles, alternation=0.0, joint_depth=between(0.35, 0.55)),
        Pattern.WOOD: Texture(
            piece=(between(6, 14), 1.0),
            stagger=between(0.3, 0.45),
            unevenness=between(0.03, 0.1),
            joint_depth=between(0.0, 0.3),
            grain=Noise(between(0.05, 0.14), between(0.5, 1.2), between(8, 18)),
            blotches=Noise(between(0.04, 0.11), between(0.2, 0.6), between(1.5, 4)),
        ),
        Pattern.STRIPES: replace(cloth, piece=(1.0, _ENDLESS), alternation=between(0.1, 0.16)),
        Pattern.SPECKLE: cloth,
    }


def _wall(dice: Random, kind: str) -> Texture:
    between = dice.uniform
    specks, clouds, width_m = between(25, 70), between(1, 4), between(0.08, 0.2)
    plaster = Texture(
        grain=Noise(between(0.005, 0.035), specks, specks),
        blotches=Noise(between(0.005, 0.025), clouds, clouds),
    )
    jointed = replace(
        plaster, unevenness=between(0.01, 0.04), joint_depth=between(0.12, 0.3), joint_width=0.01
    )
    return {
        "plaster": plaster,
        "stripes": replace(plaster, piece=(width_m, _ENDLESS), alternation=between(0.015, 0.04)),
        "panels": replace(jointed, piece=(4 * width_m, _ENDLESS)),
        "bricks": replace(jointed, piece=(2.4 * width_m, 0.8 * width_m), stagger=0.5),
        "boards": replace(jointed, piece=(_ENDLESS, width_m)),
    }[kind]

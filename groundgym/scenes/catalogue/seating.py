"""More forms of seats, and beds, in the quiet colours that most homes have."""

import math

from groundgym.scenes.catalogue.item import CLOTHS, PAINTS, TIMBERS, Support, entry
from groundgym.scenes.catalogue.parts import (
    BLACK,
    CHARCOAL,
    SILVER,
    WHITE,
    around,
    blob,
    box,
    cylinder,
    fabric,
    legs,
    shade,
    wood,
)
from groundgym.scenes.primitives import Part, Pattern, Surface, Vec3

_DARK_WOOD = Surface(PAINTS["walnut"])
_PLUMP_M = (0.085, 0.175, 0.175)


def _boxy_couch(seats: int, back_m: float, color: Vec3) -> list[Part]:
    half, frame, soft = 0.38 * seats, fabric(shade(color, 0.88)), fabric(color)
    parts = [
        box((-0.45, 0.42), 2 * half, (0, 0.28), frame),
        box((-0.45, -0.25), 2 * half, (0.28, back_m - 0.08), frame),
        *(box(0.9, around(y, 0.2), (0, 0.6), soft) for y in (-half - 0.1, half + 0.1)),
    ]
    for y in (0.76 * n + 0.38 - half for n in range(seats)):
        parts.append(box((-0.25, 0.45), around(y, 0.745), (0.28, 0.44), soft))
        parts.append(box((-0.32, -0.15), around(y, 0.73), (0.45, back_m), soft, pitch=-0.15))
    return parts


def _framed_couch(seats: int, color: Vec3) -> list[Part]:
    half, frame, soft = 0.29 * seats, Surface(PAINTS["oak"]), fabric(color)
    return [
        *legs(0.36, half + 0.03, 0.58, 0.05, frame),
        *(box(0.82, around(y, 0.07), (0.58, 0.61), frame) for y in (-half - 0.03, half + 0.03)),
        box(0.74, 2 * half, (0.24, 0.3), frame),
        box((-0.3, 0.41), 2 * half, (0.3, 0.44), soft),
        box((-0.33, -0.2), 2 * half, (0.42, 0.9), soft, pitch=-0.22),
    ]


@entry(CLOTHS, Support((0.17, 0, 0.44), (0.27, 0.74)), form="boxy", has_front=True)
def boxy_sofa(color: Vec3) -> list[Part]:
    return _boxy_couch(2, 0.84, color)


@entry(CLOTHS, Support((0.14, 0, 0.44), (0.26, 0.85)), form="framed", has_front=True)
def framed_sofa(color: Vec3) -> list[Part]:
    return _framed_couch(3, color)


@entry(CLOTHS, Support((0.17, 0, 0.44), (0.27, 0.36)), form="boxy", has_front=True)
def boxy_armchair(color: Vec3) -> list[Part]:
    return _boxy_couch(1, 0.98, color)


@entry(CLOTHS, Support((0.14, 0, 0.44), (0.26, 0.27)), form="framed", has_front=True)
def framed_armchair(color: Vec3) -> list[Part]:
    return _framed_couch(1, color)


@entry(CLOTHS, form="padded", has_front=True, mass_kg=6.0)
def padded_chair(color: Vec3) -> list[Part]:
    return [
        *legs(0.19, 0.19, 0.39, 0.04, _DARK_WOOD),
        box(0.46, 0.45, (0.39, 0.48), fabric(color)),
        box((-0.25, -0.18), 0.45, (0.46, 0.98), fabric(color), pitch=-0.08),
    ]


@entry(TIMBERS, form="slatted", has_front=True, mass_kg=4.5)
def slatted_chair(color: Vec3) -> list[Part]:
    paint = Surface(color)
    return [
        *legs(0.18, 0.19, 0.43, 0.035, paint),
        box(0.42, 0.43, (0.43, 0.46), wood(color)),
        *(box((-0.2, -0.175), around(y, 0.04), (0.46, 0.86), paint) for y in (-0.19, 0, 0.19)),
        box((-0.205, -0.17), 0.43, (0.86, 0.94), paint),
    ]


@entry(CLOTHS, form="stacking", has_front=True, mass_kg=4.0)
def stacking_chair(color: Vec3) -> list[Part]:
    return [
        *legs(0.2, 0.21, 0.43, 0.022, SILVER),
        box(0.44, 0.45, (0.43, 0.46), Surface(color)),
        *(box((-0.22, -0.2), around(y, 0.022), (0.46, 0.78), SILVER) for y in (-0.21, 0.21)),
        box((-0.2, -0.18), 0.46, (0.6, 0.82), Surface(color)),
    ]


@entry(("charcoal", "black", "navy", "tan"), form="tall", has_front=True, mass_kg=15.0)
def tall_office_chair(color: Vec3) -> list[Part]:
    parts = [
        cylinder(0.03, (0.05, 0.42), BLACK),
        box(0.5, 0.5, (0.42, 0.52), fabric(color)),
        box((-0.29, -0.21), 0.48, (0.5, 1.16), fabric(color), pitch=-0.12),
        *(box(0.62, 0.05, (0, 0.06), CHARCOAL, yaw=math.pi * n / 3) for n in range(3)),
    ]
    for y in (-0.275, 0.275):
        parts.append(box(0.04, around(y, 0.03), (0.45, 0.68), BLACK))
        parts.append(box(0.3, around(y, 0.06), (0.68, 0.71), BLACK))
    return parts


@entry(TIMBERS, form="square", mass_kg=3.0)
def square_stool(color: Vec3) -> list[Part]:
    return [
        *legs(0.14, 0.14, 0.45, 0.035, Surface(shade(color, 0.85))),
        box(0.35, 0.35, (0.45, 0.48), wood(color)),
    ]


@entry(CLOTHS, form="upright", has_front=True, mass_kg=0.4)
def upright_cushion(color: Vec3) -> list[Part]:
    cover = Surface(shade(color, 1.15), pattern=Pattern.STRIPES, pattern_size_m=0.03)
    return [box(0.36, 0.09, (0, 0.36), cover, yaw=math.pi / 2), blob((0, 0, 0.18), _PLUMP_M, cover)]


def _bed(pillows: int, color: Vec3) -> list[Part]:
    half, sheet = 0.15 + 0.32 * pillows, fabric(WHITE.color)
    return [
        box((-1.0, 1.0), 2 * half - 0.04, (0, 0.26), _DARK_WOOD),
        box((-1.05, -1.0), 2 * half, (0, 1.0), wood(PAINTS["walnut"])),
        box((-1.0, 0.98), 2 * half - 0.06, (0.26, 0.52), sheet),
        box((-0.42, 1.03), 2 * half, (0.2, 0.56), fabric(color)),
        box((-0.5, -0.3), 2 * half + 0.01, (0.3, 0.575), fabric(shade(color, 1.3))),
        *(
            blob((-0.76, 0.68 * (n - (pillows - 1) / 2), 0.58), (0.22, 0.33, 0.1), sheet, pitch=0.3)
            for n in range(pillows)
        ),
    ]


@entry(CLOTHS, Support((0.36, 0, 0.56), (0.62, 0.74)), has_front=True)
def bed(color: Vec3) -> list[Part]:
    return _bed(2, color)


@entry(CLOTHS, Support((0.36, 0, 0.56), (0.62, 0.42)), form="single", has_front=True)
def single_bed(color: Vec3) -> list[Part]:
    return _bed(1, color)

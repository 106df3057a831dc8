"""One procedural texture, whose settings make tiles, planks, bricks, stripes, cloth or plaster."""

from functools import reduce

import jax.numpy as jnp
from jax import Array

from groundgym.renderers.rays import Vector, larger, smaller
from groundgym.renderers.shading import Row, saturate
from groundgym.renderers.varied.table import Weave

_ALONG, _ACROSS = 374761393, 668265263


def scrambled(key: Array) -> Array:
    """Random bits for each int32."""
    return (key ^ key >> 15) * 1274126177


def _random(key: Array) -> Array:
    return scrambled(key).astype(jnp.float32) * 2.0**-31


def _key(column: Array, row: Array) -> Array:
    return column.astype(jnp.int32) * _ALONG + row.astype(jnp.int32) * _ACROSS


def _noise(settings: Vector, place: Vector, pixel: Vector) -> Array:
    """Value noise, which fades out as its bumps shrink to a pixel."""
    depth, along, across = settings
    u, v = place[0] * along, place[1] * across
    column, row = jnp.floor(u), jnp.floor(v)
    key = _key(column, row)
    s, t = (f * f * (3 - 2 * f) for f in (u - column, v - row))
    a, b, c, d = (_random(key + step) for step in (0, _ALONG, _ACROSS, _ALONG + _ACROSS))
    low, high = a + s * (b - a), c + s * (d - c)
    detail = saturate(1.4 - larger(pixel[0] * along, pixel[1] * across))
    return depth * detail * (low + t * (high - low))


def shade(texture: Row, place: Vector, pixel: Vector) -> Array:
    """A factor on the colour at (u, v), where a pixel spans `pixel`. A piece is centred on 0."""
    length, width = texture.vector(Weave.PIECE, 2)
    v = place[1] * (1 / width)
    row = jnp.floor(v + 0.5)
    u = place[0] * (1 / length) + texture.scalar(Weave.STAGGER) * row
    column = jnp.floor(u + 0.5)
    margins = (0.5 - abs(u - column)) * length, (0.5 - abs(v - row)) * width

    joint = texture.scalar(Weave.JOINT_WIDTH)
    insides, joints = [], []
    for margin, size in zip(margins, pixel, strict=True):
        inverse = 1 / (size + 0.5 * joint)
        insides.append(smaller(2 * margin * inverse, 1))
        joints.append(larger(1 - margin * inverse, 0) * smaller(2 * joint * inverse, 1))

    turn = (1 - 2 * ((column + row).astype(jnp.int32) & 1)).astype(jnp.float32)
    own = texture.scalar(Weave.UNEVENNESS) * _random(_key(column, row))
    # Pieces that differ in shade are also cut from different parts of the grain.
    shifted = place[0] + 500 * own, place[1]
    return (
        0.94
        + (own + texture.scalar(Weave.ALTERNATION) * turn) * insides[0] * insides[1]
        - texture.scalar(Weave.JOINT_DEPTH) * reduce(larger, joints)
        + _noise(texture.vector(Weave.GRAIN), shifted, pixel)
        + _noise(texture.vector(Weave.BLOTCHES), shifted, pixel)
    )

"""The rules for a chunk of actions: checking them, and projecting any chunk onto them."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from groundgym.sim_bridge.robot import (
    ACTION_HIGH,
    ACTION_LOW,
    ACTION_NAMES,
    BASE,
    BASE_MAX_CHANGE_PER_ROW,
    MAX_CHUNK_ROWS,
)

# The benchmark's own allowances, which apply to the base alone.
_BASE_TOLERANCE = 2e-7
_MOVING = 1e-8
# A policy's noise on an idle axis should not make the base creep, or brake to change axis.
_DEADBAND = (0.001, 0.005)

_TOLERANCE = np.zeros(len(ACTION_NAMES))
_TOLERANCE[BASE] = _BASE_TOLERANCE
_LOW_32, _HIGH_32 = np.array([ACTION_LOW, ACTION_HIGH], np.float32).astype(np.float64)


def as_chunk(actions: ArrayLike, names: Sequence[str] = ACTION_NAMES) -> NDArray[np.float64]:
    """A new finite array with a column for each name, from one row or many, or a ValueError."""
    shapes = f"({len(names)},) or (n, {len(names)})"
    expected = f"actions must be numbers of shape {shapes}, n from 1 to {MAX_CHUNK_ROWS}"
    try:
        given = np.asarray(actions)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{expected}: {error}") from None
    if given.dtype.kind not in "fiu":
        raise ValueError(f"{expected}, not {type(actions).__name__} of dtype {given.dtype}")
    rows = given[None] if given.ndim == 1 else given
    if rows.shape[1:] != (len(names),) or not 1 <= len(rows) <= MAX_CHUNK_ROWS:
        raise ValueError(f"{expected}, not shape {given.shape}")
    chunk = rows.astype(np.float64)
    if not np.isfinite(chunk).all():
        row, column = np.argwhere(~np.isfinite(chunk))[0]
        raise ValueError(f"action row {row}: {names[column]} is {chunk[row, column]}")
    return chunk


def restore_limits(chunk: NDArray[np.float64]) -> NDArray[np.float64]:
    """Read a limit that was rounded to float32 as the limit: float32(pi) is more than pi."""
    return np.where(chunk == _HIGH_32, ACTION_HIGH, np.where(chunk == _LOW_32, ACTION_LOW, chunk))


def check_chunk(
    chunk: NDArray[np.float64], base_before: Sequence[float], *, fixed_base: bool = False
) -> None:
    """Raise a ValueError that names the first row to break a rule, and the rule.

    `base_before` is the base command of the last executed row: zeros at an episode's start.
    """
    outside = (chunk < ACTION_LOW - _TOLERANCE) | (chunk > ACTION_HIGH + _TOLERANCE)
    rows_outside = set(np.nonzero(outside)[0].tolist())
    for row, base in enumerate(chunk[:, BASE].tolist()):
        if row in rows_outside:
            column = outside[row].argmax()
            raise ValueError(
                f"action row {row}: {ACTION_NAMES[column]} is {chunk[row, column]}, outside "
                f"its limits of {ACTION_LOW[column]} to {ACTION_HIGH[column]}"
            )
        if fixed_base and any(base):
            raise ValueError(f"action row {row}: the base may not move in this task")
        if fault := _base_fault(base, base_before):
            raise ValueError(f"action row {row}: {fault}")
        base_before = base


def project_chunk(
    chunk: NDArray[np.float64], base_before: Sequence[float], *, fixed_base: bool = False
) -> NDArray[np.float64]:
    """A chunk that passes `check_chunk`. A row that breaks no rule is left as it is."""
    projected = chunk.clip(ACTION_LOW, ACTION_HIGH)
    if fixed_base:
        projected[:, BASE] = 0.0
    for row, base in enumerate(projected[:, BASE].tolist()):
        if _base_fault(base, base_before):
            projected[row, BASE] = base = _steer_towards(base, base_before)
        base_before = base
    return projected


def _base_fault(base: Sequence[float], before: Sequence[float]) -> str:
    """The rule that a base command breaks after the one before it, or an empty string."""
    if abs(base[0]) > _MOVING and abs(base[1]) > _MOVING:
        return "the base cannot drive and turn at once"
    for axis, most in enumerate(BASE_MAX_CHANGE_PER_ROW):
        if abs(base[axis]) > _MOVING and abs(before[1 - axis]) > _MOVING:
            return "a row with the base at rest must separate driving from turning"
        if abs(base[axis] - before[axis]) > most + _BASE_TOLERANCE:
            return (
                f"{ACTION_NAMES[BASE][axis]} goes from {before[axis]:.6g} to {base[axis]:.6g}, "
                f"more than the acceleration limit of {most} a row"
            )
    return ""


def _steer_towards(wanted: Sequence[float], before: Sequence[float]) -> list[float]:
    """The next legal base command on the way to `wanted`, as InternVLA's client chooses it."""
    target = [0.0 if abs(wanted[axis]) <= _DEADBAND[axis] else wanted[axis] for axis in (0, 1)]
    shares = np.abs(target) / ACTION_HIGH[BASE]
    idle = 1 if shares[0] >= shares[1] else 0
    target[idle] = 0.0
    if abs(before[idle]) > _MOVING:
        target = [0.0, 0.0]
    return [
        goal if abs(goal - now) <= most else now + math.copysign(most, goal - now)
        for goal, now, most in zip(target, before, BASE_MAX_CHANGE_PER_ROW, strict=True)
    ]

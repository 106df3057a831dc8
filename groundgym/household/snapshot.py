"""Taking an episode back to an earlier state, in place.

A task keeps its state in closures, mechanisms and live views of the simulation. Copying those
would part them from each other, so each is found and later given its old contents again.
"""

import copy
from collections import deque
from collections.abc import Callable, Iterable
from enum import Enum
from functools import cache, partial
from operator import is_
from types import BuiltinFunctionType, CellType, FunctionType, MethodType, ModuleType
from typing import Any

import mujoco
import numpy as np

from groundgym.household.world.layout import Blueprint, Piece
from groundgym.scenes.looks import Look
from groundgym.scenes.primitives import Light, Part, Primitives, Surface

Undo = Callable[[], object]

_CONSTANT = (
    *(type(None), int, float, str, bytes, range, slice, type, Enum, ModuleType),
    *(np.generic, np.ufunc, Blueprint, Piece, Light, Look, Part, Primitives, Surface),
)


class _OpaqueError(Exception):
    """Something whose state cannot be read, such as a generator."""


def snapshot(root: object) -> Callable[[], None] | None:
    """What puts back all that `root` leads to, or None if a part of that cannot be put back.

    A module's own variables are no part of it.
    """
    undos: list[Undo] = []
    seen: dict[int, object] = {}  # Kept alive, so that no id comes round again.
    waiting = [root]
    while waiting:
        item = waiting.pop()
        if not isinstance(item, _CONSTANT) and id(item) not in seen:
            seen[id(item)] = item
            try:
                waiting += _record(item, undos)
            except _OpaqueError:
                return None

    def rewind() -> None:
        for undo in undos:
            undo()

    return rewind


def _record(item: Any, undos: list[Undo]) -> Iterable[Any]:
    """Add what restores the item itself, and give what it refers to."""
    match item:
        case tuple() | frozenset():
            return item
        case list() | deque() | set() | dict():
            undos.append(partial(_refill, item, copy.copy(item)))
            return _members(item)
        case np.ndarray() if item.dtype != object:
            if item.flags.writeable:
                undos.append(partial(np.copyto, item, item.copy()))
            return ()
        case CellType():
            try:
                undos.append(partial(setattr, item, "cell_contents", item.cell_contents))
            except ValueError:  # It is not yet assigned.
                raise _OpaqueError from None
            return [item.cell_contents]
        case FunctionType():
            return [item.__closure__, item.__defaults__, item.__kwdefaults__, vars(item) or None]
        case MethodType() | BuiltinFunctionType():
            return [item.__self__, getattr(item, "__func__", None)]
        case partial():
            return [item.func, item.args, item.keywords]
        case np.random.Generator():
            undos.append(partial(setattr, item.bit_generator, "state", item.bit_generator.state))
            return ()
        case mujoco.MjData():
            # All of it, since poses and contacts are read as the last substep left them.
            undos.append(partial(mujoco.mj_copyData, item, item.model, copy.copy(item)))
            return ()
        case mujoco.MjModel():  # Shoves and pinches write to it.
            return [
                item.opt.gravity,
                *(a for a in map(partial(getattr, item), _arrays()) if a.size),
            ]
    if not hasattr(item, "__dict__") or any(vars(k).get("__slots__") for k in type(item).__mro__):
        raise _OpaqueError
    return [vars(item)]


def _members(container: Any) -> list[Any]:
    return [*container, *container.values()] if isinstance(container, dict) else list(container)


def _refill(container: Any, old: Any) -> None:
    # One that has not changed may be a table that other episodes are reading.
    if len(container) != len(old) or not all(map(is_, _members(container), _members(old))):
        container.clear()
        (container.update if isinstance(container, dict | set) else container.extend)(old)


@cache
def _arrays() -> list[str]:
    model = mujoco.MjSpec().compile()
    return [name for name in dir(model) if isinstance(getattr(model, name), np.ndarray)]

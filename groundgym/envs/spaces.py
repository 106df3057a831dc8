"""Spaces for text and pictures that work, and stay small, in every vector environment."""

import multiprocessing
import string
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Text
from gymnasium.vector.utils import (
    batch_space,
    create_shared_memory,
    read_from_shared_memory,
    write_to_shared_memory,
)
from numpy.typing import NDArray

_END = "."  # Follows each text in shared memory, since NumPy drops trailing NULs.
_SAMPLE_LENGTH = 32


class Pixels(Box):
    """Values from 0 to `high`, with bounds that take no memory.

    A plain `Box` keeps four arrays of its own shape, and so does each batch of it.
    """

    def __init__(self, high: Any, shape: tuple[int, ...], dtype: Any, seed: Any = None) -> None:
        super().__init__(0, high, (1,), dtype, seed)
        self._shape = shape
        for name in ("low", "high", "bounded_below", "bounded_above"):
            setattr(self, name, np.broadcast_to(getattr(self, name), shape))


@batch_space.register(Pixels)
def _batch(space: Pixels, n: int = 1) -> Pixels:
    return Pixels(space.high.flat[0], (n, *space.shape), space.dtype, deepcopy(space.np_random))


class FreeText(Text):
    """Any str of up to `max_length` characters, the empty one included.

    Gymnasium's `Text` rejects characters outside its set and comes back from `AsyncVectorEnv`
    as zeros. Stable-Baselines3 cannot buffer it, or cuts it to one character.
    """

    def __init__(self, max_length: int, *, seed: int | np.random.Generator | None = None) -> None:
        super().__init__(max_length, min_length=0, charset=string.printable, seed=seed)
        self._shape = ()
        self.dtype = np.dtype(object)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) and len(x) <= self.max_length

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        """Short printable text, since `max_length` may be a million."""
        if mask is None and probability is None:
            mask = (int(self.np_random.integers(min(self.max_length, _SAMPLE_LENGTH) + 1)), None)
        return super().sample(mask, probability)

    def __repr__(self) -> str:
        return f"FreeText({self.max_length})"


class _SharedTexts(Sequence[str]):
    """A live view of shared memory, which `AsyncVectorEnv` makes once and copies on each step."""

    def __init__(self, rows: NDArray[np.str_]) -> None:
        self._rows = rows

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(_SharedTexts(self._rows[index]))
        return self._rows.item(index).removesuffix(_END)

    def __deepcopy__(self, memo: dict[int, Any]) -> tuple[str, ...]:
        return tuple(self)


def _row_type(space: FreeText) -> np.dtype[Any]:
    return np.dtype(f"U{space.max_length + len(_END)}")


@create_shared_memory.register(FreeText)
def _create(space: FreeText, n: int = 1, ctx: Any = multiprocessing) -> Any:
    return ctx.Array("B", n * _row_type(space).itemsize)


@read_from_shared_memory.register(FreeText)
def _read(space: FreeText, shared_memory: Any, n: int = 1) -> Any:
    return _SharedTexts(np.frombuffer(shared_memory.get_obj(), _row_type(space)))


@write_to_shared_memory.register(FreeText)
def _write(space: FreeText, index: int, value: str, shared_memory: Any) -> None:
    if value not in space:
        raise ValueError(f"expected a str of at most {space.max_length} characters")
    np.frombuffer(shared_memory.get_obj(), _row_type(space))[index] = value + _END

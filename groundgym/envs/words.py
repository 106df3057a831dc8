"""Text as numbers, for policies that cannot read."""

import re
import zlib

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

VOCABULARY_SIZE = 8192
_WORD = re.compile(r"\w+")


def word_space(length: int) -> spaces.Box:
    return spaces.Box(0, VOCABULARY_SIZE - 1, (length,), np.int32)


def word_ids(text: str, length: int) -> NDArray[np.int32]:
    """The hashes of the first `length` words, from 1 up, followed by 0s."""
    words = _WORD.findall(text.lower())[:length]
    ids = np.zeros(length, np.int32)
    ids[: len(words)] = [1 + zlib.crc32(word.encode()) % (VOCABULARY_SIZE - 1) for word in words]
    return ids

"""The pairs of words that only the novel split has, in questions about rooms."""

import zlib

_ONE_IN = 5


def is_held_out(first: str, second: str) -> bool:
    """Whether two words are kept apart, in either order, in the train and test splits."""
    return zlib.crc32(" & ".join(sorted((first, second))).encode()) % _ONE_IN == 0

"""Spares large, short-lived buffers the page faults that can double their cost."""

import numpy as np


def keep_freed_memory() -> None:
    """Once it has freed a block this large, glibc keeps smaller ones rather than unmap them."""
    np.empty(30 << 20, np.uint8)

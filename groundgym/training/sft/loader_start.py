"""Imported once by the process that loader workers are forked from, and by no other."""

import os

import groundgym.training.sft.trainer  # noqa: F401  So that no worker spends seconds on it.

# They render on the CPU, and JAX would open half a gigabyte of a GPU in each.
os.environ.setdefault("JAX_PLATFORMS", "cpu")

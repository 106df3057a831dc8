"""Procedural homes, with their furniture and loose things."""

from groundgym.household.home.rooms import Home

__all__ = ["Home"]

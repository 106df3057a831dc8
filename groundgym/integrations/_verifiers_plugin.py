"""Installed as `groundgym_verifiers`, since verifiers loads only top-level modules."""

from groundgym.integrations.verifiers import SpatialEnv, SpatialHarness, SpatialTaskset

__all__ = ["SpatialEnv", "SpatialHarness", "SpatialTaskset"]

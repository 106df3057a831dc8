"""RoboSpatial-Home, as its official evaluator runs it."""

from groundgym.training.robospatial.run import RoboSpatialSettings, run_robospatial

__all__ = ["RoboSpatialSettings", "run_robospatial"]

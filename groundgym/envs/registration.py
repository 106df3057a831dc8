"""The spatial ids. Entry points are strings, so that nothing heavy loads until one is made."""

from typing import Any

import gymnasium as gym

from groundgym.envs.questions import QUESTION_TYPES


def register_spatial_envs() -> None:
    for name, task in QUESTION_TYPES.items():
        _register(task.env_id, tasks=name)
    _register("SpatialMix-v0")
    _register("SpatialSceneBench-v0", source="groundgym.envs.frozen.scene_bench:SceneBenchDataset")
    _register("RoboSpatialHome-v0", source="groundgym.envs.frozen.robospatial:RoboSpatialDataset")


def _register(env_id: str, **kwargs: Any) -> None:
    gym.register(
        env_id,
        entry_point="groundgym.envs.spatial.env:SpatialEnv",
        vector_entry_point="groundgym.envs.spatial.vector:SpatialVectorEnv",
        kwargs=kwargs,
    )

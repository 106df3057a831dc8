"""Every id. Entry points are strings, so that nothing heavy loads until one is made."""

from typing import Any

import gymnasium as gym

from groundgym.envs.questions import QUESTION_TYPES
from groundgym.envs.questions.base import env_id_of
from groundgym.sim_bridge.tasks import ADDED_TASKS, COFFEE_EPISODES, TASKS

SPATIAL_ENV = "groundgym.envs.spatial.env:SpatialEnv"
EXPLORE_ID = "SpatialExplore-v0"
EXPLORE_ENV = "groundgym.envs.interactive.env:ExploreEnv"
HOUSEHOLD_ENV = "groundgym.envs.household:HouseholdEnv"
FRAME_ID = "groundgym/Frames-v0"  # LeRobot imports an id's namespace in each process it starts.


def register() -> None:
    for name in QUESTION_TYPES:
        _spatial(env_id_of(name), tasks=name)
    _spatial("SpatialMix-v0")
    _spatial("SpatialSceneBench-v0", source="groundgym.envs.frozen.scene_bench:SceneBenchDataset")
    _spatial("RoboSpatialHome-v0", source="groundgym.envs.frozen.robospatial:RoboSpatialDataset")
    vector = "groundgym.envs.interactive.vector:ExploreVectorEnv"
    gym.register(EXPLORE_ID, EXPLORE_ENV, vector_entry_point=vector)
    for name in (*TASKS, *ADDED_TASKS):
        _household(name, task=name)
    for name, episode in COFFEE_EPISODES.items():
        _household(name, task="prepare_coffee", episode=episode)
    gym.register(FRAME_ID, "groundgym.envs.household.frame_env:FrameEnv", order_enforce=False)


def registered(entry_point: str) -> dict[str, dict[str, Any]]:
    """The ids of one environment class, each with its options."""
    specs = gym.registry.values()
    return {spec.id: spec.kwargs for spec in specs if spec.entry_point == entry_point}


def _spatial(env_id: str, **kwargs: Any) -> None:
    vector = "groundgym.envs.spatial.vector:SpatialVectorEnv"
    gym.register(env_id, SPATIAL_ENV, vector_entry_point=vector, kwargs=kwargs)


def _household(name: str, **kwargs: Any) -> None:
    # The env does its own checking. Wrappers would hide attributes that LeRobot reads.
    env_id = f"Household-{name}-v0"
    gym.register(
        env_id,
        HOUSEHOLD_ENV,
        vector_entry_point="groundgym.envs.household:HouseholdVectorEnv",
        kwargs=kwargs,
        order_enforce=False,
        disable_env_checker=True,
    )

"""The contract between household environments and simulators. Importing it loads no gRPC."""

from groundgym.sim_bridge.backend import SimulatorError
from groundgym.sim_bridge.robot import ACTION_NAMES, JOINT_NAMES
from groundgym.sim_bridge.state import STATE_PARTS
from groundgym.sim_bridge.tasks import TASKS

__all__ = ["ACTION_NAMES", "JOINT_NAMES", "STATE_PARTS", "TASKS", "SimulatorError"]

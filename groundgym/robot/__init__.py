"""The robot's kinematics, for either backend. It loads no simulator."""

from groundgym.robot.kinematics import Kinematics, Solution

__all__ = ["Kinematics", "Solution"]

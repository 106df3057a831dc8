"""The robot's kinematics, for either backend. It loads no simulator."""

from groundgym.robot.kinematics import Kinematics, Reach

__all__ = ["Kinematics", "Reach"]

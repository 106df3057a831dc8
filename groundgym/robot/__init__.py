"""The robot's kinematics, hand control and cameras, for either backend. It loads no simulator."""

from groundgym.robot.cameras import point_cloud
from groundgym.robot.control import HandControl, Motion
from groundgym.robot.kinematics import Kinematics, Reach
from groundgym.robot.poses import pose_to_vector, vector_to_pose

__all__ = [
    "HandControl",
    "Kinematics",
    "Motion",
    "Reach",
    "point_cloud",
    "pose_to_vector",
    "vector_to_pose",
]

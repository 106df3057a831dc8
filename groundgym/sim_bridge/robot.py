"""The robot that every backend drives: RobotAgentBench's AgiBot G1 with OmniPicker grippers."""

import math

import numpy as np
from numpy.typing import NDArray

CONTROL_HZ = 20
MAX_CHUNK_ROWS = 600

# Each camera's native (width, height).
CAMERA_SIZES = {"head": (1280, 800), "left": (848, 480), "right": (848, 480)}
MAX_IMAGE_SIDE = 2048

# Name, lower limit, upper limit and ready position: radians, but metres for the lift.
_DRIVEN_JOINTS = (
    ("idx21_arm_l_joint1", -math.pi, math.pi, -0.9567),
    ("idx22_arm_l_joint2", -math.pi, math.pi, 0.5712),
    ("idx23_arm_l_joint3", -math.pi, math.pi, 0.2733),
    ("idx24_arm_l_joint4", -math.pi, math.pi, -1.1675),
    ("idx25_arm_l_joint5", -math.pi, math.pi, 1.2575),
    ("idx26_arm_l_joint6", -math.pi, math.pi, 1.3616),
    ("idx27_arm_l_joint7", -math.pi, math.pi, -0.1679),
    ("idx61_arm_r_joint1", -math.pi, math.pi, 1.0737),
    ("idx62_arm_r_joint2", -math.pi, math.pi, -0.6115),
    ("idx63_arm_r_joint3", -math.pi, math.pi, -0.2807),
    ("idx64_arm_r_joint4", -math.pi, math.pi, 1.2853),
    ("idx65_arm_r_joint5", -math.pi, math.pi, -0.7304),
    ("idx66_arm_r_joint6", -math.pi, math.pi, -1.4811),
    ("idx67_arm_r_joint7", -math.pi, math.pi, 0.1875),
    ("idx01_body_joint1", 0.0, 0.55, 0.3199),  # Lift.
    ("idx02_body_joint2", 0.0, math.pi / 2, 0.2618),  # Lean.
    ("idx11_head_joint1", -math.pi / 2, math.pi / 2, 0.0),  # Yaw.
    ("idx12_head_joint2", -0.349066, 0.523599, 0.4363),  # Pitch, positive down.
    ("idx41_gripper_l_outer_joint1", 0.0, math.pi / 4, 0.7816),  # Zero is shut.
    ("idx81_gripper_r_outer_joint1", 0.0, math.pi / 4, 0.7816),
)

# The columns of an action row.
LEFT_ARM, RIGHT_ARM = slice(0, 7), slice(7, 14)
LIFT, LEAN, HEAD_YAW, HEAD_PITCH, LEFT_GRIPPER, RIGHT_GRIPPER = range(14, 20)
JOINTS, BASE = slice(0, 20), slice(20, 22)

ACTION_NAMES = (
    *(joint[0] for joint in _DRIVEN_JOINTS),
    "base_forward_m_s",
    "base_yaw_rate_rad_s",
)

# Forward (m/s), then yaw (rad/s).
BASE_MAX_SPEED = (0.18, 0.25)
BASE_MAX_CHANGE_PER_ROW = (0.006, 0.015)


def _constant(values: list[float]) -> NDArray[np.float64]:
    array = np.array(values)
    array.flags.writeable = False
    return array


ACTION_LOW = _constant([joint[1] for joint in _DRIVEN_JOINTS] + [-top for top in BASE_MAX_SPEED])
ACTION_HIGH = _constant([joint[2] for joint in _DRIVEN_JOINTS] + [*BASE_MAX_SPEED])
READY_ACTION = _constant([joint[3] for joint in _DRIVEN_JOINTS] + [0.0, 0.0])

_FINGER_JOINTS = [
    f"idx{tens}{ones}_gripper_{finger}_joint{link}"
    for tens, finger in ((3, "l_inner"), (4, "l_outer"), (7, "r_inner"), (8, "r_outer"))
    for ones, link in ((1, 1), (2, 3), (3, 4), (9, 0))
]

# All 34 observed joints: the 20 driven ones in action order, then the grippers' linkages.
JOINT_NAMES = (
    *ACTION_NAMES[JOINTS],
    *(name for name in _FINGER_JOINTS if name not in ACTION_NAMES),
)

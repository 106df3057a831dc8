"""The layout of the flat state vector, which is the same for every task and episode.

Positions and directions are in the base's frame, and a pose is a position and then the x and z
axes. The *thing* is what the stage in hand is about, and the *goal* is where that has to go.
"""

from itertools import accumulate

NEIGHBOURS = 4

_SIZES = {
    "joints": 20,  # In action order.
    "joint_speeds": 20,
    "target_leads": 20,  # Each joint's target, less its position.
    "base_speeds": 2,  # Forward and yaw.
    "hand_poses": 18,  # Left, then right, as in all that follow.
    "finger_contacts": 4,  # 1 for each finger that touches the thing.
    "thing_pose": 9,
    "thing_half_size_m": 3,
    "thing_velocity_m_s": 3,
    "hands_to_thing_m": 6,
    "thing_in_hands_m": 6,  # The same, each in its hand's frame.
    "thing_to_goal_m": 3,
    # The other loose objects nearest to the thing: the offset from it and the half size, or zeros.
    "neighbours_m": 6 * NEIGHBOURS,
    "progress": 2,  # The stages left, and how near the one in hand is to done, from 0 to 1.
}

STATE_PARTS = {
    name: slice(end - size, end)
    for (name, size), end in zip(_SIZES.items(), accumulate(_SIZES.values()), strict=True)
}
STATE_SIZE = sum(_SIZES.values())

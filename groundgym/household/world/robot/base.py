"""The mobile base's controller."""

import math

from groundgym.sim_bridge.robot import CONTROL_HZ

_CATCH_UP_S = 0.1
_MAX_LAG = 0.003  # Metres or radians. Beyond it the wheels slip, so a stalled base stores nothing.


class BaseDrive:
    """Turns speed commands into wheel speeds that also hold the base still under a push."""

    def __init__(self, pose: list[float]) -> None:
        self._goal = pose

    def speeds(
        self, pose: list[float], forward_m_s: float, yaw_rate_rad_s: float
    ) -> tuple[float, float, float]:
        """Forward, sideways and yaw speeds for the next row, given the base's x, y and yaw."""
        x, y, yaw = pose
        cos, sin = math.cos(yaw), math.sin(yaw)
        dx, dy = self._goal[0] - x, self._goal[1] - y
        ahead, aside = _limit(cos * dx + sin * dy), _limit(cos * dy - sin * dx)
        turn = _limit(self._goal[2] - yaw)
        reach = ahead + forward_m_s / CONTROL_HZ
        self._goal = [
            x + cos * reach - sin * aside,
            y + sin * reach + cos * aside,
            yaw + turn + yaw_rate_rad_s / CONTROL_HZ,
        ]
        return (
            forward_m_s + ahead / _CATCH_UP_S,
            aside / _CATCH_UP_S,
            yaw_rate_rad_s + turn / _CATCH_UP_S,
        )


def _limit(lag: float) -> float:
    return lag if -_MAX_LAG < lag < _MAX_LAG else math.copysign(_MAX_LAG, lag)

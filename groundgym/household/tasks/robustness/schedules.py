"""When and how far things are moved, and how the light changes, drawn for each episode."""

import math

import numpy as np

from groundgym.household.world.disturbances import Shove
from groundgym.scenes.primitives import Light

TIMEOUT_S = 120.0

# Colour, direct light and ambient light. In the dimmest the scene can still be made out.
_MOODS = (
    ((0.8, 0.85, 1.0), 0.16, 0.26),  # Dusk.
    ((1.0, 0.72, 0.45), 0.45, 0.4),  # A warm lamp.
    ((1.0, 1.0, 0.95), 0.95, 0.85),  # Glare.
    ((0.6, 0.78, 1.0), 0.55, 0.5),  # A cold lamp.
    ((1.0, 0.95, 0.85), 0.85, 0.22),  # Deep shadows.
)


def timed(rng: np.random.Generator, name: str, *, rightward: int) -> Shove:
    """To one side, while the robot drives up."""
    return Shove(name=name, right_m=rightward * rng.uniform(0.04, 0.06), after_s=rng.uniform(2, 6))


def dodge(rng: np.random.Generator, name: str, *, rightward: int) -> Shove:
    """Back and to one side as a hand closes in, so that waiting does not avoid it."""
    back_m, aside_m = rng.uniform(0.04, 0.06, size=2).tolist()
    return Shove(
        name=name, back_m=back_m, right_m=rightward * aside_m, within_m=rng.uniform(0.25, 0.29)
    )


def lights(rng: np.random.Generator, usual: Light) -> list[tuple[Light, float]]:
    """The usual light and then every mood, each from a new direction, for 2 to 5 s."""
    schedule = [usual]
    x, y, z = usual.direction
    for index in rng.permutation(len(_MOODS)):
        color, intensity, ambient = _MOODS[index]
        azimuth, level = math.atan2(y, x) + rng.uniform(-0.6, 0.6), math.hypot(x, y)
        direction = (level * math.cos(azimuth), level * math.sin(azimuth), z)
        schedule.append(Light(direction, intensity, ambient, color))
    return [(light, rng.uniform(2, 5)) for light in schedule]

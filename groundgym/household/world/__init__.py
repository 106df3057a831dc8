"""The simulation: its MuJoCo model, what the robot sees, and what can be asked of its state."""

from groundgym.household.world.simulation import World

__all__ = ["World"]

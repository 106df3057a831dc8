"""A fridge with a door and two shelves."""

from groundgym.household.appliances.doors import door
from groundgym.household.world.layout import Piece, Place, Zone
from groundgym.scenes.catalogue import cabinets
from groundgym.scenes.primitives import Vec3

# Where a box can stand, in the fridge's frame.
SLOTS = [Place(-0.085, y_m, z_m) for z_m in cabinets.FRIDGE_SHELVES_M for y_m in (-0.085, 0.115)]


def fridge(color: Vec3) -> Piece:
    depth_m, width_m, height_m = cabinets.FRIDGE_SIZE_M
    half_size_m = (depth_m / 2, width_m / 2, height_m / 2)
    return Piece(
        name="fridge",
        **cabinets.fridge(color)._asdict(),
        zones={"in_fridge": Zone((-depth_m / 2, 0, height_m / 2), half_size_m)},
        children=[
            door(
                "fridge",
                cabinets.fridge_door(color),
                hinge_y_m=-width_m / 2,
                handle=Place(cabinets.FRIDGE_DOOR_M, width_m - 0.05, 1.03),
                mass_kg=4.0,
                trim=[],
            )
        ],
    )

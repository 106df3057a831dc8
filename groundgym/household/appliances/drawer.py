"""A coffee table with a drawer."""

from groundgym.household.world.layout import Joint, Piece, Place, Zone
from groundgym.scenes.catalogue import cabinets
from groundgym.scenes.primitives import Vec3

_DEPTH_M, _WIDTH_M, _HEIGHT_M = cabinets.DRAWER_SIZE_M
SHUT_M = 0.03

# The middle of the part of the shut drawer's floor that opening lays bare, in the table's frame.
DRAWER_SPOT = Place(-0.15, 0, cabinets.DRAWER_FLOOR_M + cabinets.DRAWER_WALL_M)


def drawer_table(color: Vec3) -> Piece:
    handle = Piece(
        name="drawer_handle",
        solid=cabinets.level_handle(0.32),
        place=Place(_DEPTH_M / 2 + 0.014 + cabinets.HANDLE_STANDOFF_M, 0, 0.06),
        zones={"drawer_grip": Zone((0, 0, 0))},
    )
    drawer = Piece(
        name="drawer",
        solid=cabinets.drawer(color),
        place=Place(0.001 - _DEPTH_M / 2, 0, cabinets.DRAWER_FLOOR_M),
        mass_kg=1.5,
        slide=Joint(axis=(1, 0, 0), travel=0.34, damping=10, friction=3),
        zones={
            "in_drawer": Zone((0, 0, _HEIGHT_M / 2), (_DEPTH_M / 2, _WIDTH_M / 2, _HEIGHT_M / 2)),
        },
        children=[handle],
    )
    return Piece(
        name="drawer_table",
        solid=cabinets.drawer_table(color),
        children=[drawer],
    )

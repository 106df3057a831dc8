"""An air fryer whose basket is a loose piece, guided by the walls of its bay."""

from collections.abc import Callable

from groundgym.household.world.layout import Piece, Place, Zone, piece_of
from groundgym.household.world.simulation import World
from groundgym.scenes.catalogue import cabinets
from groundgym.scenes.primitives import Vec3

# Where the shut basket stands, in the fryer's frame.
BASKET_HOME = Place(0.001 - cabinets.BASKET_SIZE_M[0] / 2, 0, cabinets.FRYER_FLOOR_M)


def fryer(color: Vec3) -> Piece:
    return Piece(
        name="fryer",
        **cabinets.fryer(color)._asdict(),
        zones={"basket_home": Zone(BASKET_HOME[:3], (0.01, 0.01, 0.01))},
    )


def fryer_basket(color: str) -> Piece:
    x_m, y_m, z_m = (size_m / 2 for size_m in cabinets.BASKET_SIZE_M)
    return piece_of(
        "fryer basket",
        color,
        zones={
            "basket_foot": Zone((0, 0, 0)),
            "basket_grip": Zone(cabinets.BASKET_GRIP_M),
            "in_fryer_basket": Zone((0, 0, z_m), (x_m, y_m, z_m)),
        },
    )


def basket_opening_m(world: World) -> Callable[[], float]:
    """How far the basket has come out."""
    foot, home = world["basket_foot"], world["basket_home"]
    return lambda: home.to_local(foot.center_m).item(0)

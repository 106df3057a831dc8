"""A coffee machine whose button starts and stops a flow, and the cup that catches it."""

import math

from groundgym.household.world.layout import Joint, Piece, Place, Zone, piece_of
from groundgym.household.world.simulation import Decal, World
from groundgym.scenes.catalogue import coffee
from groundgym.scenes.catalogue.parts import WHITE, box, cylinder, dial
from groundgym.scenes.primitives import Floats, Part, Surface, Vec3
from groundgym.sim_bridge.robot import CONTROL_HZ

SERVING_ML = (25.0, 60.0)
FLOW_ML_S = 8.0
BUTTON_UP_M = 0.001
_BUTTON_DOWN_M = 0.004
_ML_PER_ROW = FLOW_ML_S / CONTROL_HZ
_ML_PER_M = math.pi * coffee.CUP_INNER_RADIUS_M**2 * 1e6
_CUP_DEPTH_M = coffee.CUP_HEIGHT_M - coffee.CUP_FLOOR_M
_GAUGE_ML = 80.0
_LAMP_ON, _LAMP_OFF = Surface((1.0, 0.45, 0.1)), Surface((0.3, 0.3, 0.32))
_GREEN = Surface((0.2, 0.8, 0.35))


def coffee_cup(color: str) -> Piece:
    floor = Zone((0, 0, coffee.CUP_FLOOR_M))
    return piece_of("coffee cup", color, name="cup", zones={"cup_floor": floor})


def coffee_machine(color: Vec3) -> Piece:
    x, tray_m, roof_m = coffee.SPOUT_M[0], coffee.TRAY_TOP_M, 0.21
    return Piece(
        name="machine",
        **coffee.machine(color)._asdict(),
        zones={
            "spout": Zone(coffee.SPOUT_M),
            "panel": Zone((coffee.PANEL_X_M, 0, 0)),
            "bay": Zone((x, 0, (tray_m + roof_m) / 2), (0.075, 0.11, (roof_m - tray_m) / 2)),
            # Wherever in here a standing cup's floor is, the stream falls inside its rim.
            "under_spout": Zone((x, 0, tray_m + coffee.CUP_FLOOR_M), (0.02, 0.02, 0.01)),
        },
        children=[
            Piece(name="drip_tray", **coffee.drip_tray()._asdict()),
            Piece(
                name="hopper",
                solid=coffee.hopper(),
                place=Place(*coffee.HOPPER_FLOOR_M),
                zones={"hopper_floor": Zone((0, 0, 0))},
            ),
            Piece(
                name="button",
                solid=coffee.brew_button(),
                place=Place(*coffee.BUTTON_M),
                mass_kg=0.02,
                slide=Joint(axis=(-1, 0, 0), travel=coffee.BUTTON_TRAVEL_M, damping=30, spring=600),
            ),
        ],
    )


class CoffeeFlow:
    """Coffee falls straight down from the spout, and leaves a cup that is too full for its tilt."""

    def __init__(self, world: World) -> None:
        self.running = False
        self.switched_by_robot = False  # Whether the robot itself made the latest press.
        self.in_cup_ml = 0.0
        self.spilt_ml = 0.0
        self._world = world
        self._cup, self._spout, self._panel = world["cup_floor"], world["spout"], world["panel"]
        self._button, self._button_depth_m = world["button"], world.data.joint("button").qpos
        self._armed = True
        self._brewed_ml = 0.0  # Since the latest start.
        self._stream_end_m = self._puddle_m = self._spout.center_m.copy()

    def spilt_share(self) -> float:
        return self.spilt_ml and self.spilt_ml / (self.spilt_ml + self.in_cup_ml)

    def update(self) -> None:
        self._read_button()
        if self.running:
            self._brew()
        if self.in_cup_ml:
            tilt_rad = min(self._cup.tilt_rad(), math.pi / 2)
            level_m = max(0.0, _CUP_DEPTH_M - coffee.CUP_INNER_RADIUS_M * math.tan(tilt_rad))
            if (excess_ml := self.in_cup_ml - level_m * _ML_PER_M) > 0:
                self.in_cup_ml = level_m * _ML_PER_M
                self._spill(excess_ml, self._world.below(self._cup.center_m, ignore=self._cup)[1])

    def _read_button(self) -> None:
        depth_m = self._button_depth_m.item()
        if depth_m <= BUTTON_UP_M:
            self._armed = True
        elif self._armed and depth_m >= _BUTTON_DOWN_M:
            self._armed = False
            self.running = not self.running
            pressing = self._world.touching(self._button)
            self.switched_by_robot = not pressing.isdisjoint(self._world.robot_bodies)
            if self.running:
                self._brewed_ml = 0.0

    def _brew(self) -> None:
        self._brewed_ml += _ML_PER_ROW
        body, self._stream_end_m = self._world.below(self._spout.center_m, ignore=self._spout)
        x, y, z = self._cup.to_local(self._stream_end_m).tolist()
        in_bowl = math.hypot(x, y) <= coffee.CUP_INNER_RADIUS_M + 1e-3 and z > -1e-3
        if body == self._cup.body and in_bowl:
            self.in_cup_ml += _ML_PER_ROW
        else:
            self._spill(_ML_PER_ROW, self._stream_end_m)

    def _spill(self, amount_ml: float, at_m: Floats) -> None:
        self.spilt_ml += amount_ml
        self._puddle_m = at_m

    def decals(self) -> list[Decal]:
        loose = []
        if self.running:
            x, y, z = self._stream_end_m.tolist()
            loose.append(cylinder(0.003, (z, self._spout.center_m[2]), coffee.COFFEE, x=x, y=y))
        if self.spilt_ml:
            x, y, z = self._puddle_m.tolist()
            radius_m = min(0.07, 0.012 * math.sqrt(self.spilt_ml))
            loose.append(cylinder(radius_m, (z, z + 0.001), coffee.COFFEE, x=x, y=y))
        decals = [Decal(None, loose), Decal(self._panel, self._display())]
        if self.in_cup_ml:
            level = (0, 0.001 + self.in_cup_ml / _ML_PER_M)
            drink = cylinder(coffee.CUP_INNER_RADIUS_M + 0.0015, level, coffee.COFFEE)
            decals.append(Decal(self._cup, [drink]))
        return decals

    def _display(self) -> list[Part]:
        """Two lamps, and a bar for the latest brew over a scale that is green for a serving."""

        def bar(
            span_ml: tuple[float, float], z: tuple[float, float], x: float, of: Surface
        ) -> Part:
            low, high = (coffee.GAUGE_HALF_WIDTH_M * (2 * ml / _GAUGE_ML - 1) for ml in span_ml)
            return box((0, x), (low, high), z, of)

        low, high = coffee.GAUGE_Z_M
        lamp = _LAMP_ON if self.running else _LAMP_OFF
        return [
            *(dial((0, 0.004), y, coffee.BUTTON_M[2], 0.01, lamp) for y in (-0.06, 0.06)),
            bar((0, _GAUGE_ML), (low, high), 0.003, WHITE),
            bar(SERVING_ML, (low - 0.004, high + 0.004), 0.0025, _GREEN),
            bar((0, min(self._brewed_ml + 1, _GAUGE_ML)), (low, high), 0.004, coffee.COFFEE),
        ]

    def readings(self) -> dict[str, float]:
        return {
            "brewing": self.running,
            "coffee_in_cup_ml": self.in_cup_ml,
            "coffee_spilt_ml": self.spilt_ml,
        }

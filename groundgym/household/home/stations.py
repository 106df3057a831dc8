"""Furniture that the robot works at, and the places where things are put."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from groundgym.household.home.rooms import Home, Station, one_of, seen
from groundgym.household.world.layout import Piece, Place, Zone, piece_of
from groundgym.household.world.model import bounds_m
from groundgym.scenes.catalogue import ITEM_COLORS, containers, make_item
from groundgym.scenes.catalogue.item import Look
from groundgym.scenes.catalogue.parts import box, shade
from groundgym.scenes.primitives import Part, Primitives, Surface, Vec3

_WORKING_SHELF = 2  # At 0.88 m.
_OFF_WALL_M = {"dining table": (0.05, 0.5), "coffee table": (0.3, 0.8)}
_ON_TOP_M = 0.2
_INSIDE_M = 0.0002


@dataclass(frozen=True)
class Receptacle:
    """Where things go: resting on the piece `name`, with their middles in `zone`.

    The rest is for the expert, in that piece's frame: it clears `rim_m`, and lets go at `spot`.
    """

    name: str
    zone: str
    station: Station
    rim_m: float
    spot: Place = field(default_factory=Place)


# Each one's form in the catalogue, its size, and how far its handles stand above that.
_CONTAINERS = {
    "tote": ("tote", containers.TOTE_M, 0.07),
    "basket": ("low basket", containers.BASKET_M, 0.0),
    "wooden tray": ("wooden tray", containers.WOODEN_TRAY_M, 0.0),
}


def _one_seat(parts: Sequence[Part], top_m: float) -> Look:
    """A slab just inside the cushions does their colliding. What lies across two of them rocks."""
    cushions = [p for p in parts if math.isclose(p.center_m[2] + p.half_size_m[2], top_m)]
    lows_m, highs_m = bounds_m(Primitives.from_parts(cushions))
    x_m, y_m, z_m = zip(
        lows_m.min(axis=0) + _INSIDE_M, highs_m.max(axis=0) - _INSIDE_M, strict=True
    )
    slab = box(x_m, y_m, z_m, Surface(shade(cushions[0].surface.color, 0.5)))
    return Look([slab, *(part for part in parts if part not in cushions)], cushions)


def station(home: Home, kind: str, *, near: Place | None = None) -> Station:
    """The home's "sofa", "dining table", "bookshelf" or other catalogue item with a support.

    It is added the first time that it is asked for, with a zone such as `sofa_top`.
    """
    name = kind.replace(" ", "_")
    if name not in home.stations:
        color = one_of(home.rng, ITEM_COLORS[kind])
        item = make_item(kind, color)
        top = item.supports[_WORKING_SHELF if kind == "bookshelf" else 0]
        (x_m, _, z_m), (half_depth_m, half_width_m) = top.center_m, top.half_size_m
        off_wall_m = home.rng.uniform(*_OFF_WALL_M.get(kind, (0.01, 0.03)))
        place = home.find_room(*item.size_m[:2], off_wall_m=off_wall_m, near=near)
        zone = Zone((x_m, 0, z_m + _ON_TOP_M / 2), (half_depth_m, half_width_m, _ON_TOP_M / 2))
        solid, trim = _one_seat(item.parts, z_m) if kind == "sofa" else (item.solid, item.trim)
        home.add(Piece(name=name, solid=solid, trim=trim, place=place, zones={f"{name}_top": zone}))
        edge = place.at(x_m + half_depth_m, 0, z_m)
        home.stations[name] = Station(name, edge, 2 * half_width_m, color)
    return home.stations[name]


def top_of(home: Home, at: Station, *, width_m: float = 0.25, inset_m: float = 0.18) -> Receptacle:
    """Anywhere on a station's own surface. A stretch of its edge is kept free."""
    spot = at.spot(home.rng, width_m, inset_m=inset_m)
    return Receptacle(at.name, f"{at.name}_top", at, at.edge.z_m, seen(home[at.name].place, spot))


def interior(size_m: Vec3, *, headroom_m: float = 0.0) -> Zone:
    """The space inside an open box. A tray needs `headroom_m` for what stands on it."""
    depth_m, width_m, height_m = size_m
    half_m = (height_m + headroom_m) / 2
    wall_m = containers.WALL_M
    return Zone((0, 0, half_m), (depth_m / 2 - wall_m, width_m / 2 - wall_m, half_m))


def container(home: Home, kind: str, on: Station) -> Receptacle:
    """Fix a "tote", "basket" or "wooden tray" at a random free spot of a station."""
    rng, name = home.rng, kind.replace(" ", "_")
    form, size_m, handles_m = _CONTAINERS[kind]
    color = one_of(rng, ITEM_COLORS[form], but=on.color)
    spot = on.spot(rng, size_m[1] + 0.1, inset_m=size_m[0] / 2 + rng.uniform(0.04, 0.08))
    place = spot.at(0, 0, yaw_rad=rng.uniform(-0.2, 0.2))
    zones = {f"in_{name}": interior(size_m, headroom_m=max(0.0, 0.12 - size_m[2]))}
    home.add(piece_of(form, color, fixed=True, place=place, zones=zones))
    return Receptacle(name, f"in_{name}", on, size_m[2] + handles_m, Place(z_m=containers.WALL_M))


def bins(home: Home, colors: Mapping[str, str], *, near: Place) -> dict[str, Receptacle]:
    """A row of bins on the floor, in a random order, from each one's name and colour."""
    depth_m, width_m, height_m = containers.BIN_M
    pitch_m = width_m + 0.05
    row = home.find_room(depth_m, len(colors) * pitch_m, off_wall_m=0.2, near=near)
    at = Station("bins", row.at(depth_m / 2, 0), len(colors) * pitch_m)
    found = {}
    for (name, color), n in zip(colors.items(), home.rng.permutation(len(colors)), strict=True):
        place = row.at(0, (n - (len(colors) - 1) / 2) * pitch_m)
        zones = {f"in_{name}": interior(containers.BIN_M)}
        home.add(piece_of("waste bin", color, fixed=True, name=name, place=place, zones=zones))
        # The arm cannot reach the bottom, so things are dropped the last of the way.
        found[name] = Receptacle(name, f"in_{name}", at, height_m, Place(z_m=0.2))
    return found

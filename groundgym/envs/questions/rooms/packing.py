"""Rigid clusters of things, set out together on a stage's surface.

Many arrangements are grown side by side, so that a cluster placed early is no more likely to get
the middle of the picture than one placed late.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.questions.rooms.framing import QUARTER_RAD, needed
from groundgym.envs.questions.rooms.stage import Stage
from groundgym.scenes.catalogue import Item
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.primitives import Floats
from groundgym.scenes.rooms.footprint import Footprint

_PLACES = 500
_ARRANGEMENTS = 500
_SPACING_M = 0.03
_HIDING_SHARE = 0.6  # Of a thing's height. The rest may stand before a little of its neighbours.


@dataclass(kw_only=True)
class Cluster:
    """Areas about an origin, all square to one another. The first thing can be named.

    Attributes:
        things: what stands, and where.
        gaps: what no other cluster's things may enter.
        shown: what must be in the picture, up to a height.
        grounded: what must be on the surface, besides its things.
        limits: headings, and the greatest coordinate that the origin may have along each.
    """

    things: list[tuple[Item, Footprint]]
    shown: list[tuple[Footprint, float]]
    gaps: list[Footprint] = field(default_factory=list)
    grounded: list[Footprint] = field(default_factory=list)
    limits: list[tuple[float, float]] = field(default_factory=list)

    @classmethod
    def of(cls, item: Item, area: Footprint) -> "Cluster":
        return cls(things=[(item, area)], shown=[(area, item.size_m[2])])


def pack(stage: Stage, clusters: Sequence[Cluster]) -> None:
    """Stand the clusters, each clear of the rest. Give the largest first."""
    rng, axes_rad = stage.rng, clusters[0].things[0][1].yaw_rad
    cos, sin = math.cos(axes_rad), math.sin(axes_rad)
    to_axes, places_m = np.array([(cos, -sin), (sin, cos)]), stage.places_m(_PLACES)
    options_m = [places_m[_allows(stage, cluster, places_m)] @ to_axes for cluster in clusters]
    if not all(map(len, options_m)):
        raise NoRoomError
    boxes = [_boxes(stage, cluster, axes_rad) for cluster in clusters]
    origins_m = np.zeros((1, 0, 2))  # (arrangements, clusters so far, 2)
    for n, own_m in enumerate(options_m):
        origins_m = origins_m[rng.integers(len(origins_m), size=_ARRANGEMENTS)]
        new_m = own_m[rng.integers(len(own_m), size=_ARRANGEMENTS)]
        for earlier in range(n):
            is_clear = ~_clashes(boxes[earlier], boxes[n], new_m - origins_m[:, earlier])
            origins_m, new_m = origins_m[is_clear], new_m[is_clear]
        if not len(new_m):
            raise NoRoomError
        origins_m = np.concatenate([origins_m, new_m[:, None]], axis=1)
    _stand(stage, clusters, (origins_m[0] @ to_axes.T).tolist())


def _allows(stage: Stage, cluster: Cluster, places_m: Floats) -> NDArray[np.bool_]:
    """Which origins keep a cluster on the surface and in the picture, and can be named."""
    surface, z_m, limits = stage.platform.area, stage.platform.z_m, [*cluster.limits]
    areas = [area for _, area in cluster.things] + cluster.grounded
    for turns in range(4):
        rad = surface.yaw_rad + turns * QUARTER_RAD
        limits.append((rad, surface.end_m(rad) - max(area.end_m(rad) for area in areas)))
    for outward_rad, at_floor_m, per_height in stage.picture_edges:
        most_m = max(
            area.end_m(outward_rad) - min(per_height * z_m, per_height * (z_m + height_m))
            for area, height_m in cluster.shown
        )
        limits.append((outward_rad, at_floor_m - most_m))
    headings_rad, ends_m = np.array(limits).T
    is_within = (places_m @ (np.cos(headings_rad), np.sin(headings_rad)) < ends_m).all(axis=1)
    nearest_m, farthest_m = stage.known_between_m(cluster.things[0][0], z_m)
    out_m = np.hypot(*(places_m - stage.eye_m[:2]).T)
    return is_within & (nearest_m < out_m) & (out_m < farthest_m)


def _boxes(stage: Stage, cluster: Cluster, axes_rad: float) -> tuple[Floats, Floats]:
    """The ends (n, 4) along four headings of its things, with what they hide, and of its gaps."""
    headings_rad = [axes_rad + turns * QUARTER_RAD for turns in range(4)]
    slope = _HIDING_SHARE * stage.rig.cos / stage.rig.sin
    hides = [slope * max(0, math.cos(rad - stage.gaze_rad)) for rad in headings_rad]
    areas = [area for _, area in cluster.things] + cluster.gaps
    ends_m = np.array([[area.end_m(rad) for rad in headings_rad] for area in areas])
    heights_m = [item.size_m[2] for item, _ in cluster.things]
    things_m = ends_m[: len(heights_m)] + np.outer(heights_m, hides) + _SPACING_M / 2
    return things_m, ends_m[len(heights_m) :]


def _clashes(
    first: tuple[Floats, Floats], second: tuple[Floats, Floats], offsets_m: Floats
) -> NDArray[np.bool_]:
    """At which offsets from the first cluster the second meets it. Gaps may be shared."""
    pairs = ((first[0], np.concatenate(second)), (first[1], second[0]))
    sums_m = [(own[:, None] + other[:, [2, 3, 0, 1]]).reshape(-1, 4) for own, other in pairs]
    east, north, west, south = np.concatenate(sums_m).T[..., None]
    x_m, y_m = offsets_m.T.copy()
    return ((x_m < east) & (y_m < north) & (x_m > -west) & (y_m > -south)).any(axis=0)


def _stand(stage: Stage, clusters: Sequence[Cluster], origins_m: list[list[float]]) -> None:
    layout, platform, gaps = stage.layout, stage.platform, []
    for cluster, origin_m in zip(clusters, origins_m, strict=True):
        named, area = cluster.things[0]
        if not stage.can_be_known(named, _moved(area, origin_m), platform.z_m):
            raise NoRoomError
        stage.cast.append(named.name)
        for item, area in cluster.things:
            needed(layout.stand(item, platform, *_moved(area, origin_m)[:2], area.yaw_rad))
        for area, _ in cluster.shown:
            stage.keep_in_sight(_moved(area, origin_m), platform.z_m)
        gaps += [_moved(area, origin_m) for area in cluster.gaps]
    for area in gaps:
        layout.reserve(area, platform.z_m, platform.z_m + 0.1)


def _moved(area: Footprint, by_m: Sequence[float]) -> Footprint:
    return area._replace(x_m=area.x_m + by_m[0], y_m=area.y_m + by_m[1])

"""The area of a room's floor.

The camera's loop and the number of things in view are drawn without regard to the area. The loop
lies anywhere in a room of any shape, so that the distance to one wall does not give the answer.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from groundgym.envs.questions.base import VIDEO_FRAMES, Draft, Settings
from groundgym.envs.questions.parts import Solution
from groundgym.envs.questions.rooms.tour import Tour
from groundgym.envs.questions.rooms.toured import MAX_ROOMS, TourQuestion
from groundgym.envs.questions.rooms.view import View, in_picture
from groundgym.envs.questions.solutions.narrator import Narrator
from groundgym.envs.questions.wordings.tours import ROOM_SIZE
from groundgym.scenes.camera import Camera
from groundgym.scenes.rooms.footprint import Footprint
from groundgym.scenes.rooms.layout import Furnishing, any_item
from groundgym.scenes.rooms.plans import (
    ROOM_KINDS,
    add_clutter,
    add_dressing,
    add_furniture,
    painted,
)
from groundgym.scenes.rooms.room import FLOORS
from groundgym.scenes.samplers import dice_from, fitted_camera, log_uniform

_AREAS_M2 = (6.0, 72.0)  # Wide enough that no constant earns an MRA of 0.3.
_TILED = ("tiles", "checker", "terracotta")
_MAX_ASPECTS = {"easy": 1.2, "medium": 2.0, "hard": 2.4}
_OBJECTS = {"easy": (10, 18), "medium": (12, 24), "hard": (16, 30)}
_CLEARANCE_M = 1.05  # From the loop's middle to a wall, whose foot would else be below the frame.
_MIN_FOOT_SHARE = 0.15
_FREE_ATTEMPTS = 8
_CLUTTER_ROUNDS = 8
_FREESTANDING = ("armchair", "chair", "coffee table", "dining table", "potted plant", "side table")
_NEARBY_M, _DARTS = (1.2, 2.2), 4


@dataclass(frozen=True)
class AreaQuery:
    def solve(self, sight: Tour) -> Solution | None:
        """The area, if the video shows where each of the walls meets the floor."""
        for wall in range(4):
            if not any(_foot_share(view, wall) >= _MIN_FOOT_SHARE for view in sight.views):
                return None
        x_m, y_m, _ = sight.views[0].room.size_m
        return Solution(f"{x_m * y_m:.2f}", [], {"sides_m": [x_m, y_m]})


class VideoRoomSize(TourQuestion):
    name = "video_room_size"
    answer_type = "numeric"
    summary = "the floor area of a room in a video"
    wordings = ROOM_SIZE
    is_about_the_whole = True
    largest_answer = _AREAS_M2[1]

    def drafts(self, rng: np.random.Generator, settings: Settings) -> Iterator[Draft]:
        dice, level = dice_from(rng), settings.difficulty
        area_m2 = round(log_uniform(dice, *_AREAS_M2), 1)
        floor, kind = dice.choice(_TILED), dice.choice(list(ROOM_KINDS))
        max_aspect = min(_MAX_ASPECTS[level.name], area_m2 / (2 * _CLEARANCE_M) ** 2)
        loop, total = _loop(dice, settings), dice.randint(*_OBJECTS[level.name])
        nearby = dice.randint(0, total // 2)
        for attempt in range(MAX_ROOMS):
            x_m = math.sqrt(area_m2 * log_uniform(dice, 1 / max_aspect, max_aspect))
            size_m = x_m, area_m2 / x_m, dice.uniform(2.4, 3.0)
            stray = 0 if level.name == "easy" else 1
            middle_m = [stray * dice.uniform(-1, 1) * (s / 2 - _CLEARANCE_M) for s in size_m[:2]]
            layout = Furnishing(dice, kind, size_m)
            walked = Footprint(middle_m[0], middle_m[1], 0.55, 0.55)
            if attempt >= _FREE_ATTEMPTS:  # A small room has to do without some of its furniture.
                layout.reserve(walked, 0, size_m[2])
                _keep_walls_in_sight(layout, *middle_m)
            add_furniture(layout, open_floor=level.name == "easy")
            if not layout.is_free(walked, 0, size_m[2]):
                continue
            layout.reserve(walked, 0, 0.1)
            _stand_nearby(layout, walked, nearby)
            add_dressing(layout)
            cameras = [_moved(camera, *middle_m) for camera in loop]
            _fill_to(layout, cameras, total)
            # A rug would hide the tiles, which give the scale.
            room = replace(painted(layout, settings.scene_id), floor=floor, rug=None)
            yield self.draft(AreaQuery(), f"{area_m2:.2f}", room, cameras, settings)

    def steps(self, query: AreaQuery, narrator: Narrator) -> Iterator[str]:
        tile_m = FLOORS[narrator.scene.floor].pattern_size_m
        long_m, short_m = sorted(narrator.question.metadata["sides_m"], reverse=True)
        yield narrator.say(
            "From wall to wall, the floor is about {long} tiles one way and {short} the other.",
            "I count about {long} tiles along the room and {short} across it.",
            long=f"{round(2 * long_m / tile_m) / 2:g}",
            short=f"{round(2 * short_m / tile_m) / 2:g}",
        )
        yield narrator.say(
            "At {tile:g} m a tile, that is about {long:.1f} m by {short:.1f} m.",
            "Each is {tile:g} m wide, so the sides are about {long:.1f} m and {short:.1f} m.",
            tile=tile_m,
            long=long_m,
            short=short_m,
        )
        yield narrator.say("The area is their product.", "Multiplying those gives the area.")


def _loop(dice: Random, settings: Settings) -> list[Camera]:
    """A whole turn about the origin, looking across it, and wide enough for a small room."""
    start_rad, sign = dice.uniform(0, math.tau), dice.choice((-1, 1))
    radius_m, eye_m = dice.uniform(0.25, 0.45), dice.uniform(1.35, 1.65)
    fov_y_deg, cameras = dice.uniform(60, 72), []
    for frame in range(VIDEO_FRAMES):
        heading = start_rad + sign * math.tau * frame / VIDEO_FRAMES + dice.uniform(-0.1, 0.1)
        ahead, drop = Footprint(0, 0, 0, 0, heading), math.tan(math.radians(dice.uniform(23, 29)))
        ends_m = (
            (*ahead.to_world(-radius_m, 0), eye_m),
            (*ahead.to_world(1 - radius_m, 0), eye_m - drop),
        )
        cameras.append(fitted_camera(*ends_m, fov_y_deg, settings.width, settings.height))
    return cameras


def _stand_nearby(layout: Furnishing, walked: Footprint, count: int) -> None:
    """Furniture around the loop, or a large room would be the one in which all looks small."""
    dice = layout.dice
    for name in dice.choices(_FREESTANDING, k=count):
        item = any_item(dice, name)
        for _ in range(_DARTS):
            aim = walked._replace(yaw_rad=dice.uniform(0, math.tau))
            place_m = aim.to_world(dice.uniform(*_NEARBY_M), 0)
            if layout.stand(item, layout.floor, *place_m, dice.uniform(0, math.tau)):
                break


def _fill_to(layout: Furnishing, cameras: list[Camera], total: int) -> None:
    """Have so many things in view. In a small room, much of what hangs is above every frame."""
    for _ in range(_CLUTTER_ROUNDS):
        centers_m = np.reshape([thing.center_m for thing in layout.objects], (-1, 3))
        framed = np.flatnonzero(np.any([in_picture(c, *c.project(centers_m)) for c in cameras], 0))
        if len(framed) >= total:
            del layout.objects[framed[total - 1] + 1 :]  # What stands on a thing comes after it.
            return
        add_clutter(layout, 1.5)


def _keep_walls_in_sight(layout: Furnishing, x_m: float, y_m: float) -> None:
    """Keep the floor clear from the loop's middle to some point of each wall."""
    for wall in range(4):
        heading = wall * math.pi / 2 + layout.dice.uniform(-0.5, 0.5)
        lane = Footprint(x_m, y_m, max(layout.size_m), 0.25, heading)
        center_m = lane.to_world(lane.half_x_m, 0)
        layout.reserve(Footprint(*center_m, *lane[2:]), 0, 0.1)


def _moved(camera: Camera, x_m: float, y_m: float) -> Camera:
    position_m, look_at_m = (
        (x + x_m, y + y_m, z) for x, y, z in (camera.position_m, camera.look_at_m)
    )
    return replace(camera, position_m=position_m, look_at_m=look_at_m)


def _foot_share(view: View, wall: int) -> float:
    """The share of a wall's skirting that a frame shows."""
    out_m, along_m = view.room.size_m[wall % 2] / 2 - 0.02, view.room.size_m[1 - wall % 2] / 2
    facing = Footprint(0, 0, 0, 0, wall * math.pi / 2)
    offsets_m = np.linspace(-0.95 * along_m, 0.95 * along_m, 20).tolist()
    return view.open_share(np.array([(*facing.to_world(out_m, m), 0.05) for m in offsets_m]))

"""Rows of things in which each is just beyond the last, so that any two neighbours could be asked.

The pair that is asked falls anywhere along its ladder. One of the two then tells on which side the
other is only where it is at an end.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial

from groundgym.envs.questions.rooms.framing import QUARTER_RAD, first_of, outline, point_at
from groundgym.envs.questions.rooms.stage import Stage
from groundgym.envs.questions.rooms.view import picture_agrees
from groundgym.scenes.catalogue import Item, make_item
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.rooms import RoomObject
from groundgym.scenes.rooms.footprint import Footprint
from groundgym.scenes.rooms.layout import Platform, any_item

# Stands an item one rung up (1) or down (-1) from a thing, or on the first if given none.
Step = Callable[[RoomObject | None, int, Item], RoomObject | None]

MIN_GAP_M = {False: 0.03, True: 0.07}  # On furniture, and on the floor.
_TRIES = 12  # For each rung.
_ASKEW_RAD = 0.15
_STANDS = (None, "cardboard box", "stool", "side table", "filing cabinet")
_MIN_RISE_M = 0.2  # Between the tops of neighbouring stands.
# Wide, as things at different heights are placed in depth by the feet of their stands.
_DEPTH_STEP_M = (0.46, 0.54)
_SHELF_HEIGHTS_M = (0.15, 1.95)


def climb(stage: Stage, step: Step, way: int, rungs: tuple[int, int]) -> None:
    """Fill a ladder from one end, with the subject one rung that way from the anchor.

    `rungs` are the fewest that will do, and the most. Easy has only the two.
    """
    dice, words, onward = stage.dice, stage.words, stage.dice.choice((-1, 1))
    fewest, most = (2, 2) if stage.is_easy else rungs
    names = stage.extras(words.peers)[: most - 2]
    place = dice.randint(0, len(names))
    names[place:place] = [words.anchor, str(words.subject)][:: way * onward]
    last = None
    for rung, name in enumerate(names):
        if not (last := first_of(_TRIES, partial(step, last, onward, stage.item(name)))):
            if rung < max(fewest, place + 2):
                raise NoRoomError
            return


def beyond(
    stage: Stage, things: Sequence[RoomObject], shape: Footprint, heading_rad: float, slack_m: float
) -> float:
    """The coordinate along a heading at which a shape is clear of some things, with a margin."""
    end_m = max(thing.footprint.end_m(heading_rad) for thing in things)
    gap_m = MIN_GAP_M[stage.words.on_floor] * stage.level.margin + stage.dice.uniform(0, slack_m)
    return end_m + gap_m + shape.reach_m(heading_rad)


def along_the_surface(
    stage: Stage, last: RoomObject | None, way: int, item: Item
) -> RoomObject | None:
    """A step toward the side that is asked. For a wall, also away from that side of its rival."""
    dice, words = stage.dice, stage.words
    yaw_rad = stage.natural_yaw_rad(item.name, stage.viewer_rad)
    shape = outline(item, yaw_rad + dice.uniform(-_ASKEW_RAD, _ASKEW_RAD))
    heading_rad = stage.viewer_rad + words.turn_rad + (way < 0) * math.pi
    headings_rad = (heading_rad, heading_rad - stage.rival_rad)
    size_m = max(item.size_m[:2])
    if last is None:
        run_rad = heading_rad - words.names_a_wall * stage.rival_rad / 2
        start_m = stage.anywhere_m() if stage.is_easy else stage.outset_m(run_rad, 0.6 * size_m)
        return stage.put(item, outline(item, shape.yaw_rad, start_m))
    slack_m = size_m * (0.8 if stage.is_easy else 0.1)
    place_m = [beyond(stage, [last], shape, rad, slack_m) for rad in headings_rad]
    if not words.names_a_wall:
        across_m = Footprint(0, 0, 0, 0).offset_m(last.footprint, headings_rad[1])
        place_m[1] = across_m + dice.uniform(-1.5, 1.5) * size_m
    area = outline(item, shape.yaw_rad, point_at(headings_rad, place_m))
    if words.frame == "camera" and not _agrees(stage, last, way, item, area, stage.platform.z_m):
        return None
    return stage.put(item, area)


def on_stands(stage: Stage, last: RoomObject | None, way: int, item: Item) -> RoomObject | None:
    """A step in depth, up or down to a stand of another height. So lower is not always nearer."""
    dice, last_m = stage.dice, last.position_m[2] if last else math.inf
    name = dice.choice([n for n in _STANDS if abs(_height_m(n) - last_m) > _MIN_RISE_M])
    stand = any_item(dice, name) if name else None
    z_m, place_m = _height_m(name), stage.anywhere_m()
    heading_rad = stage.gaze_rad + stage.words.turn_rad + (way < 0) * math.pi
    axes = Footprint(*(last.footprint[:2] if last else stage.aim_m), 0, 0, heading_rad)
    across_m = axes.offset_m(Footprint(*place_m, 0, 0), heading_rad + QUARTER_RAD)
    along_m = dice.uniform(*_DEPTH_STEP_M) * (1 if last else -dice.uniform(1.6, 2.6))
    place_m = axes.to_world(along_m, across_m)
    area = outline(item, stage.natural_yaw_rad(item.name), place_m)
    base = outline(stand, area.yaw_rad, place_m) if stand else area
    box = stage.can_be_known(item, area, z_m) and stage.open_box(base, 0, z_m + item.size_m[2])
    if not box or (last and not _agrees(stage, last, way, item, area, z_m)):
        return None
    platform = stage.layout.floor
    if stand:
        if not (owner := stage.layout.stand(stand, platform, *place_m, area.yaw_rad)):
            return None
        stage.keep_in_sight(base, 0)
        platform = Platform(owner, base.grown(0.02), z_m, math.inf)
    return stage.stand(item, area, platform, box)


def up_the_wall(stage: Stage, last: RoomObject | None, way: int, item: Item) -> RoomObject | None:
    """A step to a shelf of its own, wholly above or below the last thing."""
    dice, shelf = stage.dice, any_item(stage.dice, "wall shelf")
    board_m, outward_rad = shelf.supports[0].center_m[2], stage.wall * QUARTER_RAD
    gap_m = board_m + MIN_GAP_M[False] * stage.level.margin + dice.uniform(0, 0.03)
    is_rising = (way > 0) == (stage.words.relation == "above")
    if last is None:
        aim_m, out_m = (
            stage.rig.aim_height_m,
            dice.uniform(*(0, 0.3) if stage.is_easy else (0.75, 0.95)),
        )
        z_m = aim_m - out_m if is_rising else aim_m + out_m - item.size_m[2]
    elif is_rising:
        z_m = last.top_m + gap_m
    else:
        z_m = last.position_m[2] - gap_m - item.size_m[2]
    walls_rad = (outward_rad, outward_rad + QUARTER_RAD)
    along_m = Footprint(0, 0, 0, 0).offset_m(Footprint(*stage.aim_m, 0, 0), walls_rad[1])
    along_m += dice.uniform(-0.7, 0.7)
    shape = outline(item, stage.natural_yaw_rad(item.name, outward_rad))
    # At the shelf's edge, or the shelf would hide its foot from below.
    out_m = stage.layout.floor.area.reach_m(outward_rad) - shelf.size_m[0] + 0.005
    place_m = (out_m + shape.reach_m(outward_rad), along_m + dice.uniform(-0.35, 0.35))
    area = outline(item, shape.yaw_rad, point_at(walls_rad, place_m))
    fits = 2 * shape.reach_m(outward_rad) < shelf.size_m[0] - 0.01
    if not (fits and _SHELF_HEIGHTS_M[0] <= z_m <= _SHELF_HEIGHTS_M[1]):
        return None
    box = stage.can_be_known(item, area, z_m) and stage.open_box(area, z_m, z_m + item.size_m[2])
    if not (box and stage.layout.against(shelf, stage.wall, along_m, z_m - board_m)):
        return None
    return stage.stand(item, area, stage.layout.platforms[-1], box)


def _height_m(stand: str | None) -> float:
    return make_item(stand).size_m[2] if stand else 0.0


def _agrees(
    stage: Stage, last: RoomObject, way: int, item: Item, area: Footprint, z_m: float
) -> bool:
    pair_m = [(area.x_m, area.y_m, z_m + item.size_m[2] / 2), last.center_m]
    return picture_agrees(stage.camera, stage.words.relation, *pair_m[::way])

"""The order in which four things first come into view.

Above easy, the options differ only in the order of the first two things and of the last two. No
other set of four orders leaves two open whichever thing is overlooked. No frame shows
things of both pairs, and each pair enters in successive frames, so one frame seldom orders either.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations, product
from types import MappingProxyType

import numpy as np

from groundgym.envs.questions.base import LETTERS, VIDEO_FRAMES, Draft, Settings
from groundgym.envs.questions.parts import Sequences, Solution
from groundgym.envs.questions.rooms.tour import Tour
from groundgym.envs.questions.rooms.toured import MAX_ROOMS, TourQuestion, draw_kind
from groundgym.envs.questions.rooms.view import in_picture
from groundgym.envs.questions.rooms.walk import (
    SIDES_M,
    Floor,
    add_extras,
    draw_names,
    share_a_frame,
)
from groundgym.envs.questions.solutions.narrator import Narrator
from groundgym.envs.questions.tabletop.words import Description
from groundgym.envs.questions.wordings.tours import APPEARANCE_ORDER
from groundgym.scenes.camera import Camera
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.rooms.layout import lookalikes
from groundgym.scenes.rooms.plans import decorate, furnish
from groundgym.scenes.rooms.views import walk
from groundgym.scenes.samplers import dice_from

_ORDERS = list(permutations(range(4)))
_NEAR_MISSES = ((1, 0, 2, 3), (0, 1, 3, 2), (1, 0, 3, 2))
# Each frame's place on the walk, in half steps, and the frames in which the two pairs may start.
# Some double back, so that the order of the last appearances is another.
_PANS = (
    ((0, 2, 4, 6, 8, 10, 12, 14), ((0, 3), (0, 4), (1, 4), (1, 5), (2, 5), (2, 6), (3, 6))),
    ((4, 2, 0, 1, 3, 5, 7, 9), ((1, 6),)),
    ((2, 0, 1, 3, 5, 7, 9, 11), ((0, 5),)),
    ((0, 2, 4, 6, 8, 10, 9, 7), ((0, 3), (1, 4))),
)
_SHOTS: list[tuple[Sequence[int], Sequence[int]]] = [
    (places, (early, early + 1, late, late + 1))
    for places, starts in _PANS
    for early, late in starts
]
_SPREAD_RAD = 0.7  # To either side of a frame's heading.
_TRIES = 30


@dataclass(frozen=True)
class OrderQuery:
    names: tuple[Description, ...]  # As the question lists them.
    options: tuple[tuple[Description, ...], ...]

    def solve(self, sight: Tour) -> Solution | None:
        if not (things := sight.named(*self.names)):
            return None
        frames = [frame for thing in things if (frame := sight.entrance(thing.id)) is not None]
        if len(set(frames)) < len(things):
            return None
        order = tuple(self.names[n] for n in np.argsort(frames))
        if order not in self.options:
            return None
        return Solution(LETTERS[self.options.index(order)], things, {"first_frames": frames})


class VideoAppearanceOrder(TourQuestion):
    name = "video_appearance_order"
    answer_type = "choice"
    summary = "the order in which things first appear in a video of a room"
    wordings = APPEARANCE_ORDER
    parts = MappingProxyType({"options": Sequences()})

    def drafts(self, rng: np.random.Generator, settings: Settings) -> Iterator[Draft]:
        dice, level = dice_from(rng), settings.difficulty
        answer, kind, is_easy = dice.randrange(4), None, level.name == "easy"
        while not kind:
            listed = draw_names(dice, 4)
            kind = draw_kind(dice, listed[0], settings.split)
        names = dice.sample(listed, 4)
        orders = dice.sample(_ORDERS[1:] if is_easy else _NEAR_MISSES, 3)
        orders.insert(answer, _ORDERS[0])
        query = OrderQuery(
            tuple({"shape": name} for name in listed),
            tuple(tuple({"shape": names[n]} for n in order) for order in orders),
        )
        places, frames = dice.choice(_SHOTS)
        if is_easy:
            places, frames = _PANS[0][0], sorted(dice.sample(range(VIDEO_FRAMES), 4))
        reserved = {other for name in names for other in lookalikes(name)}
        for _ in range(MAX_ROOMS):
            path = walk(dice, 2 * VIDEO_FRAMES - 1, settings.width, settings.height)
            cameras = [path[place] for place in places]
            floor = Floor(furnish(dice, kind, without=reserved, open_floor=True, sides_m=SIDES_M))
            try:
                for name, frame in zip(names, frames, strict=True):
                    floor = _bring_in(floor, name, cameras, frame)
            except NoRoomError:
                continue
            things = floor.layout.objects[-4:]
            mixed = product(things[:2], things[2:])
            if not is_easy and any(share_a_frame(list(pair), cameras) for pair in mixed):
                continue
            add_extras(floor, level)
            room = decorate(floor.layout, settings.scene_id)
            yield self.draft(query, LETTERS[answer], room, cameras, settings)

    def steps(self, query: OrderQuery, narrator: Narrator) -> Iterator[str]:
        frames = narrator.question.metadata["first_frames"]
        for name, frame in zip(query.names, frames, strict=True):
            yield narrator.say(
                "The {name} first appears in frame {frame}.",
                "I first see the {name} in frame {frame}.",
                "The {name} comes into view in frame {frame}.",
                name=name,
                frame=frame + 1,
            )
        yield narrator.say(
            "Earliest first, that is the {order[0]}, {order[1]}, {order[2]} and {order[3]}.",
            "By frame, the order is {order[0]}, {order[1]}, {order[2]}, {order[3]}.",
            order=[query.names[n] for n in np.argsort(frames)],
        )


def _bring_in(floor: Floor, name: str, cameras: Sequence[Camera], frame: int) -> Floor:
    """The floor with an item that is wholly in a frame, and in none before it.

    The next two do not cut it, or one frame would tell it from a newer thing, which is whole.
    """
    x, y, _ = cameras[frame].cam_to_world[:3, 2]
    bearing_rad = math.atan2(y, x) - _SPREAD_RAD, math.atan2(y, x) + _SPREAD_RAD
    for _ in range(_TRIES):
        trial = Floor(floor.layout.copy())
        with suppress(NoRoomError):
            corners_m = trial.place(name, bearing_rad=bearing_rad).corners_m()
            inside = (in_picture(c, *c.project(corners_m)) for c in cameras[frame::-1])
            later = (in_picture(c, *c.project(corners_m)) for c in cameras[frame + 1 : frame + 3])
            is_new = next(inside).all() and not any(corners.any() for corners in inside)
            if is_new and all(corners.all() == corners.any() for corners in later):
                return trial
    raise NoRoomError

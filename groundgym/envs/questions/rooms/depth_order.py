"""Which of two marked points, or of two boxed things, is nearer to the camera.

The marks, the answer and what the flat picture suggests are drawn each on its own. Only the room
and the camera are drawn again, until the picture has such a pair.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.questions.base import LETTERS, Draft, Question, QuestionType, Settings
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.marks import APART_PX, POINT_SHAPES, Mark, draw_styles
from groundgym.envs.questions.parts import OneOf, Solution
from groundgym.envs.questions.rooms.snapshots import lived_in, snapshot
from groundgym.envs.questions.rooms.spots import Marked, MarkedView, Spot
from groundgym.envs.questions.solutions.narrator import Narrator, place_of
from groundgym.envs.questions.wordings.depth_order import DEPTH_ORDER, called
from groundgym.scenes.camera import Camera
from groundgym.scenes.relations import resolution_scale
from groundgym.scenes.rooms import Room
from groundgym.scenes.rooms.plans import decorate
from groundgym.scenes.samplers import dice_from

if TYPE_CHECKING:
    from groundgym.renderers import Render

_RELATIONS = ("nearer", "farther")
# Of the farther's distance to the nearer's. A wide step would put each at an end of the range.
_RATIOS = {"easy": (1.7, 9.0), "medium": (1.3, 1.6), "hard": (1.2, 1.4)}
_PAIRS = {"easy": (1,), "medium": (1, 2), "hard": (2, 3)}
# A and B are always their own options' letters. Without labels, the colours tell marks apart.
_LABELS = (*["ABCDEF"] * 4, "123456", "PQRSXY", "")
_BOXED_SHARE = 0.25
_ON_A_THING_SHARE = 0.6
_SHOTS_PER_ROOM = 4
_LOWER_PX = 8


@dataclass(frozen=True, kw_only=True)
class DepthQuery:
    first: Mark
    second: Mark
    relation: str

    @property
    def options(self) -> tuple[str, str]:
        return self.first.name, self.second.name

    def solve(self, sight: MarkedView) -> Solution | None:
        """The answer, if every measure of distance clearly agrees on it."""
        spots = sight.under(self.first), sight.under(self.second)
        near, far = sorted(spots, key=lambda spot: spot.ranges_m)
        if min(np.divide(far.ranges_m, near.ranges_m)) < _RATIOS["hard"][0]:
            return None
        answer = LETTERS[spots.index(near if self.relation == "nearer" else far)]
        things = [sight.room.objects[spot.owner] for spot in spots if spot.owner >= 0]
        distances_m = [round(spot.ranges_m[0], 3) for spot in spots]
        return Solution(answer, things, {"relation": self.relation, "distances_m": distances_m})


class _Plan(NamedTuple):
    """A problem but for its room. The flags are cues that must be wrong as often as right."""

    query: DepthQuery
    pairs: list[list[Mark]]  # The nearer of each first, and the asked pair before the others.
    ratios: tuple[float, float]
    near_is_lower: bool
    near_is_outer: tuple[bool, bool]  # For points: across the picture, and up or down it.
    near_is_larger: bool  # For boxes.
    on_things: tuple[bool, bool]  # The nearer point and the farther, or else on the room's shell.


class DepthOrder(QuestionType):
    name = "depth_order"
    answer_type = "choice"
    summary = "which of two marked points or boxed things is nearer to the camera"
    wordings = DEPTH_ORDER
    parts = MappingProxyType(
        {"first": Marked(), "second": Marked(), "relation": OneOf(*_RELATIONS)}
    )

    def answers(self, difficulty: Difficulty) -> tuple[str, ...]:
        return tuple(LETTERS[:2])

    def sight(self, scene: Any, cameras: Sequence[Camera], views: "Render") -> MarkedView:
        return MarkedView(scene, cameras[0], views[0])

    def things(self, scene: Any, sight: Any, query: Any) -> Sequence[Spot]:
        return list(sight.spots(query.first).values())

    def drafts(self, rng: np.random.Generator, settings: Settings) -> Iterator[Draft]:
        dice = dice_from(rng)
        plan = _draw_plan(dice, settings)
        while True:
            layout = lived_in(dice, settings)
            room = decorate(layout, settings.scene_id)
            for _ in range(_SHOTS_PER_ROOM):
                camera = snapshot(layout, settings)
                yield Draft(room, (camera,), partial(self._confirm, dice, plan, room, camera))

    def _confirm(
        self, dice: Random, plan: _Plan, room: Room, camera: Camera, views: "Render"
    ) -> Question | None:
        view, query = MarkedView(room, camera, views[0]), plan.query
        if not (marks := _place(dice, plan, view)):
            return None
        query = replace(query, first=marks[query.first.name], second=marks[query.second.name])
        if not (solution := query.solve(view)):
            return None
        shown = tuple(marks[name] for name in sorted(marks))
        solution.metadata["marks"] = [asdict(mark) for mark in shown]
        return replace(self.pose(query, solution), marks=shown)

    def steps(self, query: DepthQuery, narrator: Narrator) -> Iterator[str]:
        view, marks = narrator.sight, (query.first, query.second)
        for mark in marks:
            spot, size_px = view.under(mark), (view.camera.width, view.camera.height)
            sentence = narrator.say(
                "{mark} is {on}the {surface}, {where}, about {distance:.1f} m away.",
                "{mark}, {where}, is {on}the {surface}, some {distance:.1f} m from the camera.",
                mark=called(mark),
                on="" if mark.shape == "box" else "on ",
                surface=view.surface(spot),
                where=place_of(*np.divide(mark.center_px, size_px)),
                distance=spot.ranges_m[0],
            )
            yield sentence[0].upper() + sentence[1:]
        yield narrator.say(
            "So {mark} is the {relation} one.",
            "That makes {mark} the {relation} of the two.",
            mark=called(marks[LETTERS.index(narrator.question.answer)]),
            relation=query.relation,
        )


def _draw_plan(dice: Random, settings: Settings) -> _Plan:
    is_boxed, level = dice.random() < _BOXED_SHARE, settings.difficulty.name
    count = 2 if is_boxed else 2 * dice.choice(_PAIRS[level])
    labels = "" if is_boxed and dice.random() < 0.5 else dice.choice(_LABELS)
    styles = draw_styles(
        dice,
        "box" if is_boxed else dice.choice(POINT_SHAPES),
        labels[:count] or [""] * count,
        resolution_scale(settings.width, settings.height),
    )
    pairs = dice.sample([styles[n : n + 2] for n in range(0, count, 2)], count // 2)
    return _Plan(
        query=DepthQuery(first=pairs[0][0], second=pairs[0][1], relation=dice.choice(_RELATIONS)),
        pairs=[dice.sample(pair, 2) for pair in pairs],
        ratios=_RATIOS[level],
        near_is_lower=dice.random() < 0.5,
        near_is_outer=(dice.random() < 0.5, dice.random() < 0.5),
        near_is_larger=dice.random() < 0.5,
        on_things=(dice.random() < _ON_A_THING_SHARE, dice.random() < _ON_A_THING_SHARE),
    )


def _place(dice: Random, plan: _Plan, view: MarkedView) -> dict[str, Mark] | None:
    """The marks by name. A matrix here has a row for the nearer and a column for the farther."""
    if not (spots := list(view.spots(plan.query.first).values())):
        return None
    ranges_m, (least, most) = np.array([spot.ranges_m for spot in spots]), plan.ratios
    apart, log_m = _apart(spots, view.scale), np.log(ranges_m[:, 0])
    fits = apart & (ranges_m[:, 0] < most * ranges_m[:, :1])
    for range_m in ranges_m.T:
        fits &= range_m >= least * range_m[:, None]
    marks: dict[str, Mark] = {}
    for pair in plan.pairs:
        near, far = np.nonzero(fits if marks else fits & _cued(spots, plan, view))
        if not len(near):
            return None
        # Every depth is as likely as the next, however little of the picture is at it.
        bands = np.floor(4 * (log_m[near] + log_m[far]))
        n = dice.choice(np.flatnonzero(bands == dice.choice(np.unique(bands).tolist())).tolist())
        for style, row in zip(pair, (near[n], far[n]), strict=True):
            marks[style.name] = spots[row].marked(style)
            fits &= apart[row] & apart[row, :, None]
    return marks


def _apart(spots: list[Spot], scale: float) -> NDArray[np.bool_]:
    across, down = (abs(px - px[:, None]) for px in np.array([s.center_px for s in spots]).T)
    apart = across**2 + down**2 > (APART_PX * scale) ** 2
    if spots[0].half_size_px:
        wide, high = (px + px[:, None] for px in np.array([s.half_size_px for s in spots]).T)
        apart &= (across > wide) | (down > high)
    return np.asarray(apart)


def _cued(spots: list[Spot], plan: _Plan, view: MarkedView) -> NDArray[np.bool_]:
    x_px, y_px = np.array([spot.center_px for spot in spots]).T
    fits = (y_px[:, None] - y_px) * (1 if plan.near_is_lower else -1) > _LOWER_PX * view.scale
    if spots[0].half_size_px:
        cues = [(np.array([spot.area_px for spot in spots]), plan.near_is_larger)]
    else:
        offsets_px = abs(x_px - view.camera.width / 2), abs(y_px - view.camera.height / 2)
        cues = list(zip(offsets_px, plan.near_is_outer, strict=True))
        near, far = (np.array([s.owner >= 0 for s in spots]) == on for on in plan.on_things)
        fits &= near[:, None] & far
    for cue, holds in cues:
        fits &= (cue[:, None] > cue) == holds
    return np.asarray(fits)

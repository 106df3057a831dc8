"""Which of two marked points, or of two boxed things, is nearer to the camera.

The marks, the answer and what the flat picture suggests are drawn each on its own. Only the room
and the camera are drawn again, until the picture has such a pair.
"""

import itertools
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
from groundgym.envs.questions.marks import APART_PX, INKS, POINT_SHAPES, Mark, draw_styles
from groundgym.envs.questions.parts import OneOf, Solution
from groundgym.envs.questions.rooms.snapshots import lived_in, snapshot
from groundgym.envs.questions.rooms.spots import Marked, MarkedView, Spot, Spots
from groundgym.envs.questions.solutions.narrator import Narrator
from groundgym.envs.questions.wordings.depth_order import DEPTH_ORDER
from groundgym.scenes.camera import Camera
from groundgym.scenes.primitives import Floats
from groundgym.scenes.relations import resolution_scale
from groundgym.scenes.rooms import Room
from groundgym.scenes.rooms.plans import decorate
from groundgym.scenes.samplers import dice_from, log_uniform

if TYPE_CHECKING:
    from groundgym.renderers import Render

_RELATIONS = ("nearer", "farther")
# Of the farther's distance to the nearer's. A wide step would put each at an end of the range.
_RATIOS = {"easy": (1.7, 9.0), "medium": (1.3, 1.7), "hard": (1.22, 1.5)}
_PAIRS = {"easy": (1,), "medium": (2, 3, 4), "hard": (3, 4)}
# A and B are always their own options' letters. Without labels, the colours tell marks apart.
_LABELS = (*["ABCDEFGH"] * 7, "12345678", "PQRSTXYZ", "")
_BOXED_SHARE = 0.15
_ON_A_THING_SHARE = 0.6
_SHOTS_PER_ROOM = 12
_TRIES, _TIED_LOG = 100, 0.1  # For each further pair.
_DISTANCES_M = (1.0, 6.0)
_LOWER_SHARE = 0.03  # Of the picture's height.
# How far a pair may be from its plan, across, down and in distance, and how each miss eases that.
_OFF_SHARES, _OFF_LOG, _EASING = (0.34, 0.2), 0.4, 0.1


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
    """A problem but for its room. What is given for two marks has the nearer first."""

    query: DepthQuery
    pairs: list[list[Mark]]  # The asked pair comes before the others.
    ratios: tuple[float, float]
    places: Floats  # (2, 2): about where the two are to show, as shares of the picture.
    distance_m: float  # About how far off they are to be.
    on_things: tuple[bool, bool]  # For points, which are otherwise on a wall, floor or ceiling.
    near_is_larger: bool  # For boxes.


class DepthOrder(QuestionType):
    name = "depth_order"
    answer_type = "choice"
    summary = "which of two marked points or boxed things is nearer to the camera"
    wordings = DEPTH_ORDER
    is_choosy = True
    parts = MappingProxyType(
        {"first": Marked(), "second": Marked(), "relation": OneOf(*_RELATIONS)}
    )

    def answers(self, difficulty: Difficulty) -> tuple[str, ...]:
        return tuple(LETTERS[:2])

    def sight(self, scene: Any, cameras: Sequence[Camera], views: "Render") -> MarkedView:
        return MarkedView(scene, cameras[0], views[0])

    def things(self, scene: Any, sight: Any, query: Any) -> Sequence[Spot]:
        return list(sight.spots(query.first))

    def drafts(self, rng: np.random.Generator, settings: Settings) -> Iterator[Draft]:
        dice = dice_from(rng)
        plan = _draw_plan(dice, settings)
        for shot in itertools.count():
            if shot % _SHOTS_PER_ROOM == 0:
                layout = lived_in(dice, settings, plan.distance_m)
                room = decorate(layout, settings.scene_id)
            if camera := snapshot(layout, settings, plan.distance_m, layout.objects):
                confirm = partial(self._confirm, dice, plan, 1 + _EASING * shot, room, camera)
                yield Draft(room, (camera,), confirm)

    def _confirm(
        self, dice: Random, plan: _Plan, slack: float, room: Room, camera: Camera, views: "Render"
    ) -> Question | None:
        view, query = MarkedView(room, camera, views[0]), plan.query
        if not (marks := _place(dice, plan, slack, view)):
            return None
        query = replace(query, first=marks[query.first.name], second=marks[query.second.name])
        if not (solution := query.solve(view)):
            return None
        shown = tuple(marks[name] for name in sorted(marks))
        solution.metadata["marks"] = [asdict(mark) for mark in shown]
        return replace(self.pose(query, solution), marks=shown)

    def steps(self, query: DepthQuery, narrator: Narrator) -> Iterator[str]:
        # Every mark is ranked, so that a picture teaches more than the one bit that is asked.
        marks = sorted(narrator.question.marks, key=lambda m: narrator.sight.under(m).ranges_m)
        names = [mark.name for mark in marks]
        near, far = sorted(query.options, key=names.index)
        yield narrator.say(
            "From near to far, the marks are {names}.",
            "Nearest first, I see {names}.",
            names=", ".join(names),
        )
        yield narrator.say(
            "There, {near} comes before {far}, so the {relation} one is {mark}.",
            "As {near} comes before {far}, the {relation} is {mark}.",
            near=near,
            far=far,
            relation=query.relation,
            mark=near if query.relation == "nearer" else far,
        )


def _draw_plan(dice: Random, settings: Settings) -> _Plan:
    is_boxed, level = dice.random() < _BOXED_SHARE, settings.difficulty.name
    count = 2 if is_boxed else 2 * dice.choice(_PAIRS[level])
    labels = "" if is_boxed and dice.random() < 0.5 else dice.choice(_LABELS)
    count = min(count, len(labels or INKS))
    styles = draw_styles(
        dice,
        "box" if is_boxed else dice.choice(POINT_SHAPES),
        labels[:count] or [""] * count,
        resolution_scale(settings.width, settings.height),
    )
    pairs = dice.sample([styles[n : n + 2] for n in range(0, count, 2)], count // 2)
    middle, step = dice.uniform(0.27, 0.73), dice.choice((-1, 1)) * dice.uniform(0.04, 0.18)
    return _Plan(
        query=DepthQuery(first=pairs[0][0], second=pairs[0][1], relation=dice.choice(_RELATIONS)),
        pairs=[dice.sample(pair, 2) for pair in pairs],
        ratios=_RATIOS[level],
        places=np.array([(dice.uniform(0.07, 0.93), middle + way * step) for way in (1, -1)]),
        distance_m=log_uniform(dice, *_DISTANCES_M),
        on_things=(dice.random() < _ON_A_THING_SHARE, dice.random() < _ON_A_THING_SHARE),
        near_is_larger=dice.random() < 0.5,
    )


def _place(dice: Random, plan: _Plan, slack: float, view: MarkedView) -> dict[str, Mark] | None:
    """The marks by name. A matrix here has a row for the nearer and a column for the farther."""
    spots = view.spots(plan.query.first)
    found = _best_pairs(spots, plan, slack, view)
    if not len(found):
        return None
    apart = _apart(spots, spots, view.scale)
    fits = apart & _in_ratio(spots, spots, plan)
    marks: dict[str, Mark] = {}
    rows: list[int] = []
    for pair in plan.pairs:
        if not len(found):
            return None
        tries = [divmod(n, len(spots)) for n in dice.choices(found, k=_TRIES if rows else 1)]
        rows += tries[_ranking_flaws(spots, [[*rows, *each] for each in tries]).argmin()]
        for style, row in zip(pair, rows[-2:], strict=True):
            marks[style.name] = spots[row].marked(style)
            fits &= apart[row] & apart[row, :, None]
        found = np.flatnonzero(fits)
    return marks


def _best_pairs(spots: Spots, plan: _Plan, slack: float, view: MarkedView) -> NDArray[np.intp]:
    """The flat indices of the pairs that are nearest to the plan, if that is within the slack."""
    size_px = view.camera.width, view.camera.height
    # Squared, as all misfits are. Most views have no pair, so each end is narrowed down first.
    misfits = np.square((spots.center_px / size_px - plan.places[:, None]) / _OFF_SHARES).sum(2)
    may_be = misfits <= slack**2
    if not spots.half_size_px.size:
        may_be &= (spots.owner >= 0) == np.array(plan.on_things)[:, None]
    rows, columns = map(np.flatnonzero, may_be)
    near, far = spots.select(rows), spots.select(columns)
    fits = _in_ratio(near, far, plan)
    if fits.any():
        fits &= _apart(near, far, view.scale) & _is_cued(near, far, plan, size_px)
    rows, columns = (own[n] for own, n in zip((rows, columns), fits.nonzero(), strict=True))
    logs = np.log(spots.ranges_m[:, 0] / plan.distance_m) / (2 * _OFF_LOG)
    both = misfits[0, rows] + misfits[1, columns] + (logs[rows] + logs[columns]) ** 2
    return np.asarray(rows * len(spots) + columns)[both <= both.min(initial=slack**2)]


def _ranking_flaws(spots: Spots, choices: list[list[int]]) -> Floats:
    """For each choice of marks: its near ties, and how well height in the picture would rank it.

    The solution ranks them all, and would otherwise teach that the lower is the nearer.
    """
    table = np.array([np.log(spots.ranges_m[:, 0]), spots.center_px[:, 1]])[:, choices]
    farther, lower = table[..., None] - table[:, :, None]
    farther[:, :2, :2] = 0  # The asked pair has its own plan.
    is_tied = abs(farther) < _TIED_LOG
    agreement = (np.sign(farther * lower) * ~is_tied).sum(axis=(1, 2))
    return np.asarray(abs(agreement) + is_tied.sum(axis=(1, 2)), float)


def _in_ratio(near: Spots, far: Spots, plan: _Plan) -> NDArray[np.bool_]:
    least, most = plan.ratios
    fits = far.ranges_m[:, 0] < most * near.ranges_m[:, :1]
    for near_m, far_m in zip(near.ranges_m.T, far.ranges_m.T, strict=True):
        fits &= far_m >= least * near_m[:, None]
    return fits


def _apart(near: Spots, far: Spots, scale: float) -> NDArray[np.bool_]:
    across, down = (abs(near.center_px[:, n, None] - far.center_px[:, n]) for n in (0, 1))
    apart = across**2 + down**2 > (APART_PX * scale) ** 2
    if near.half_size_px.size:
        wide, high = (near.half_size_px[:, n, None] + far.half_size_px[:, n] for n in (0, 1))
        apart &= (across > wide) | (down > high)
    return np.asarray(apart)


def _is_cued(near: Spots, far: Spots, plan: _Plan, size_px: tuple[int, int]) -> NDArray[np.bool_]:
    """Whether the flat picture suggests what the plan has it suggest."""
    nearer, farther = (near.center_px / size_px).T[..., None], (far.center_px / size_px).T
    downward = np.sign(plan.places[0, 1] - plan.places[1, 1])
    is_cued = (nearer[1] - farther[1]) * downward > _LOWER_SHARE
    if near.half_size_px.size:
        is_cued &= (near.area_px[:, None] > far.area_px) == plan.near_is_larger
    else:
        # Side walls and the floor would make the outer point the nearer.
        for n, (first, second) in enumerate(abs(plan.places.T - 0.5)):
            is_cued &= (abs(nearer[n] - 0.5) > abs(farther[n] - 0.5)) == (first > second)
    return np.asarray(is_cued)

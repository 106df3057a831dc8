"""Which of four marks in a second view is on the place that is marked in the first.

All four places show in both views, close together, and each view has them in a part of its own.
So any could have been asked, and where the first mark is says little of where its match is.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np

from groundgym.envs.questions.base import LETTERS, Draft, Question, QuestionType, Settings
from groundgym.envs.questions.marks import POINT_SHAPES, Mark, draw_styles
from groundgym.envs.questions.parts import Name, Options, Solution
from groundgym.envs.questions.rooms.snapshots import aimed, can_stand, lived_in
from groundgym.envs.questions.rooms.spots import MarkedView, Spot
from groundgym.envs.questions.solutions.narrator import Narrator, place_of
from groundgym.envs.questions.wordings.correspondence import CORRESPONDENCE
from groundgym.envs.questions.wordings.depth_order import Called
from groundgym.scenes.camera import Camera
from groundgym.scenes.primitives import Floats, Vec3
from groundgym.scenes.relations import resolution_scale
from groundgym.scenes.rooms import Room
from groundgym.scenes.rooms.layout import Furnishing
from groundgym.scenes.rooms.plans import decorate
from groundgym.scenes.samplers import dice_from, fitted_fov_y_deg

if TYPE_CHECKING:
    from groundgym.renderers import Render

_TURN_DEG = {"easy": (8, 20), "medium": (20, 45), "hard": (40, 70)}  # About what both views show.
_LABELS = ("ABCD", "ABCD", "ABCD", "1234", "PQRS", "")
_DISTANCES_M = (1.5, 3.2)
_AIM_SHARES = (0.74, 0.66)  # Of the picture's width and height, within which the aim may show.
_APART_M = 0.25
_APART_PX, _REACH_PX = 26, 62  # At 320x240: from each other, and from the aim.
_SAME_M = 0.08
# A source at one side of its picture favours the candidate at that side, unless many such go.
_DROPPED_SHARE, _MAX_ASIDE = 0.4, 0.35
_MAX_AIM_M = 1.3
_SHOTS_PER_ROOM = 12
_DARTS = 60

Views = tuple[MarkedView, MarkedView]


@dataclass(frozen=True, kw_only=True)
class MatchQuery:
    source: Mark
    candidates: tuple[Mark, ...]

    @property
    def options(self) -> list[str]:
        return [mark.name for mark in self.candidates]

    def solve(self, sight: Views) -> Solution | None:
        """The one candidate that is where the source is."""
        source, *spots = (_under(sight, mark) for mark in (self.source, *self.candidates))
        gaps_m = [math.dist(source.center_m, spot.center_m) for spot in spots]
        if sum(gap_m < _SAME_M for gap_m in gaps_m) != 1:
            return None
        return Solution(LETTERS[int(np.argmin(gaps_m))], [sight[0].room.objects[source.owner]])


class Source(Name):
    """The first view's mark, which could have been on any candidate's place."""

    def variants(self, sight: Any, query: Any, name: str) -> Iterable[Any]:
        sources = _spots(sight, query)[len(query.candidates) :]
        return (replace(query, source=spot.marked(query.source)) for spot in sources)

    def things(self, sight: Any, query: Any, name: str) -> Sequence[Spot]:
        sources = _spots(sight, query)[len(query.candidates) :]
        return [spot for spot in sources if spot.center_px == query.source.center_px]


class Candidates(Options):
    def things(self, sight: Any, query: Any, name: str) -> Sequence[Spot]:
        return _spots(sight, query)[: len(query.candidates)]


class Correspondence(QuestionType):
    name = "correspondence"
    answer_type = "choice"
    summary = "which of four marks in a second view is on the place marked in the first"
    modality = "video"
    video_frames = 2
    wordings = CORRESPONDENCE
    is_choosy = True
    parts = MappingProxyType({"source": Source(), "candidates": Candidates()})

    def sight(self, scene: Any, cameras: Sequence[Camera], views: "Render") -> Any:
        return MarkedView(scene, cameras[0], views[0]), MarkedView(scene, cameras[1], views[1])

    def things(self, scene: Any, sight: Any, query: Any) -> Sequence[Spot]:
        return _spots(sight, query)

    def drafts(self, rng: np.random.Generator, settings: Settings) -> Iterator[Draft]:
        dice = dice_from(rng)
        answer, labels = dice.randrange(4), dice.choice(_LABELS)
        names = ["REF", *labels] if labels else [""] * 5
        scale = resolution_scale(settings.width, settings.height)
        styles = draw_styles(dice, dice.choice(POINT_SHAPES), names, 0.85 * scale)
        while True:
            layout = lived_in(dice, settings, _DISTANCES_M[1])
            room = decorate(layout, settings.scene_id)
            for _ in range(_SHOTS_PER_ROOM):
                aim_m = dice.choice(room.objects).center_m
                if aim_m[2] < _MAX_AIM_M and (cameras := _two_views(layout, settings, aim_m)):
                    confirm = partial(self._confirm, dice, styles, answer, aim_m, room, cameras)
                    yield Draft(room, cameras, confirm)

    def _confirm(
        self,
        dice: Random,
        styles: list[Mark],
        answer: int,
        aim_m: Vec3,
        room: Room,
        cameras: tuple[Camera, ...],
        views: "Render",
    ) -> Question | None:
        sight = self.sight(room, cameras, views)
        if not (places := _shared_places(dice, sight, aim_m)):
            return None
        outward_px = np.array([second.center_px for _, second in places])
        outward_px -= outward_px.mean(axis=0)
        aside = np.divide(places[answer][0].center_px, (cameras[0].width, cameras[0].height)) - 0.5
        is_favoured = (outward_px @ aside).argmax() == answer
        if abs(aside).max() > _MAX_ASIDE or (is_favoured and dice.random() < _DROPPED_SHARE):
            return None
        candidates = [  # Outward, a label covers no other mark.
            replace(spot.marked(style), frame=1, label_rad=math.atan2(y_px, x_px))
            for style, (_, spot), (x_px, y_px) in zip(styles[1:], places, outward_px, strict=True)
        ]
        query = MatchQuery(source=places[answer][0].marked(styles[0]), candidates=tuple(candidates))
        if not all(each.solve(sight) for each in Source().variants(sight, query, "source")):
            return None
        marks, solution = (query.source, *candidates), query.solve(sight)
        if not solution:
            return None
        solution.metadata["marks"] = [asdict(mark) for mark in marks]
        return replace(self.pose(query, solution), marks=marks)

    def steps(self, query: MatchQuery, narrator: Narrator) -> Iterator[str]:
        match, camera = (
            query.candidates[LETTERS.index(narrator.question.answer)],
            narrator.cameras[0],
        )
        before, after = (
            place_of(*np.divide(mark.center_px, (camera.width, camera.height)))
            for mark in (query.source, match)
        )
        yield narrator.say(
            "In the first frame, {source} is on the {thing}, {where}.",
            "The first frame has {source} {where}, on the {thing}.",
            thing=narrator.things[0].name,
            where=before,
        )
        yield narrator.say(
            "In the second frame, that part of the {thing} is {where}, under {match}.",
            "The second frame shows the same part of the {thing} {where}, at {match}.",
            thing=narrator.things[0].name,
            where=after,
            match=Called(match),
        )


def _under(sight: Views, mark: Mark) -> Spot:
    return sight[mark.frame].points_at(np.array([mark.center_px]))[0]


def _spots(sight: Views, query: MatchQuery) -> list[Spot]:
    """The candidates, and then the same places in the first view."""
    seconds = [_under(sight, mark)._replace(frame=1) for mark in query.candidates]
    firsts = sight[0].points_at(sight[0].camera.project([spot.center_m for spot in seconds])[0])
    return [spot._replace(id=n) for n, spot in enumerate([*seconds, *firsts])]


def _two_views(layout: Furnishing, settings: Settings, aim_m: Vec3) -> tuple[Camera, ...] | None:
    dice, turns_deg = layout.dice, _TURN_DEG[settings.difficulty.name]
    for _ in range(_DARTS):
        start_rad, distance_m = dice.uniform(0, math.tau), dice.uniform(*_DISTANCES_M)
        turn_rad = dice.choice((-1, 1)) * math.radians(dice.uniform(*turns_deg))
        eyes_m = []
        for rad in (start_rad, start_rad + turn_rad):
            out_m = distance_m * dice.uniform(0.85, 1.2)
            x_m, y_m = aim_m[0] + out_m * math.cos(rad), aim_m[1] + out_m * math.sin(rad)
            eyes_m.append((x_m, y_m, dice.uniform(1.1, 1.9)))
        if all(can_stand(layout, eye_m) for eye_m in eyes_m):
            lens_deg = dice.uniform(48, 62)
            return tuple(_looking(dice, settings, eye_m, aim_m, lens_deg) for eye_m in eyes_m)
    return None


def _looking(dice: Random, settings: Settings, eye_m: Vec3, aim_m: Vec3, lens_deg: float) -> Camera:
    """A camera that has the aim anywhere but at its picture's edge."""
    (x_m, y_m, z_m), half = np.subtract(aim_m, eye_m).tolist(), math.tan(math.radians(lens_deg) / 2)
    across, down = (dice.uniform(-share, share) * half for share in _AIM_SHARES)
    heading_rad = math.atan2(y_m, x_m) + math.atan(across * 4 / 3)
    pitch_rad = math.atan2(-z_m, math.hypot(x_m, y_m)) + math.atan(down)
    fov_y_deg = fitted_fov_y_deg(lens_deg, settings.width, settings.height)
    return aimed(dice, eye_m, heading_rad, pitch_rad, fov_y_deg, settings)


def _shared_places(dice: Random, sight: Views, aim_m: Vec3) -> list[tuple[Spot, Spot]] | None:
    """Four places about the aim, as each view has them. A bare wall or floor has no landmarks."""
    (first, second), rng = sight, np.random.default_rng(dice.getrandbits(64))
    offsets = np.sqrt(rng.random(150)) * np.exp(1j * rng.uniform(0, math.tau, 150))
    offsets_px = _REACH_PX * second.scale * np.column_stack([offsets.real, offsets.imag])
    at_px = second.camera.project(aim_m)[0] + offsets_px
    after = second.points_at(at_px[second.is_smooth(at_px)])
    after = after.select(after.owner >= 0)
    if len(after) < 4:
        return None
    at_px = first.camera.project(after.center_m)[0]
    shows = first.is_smooth(at_px)
    before, after = first.points_at(at_px[shows]), after.select(shows)
    is_left = before.owner == after.owner
    is_left &= _lengths(before.center_m - after.center_m) < _SAME_M
    rows: list[int] = []
    while len(rows) < 4:
        if not is_left.any():
            return None
        rows.append(row := int(is_left.argmax()))
        for own in (before, after):
            is_left &= _lengths(own.center_m - own.center_m[row]) > _APART_M
            is_left &= _lengths(own.center_px - own.center_px[row]) > _APART_PX * first.scale
    return [(before[row], after[row]) for row in dice.sample(rows, 4)]


def _lengths(vectors: Floats) -> Floats:
    return np.asarray(np.linalg.norm(vectors, axis=1))

"""Where one object lies for someone at a second who faces a third, when no frame shows all three.

The objects are placed first. The three are then drawn with weights under which any two of them,
or the frames that show them, say as little of the answer as the places allow.
"""

import cmath
import math
from functools import partial
from random import Random
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.questions.base import LETTERS, VIDEO_FRAMES
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.parts import Name
from groundgym.envs.questions.tabletop.cast import name_among
from groundgym.envs.questions.tabletop.ego_direction import EgoQuery
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Asked
from groundgym.envs.questions.tabletop.videos.filmed import FilmedQuestion, ShotPlan
from groundgym.envs.questions.tabletop.videos.paths import loop, track
from groundgym.envs.questions.tabletop.videos.shot import Shot
from groundgym.envs.questions.tabletop.words import Look
from groundgym.envs.questions.wordings.directions import EGO_DIRECTION
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.primitives import Floats
from groundgym.scenes.relations import QUADRANTS

_AXIS_MARGIN_DEG = 19
_LEAST_M = 1.5  # From the standing point to either other object.
# Each ring's radii, as multiples of the camera's loop's. Only from the inner is much behind one.
_INNER, _OUTER = (0.3, 0.75), (1.35, 1.8)
_INNER_SHARE = 0.37
_LAGS = 4  # Classes of how far apart two objects show in the video.
_ROUNDS, _STEP = 30, 0.55
_SIGHTINGS_STRESS = 1.3  # Against about 1 for each pair.

Indices = NDArray[np.intp]


class FilmedEgoDirection(FilmedQuestion):
    name = "video_ego_direction"
    answer_type = "choice"
    summary = "the direction of an object from another's point of view, across frames"
    wordings = EGO_DIRECTION
    parts = MappingProxyType({"standing": Name(), "facing": Name(), "target": Name()})

    def plan(self, dice: Random, level: Difficulty) -> ShotPlan:
        quadrant = dice.randrange(len(QUADRANTS))
        looks = self.draw_looks(dice, level)
        is_easy = level.name == "easy"

        def arrange(shot: Shot) -> Asked:
            if is_easy:
                shot.scatter(looks)
            else:
                inner = round(_INNER_SHARE * len(looks))
                _stand_in_a_ring(shot, [look | {"size": "small"} for look in looks[:inner]], _INNER)
                _stand_in_a_ring(shot, looks[inner:], _OUTER)
            triples, quadrants = _fair_triples(shot, _AXIS_MARGIN_DEG * level.margin)
            if len(set(quadrants.tolist())) < len(QUADRANTS):
                raise NoRoomError
            weights = _balanced(_clues(shot, triples), quadrants) * (quadrants == quadrant)
            (triple,) = dice.choices(triples.tolist(), weights.tolist())
            placed = [dict(spot.look) for spot in shot.spots]
            names = (name_among(placed[n], placed) for n in triple)
            return Asked(EgoQuery(*names), LETTERS[quadrant])

        return ShotPlan(
            None,
            LETTERS[quadrant],
            arrange,
            (),
            shoot=lambda: (track if is_easy else loop)(dice, level, level.video_view_m),
        )

    def propose(self, dice: Random, sight: Sight) -> EgoQuery | None:
        names = sight.draw_names(dice, 3)
        return EgoQuery(*names) if names else None


def _stand_in_a_ring(shot: Shot, looks: list[Look], radii: tuple[float, float]) -> None:
    """Spread objects about evenly around a ring of the same shape as the camera's loop."""
    dice, (across_m, deep_m, _) = shot.dice, np.abs(shot.poses).max(axis=0).tolist()

    def aim(slot: float) -> tuple[float, float]:
        angle_rad = math.tau * (slot + dice.uniform(-0.4, 0.4)) / len(looks)
        place = cmath.rect(dice.uniform(*radii), angle_rad)
        return across_m * place.real, deep_m * place.imag

    start = dice.random()
    for n, look in enumerate(looks):
        shot.place(look, partial(aim, start + n))


def _fair_triples(shot: Shot, margin_deg: float) -> tuple[Indices, Indices]:
    """Each (standing, facing, target) that spans frames and is clear of the axes; its quadrant."""
    places = np.array([complex(*spot.position_m[:2]) for spot in shot.spots])
    legs = places - places[:, None]
    turns = legs[:, None, :] * legs[:, :, None].conj()
    is_long, seen = np.abs(legs) > _LEAST_M, shot.glimpses()
    is_fair = is_long[:, None, :] & is_long[:, :, None]
    off_axis = np.minimum(np.abs(turns.real), np.abs(turns.imag))
    is_fair &= off_axis > math.sin(math.radians(margin_deg)) * np.abs(turns)
    is_fair &= ~((seen[:, None] & seen) @ seen.T)
    return np.argwhere(is_fair), 2 * (turns.real[is_fair] < 0) + (turns.imag[is_fair] < 0)


def _clues(shot: Shot, triples: Indices) -> Indices:
    """What a shortcut may know of each triple: rows for each pair of it, and for its sightings."""
    (standing, facing, target), count = triples.T, len(shot.spots)
    pairs = [standing * count + facing, standing * count + target, facing * count + target]
    phases = shot.glimpses() @ np.exp(1j * math.tau * np.arange(VIDEO_FRAMES) / VIDEO_FRAMES)
    # Lags often fall on the edge of a class, where a processor's rounding would pick the side.
    lags = np.abs(np.angle((phases[:, None] * phases.conj()).round(9) + 0.0)).ravel() / math.pi
    classes = (lags * _LAGS).round(6).astype(int).clip(max=_LAGS - 1)
    return np.array([*pairs, sum(classes[pair] * _LAGS**n for n, pair in enumerate(pairs))])


def _balanced(clues: Indices, answers: Indices) -> Floats:
    """Weights under which knowing any one clue leaves the answer as open as it can be.

    This is gradient descent on their logarithms. A clue's loss is a smooth form of the share of
    answers that it gives away, and the pair that gives away most is stressed most.
    """
    shape = len(QUADRANTS), len(clues), int(clues.max()) + 1
    cells = np.ravel_multi_index((answers, np.arange(len(clues))[:, None], clues), shape)
    weights, stress = np.ones(len(answers)), np.array([1.0, 1.0, 1.0, _SIGHTINGS_STRESS])
    for _ in range(_ROUNDS):
        weights /= np.bincount(answers, weights)[answers]
        mass = np.bincount(cells.ravel(), np.tile(weights, len(clues)), math.prod(shape))
        mass = mass.reshape(shape)
        guessed = mass.max(axis=0).sum(axis=1)[:-1]
        stress[:-1] *= np.exp(_STEP / 2 * (guessed - guessed.mean()))
        slopes = stress[:, None] * mass / (np.linalg.norm(mass, axis=0) + 1e-12)
        weights *= np.exp(-_STEP * slopes.ravel()[cells].sum(axis=0))
    return weights

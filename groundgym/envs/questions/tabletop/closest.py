"""Which of four objects is nearest to a fifth.

Above easy, the four stand in rows at different depths, and each has an anchor of its own, of which
one is asked. Heights bring the rows together in the picture, so that what shows nearest to an
anchor is its own about as often as it is any other.
"""

import math
from dataclasses import dataclass
from random import Random
from types import MappingProxyType

from groundgym.envs.questions.base import LETTERS
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.parts import Name, Options, Solution
from groundgym.envs.questions.tabletop.cast import draw_distinct, name_among
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Plan, TabletopQuestion
from groundgym.envs.questions.tabletop.words import Description, Look, draw_cast
from groundgym.envs.questions.wordings.distances import CLOSEST
from groundgym.scenes.layout import Layout, NoRoomError
from groundgym.scenes.primitives import Vec3
from groundgym.scenes.relations import CLOSEST_MARGIN_M
from groundgym.scenes.scene import HALF_SIZE_RANGES_M

_NUM_OPTIONS = 4
import os, json
K = dict(lead=1.5, p0=17, p1=25, f0=22, f1=34, zoom=0.85, slot=0.46, H=3.6, zig=0.3, far=4.0, reach=5, large=0.25, beta=1.0, nz=0.2, base=0.0, minrow=1.4)
K.update(json.loads(os.environ.get("K13", "{}")))


@dataclass(frozen=True)
class ClosestQuery:
    anchor: Description
    candidates: list[Description]

    @property
    def options(self) -> list[Description]:
        return self.candidates

    def solve(self, sight: Sight) -> Solution | None:
        objects = sight.named(self.anchor, *self.candidates)
        if not objects:
            return None
        distances_m = [math.dist(objects[0].position_m, item.position_m) for item in objects[1:]]
        nearest_m, runner_up_m = sorted(distances_m)[:2]
        if runner_up_m - nearest_m < CLOSEST_MARGIN_M:
            return None
        answer = LETTERS[distances_m.index(nearest_m)]
        return Solution(answer, objects, {"ref": objects[0].id})


class Closest(TabletopQuestion):
    name = "closest"
    answer_type = "choice"
    revision = 2
    summary = "which of four objects is nearest to another"
    wordings = CLOSEST
    parts = MappingProxyType({"anchor": Name(), "candidates": Options()})

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        if not level.max_height_m:
            return self._plan_one_anchor(dice, level)
        winner, staged = dice.randrange(_NUM_OPTIONS), 2 * _NUM_OPTIONS
        looks = draw_distinct(dice, level, self.draw_total(dice, level, at_least=staged))
        options, anchors = looks[:_NUM_OPTIONS], looks[_NUM_OPTIONS:staged]
        for look in looks[:staged]:
            look["size"] = "small"

        def arrange(layout: Layout) -> None:
            layout.max_height_m = K["H"]
            _line_up(layout, anchors, options)

        names = [name_among(look, looks) for look in (anchors[winner], *options)]
        return Plan(
            ClosestQuery(names[0], names[1:]),
            LETTERS[winner],
            arrange,
            looks[staged:],
            zoom=K["zoom"],
            pitch_deg=(K["p0"], K["p1"]),
            fov_y_deg=(K["f0"], K["f1"]),
        )

    def _plan_one_anchor(self, dice: Random, level: Difficulty) -> Plan:
        winner, named = dice.randrange(_NUM_OPTIONS), 1 + _NUM_OPTIONS
        looks, names = draw_cast(dice, level, named, self.draw_total(dice, level, at_least=named))
        candidates = looks[1:named]

        def arrange(layout: Layout) -> None:
            nearest_m = dice.uniform(1.3, 2.2)
            others_m = nearest_m + CLOSEST_MARGIN_M * level.margin + 0.2
            anchor = layout.place(looks[0])
            layout.place(candidates[winner], layout.around(anchor, (nearest_m, nearest_m)))
            for look in candidates[:winner] + candidates[winner + 1 :]:
                layout.place(look, layout.around(anchor, (others_m, others_m + 2.0)))

        return Plan(ClosestQuery(names[0], names[1:]), LETTERS[winner], arrange, looks[named:])

    def propose(self, dice: Random, sight: Sight) -> ClosestQuery | None:
        names = sight.draw_names(dice, 1 + _NUM_OPTIONS)
        return ClosestQuery(names[0], names[1:]) if names else None


def _line_up(layout: Layout, anchors: list[Look], options: list[Look]) -> None:
    """Give each object a pixel, and then each pair a depth, from the back row to the front."""
    dice, rig = layout.dice, layout.rig
    px_per_m = rig.focal_px / rig.distance_m
    depth_m = rig.distance_m + K["far"]
    floor_v = (rig.height_m - 0.31 - K['base'] - depth_m * rig.sin) / rig.cos * rig.focal_px / depth_m
    left, high = dice.uniform(-0.8, 0.8) - 3.5 * K["slot"], dice.randrange(2)
    pixels = [
        rig.rolled(
            (left + n * K["slot"]) * px_per_m,
            floor_v - ((n + high) % 2 * K["zig"] + K['nz'] * dice.random()) * px_per_m,
        )
        for n in range(8)
    ]
    while True:
        slots = dice.sample((0, 1, 6, 7), 4), dice.sample((2, 3, 4, 5), 4)
        if all(abs(a - b) <= K["reach"] for a, b in zip(*slots)):
            break
    rows: list[tuple[Vec3, Vec3]] = []
    for n in dice.sample(range(4), 4):
        first, second = pixels[slots[0][n]], pixels[slots[1][n]]
        aside_m = abs(slots[0][n] - slots[1][n]) * K["slot"] * (depth_m - 2 * bool(rows)) / rig.distance_m
        nearer_m = math.sqrt(max(0.0, 1.05**2 - aside_m**2)) + 0.15 * dice.random()
        offsets_m = (0.0, nearer_m) if dice.random() < 0.5 else (nearer_m, 0.0)
        depth_m -= K['minrow'] * bool(rows)
        while True:
            pair = rig.on_ray(*first, depth_m - offsets_m[0]), rig.on_ray(*second, depth_m - offsets_m[1])
            if K["beta"] < 1:
                drop = (1 - K["beta"]) * (rig.height_m - .3) * (1 - depth_m / (rig.distance_m + K["far"]))
                pair = tuple((x, y, z - drop) for x, y, z in pair)
            if all(_leads(*pair, row[1]) and _leads(*row, pair[1]) for row in reversed(rows)):
                break
            depth_m -= 0.25
            if pair[0][2] > layout.max_height_m:
                raise NoRoomError
        for look, point in zip((anchors[n], options[n]), pair):
            low, high_m = HALF_SIZE_RANGES_M["small"]
            half_m = min(high_m, max(low, dice.uniform(0.2, 0.28) * depth_m / rig.distance_m))
            if not layout.put(look, point, half_m):
                raise NoRoomError
        rows.append(pair)


def _leads(anchor_m: Vec3, own_m: Vec3, other_m: Vec3) -> bool:
    """Whether one object is plainly the nearer to an anchor, in space and on the floor plan."""
    return all(
        math.dist(anchor_m[:n], other_m[:n]) > K["lead"] * math.dist(anchor_m[:n], own_m[:n])
        for n in (2, 3)
    )

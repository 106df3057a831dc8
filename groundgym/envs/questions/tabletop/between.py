"""Which of four objects stands between two others."""

import cmath
import math
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from types import MappingProxyType

from groundgym.envs.questions.base import LETTERS
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.parts import Name, Options, Solution
from groundgym.envs.questions.tabletop.cast import draw_distinct, name_among
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Asked, Plan, TabletopQuestion
from groundgym.envs.questions.tabletop.words import Description, Look, draw_cast
from groundgym.envs.questions.wordings.directions import BETWEEN
from groundgym.scenes.layout import Layout, NoRoomError
from groundgym.scenes.primitives import Vec3
from groundgym.scenes.rig import Rig

_NUM_OPTIONS = 4
K = dict(p0=24, p1=34, f0=22, f1=34, zoom=1.12, a=1.5, t=3.7, s0=0.8, s1=1.1, d0=0.8, tilt=18, H=2.8, band=0.5, beta=0.3, hn=1.6, y=0.0, large=0.3, bo=1.0, mode=0, Y=3.2)
_ON_THE_LINE_M = 0.3
_OFF_THE_LINE_M = 0.9


def is_between(point_m: Vec3, first_m: Vec3, second_m: Vec3, margin: float = 1.0) -> bool | None:
    """Whether a point is on the ground line between two others, or None if it is just off it."""
    line_x, line_y = second_m[0] - first_m[0], second_m[1] - first_m[1]
    x, y = point_m[0] - first_m[0], point_m[1] - first_m[1]
    length_m = math.hypot(line_x, line_y)
    if length_m < _OFF_THE_LINE_M:
        return None
    along_m, off_m = (x * line_x + y * line_y) / length_m, abs(x * line_y - y * line_x) / length_m
    if not 0 < along_m < length_m or off_m > _OFF_THE_LINE_M * margin:
        return False
    return True if off_m < _ON_THE_LINE_M else None


@dataclass(frozen=True)
class BetweenQuery:
    first: Description
    second: Description
    candidates: list[Description]

    @property
    def options(self) -> list[Description]:
        return self.candidates

    def solve(self, sight: Sight) -> Solution | None:
        objects = sight.named(self.first, self.second, *self.candidates)
        if not objects:
            return None
        first_m, second_m, *others_m = (item.position_m for item in objects)
        verdicts = [is_between(point_m, first_m, second_m) for point_m in others_m]
        if None in verdicts or verdicts.count(True) != 1:
            return None
        metadata = {"a": objects[0].id, "b": objects[1].id}
        return Solution(LETTERS[verdicts.index(True)], objects, metadata)


class Between(TabletopQuestion):
    name = "between"
    answer_type = "choice"
    revision = 2
    summary = "which of four objects stands between two others"
    wordings = BETWEEN
    parts = MappingProxyType({"first": Name(), "second": Name(), "candidates": Options()})

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        if not level.max_height_m:
            return self._plan_one_line(dice, level)
        winner = dice.randrange(_NUM_OPTIONS)
        looks = draw_distinct(dice, level, self.draw_total(dice, level, at_least=12))
        for n, look in enumerate(looks[:12]):
            look["size"] = "large" if n > 3 and dice.random() < K["large"] else "small"
        options, ends, spares = looks[:4], looks[4:6], looks[6:12]
        i, j = dice.choice([(i, j) for i in range(4) for j in range(4) if 1 <= i + j <= 4])
        row, slope = i + j - 1, (j - i) * K["a"] / K["t"]
        if K["mode"]:
            while True:
                row, d = dice.randrange(4), dice.uniform(-3, 3)
                if abs(row - 1.5) + abs(d) < K["Y"]:
                    break
            slope = d * K["a"] / K["t"]
        if dice.random() < 0.5:
            row, slope = 3 - row, -slope
        others = [look for n, look in enumerate(options) if n != row]
        dice.shuffle(others)
        others.insert(winner, options[row])
        names = [name_among(look, looks) for look in (*dice.sample(ends, 2), *others)]

        def arrange(layout: Layout) -> None:
            rig = layout.rig
            layout.max_height_m, most = K["H"], layout.max_height_m
            across = cmath.rect(1, math.radians(dice.choice((-1, 1)) * K["tilt"]))
            places = [complex(0, K["y"]) + across * 1j * (n - 1.5) * K["a"] for n in range(4)]

            def level_m(y, far):
                return rig.height_m * (1 - (y + rig.range_m) / (far + rig.range_m))

            for look, place in zip(options, places):
                base = K["bo"] * level_m(place.imag, places[-1].imag)
                half = layout.draw_half_size_m(look, rig.distance_m + 2)
                layout.place(look, lambda: (place.real, place.imag, half + base + K["band"] * dice.random()), half_size_m=half, darts=6)

            def beyond(look, place, heading, low):
                half = layout.draw_half_size_m(look, rig.distance_m + 3)
                step = heading * K["t"] / abs((heading / across).real)
                def aim():
                    point = place + step * dice.uniform(low, K["s1"])
                    return point.real, point.imag, half + max(0, K["beta"] * level_m(point.imag, 3) + K["hn"] * dice.uniform(-0.3, 1))
                return layout.place(look, aim, half_size_m=half, darts=6)

            heading = across * complex(1, slope)
            spots = [beyond(look, places[row], side * heading, K["s0"]) for look, side in zip(ends, (-1, 1))]
            left = iter(spares)
            for spot in spots:
                for n, place in enumerate(places):
                    if n != row:
                        with suppress(NoRoomError):
                            beyond(next(left), place, place - complex(*spot.position_m[:2]), K["d0"])
            layout.max_height_m = most

        return Plan(BetweenQuery(names[0], names[1], names[2:]), LETTERS[winner], arrange, looks[12:], zoom=K["zoom"], pitch_deg=(K["p0"], K["p1"]), fov_y_deg=(K["f0"], K["f1"]), aspects=(4/3, 3/2))

    def _plan_one_line(self, dice: Random, level: Difficulty) -> Plan:
        winner, named = dice.randrange(_NUM_OPTIONS), 2 + _NUM_OPTIONS
        looks, names = draw_cast(dice, level, named, self.draw_total(dice, level, at_least=named))

        def arrange(layout: Layout) -> None:
            # All four are drawn from the middle of the stage, where the right one has to be.
            spots = [layout.place(look, lambda: layout.anywhere(0.7)) for look in looks[2:named]]
            middle = spots.pop(winner)
            first = layout.place(looks[0], layout.around(middle, (1.1, 2.8)))
            (x, y, _), (first_x, first_y, _) = middle.position_m, first.position_m
            onward_rad = math.atan2(y - first_y, x - first_x)
            bearing_rad = (onward_rad - 0.1, onward_rad + 0.1)
            second = layout.place(looks[1], layout.around(middle, (1.1, 2.8), bearing_rad))
            ends_m, margin = (first.position_m, second.position_m), math.sqrt(level.margin)
            if any(is_between(spot.position_m, *ends_m, margin) is not False for spot in spots):
                raise NoRoomError

        query = BetweenQuery(names[0], names[1], names[2:])
        return Plan(query, LETTERS[winner], arrange, looks[named:], zoom=1.1)

    def propose(self, dice: Random, sight: Sight) -> BetweenQuery | None:
        names = sight.draw_names(dice, 2 + _NUM_OPTIONS)
        return BetweenQuery(names[0], names[1], names[2:]) if names else None

"""A riddle's things in a row on a piece of furniture, and one touch to choose with."""

import numpy as np

from groundgym.household.expert import fetching
from groundgym.household.expert.pilot import Pilot, Script
from groundgym.household.home import stations
from groundgym.household.home.rooms import Home
from groundgym.household.home.things import make_thing
from groundgym.household.tasks.base import Choice
from groundgym.household.tasks.reasoning.riddles import ON_SHOW, Topic
from groundgym.household.world.simulation import World
from groundgym.household.world.touches import touch_ladder
from groundgym.rewards.ladder import Ladder

WRONG_TOUCH = "wrong_touch"
_PITCH_M = 0.27


class Selection:
    def __init__(self, topic: Topic, rng: np.random.Generator) -> None:
        self.riddle = topic.draw(rng)
        self.instruction = (
            f"{topic.instruction} Touch it with a finger, and touch none of the others."
        )
        self.context = self.riddle.text
        self._home = home = Home(rng)
        self._station = at = stations.station(home, topic.furniture)
        others = []
        for n, kind in enumerate(self.riddle.shown):
            x_m, y_m, turn_rad = rng.uniform((-0.21, -0.02, -0.4), (-0.13, 0.02, 0.4))
            spot = at.edge.at(x_m, y_m + (n - (ON_SHOW - 1) / 2) * _PITCH_M, 0, turn_rad)
            thing = make_thing(rng, kind, against=at.color).at(spot)
            home.add(thing.piece)
            if kind == self.riddle.answer:
                self.target = thing.name
            else:
                others.append(thing.name)
        self.choice = Choice([self.target], others)
        home.decorate()
        # From here the whole row is in view, between the hands.
        # The place varies by more than a thing's width, so that one motion seldom touches any.
        ahead_m, left_m, turn_rad = rng.uniform((0.95, -0.1, -0.06), (1.2, 0.1, 0.06))
        start = at.stand(at.edge[:2], ahead_m=ahead_m, left_m=left_m)
        self.layout = home.layout(robot=start.at(0, 0, yaw_rad=turn_rad))

    def ladder(self, world: World) -> Ladder:
        return touch_ladder(world, [self.target], spare=0, ending=WRONG_TOUCH, timeout_s=60)

    def expert(self, robot: Pilot) -> Script:
        yield from fetching.tap(robot, self._home, self._station, self.target)

"""Errands: things to do in a home, alone or together, and the task that is made of one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from groundgym.household.expert import fetching
from groundgym.household.expert.pilot import Pilot, Script
from groundgym.household.home.rooms import Home
from groundgym.household.tasks.base import Choice, ending_on_wrong_pick
from groundgym.household.world.layout import Place
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import AnyOrder, Ladder, Phase


class Errand(Protocol):
    """Whatever makes one adds what it needs to a `Home`, which it may share with others.

    If its instruction picks among things it has a `choice`, and grasping another ends the episode.
    """

    @property
    def instruction(self) -> str: ...

    @property
    def stand(self) -> Place:
        """Where the work begins."""

    def phases(self, world: World) -> Sequence[Phase | AnyOrder]:
        """Install its mechanisms, and say how it is scored."""

    def expert(self, robot: Pilot, home: Home) -> Script:
        """Do what is left, from any state, and end in the posture of `fetching.get_ready`.

        It is started again after any surprise, so it should pass over stages that are not
        `robot.is_due`. At the first row of an episode it is begun in that same posture.
        """


class Together:
    """Errands that are all open at once. The expert does them in the order given."""

    def __init__(self, *errands: Errand, instruction: str = "") -> None:
        self.errands = errands
        self.stand = errands[0].stand
        self.choice = next(filter(None, (getattr(each, "choice", None) for each in errands)), None)
        numbered = " ".join(f"({n}) {errand.instruction}" for n, errand in enumerate(errands, 1))
        self.instruction = instruction or f"Do these in any order. {numbered}"

    def phases(self, world: World) -> list[AnyOrder]:
        return [AnyOrder([errand.phases(world) for errand in self.errands])]

    def expert(self, robot: Pilot, home: Home) -> Script:
        for errand in self.errands:
            yield from errand.expert(robot, home)


def repeated(phase: Phase) -> Phase:
    """The phase under new names, for a ladder that has had those steps before."""
    return replace(
        phase,
        rungs=[replace(rung, name=f"{rung.name}_again") for rung in phase.rungs],
        bonuses=[replace(bonus, name=f"{bonus.name}_again") for bonus in phase.bonuses],
    )


class ErrandTask:
    """An errand in a home of its own, with the robot a short drive from where it begins."""

    def __init__(
        self,
        stage: Callable[[Home], Errand],
        rng: np.random.Generator,
        *,
        larger_by_m: float = 0.4,
        timeout_s: float = 60.0,
        secret: bool = False,
    ) -> None:
        self.home = home = Home(rng, larger_by_m=larger_by_m)
        self.errand = stage(home)
        self.instruction = self.errand.instruction
        self.choice: Choice | None = getattr(self.errand, "choice", None)
        home.decorate()
        self.layout = home.layout(robot=home.start_before(self.errand.stand))
        self._timeout_s, self._secret = timeout_s, secret

    def ladder(self, world: World) -> Ladder:
        return Ladder(
            self.errand.phases(world),
            timeout_s=self._timeout_s,
            ending=ending_on_wrong_pick(world, self.choice),
            secret=self._secret,
        )

    def expert(self, robot: Pilot) -> Script:
        if not robot.state["rows"].item():
            yield from fetching.get_ready(robot)
        yield from self.errand.expert(robot, self.home)

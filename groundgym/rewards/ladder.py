"""Process scores: phases of named awards that a robot earns in order.

A ladder knows nothing of simulators. It calls the functions it was declared with, once for each
control step, and only those that could change the score.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from operator import call
from typing import Any

Predicate = Callable[[], bool]

# Distance in metres and points. Zero distance is a touch.
APPROACH_TIERS = ((0.30, 0.1), (0.20, 0.2), (0.10, 0.2), (0.0, 1.0))


@dataclass(frozen=True)
class Rung:
    """An award of `points` times `measure()`, which is true, false or a share from 0 to 1.

    A rung pays its best share so far, so doing it twice gains nothing. The next rung opens once
    this one is fully earned, or at once if this one is `optional`. A `revocable` rung pays its
    present share instead, to the end of the episode, and has to hold for the task to succeed.
    A permanent rung of no points is a condition for going on. Its `aim` is for the simulator to
    shape a reward with, and never changes the score.
    """

    name: str
    points: float
    measure: Callable[[], float]
    _: KW_ONLY
    optional: bool = False
    revocable: bool = False
    aim: Callable[[], Any] | None = None


@dataclass(frozen=True)
class Bonus:
    """Points for getting nearer than ever before, once for each tier of (distance, points).

    Tiers that are already met when the phase opens pay nothing, so backing off to come in again
    gains nothing either. While a tier is still to be had, the ladder waits at least `timeout_s`.
    """

    name: str
    distance_m: Callable[[], float]
    tiers: Sequence[tuple[float, float]] = APPROACH_TIERS  # Farthest first.
    _: KW_ONLY
    timeout_s: float = 0.0


@dataclass(frozen=True)
class Penalty:
    """Takes `points` off once, the first time that `happened()` holds, blocked or not."""

    name: str
    points: float
    happened: Predicate


@dataclass(frozen=True)
class Phase:
    """Rungs in order. Only the open phase's bonuses pay, and nothing does while a blocker holds."""

    rungs: Sequence[Rung]
    _: KW_ONLY
    bonuses: Sequence[Bonus] = ()
    blockers: Sequence[Predicate] = ()


@dataclass(frozen=True)
class AnyOrder:
    """Tracks of phases that are all open at once. It is over when every one of them is."""

    tracks: Sequence[Sequence["Phase | AnyOrder"]]


@dataclass(frozen=True)
class Ladder:
    """Phases in order. `timeout_s` runs from each new best total."""

    phases: Sequence[Phase | AnyOrder]
    _: KW_ONLY
    penalties: Sequence[Penalty] = ()
    timeout_s: float = 60.0
    ending: Callable[[], str] = lambda: ""  # Another reason to stop, once there is one.
    secret: bool = False  # The awards' names and their sum would tell the robot what to do.

    def awards(self) -> Iterator[tuple[str, float]]:
        """Each award's name and the most that it pays, in order."""
        for phase in each_phase(self.phases):
            for bonus in phase.bonuses:
                yield bonus.name, sum(points for _, points in bonus.tiers)
            for rung in phase.rungs:
                yield rung.name, rung.points
        for penalty in self.penalties:
            yield penalty.name, 0.0


def each_phase(track: Sequence[Phase | AnyOrder]) -> Iterator[Phase]:
    """The phases of a track, and of the tracks within it."""
    for step in track:
        if isinstance(step, Phase):
            yield step
        else:
            for inner in step.tracks:
                yield from each_phase(inner)


class _OpenPhase:
    """What a phase has still to pay, and what to call when it is over."""

    def __init__(self, phase: Phase, then: Callable[[], None]) -> None:
        self.then = then
        self.blockers = phase.blockers
        self.rungs = list(phase.rungs)
        self.tiers = []
        for bonus in phase.bonuses:
            start_m = bonus.distance_m()
            self.tiers.append((bonus, [tier for tier in bonus.tiers if tier[0] < start_m]))


class Progress:
    """One episode's climb. Make it in the starting state, and `update` it after every step."""

    def __init__(self, ladder: Ladder, *, control_hz: float) -> None:
        self.maxima = dict(ladder.awards())
        phases = list(each_phase(ladder.phases))
        if not phases or not all(phase.rungs for phase in phases):
            raise ValueError("a ladder needs a phase, and every phase needs a rung")
        if len(self.maxima) != len(list(ladder.awards())):
            raise ValueError("every rung and bonus of a ladder needs a name of its own")
        self.points = dict.fromkeys(self.maxima, 0.0)
        self.total = 0.0
        self.success = False
        self._ladder = ladder
        self._control_hz = control_hz
        self._timeout_steps = round(ladder.timeout_s * control_hz)
        self._idle_steps = 0
        self._best_total = 0.0
        # Those that have been earned once, each with its own phase's blockers.
        self._revocable: list[tuple[Rung, Sequence[Predicate]]] = []
        self._open: list[_OpenPhase] = []
        self._bonus_phases = {
            bonus.name: {rung.name for rung in phase.rungs}
            for phase in phases
            for bonus in phase.bonuses
        }
        self._ahead = {rung.name for phase in phases for rung in phase.rungs}
        self._begin(ladder.phases, then=lambda: None)

    def rungs_in_hand(self) -> list[Rung]:
        """The first of each open phase, and the revocable ones that do not hold."""
        return [phase.rungs[0] for phase in self._open] + self._lapsed()

    def rungs_left(self) -> int:
        """Those still to be earned, or earned again. None are left at success."""
        return len(self._ahead) + len(self._lapsed())

    def due(self) -> list[str]:
        """The names of those rungs."""
        return sorted(self._ahead) + [rung.name for rung in self._lapsed()]

    def has_passed(self, name: str) -> bool:
        """Whether a rung is earned or skipped, or a bonus has begun to pay or never will."""
        if name not in self._bonus_phases:
            return name not in self._ahead
        return (
            self.points[name] > 0
            or self._bonus_phases[name].isdisjoint(self._ahead)
            or any(
                bonus.name == name and not tiers
                for phase in self._open
                for bonus, tiers in phase.tiers
            )
        )

    def _lapsed(self) -> list[Rung]:
        return [rung for rung, _ in self._revocable if self.points[rung.name] != rung.points]

    @property
    def timed_out(self) -> bool:
        if self.success or self._idle_steps < self._timeout_steps:
            return False
        return all(
            self._idle_steps >= round(bonus.timeout_s * self._control_hz)
            for phase in self._open
            for bonus, tiers in phase.tiers
            if tiers
        )

    def update(self) -> None:
        """Score the present state."""
        self._idle_steps += 1
        for penalty in self._ladder.penalties:
            if penalty.happened():
                self._pay(penalty.name, -penalty.points)
        for rung, blockers in self._revocable:
            points, had = rung.points * _share(rung), self.points[rung.name]
            if points < had or (points > had and not any(map(call, blockers))):
                self._pay(rung.name, points)
        for phase in self._open.copy():
            if phase.blockers and any(map(call, phase.blockers)):
                continue
            self._pay_bonuses(phase)
            if self._climb(phase):
                self._open.remove(phase)
                self._ahead.difference_update(rung.name for rung in phase.rungs)
                phase.then()
        if not self._open:
            self.success = all(self.points[rung.name] == rung.points for rung, _ in self._revocable)

    def _begin(self, track: Sequence[Phase | AnyOrder], then: Callable[[], None]) -> None:
        """Open a track's first step, and call `then` when its last is over."""
        if not track:
            return then()
        step, go_on = track[0], partial(self._begin, track[1:], then)
        if isinstance(step, Phase):
            return self._open.append(_OpenPhase(step, go_on))
        unfinished = len(step.tracks) + 1

        def finish_one() -> None:
            nonlocal unfinished
            unfinished -= 1
            if not unfinished:
                go_on()

        for inner in step.tracks:
            self._begin(inner, finish_one)
        return finish_one()  # The extra one, so that no tracks at all also come to an end.

    def _pay_bonuses(self, phase: _OpenPhase) -> None:
        for bonus, tiers in phase.tiers:
            if tiers:
                distance_m = bonus.distance_m()
                while tiers and distance_m <= tiers[0][0]:
                    self._pay(bonus.name, self.points[bonus.name] + tiers.pop(0)[1])

    def _climb(self, phase: _OpenPhase) -> bool:
        """Measure the open rungs, and say whether the phase is over."""
        for rung in phase.rungs:
            share = _share(rung)
            if rung.points * share > self.points[rung.name]:
                self._pay(rung.name, rung.points * share)
            if share == 1:
                phase.rungs.remove(rung)
                self._ahead.remove(rung.name)
                if rung.revocable:
                    self._revocable.append((rung, phase.blockers))
                return all(rung.optional for rung in phase.rungs)
            if not rung.optional:
                break
        return False

    def _pay(self, name: str, points: float) -> None:
        if points != self.points[name]:
            self.points[name] = points
            self.total = round(sum(self.points.values()), 9)
            if self.total > self._best_total:
                self._best_total, self._idle_steps = self.total, 0


def _share(rung: Rung) -> float:
    share = rung.measure()
    # Written so that NaN earns nothing.
    return min(float(share), 1.0) if share > 0 else 0.0

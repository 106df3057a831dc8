import math
from types import SimpleNamespace

import pytest

from groundgym.rewards.ladder import Bonus, Ladder, Penalty, Phase, Progress, Rung


class Scene(SimpleNamespace):
    """Named values that a test sets, and a ladder reads."""

    def reader(self, name, start=False):
        setattr(self, name, start)
        return lambda: getattr(self, name)

    def rung(self, name, points, **options):
        return Rung(name, points, self.reader(name), **options)

    def begin(self, *phases, **options):
        self.progress = Progress(Ladder(phases, **options), control_hz=10)

    def total_after(self, steps=3, **values):
        vars(self).update(values)
        for _ in range(steps):
            self.progress.update()
        return self.progress.total


@pytest.fixture
def scene():
    return Scene()


def test_rungs_and_phases_pay_in_order(scene):
    scene.begin(Phase([scene.rung("a", 1), scene.rung("b", 2)]), Phase([scene.rung("c", 4)]))
    assert scene.total_after(b=True, c=True) == 0
    assert scene.total_after(a=True, b=False) == 1
    assert not scene.progress.success
    assert scene.total_after(b=True) == 7
    assert scene.progress.success


def test_undoing_and_redoing_gains_and_loses_nothing(scene):
    scene.begin(Phase([scene.rung("a", 2), scene.rung("b", 1)]))
    assert [scene.total_after(a=done) for done in (True, False, True)] == [2, 2, 2]


def test_an_optional_rung_pays_its_best_share_and_holds_nothing_up(scene):
    scene.begin(
        Phase([scene.rung("pour", 4, optional=True), scene.rung("done", 1)]),
        Phase([scene.rung("next", 1)]),
    )
    assert [scene.total_after(pour=share) for share in (0.5, 0.25, 0.75)] == [2, 2, 3]
    assert scene.total_after(done=True) == 4
    assert scene.total_after(pour=1.0) == 4  # Its phase is over.


@pytest.mark.parametrize(("share", "total"), [(5.0, 2), (math.inf, 2), (-1.0, 0), (math.nan, 0)])
def test_a_share_is_kept_between_zero_and_one(scene, share, total):
    scene.begin(Phase([scene.rung("a", 2)]))
    assert scene.total_after(a=share) == total


def test_a_revocable_rung_can_be_lost_and_has_to_hold_for_success(scene):
    scene.begin(Phase([scene.rung("placed", 3, revocable=True)]), Phase([scene.rung("shut", 1)]))
    assert [scene.total_after(placed=now) for now in (True, False, True, False)] == [3, 0, 3, 0]
    assert scene.total_after(shut=True) == 1
    assert not scene.progress.success
    assert scene.total_after(placed=True) == 4
    assert scene.progress.success


def test_a_blocker_stops_gains_but_not_losses(scene):
    rungs = [scene.rung("placed", 3, revocable=True), scene.rung("b", 1), scene.rung("c", 1)]
    bonus = Bonus("reach", scene.reader("distance", 1.0))
    scene.begin(Phase(rungs, bonuses=[bonus], blockers=[scene.reader("blocked")]))
    assert scene.total_after(placed=True) == 3
    assert scene.total_after(blocked=True, b=True, distance=0.0) == 3
    assert scene.total_after(placed=False) == 0
    assert scene.total_after(placed=True) == 0
    assert scene.total_after(blocked=False) == 5.5


def test_a_phase_blocker_ends_with_its_phase(scene):
    scene.begin(
        Phase([scene.rung("a", 1)], blockers=[scene.reader("on")]), Phase([scene.rung("b", 1)])
    )
    assert scene.total_after(on=True, a=True) == 0
    assert scene.total_after(on=False) == 1
    assert scene.total_after(on=True, b=True) == 2


def test_each_bonus_tier_pays_once(scene):
    scene.begin(Phase([scene.rung("a", 1)], bonuses=[Bonus("reach", scene.reader("d", 1.0))]))
    totals = [scene.total_after(d=d) for d in (0.25, 0.5, 0.25, 0.05, 0.5, 0.05, 0.0, 0.5, 0.0)]
    assert totals == [0.1, 0.1, 0.1, 0.5, 0.5, 0.5, 1.5, 1.5, 1.5]


def test_only_the_open_phase_pays_a_bonus_and_not_for_tiers_already_met(scene):
    bonus = Bonus("reach", scene.reader("d", 1.0))
    scene.begin(Phase([scene.rung("a", 1)]), Phase([scene.rung("b", 1)], bonuses=[bonus]))
    assert scene.total_after(d=0.15) == 0
    assert scene.total_after(a=True) == 1
    assert [scene.total_after(d=d) for d in (1.0, 0.15, 0.05)] == [1, 1, 1.2]


def test_only_a_new_best_total_restarts_the_timeout(scene):
    scene.begin(Phase([scene.rung("a", 1, revocable=True), scene.rung("b", 1)]), timeout_s=2)
    scene.total_after(19)
    scene.total_after(1, a=True)
    scene.total_after(10, a=False)
    scene.total_after(9, a=True)
    assert not scene.progress.timed_out
    scene.total_after(1)
    assert scene.progress.timed_out


def test_closed_rungs_are_never_measured(scene):
    never = Rung("never", 1, lambda: pytest.fail("measured too early"))
    scene.begin(Phase([scene.rung("a", 1), never]))
    assert scene.total_after() == 0


def test_a_malformed_ladder_is_refused(scene):
    with pytest.raises(ValueError, match="needs a rung"):
        scene.begin(Phase([]))
    with pytest.raises(ValueError, match="name of its own"):
        scene.begin(Phase([scene.rung("a", 1)]), Phase([scene.rung("a", 1)]))


def test_a_penalty_is_taken_once_even_while_blocked():
    dropped = False
    ladder = Ladder(
        [Phase([Rung("lift", 1, lambda: False)], blockers=[lambda: True])],
        penalties=[Penalty("drop", 1, lambda: dropped)],
    )
    progress, totals = Progress(ladder, control_hz=1), []
    for dropped in (False, True, False, True):  # noqa: B007
        progress.update()
        totals.append(progress.total)
    assert totals == [0, -1, -1, -1]
    assert sum(progress.maxima.values()) == 1


def test_a_rung_of_no_points_still_has_to_be_earned():
    returned = False
    progress = Progress(Ladder([Phase([Rung("return", 0, lambda: returned)])]), control_hz=1)
    progress.update()
    assert not progress.success
    returned = True
    progress.update()
    assert progress.success

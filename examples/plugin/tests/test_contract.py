"""These need the package installed, since groundgym finds its tasks through its entry points."""

from groundgym.testing import check_household_task, check_question_type


def test_nearer():
    check_question_type("nearer")


def test_put_away_remote():
    check_household_task("put_away_remote")

"""Things that face every way, and how a way is read from a reply."""

import pytest

from groundgym.envs import QUESTION_TYPES, ProblemGenerator
from groundgym.envs.problems.audit.cases import case_of
from groundgym.envs.questions.rooms.facing import WAYS
from groundgym.envs.questions.rooms.held_out import is_held_out
from groundgym.rewards import score


@pytest.mark.parametrize("difficulty", ["medium", "hard"])
def test_each_way_is_the_answer_for_some_thing_in_the_picture(difficulty):
    def study(problem, views):
        variants = case_of(QUESTION_TYPES["facing"], problem, views).variants["subject"]
        assert len({variant.payoffs.argmax() for variant in variants}) == 4

    ProblemGenerator("facing", difficulty=difficulty, look="plain").generate(range(16), study)


@pytest.mark.parametrize("split", ["train", "novel"])
def test_a_thing_is_in_a_held_out_room_only_if_novel(split):
    for problem in ProblemGenerator("facing", split=split, look="plain").generate(range(6)):
        assert is_held_out(problem.query.subject["shape"], problem.scene.kind) == (split == "novel")


def test_a_solution_says_where_the_front_is_and_scores_1():
    places = dict(zip(WAYS, ("near side", "right", "far side", "left"), strict=True))
    for problem in ProblemGenerator("facing", look="plain").generate(range(24)):
        way = problem.options["ABCD".index(problem.answer)]
        assert problem.solution.splitlines()[1].endswith(f"{places[way]}.")
        assert problem.score(problem.solution).accuracy == 1


@pytest.mark.parametrize(
    ("reply", "parsed"),
    [
        ("Towards the camera", "A"),
        ("It is facing the camera.", "A"),
        ("The chair is facing right.", "B"),
        ("Away.", "C"),
        ("It is facing away from the viewer.", "C"),
        ("It faces toward the camera's left.", ""),
        ("It is facing left, not away.", "D"),
        ("It is facing left or right.", ""),
    ],
)
def test_a_way_is_read_in_a_replys_own_words(reply, parsed):
    assert score(reply, answer="A", answer_type="choice", options=WAYS).parsed == parsed

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from groundgym.envs import DIFFICULTIES, QUESTION_TYPES, ProblemGenerator
from groundgym.envs.problems.audit import audit, audit_questions, best_constant
from groundgym.envs.questions.parts import Solution
from groundgym.envs.questions.wordings.voice import with_options
from groundgym.rewards.points import encode_truth


def planned(name, count=600):
    task, dice = QUESTION_TYPES[name], Random(0)
    return [
        task.pose(plan.query, Solution(plan.answer, []))
        for plan in (task.plan(dice, DIFFICULTIES["medium"]) for _ in range(count))
    ]


def gain(questions):
    (result,) = audit_questions(questions)
    return result.learner_score - result.constant_score


def test_the_best_constant_of_each_answer_type():
    assert best_constant(["2", "0", "2", "5"], "count") == ("2", 0.5)
    assert best_constant(["B", "A", "B"], "choice") == ("B", pytest.approx(2 / 3))
    reply, mra = best_constant(["1.00", "1.02", "9.00"], "numeric")
    assert (float(reply), mra) == (pytest.approx(1, abs=0.05), pytest.approx(2 / 3))
    left = np.zeros((14, 14), bool)
    left[:, :7] = True
    truths = [encode_truth(left, [(0.2, 0.5)])] * 3 + [encode_truth(~left, [(0.8, 0.5)])]
    assert best_constant(truths, "points")[1] == 0.75


def test_a_direction_word_that_gives_the_place_away_is_caught():
    left = np.zeros((14, 14), bool)
    left[3, 1] = True
    pointing = replace(planned("count", 1)[0], answer_type="points")
    questions = [
        replace(pointing, answer=encode_truth(mask, [(x, 0.25)]), metadata={"relation": word})
        for word, mask, x in [
            ("left", left, 0.1),
            ("left", left, 0.1),
            ("right", left, 0.1),
            ("right", left[:, ::-1], 0.9),
        ]
    ]
    (result,) = audit_questions(questions)
    assert (result.fixed_points, result.best) == ({"left": 1, "right": 0.5}, 1)


def test_the_learner_gains_nothing_by_memorising():
    assert gain(planned("closest")) < 0.03


def test_a_count_that_a_word_hints_at_is_caught():
    leaky = [replace(q, answer="0") if "metal" in q.question else q for q in planned("count")]
    leaky = [replace(q, answer="3") if "rubber" in q.question else q for q in leaky]
    assert gain(leaky) > 0.1


def test_a_right_option_that_tends_to_be_longest_is_caught():
    def longest_wins(question):
        options = sorted(question.options, key=len)
        options.insert("ABCD".index(question.answer), options.pop())
        text = with_options(question.question.partition(" (A)")[0], tuple(options))
        return replace(question, question=text, options=tuple(options))

    assert gain(list(map(longest_wins, planned("closest")))) > 0.3


def test_a_leak_in_a_pair_of_words_is_caught():
    def exclusive_or(question):
        subject, anchor = question.question.rsplit(" the ", 1)
        return replace(question, answer="yes" if ("cube" in subject) ^ ("cube" in anchor) else "no")

    assert gain(list(map(exclusive_or, planned("relation")))) > 0.3


def test_a_distance_that_a_word_hints_at_is_caught():
    leaky = [replace(q, answer="0.90") if "red" in q.question else q for q in planned("distance")]
    leaky = [replace(q, answer="7.00") if "blue" in q.question else q for q in leaky]
    assert gain(leaky) > 0.1


def test_counts_that_one_frame_gives_are_reported():
    cases = [("2", [1, 2]), ("3", [2, 2]), ("4", [1, 3]), ("2", [1, 1]), ("1", [1, 0])]
    (question,) = planned("video_count", 1)
    questions = [replace(question, answer=a, metadata={"frame_counts": c}) for a, c in cases]
    (result,) = audit_questions(questions)
    assert (result.single_frame, result.learner_score) == (0.25, None)


def test_a_part_is_left_out_only_of_the_questions_that_have_it():
    def left_out(frame, count):
        (result,) = audit(
            ProblemGenerator("context", frame=frame, width=64, height=48, look="plain"), count
        )
        return result.left_out

    assert set(left_out("camera", 20)) == {"anchor", "relation"}
    # The two thirds that name no wall would each score 1 without it.
    assert 0 < left_out("any", 80)["wall"] < 0.9

import numpy as np
import pytest

from groundgym.rewards import Score, score
from groundgym.rewards.points import encode_truth

OPTIONS = ("red cube", "front-left", "back-right", "metal cube")
TRUTHS = {
    "count": "3",
    "numeric": "2.5",
    "yesno": "yes",
    "choice": "B",
    "points": encode_truth(np.eye(4), [(0.1, 0.1)]),
}


def scored(reply, answer_type):
    return score(reply, answer=TRUTHS[answer_type], answer_type=answer_type, options=OPTIONS)


@pytest.mark.parametrize("truth", ["10", "0.7", "3.80", "1.1"])
@pytest.mark.parametrize("sign", [1, -1])
def test_mra_is_exact_at_every_threshold(truth, sign):
    for step in range(1, 11):
        at = float(truth) * (1 + sign * step / 20)
        for reply, passed in ((at, 10 - step), (at - sign * 1e-6, 11 - step)):
            assert score(f"{reply:.7f}", answer=truth, answer_type="numeric").reward == passed / 10


def test_a_count_is_paid_exactly_and_reports_mra():
    assert score("12", answer="10", answer_type="count") == Score(0, 0, 0, 0.6, "12")
    assert score("ten", answer="10", answer_type="count") == Score(1, 1, 0, 1, "10")
    assert score("", answer="10", answer_type="count") == Score(0, 0, 0, 0, "")
    assert score("no", answer="No", answer_type="yesno") == Score(1, 1, 0, None, "no")


@pytest.mark.parametrize("answer_type", ["count", "numeric"])
def test_a_truth_of_0_needs_a_prediction_of_0(answer_type):
    assert score("0", answer="0", answer_type=answer_type).mra == 1
    assert score("0.001", answer="0", answer_type=answer_type).mra == 0


def test_success_is_full_accuracy():
    assert scored("2.6", "numeric").is_success
    assert not scored("2.7", "numeric").is_success


def test_a_choice_without_option_texts_is_read_by_letter():
    assert score("It is (c).", answer="C", answer_type="choice", options=None).reward == 1
    assert score("H", answer="H", answer_type="choice").reward == 1


@pytest.mark.parametrize(
    ("reply", "accuracy", "in_format"),
    [
        ("<answer>3</answer>\n", 1, 1),
        ("<think><answer>5</answer></think> Here: <answer>3</answer><|im_end|>", 1, 1),
        ("<answer>4</answer>", 0, 1),
        ("3", 1, 0),
        ("<answer>3</answer> Done.", 1, 0),
        ("<answer>3</answer><answer>3</answer>", 1, 0),
        ("<answer>3", 1, 0),
        ("<answer> </answer>", 0, 0),
        ("</answer>3<answer>", 1, 0),
        ("<think><answer>3</answer>", 0, 0),
    ],
)
def test_the_format_is_a_separate_term(reply, accuracy, in_format):
    result = score(reply, answer="3", answer_type="count", format_weight=0.25)
    assert (result.accuracy, result.format) == (accuracy, in_format)
    assert result.reward == accuracy + 0.25 * in_format
    assert score(reply, answer="3", answer_type="count").reward == accuracy


class Hostile:
    def __getattribute__(self, name):
        raise RuntimeError(name)


@pytest.mark.parametrize("answer_type", TRUTHS)
def test_a_reply_that_is_not_text_scores_0(answer_type):
    for reply in (None, 3, b"3", ["3"], {"answer": 3}, np.ones(2), Hostile(), "\ud800\0"):
        result = scored(reply, answer_type)
        assert (result.reward, result.parsed) == (0, "")
    assert scored(np.str_(TRUTHS[answer_type]), answer_type).reward == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"answer_type": "number"}, "answer_type must be one of 'count', 'yesno'"),
        ({"answer": "3 or 4"}, "whole number"),
        ({"answer": "2.5"}, "whole number"),
        ({"answer": None}, "whole number"),
        ({"answer": "nan", "answer_type": "numeric"}, "must be a number"),
        ({"answer": "-1", "answer_type": "numeric"}, "at least 0"),
        ({"answer_type": "yesno"}, "'yes', 'no'"),
        ({"answer": "E", "answer_type": "choice", "options": OPTIONS}, "'A', 'B', 'C', 'D', not"),
        ({"answer": "A", "answer_type": "choice", "options": "AB"}, "options must be a list"),
        ({"answer_type": "points"}, "encode_truth"),
        ({"format_weight": float("nan")}, "format_weight"),
        ({"convention": "xy"}, "convention must be one of"),
    ],
)
def test_a_bad_truth_raises_whatever_the_reply(arguments, message):
    with pytest.raises(ValueError, match=message):
        score("", **{"answer": "3", "answer_type": "count"} | arguments)


# Quadratic work on a megabyte takes hours, so the limit can be generous.
@pytest.mark.timeout(120)
@pytest.mark.parametrize(
    ("answer_type", "start", "unit"),
    [
        ("count", "", "9"),
        ("count", "", "1, "),
        ("count", "", "<think>"),
        ("count", "", "\\boxed{"),
        ("count", '{"answer": ', "["),
        ("count", "\\boxed{", "{}"),
        ("count", "a", "\N{COMBINING ACUTE ACCENT}\N{COMBINING GRAVE ACCENT BELOW}"),
        ("numeric", "1.", "0"),
        ("numeric", "", "one and a "),
        ("numeric", "", "_*"),
        ("numeric", "x", " \t\n"),
        ("yesno", "", "yes or "),
        ("yesno", "", "<answer>"),
        ("yesno", "no", ".!"),
        ("choice", "", "a "),
        ("choice", "", '"reason": "'),
        ("points", "", "("),
        ("points", "(", "1,"),
        ("points", "x=", "1"),
    ],
)
def test_a_megabyte_of_anything_is_read(answer_type, start, unit):
    reply = start + unit * (1_000_000 // len(unit)) + "?"
    assert scored(reply, answer_type).reward == 0


def test_a_long_reply_is_paid_for_its_conclusion_only():
    working = "I see 2 cubes here and 1 there. " * 30_000
    assert scored(f"{working}Final answer: 3", "count").reward == 1
    assert scored(f"<answer>4</answer>{working}<answer>3</answer>", "count").reward == 0
    padding = "la " * 10_000
    assert scored(f"There are 3 cubes. {padding}", "count").reward == 1
    assert scored(f"There are 3 cubes. {padding} or 4 {padding}", "count").reward == 0
    assert scored(f"{padding} 4 or {padding}. 3", "count").reward == 0

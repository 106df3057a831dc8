import numpy as np
import pytest

from groundgym.rewards import FORMAT_INSTRUCTION, Reply, Score, score, split_reasoning
from groundgym.rewards.points import encode_truth
from groundgym.rewards.scoring import clean_answer

OPTIONS = ("red cube", "front-left", "back-right", "metal cube")
TRUTHS = {
    "count": "3",
    "numeric": "2.5",
    "yesno": "yes",
    "choice": "B",
    "points": encode_truth(np.eye(4), [(0.1, 0.1)]),
}


def scored(reply, answer_type, **more):
    truth = {"answer": TRUTHS[answer_type], "answer_type": answer_type, "options": OPTIONS}
    return score(reply, **truth, **more)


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


@pytest.mark.parametrize("answer_type", ["count", "yesno", "choice"])
def test_a_bare_answer_scores_as_it_does_through_the_whole_reader(answer_type):
    for reply in (*map(str, range(101)), "03", "yes", "no", *"ABCDE"):
        for question in ("How many of the 3 cubes are red?", "Is there no cube?"):
            bare, read = (scored(r, answer_type, question=question) for r in (reply, f"{reply}\n"))
            assert bare == read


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
        ("<answer>banana</answer>", 0, 0),
        ("<answer>3 or 4</answer>", 0, 0),
        ("There are 3. <answer>see above</answer>", 0, 0),
        ("4 or <answer>3</answer>", 0, 0),
    ],
)
def test_the_format_is_a_separate_term(reply, accuracy, in_format):
    result = score(reply, answer="3", answer_type="count", format_weight=0.25)
    assert (result.accuracy, result.format) == (accuracy, in_format)
    assert result.reward == accuracy + 0.25 * in_format
    assert score(reply, answer="3", answer_type="count").reward == accuracy


@pytest.mark.parametrize(
    ("points", "in_format"), [("(0.9, 0.1)", 1), ("(0.1, 0.1), (0.5,)", 0), ("here", 0)]
)
def test_the_format_needs_well_formed_points(points, in_format):
    assert scored(f"<answer>{points}</answer>", "points").format == in_format


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("answer_type", TRUTHS)
def test_echoing_the_format_instruction_earns_nothing(answer_type, strict):
    words = FORMAT_INSTRUCTION.split()
    for length in range(len(words) + 1):
        result = scored(" ".join(words[:length]), answer_type, strict=strict)
        assert (result.parsed, result.format) == ("", 0)


@pytest.mark.parametrize("answer_type", TRUTHS)
def test_strict_reads_only_the_answer_block(answer_type):
    truth = TRUTHS[answer_type]
    block = f"<answer>{truth.partition(' <mask')[0]}</answer>"
    for reply in (block, f"Maybe 7, no, A or {block}", f"{block} or (0.9, 0.1)"):
        assert scored(reply, answer_type, strict=True).reward == 1
    unread = (truth, f"\\boxed{{{truth}}}", block * 2, block[:-9], f"<think>{block}</think>")
    for reply in unread:
        assert scored(reply, answer_type, strict=True).reward == 0


@pytest.mark.parametrize(
    ("answer_type", "text", "reward"),
    [
        ("count", "3", 0),
        ("count", "There are 3 cubes.", 0),
        ("count", "2 + 1, so 3.\n", 0),
        ("count", "Final answer: 3", 0),
        ("count", "Final answer: 3.", 0),
        ("count", "<answer>3", 0),
        ("count", "\\boxed{3", 0),
        ("count", '{"answer": 3', 0),
        ("count", "<think><answer>3</answer> Let me check", 0),
        ("count", "<answer>3</answer> Wait, I see", 0),
        ("count", "Final answer: 3\n", 1),
        ("count", "Final answer: 3. They are the", 1),
        ("count", "The answer is 3 cubes.", 1),
        ("count", "<answer>3</answer>", 1),
        ("count", "\\boxed{3} is what", 1),
        ("count", '{"answer": 3, "reason": "the', 1),
        ("count", "3\n\nThey are the", 1),
        ("numeric", "Final answer: 2.5 c", 0),
        ("numeric", "Final answer: 2.5 m. To get", 1),
        ("choice", "B", 0),
        ("choice", "Answer: B\nThe cube", 1),
        ("yesno", "It looks as if yes, it", 0),
        ("yesno", "Yes, the cube is", 1),
        ("points", "The cup is at (0.1, 0.1). Next to", 0),
        ("points", "[(0.1, 0.1)", 0),
        ("points", "Answer: [(0.1, 0.1), (0.3, 0.3)", 0),
        ("points", "<answer>[(0.1, 0.1)]", 0),
        ("points", "<answer>[(0.1, 0.1)]</answer> It is", 1),
        ("points", "Answer: [(0.1, 0.1)]\nIt is", 1),
        ("points", "[(0.1, 0.1)]\nIt is", 1),
    ],
)
def test_a_reply_that_was_cut_off_scores_only_what_it_committed_to(answer_type, text, reward):
    assert scored(Reply(text, truncated=True), answer_type).reward == reward


@pytest.mark.parametrize(
    ("text", "reward"),
    [
        ("There are 3 cubes. They are all", 1),
        ("There are 3 cubes.", 0),
        ("There are 3 cubes. Next I", 0),
        ("There are 3 red cubes. They are all", 0),
        ("There are 3 cubes in the front row. They are all", 0),
        ("The floor is gray. There are 3 cubes. They are all", 0),
    ],
)
def test_an_opening_sentence_commits_if_it_answers_the_whole_question(text, reward):
    reply = Reply(text, truncated=True)
    assert scored(reply, "count", question="How many cubes are there?").reward == reward


@pytest.mark.parametrize(
    ("text", "opened", "parts"),
    [
        (" 3\n", False, (None, " 3\n")),
        ("<think>\nhm\n</think>\n\n3", False, ("hm", "3")),
        ("<think></think>3", False, (None, "3")),
        ("<think>hm", False, ("hm", "")),
        ("hm</think>3", False, ("hm", "3")),
        ("hm</think>3", True, ("hm", "3")),
        ("<think>hm</think>3", True, ("hm", "3")),
        ("It is 3", True, ("It is 3", "")),
        ("<|channel>thought\nhm<channel|>3", False, ("hm", "3")),
    ],
)
def test_reasoning_is_split_from_the_reply(text, opened, parts):
    assert split_reasoning(text, opened=opened) == parts


@pytest.mark.parametrize("answer_type", TRUTHS)
def test_a_reply_that_is_not_text_is_an_error(answer_type):
    for reply in (None, 3, b"3", ["3"], {"answer": 3}, np.ones(2)):
        with pytest.raises(TypeError, match=f"must be text, not {type(reply).__name__}"):
            scored(reply, answer_type)
    assert scored("\ud800\0", answer_type).reward == 0
    assert scored(np.str_(TRUTHS[answer_type]), answer_type).reward == 1


@pytest.mark.parametrize(
    ("answer_type", "clean", "spellings"),
    [
        ("yesno", "yes", ["Yes.", " YES ", "**Yes**", True]),
        ("choice", "B", [" B) ", "(b)", "B.", "front-left", "(B) front-left"]),
        ("count", "3", ["3.", 3, 3.0, "Three", " 3\n"]),
        ("numeric", "2.5", ["2.5.", 2.5, "2.5 m", "250 cm"]),
    ],
)
def test_a_truth_may_be_spelled_as_people_do(answer_type, clean, spellings):
    for spelling in spellings:
        assert score(clean, answer=spelling, answer_type=answer_type, options=OPTIONS).reward == 1
        assert clean_answer(spelling, answer_type, OPTIONS) == clean


@pytest.mark.parametrize(
    ("answer_type", "spellings"),
    [
        ("yesno", ["yes/no", "maybe yes", "1", ""]),
        ("choice", ["A, B", "(A) front-left", "1", "AB", ""]),
        ("count", ["3-4", "at least 3", "3,4", "None"]),
        ("numeric", ["2 to 3", "1,5,2", "3 tiles"]),
    ],
)
def test_an_ambiguous_truth_is_an_error(answer_type, spellings):
    for spelling in spellings:
        with pytest.raises(ValueError, match=f"a {answer_type} answer must be"):
            clean_answer(spelling, answer_type, OPTIONS)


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
        ("count", "", "<points "),
        ("numeric", "", "\\scalar{"),
        ("points", "", 'coords="1 1\t'),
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
    assert scored(f"There are 3 cubes. {padding}.", "count").reward == 1
    assert scored(f"There are 3 cubes. {padding}", "count").reward == 0  # It breaks off.
    assert scored(f"There are 3 cubes. {padding} or 4 {padding}.", "count").reward == 0
    assert scored(f"{padding} 4 or {padding}. 3", "count").reward == 0

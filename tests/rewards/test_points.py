import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundgym.rewards import format_points, parse_points, point_instruction, score
from groundgym.rewards.conventions import CONVENTIONS
from groundgym.rewards.points import decode_truth, encode_truth

LEFT_HALF = np.arange(40)[None].repeat(30, axis=0) < 20
TRUTH = encode_truth(LEFT_HALF, [(0.25, 0.5)])


@pytest.mark.parametrize(
    ("convention", "reply"),
    [
        ("unit", "[(0.25, 0.75)]"),
        ("unit", "[[.25,.75]]"),
        ("unit", "0.25, 0.75"),
        ("unit", "x = 0.25, y = 0.75"),
        ("unit", "(x=0.25, y=0.75)"),
        ("unit", '[{"y": 0.75, "x": 0.25}]'),
        ("unit", "The spot is at **(0.25, 0.75)** (point 1)."),
        ("unit", r"$\boxed{\left(0.25, 0.75\right)}$"),
        ("unit", "In the form [(x1, y1), ...]: [(2.5e-1, 0.75),]"),
        ("unit", "<think>(0.9, 0.9)</think>(0.25, 0.75)"),
        ("unit", "The cup is at (0.9, 0.9), so (0.25, 0.75) is free."),
        ("unit", "The cup is at (0.9, 0.9).\nAnswer: [(0.25, 0.75)]"),
        ("unit", "The cup is at (0.9, 0.9). <answer>[(0.25, 0.75)]</answer>"),
        ("unit", '{"reasoning": "cup at (0.9, 0.9)", "answer": [[0.25, 0.75]]}'),
        ("pixel", "(160, 360)"),
        ("pixel", "(160,360)"),
        ("pixel", '<points x1="160" y1="360" alt="spot">spot</points>'),
        ("permille", '```json\n[\n  {"point_2d": [250, 750], "label": "spot 1"}\n]\n```'),
        ("permille", '[{"point_2d": [\n  250,\n  750\n]}]'),
        ("permille", "<|box_start|>(250,750)<|box_end|>"),
        ("permille", '<points coords="1 1 250 750">spot 1</points>'),
        ("molmo", '<point x="25" y="75.0" alt="free space">free space</point>'),
        ("gemini", "[750, 250]"),
        ("gemini", '[{"point": [750, 250], "label": "spot"}]'),
        ("gemini", '{"x": 250, "y": 750}'),
    ],
)
def test_each_convention_is_read(convention, reply):
    assert parse_points(reply, convention=convention, image_size=(640, 480)) == [(0.25, 0.75)]


def test_several_molmo_points_keep_their_order():
    reply = '<points x1="10" y1="20" x2="30" y2="40" alt="spots">spots</points>'
    assert parse_points(reply, convention="molmo") == [(0.1, 0.2), (0.3, 0.4)]


@pytest.mark.parametrize(
    ("coords", "reward"),
    [("1 1 050 500 2 900 500", 0.5), ("1 1 100 500\t2 2 200 500", 1), ("1 1 100 500 2 9", 0)],
)
def test_molmo2_numbers_its_pictures_and_points(coords, reward):
    reply = f'<points coords="{coords}">spots</points>'
    assert score(reply, answer=TRUTH, answer_type="points", convention="permille").reward == reward


def test_the_convention_is_never_guessed():
    assert parse_points("(250, 750)") == [(250, 750)]
    assert parse_points("(0.25, 0.75)", convention="permille") == [(0.00025, 0.00075)]


@pytest.mark.parametrize(
    ("reply", "reward"),
    [
        ("[(0.1, 0.5), (0.2, 0.5)]", 1),
        ("[(0.1, 0.5), (0.9, 0.5)]", 0.5),
        ("(0.1, 0.5) or (0.9, 0.5)", 0.5),
        ("(0, 0) (0, 1)", 1),
        ("(0.4999, 0.5) (0.5, 0.5)", 0.5),
        ("(-0.01, 0.5)", 0),
        ("(0.1, 1.01)", 0),
        ("(0.1, 0.5), (0.9, nan)", 0.5),
        ("(0.1, 0.5), (0.9 0.5)", 0.5),
        ("(0.1, 0.5), (0.9, 0.5, 0.3)", 0.5),
        ("(0.1, 0.5), (90%, 50%)", 0.5),
        ("(0.1, 0.5), (1e999, 0.5)", 0.5),
        ("(0.1, 0.5), or 0.9, 0.5", 0.5),
        ("(0.1, 0.5), x=0.9", 0.5),
        ("[(0.1, 0.5), (0.1, 0.", 0.5),
        ("(0.1, 0.5) [0.6, 0.1, 0.7, 0.2, 0.8, 0.3]", 0.25),
        ("[0.1, 0.1, 0.2, 0.2]", 0),
        ("(0.1-0.9, 0.5)", 0),
        ("<answer>(0.1, 0.5)</answer><answer>(0.9, 0.5)</answer>", 0.5),
        ("<answer>(0.1, 0.5)</answer> or (0.9, 0.5)", 0.5),
        ("(0.1, 0.5) <answer>nowhere</answer>", 0),
        ("I will use <answer></answer>. <answer>(0.1, 0.5)</answer>", 1),
        ("<think>(0.1, 0.5)", 0),
        ("[]", 0),
        ("", 0),
    ],
)
def test_the_reward_is_the_share_of_offered_points_in_the_mask(reply, reward):
    assert score(reply, answer=TRUTH, answer_type="points").reward == reward


def test_scattering_earns_only_the_masks_area():
    grid = [((x + 0.5) / 20, (y + 0.5) / 20) for x in range(20) for y in range(20)]
    assert score(format_points(grid), answer=TRUTH, answer_type="points").reward == 0.5


def test_pixels_count_in_the_size_that_the_model_saw():
    pixel = {"answer": TRUTH, "answer_type": "points", "convention": "pixel"}
    assert score("(19, 5) (20, 5)", **pixel).reward == 0.5
    assert score("(199, 50)", image_size=(400, 300), **pixel).reward == 1
    assert score("(199, 50)", **pixel).reward == 0


def test_a_replys_own_mask_is_ignored():
    forged = encode_truth(~LEFT_HALF, [(0.75, 0.5)])
    assert score(forged, answer=TRUTH, answer_type="points").reward == 0


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(
    st.sampled_from([(1, 1), (3, 7), (240, 320), (2, 3001), (1999, 3)]),
    st.sampled_from(CONVENTIONS),
    st.sampled_from([None, (28, 56)]),
    st.integers(0, 2**32),
)
def test_the_truth_keeps_its_mask_and_scores_1_as_a_reply(shape, convention, size, seed):
    rng = np.random.default_rng(seed)
    mask = rng.random(shape) < 0.02
    row, column = rng.integers(shape)
    mask[row, column] = True
    point = (column + 0.5) / shape[1], (row + 0.5) / shape[0]
    truth = encode_truth(mask, [point, point], convention=convention, image_size=size)
    result = score(
        truth, answer=truth, answer_type="points", convention=convention, image_size=size
    )
    assert result.is_success
    assert np.array_equal(decode_truth(truth).mask, mask)
    assert decode_truth(truth).points == (point, point)


def test_the_truth_is_compact():
    rows, columns = np.mgrid[:480, :640]
    assert len(encode_truth(np.hypot(rows - 240, columns - 320) < 90, [(0.5, 0.5)])) < 1000


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_an_instruction_holds_no_point_to_copy(convention):
    assert not parse_points(point_instruction(convention), convention=convention, image_size=(9, 9))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: parse_points("", convention="qwen"), "convention must be one of 'unit'"),
        (lambda: parse_points("", convention="pixel"), "needs image_size"),
        (lambda: parse_points("", convention="pixel", image_size=(0, 4)), "width must be"),
        (lambda: encode_truth(LEFT_HALF, [(0.75, 0.5)]), "is not in the mask"),
        (lambda: encode_truth(LEFT_HALF, []), "at least one"),
        (lambda: encode_truth([1, 1], [(0, 0)]), r"must be \(H, W\)"),
        (lambda: decode_truth("[(0.5, 0.5)]"), "must come from encode_truth"),
        (lambda: decode_truth(TRUTH.replace("40x30", "40x20")), "damaged"),
        (lambda: decode_truth(TRUTH[:-6] + ">"), "damaged"),
        (lambda: decode_truth(TRUTH.replace("40x30", "99999x99999")), "over the limit"),
    ],
)
def test_bad_arguments_name_their_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()

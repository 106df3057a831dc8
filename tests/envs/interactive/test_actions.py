import pytest

from groundgym.envs.interactive.actions import Answer, Look, Move, Turn, read_action
from groundgym.rewards import Reply

LEFT = Turn(direction="left", degrees=45)


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("turn left 45", LEFT),
        ("Turn left by 45°.", LEFT),
        ("rotate 45 degrees to the left", LEFT),
        ("turn_left(45)", LEFT),
        ("**Action:** turn left 45", LEFT),
        ("<answer>turn left 45</answer>", LEFT),
        ("<think>forward 2? <answer>3</answer>?</think>turn left 45", LEFT),
        ("I could go forward 2. I see 3 balls so far.\nturn left 45", LEFT),
        ("I cannot tell what the answer is yet, so turn left 45", LEFT),
        ("turn right", Turn(direction="right", degrees=90)),
        ("turn around", Turn(direction="left", degrees=180)),
        ("forward", Move(meters=1)),
        ("walk 2.5 m forward", Move(meters=2.5)),
        ("move forward 50 cm", Move(meters=0.5)),
        ("back .5 m", Move(meters=-0.5)),
        ("turn right 30 and then go forward 2", Move(meters=2, direction="right", degrees=30)),
        ("look down 20", Look(direction="down", degrees=20)),
    ],
)
def test_a_move_is_read_and_written_back(text, action):
    assert read_action(text) == action
    assert read_action(str(action)) == action


@pytest.mark.parametrize(
    "text",
    [
        "",
        "back-left",
        "It is at the back of the room",
        "turn left 45 or turn right 45",
        "forward 2, turn left 30",
        "forward 50",
        "forward 1,5",
        "forward 3 feet",
        "forward 1e9",
        "turn left -30",
        "turn left " + "9" * 5000,
        "I had to turn left 45.\nThe answer is 3",
        "\x00\ud800 forward" * 10_000,
        Reply("First turn left 4", truncated=True),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_what_is_not_one_clear_move_is_not_guessed(text):
    assert read_action(text) is None


@pytest.mark.parametrize("text", ["<answer>back-left</answer>", r"\boxed{B}"])
def test_a_marked_answer_is_no_move(text):
    assert isinstance(read_action(text), Answer)

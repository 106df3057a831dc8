import pytest

from groundgym.rewards.scene_bench import published_accuracy

OPTIONS = ["red cube", "blue sphere", "cube", "green cylinder"]


@pytest.mark.parametrize(
    ("answer_type", "answer", "reply", "accuracy"),
    [
        ("count", "3", "3 or 4", 1),
        ("count", "3", "I see 1 cube and 2 spheres, so 3.", 0),
        ("count", "3", "I see 1 cube and 2 spheres. The answer is 3.", 1),
        ("count", "3", "Answer: 2\nNo, the answer is 3", 0),
        ("count", "3", "<answer>2</answer> <ANSWER>\n3</ANSWER> <answer>4", 1),
        ("count", "2", "2.5", 1),
        ("count", "1", "Three, one of them red.", 1),
        ("count", "0", "None.", 0),
        ("count", "3", "9" * 400, 0),
        ("numeric", "10", "12.3 meters", 0.6),
        ("numeric", "1.5", "150 cm", 0),
        ("numeric", "2", "two", 1),
        ("numeric", "0", "0.0", 1),
        ("yesno", "yes", "Yes or no", 1),
        ("yesno", "no", "It is not.", 0),
        ("choice", "A", "A blue sphere", 1),
        ("choice", "B", "Not (B) but (C)", 1),
        ("choice", "B", "The Blue Sphere, not C", 1),
        ("choice", "A", "the red cube", 0),
        ("choice", "D", "I pick D", 1),
        ("choice", "D", "d", 0),
    ],
)
def test_a_reply_scores_as_it_does_in_the_published_figures(answer_type, answer, reply, accuracy):
    truth = {"answer": answer, "answer_type": answer_type, "options": OPTIONS}
    assert published_accuracy(reply, **truth) == pytest.approx(accuracy)

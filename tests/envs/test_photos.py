import json

import numpy as np
import pytest
from PIL import ExifTags, Image

from groundgym.envs import PhotoDataset

ROW = {"image": "a.png", "question": "Which?", "answer": "yes"}


@pytest.fixture
def saved(tmp_path):
    Image.new("RGB", (40, 30)).save(tmp_path / "a.png")

    def save(*changes):
        lines = [json.dumps(ROW | change) for change in changes]
        (tmp_path / "questions.jsonl").write_text("\n".join(lines))
        return tmp_path

    return save


def test_three_columns_are_enough(saved):
    first, second = PhotoDataset(saved({}, {"image": ".\\a.png", "answer": False}))
    assert (first.id, first.task, first.prompt) == ("1", "yesno", "Which?\nAnswer yes or no.")
    assert (second.id, second.answer) == ("2", "no")
    assert first.scene_id == second.scene_id == "a.png"


@pytest.mark.parametrize(
    ("size", "shape"),
    [({}, (80, 40)), ({"width": 20}, (40, 20)), ({"width": 99, "height": 20}, (20, 10))],
)
def test_a_picture_is_upright_and_keeps_its_shape(saved, tmp_path, size, shape):
    pixels, exif = np.zeros((40, 80, 3), np.uint8), Image.Exif()
    pixels[:, :40] = 255
    exif[ExifTags.Base.Orientation] = 6  # The stored left is the top.
    Image.fromarray(pixels).save(tmp_path / "phone.jpg", exif=exif)
    (picture,) = PhotoDataset(saved({"image": "phone.jpg"}), **size)[0].images
    assert picture.shape == (*shape, 3)
    assert picture[0].min() > 240
    assert picture[-1].max() < 15


@pytest.mark.parametrize(
    ("options", "answer", "listed", "right", "wrong"),
    [
        (["C", "D"], "D", "Choose from: C or D.", ["D", "Point D."], ["A", "B", "C"]),
        (["B", "A"], "a.", "Choose from: B or A.", ["A"], ["B"]),
        (["X", "Y"], "X", "Choose from: X or Y.", ["X"], ["A", "Y"]),
        (["sofa", "lamp"], "Lamp", "(A) sofa (B) lamp", ["B", "the lamp"], ["A", "sofa"]),
        (["sofa", "lamp"], "B", "(A) sofa (B) lamp", ["B", "lamp"], ["A"]),
        ([3, 1, 2], 1, "(A) 3 (B) 1 (C) 2", ["B", "1"], ["A", "2"]),
    ],
)
def test_a_choice_pays_only_its_answer(saved, options, answer, listed, right, wrong):
    (problem,) = PhotoDataset(saved({"options": options, "answer": answer}))
    assert problem.question == f"Which? {listed}"
    assert [reply for reply in right + wrong if problem.score(reply).reward] == right


def test_a_question_that_lists_its_options_is_left_as_it_is(saved):
    row = {"question": "Which? (A) sofa, (B) lamp", "options": ["sofa", "lamp"], "answer": "A"}
    assert PhotoDataset(saved(row))[0].question == row["question"]


def test_a_number_is_not_asked_for_in_metres(saved):
    (problem,) = PhotoDataset(saved({"answer": 1.5, "answer_type": "numeric"}))
    assert problem.prompt == "Which?\nAnswer with a single number."


def test_an_accent_is_the_same_however_it_is_saved(saved):
    first, second = PhotoDataset(saved({"scene": "caf\xe9"}, {"scene": "cafe\u0301"}))
    assert first.scene_id == second.scene_id


def test_plain_values_become_columns(saved):
    extra = {"floor": 2.0, "lit": True, "tags": ["a", 1], "box": {"x": 1}, "note": None}
    data = PhotoDataset(saved(extra))
    assert data[0].columns == ROW | {"floor": "2", "lit": "true", "tags": "a, 1"}
    assert data.columns == list(data[0].columns)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"image": "gone.png"}, "'gone.png' is missing"),
        ({"image": "../a.png"}, "leaves the dataset's folder"),
        ({"image": ["a.png"]}, "under 'image'"),
        ({"question": " "}, "under 'question'"),
        ({"question": "?" * 5000}, "longer than 4000"),
        ({"answer": None}, "under 'answer'"),
        ({"answer": 3}, "needs 'options', or an 'answer_type'"),
        ({"answer": 2.5, "answer_type": "count"}, "whole number"),
        ({"answer_type": "essay"}, "answer_type must be one of"),
        ({"answer_type": "choice"}, "2 to 26 different options"),
        ({"options": ["sofa", "Sofa"]}, "2 to 26 different options"),
        ({"options": "A, B"}, "must be a list"),
        ({"options": ["C", "D"], "answer": "A"}, "one of 'C', 'D'"),
        ({"options": ["sofa", "lamp"], "answer": 1}, "one of 'A', 'B'"),
        ({"options": ["sofa", "bed"], "question": "(A) bed (B) sofa"}, "lists its options"),
        ({"question": "How tall, in cm?", "answer": 90, "answer_type": "numeric"}, "not for cm"),
        ({"task": "overall"}, "cannot be named"),
        ({"id": 1}, "used twice"),
        ({"scene": "hall"}, "the same 'scene'"),
    ],
)
def test_a_bad_row_is_named_by_its_line(saved, change, cause):
    with pytest.raises(ValueError, match=f"questions.jsonl, line 2: .*{cause}"):
        PhotoDataset(saved({}, change))


def test_a_damaged_picture_is_named(saved, tmp_path):
    (tmp_path / "b.png").write_text("not a picture")
    with pytest.raises(ValueError, match=r"line 1, .*b\.png: not an image"):
        PhotoDataset(saved({"image": "b.png"}))[0]

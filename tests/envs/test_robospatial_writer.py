import json
from dataclasses import replace

import numpy as np
import pytest

from groundgym.envs.frozen.robospatial_files import read_items
from groundgym.envs.robospatial_writer import RoboSpatialRecord, write_robospatial
from groundgym.rewards import parse_points
from groundgym.rewards.points import share_in_mask
from groundgym.rewards.robospatial import rule_by_mask, rule_by_polygon

IMAGE = np.arange(6 * 8 * 3, dtype=np.uint8).reshape(6, 8, 3)
YES = RoboSpatialRecord(category="compatibility", question="Fits?", image=IMAGE, answer="yes")


def pointing(mask):
    image = np.zeros((*mask.shape, 3), np.uint8)
    return RoboSpatialRecord(category="context", question="Where?", image=image, mask=mask)


def test_the_folder_has_the_downloads_layout_and_reads_back(tmp_path):
    depth_m = np.full((6, 8), 1.2345, np.float32)
    depth_m[0, :3] = np.inf, np.nan, 70
    mask = np.tri(6, 8, dtype=bool)
    assert write_robospatial(tmp_path, [replace(YES, depth_m=depth_m), pointing(mask), YES]) == 3
    annotations = json.loads((tmp_path / "annotations.json").read_text())
    assert annotations[0] == {
        "category": "compatibility",
        "question": "Fits?",
        "answer": "Yes",
        "img": "images/img_compatibility_0.png",
        "depth_image": "images/depth_compatibility_0.png",
        "mask": None,
    }
    assert annotations[1]["mask"] == "images/mask_context_0.png"
    assert annotations[2]["img"] == "images/img_compatibility_1.png"
    first, second, _ = read_items(tmp_path)
    assert np.array_equal(first.photo(), IMAGE)
    assert first.depth()[0, :4].tolist() == [0, 0, 0, 1234]
    assert np.array_equal(second.mask(), mask)


@pytest.mark.parametrize(("height", "width"), [(7, 5), (240, 320), (3, 2500)])
@pytest.mark.parametrize("side", [1, 2, 3])
def test_own_answers_score_in_full_even_at_the_images_edges(tmp_path, height, width, side):
    masks = np.zeros((3, height, width), bool)
    masks[0, :side, :side] = masks[1, -side:, -side:] = masks[2, :side, width // 2 :][:, :side] = 1
    write_robospatial(tmp_path, map(pointing, masks))
    for item, mask in zip(read_items(tmp_path), masks, strict=True):
        assert rule_by_mask(item.answer, mask, 1).correct
        assert share_in_mask(parse_points(item.answer), mask) == 1
        assert rule_by_polygon(item.answer, item.answer).correct == (side > 1)


def test_a_folder_is_replaced_only_on_request_and_keeps_other_files(tmp_path):
    write_robospatial(tmp_path, [YES, YES])
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(FileExistsError, match="not empty"):
        write_robospatial(tmp_path, [YES])
    write_robospatial(tmp_path, [YES], overwrite=True)
    names = {path.name for path in tmp_path.rglob("*.*")}
    assert names == {"annotations.json", "img_compatibility_0.png", "notes.txt"}


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (replace(YES, answer=None), "answer must be one of"),
        (replace(YES, category="../x"), "category must be one of"),
        (replace(YES, question=" "), "the question is empty"),
        (replace(YES, image=IMAGE / 255), "must be uint8"),
        (replace(YES, depth_m=np.ones((2, 2))), "depth_image is"),
        (pointing(np.zeros((4, 4), bool)), "not empty"),
    ],
)
def test_a_bad_record_leaves_nothing_that_looks_finished(tmp_path, record, message):
    with pytest.raises(ValueError, match=f"record 2: .*{message}"):
        write_robospatial(tmp_path, [YES, record])
    assert not (tmp_path / "annotations.json").exists()

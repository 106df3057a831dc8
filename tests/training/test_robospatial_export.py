import json
import shutil

import numpy as np
import pytest
from PIL import Image

from groundgym.cli import main
from groundgym.envs import ProblemGenerator, RoboSpatialDataset
from groundgym.renderers import render

TASKS = ["configuration", "compatibility", "context"]
SIZE = ["--width", "160", "--height", "120"]


def export(out, *arguments):
    return main(["export", *arguments, *SIZE, "--format", "robospatial", "--out", str(out)])


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "rooms"
    assert export(folder, "SpatialMix-v0", "--types", *TASKS, "--per-type", "12") == 0
    return folder, json.loads((folder / "annotations.json").read_text())


def official_scores(folder, predictions, out, *flags):
    saved = out / "predictions.json"
    saved.write_text(json.dumps(predictions))
    arguments = ["--results", str(saved), "--data", str(folder), "--out", str(out / "scores")]
    assert main(["robospatial", *arguments, *flags]) == 0
    return json.loads((out / "scores" / "aggregate_robospatial_home_custom.json").read_text())


@pytest.mark.parametrize("rule", ["mask", "polygon"])
def test_exported_rooms_score_100_with_their_own_answers(exported, tmp_path, rule):
    scores = official_scores(*exported, tmp_path, "--point-rule", rule)
    assert (scores["overall_accuracy"], scores["overall_total"]) == (100, 36)
    assert set(scores["category_stats"]) == set(TASKS)


def test_wrong_answers_score_0(exported, tmp_path):
    folder, items = exported
    wrong = {"Yes": "No", "No": "Yes"}
    predictions = [item | {"answer": wrong.get(item["answer"], "[(0.0, 0.0)]")} for item in items]
    assert official_scores(folder, predictions, tmp_path)["overall_accuracy"] == 0


def test_the_files_hold_the_problems_picture_prompt_and_depth(exported):
    folder, (item, *_) = exported
    (problem,) = ProblemGenerator(TASKS, width=160, height=120).generate([0])
    assert (item["category"], item["question"]) == (problem.task, problem.prompt)
    assert (item["split"], item["revision"]) == ("train", problem.revision)
    assert np.array_equal(Image.open(folder / item["img"]), problem.images[0])
    depth_m = np.asarray(Image.open(folder / item["depth_image"])) / 1000
    assert np.abs(depth_m - render(problem.scene, problem.cameras[0]).depth).max() < 0.001


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["count"], "is not one"), (["context", "--option", "convention=gemini"], "from 0 to 1")],
)
def test_what_the_format_cannot_hold_is_refused(tmp_path, capsys, arguments, message):
    assert export(tmp_path / "out", *arguments, "--limit", "1") == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_an_export_that_does_not_name_its_split_is_not_taken_for_a_test(exported, tmp_path):
    folder, items = exported
    shutil.copytree(folder, tmp_path / "v1")
    bare = [{k: v for k, v in item.items() if k not in ("split", "revision")} for item in items]
    (tmp_path / "v1/annotations.json").write_text(json.dumps(bare))
    assert {q.split for q in RoboSpatialDataset(tmp_path / "v1").questions} == {"train"}

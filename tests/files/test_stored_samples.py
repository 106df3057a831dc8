"""Files that release 0.1 wrote, which every later release must open whole.

Never rewrite `v1/`. A new format version gets a folder beside it.
"""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from groundgym._files import read_object, read_records, read_yaml
from groundgym.cli import main
from groundgym.envs import QUESTION_TYPES, SceneBenchDataset
from groundgym.rewards import score
from groundgym.scenes import Camera, Room, Scene
from groundgym.sim_bridge.isaac.config import load_config
from groundgym.training import runs
from groundgym.training.robot.policies import read_actions
from groundgym.training.runs.run import Run
from tests.files.test_text_forms import BYTE_FORMS

EVAL = "eval --data dataset --out eval/random.jsonl"
ROLLOUT = "rollout prepare_coffee --episodes 1 --policy recorded:recording --out rollout"


@pytest.fixture(autouse=True)
def _in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("v1"), tmp_path / "v1"))


def assert_holds(new, old):
    """A later release may add keys, and may round differently."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_holds(new[key], value)
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds(*pair)
    else:
        assert new == pytest.approx(old)


def test_a_dataset_gives_every_question_picture_and_scene():
    rows = [row for _, row in read_records(Path("dataset/questions.jsonl"))]
    assert len(rows) == 11
    for problem, row in zip(SceneBenchDataset("dataset"), rows, strict=True):
        assert (problem.task, list(problem.options)) == (row["type"], row["options"])
        for key in ("id", "scene_id", "modality", "question", "answer", "answer_type", "metadata"):
            assert getattr(problem, key) == row[key]
        assert problem.images.shape == (len(row["images"]), 120, 160, 3)
        assert problem.score(row["answer"]).reward == 1

    saved = read_object(Path("dataset/scenes/scene00000.json"))
    assert_holds(Scene.from_dict(saved["scene"]).to_dict(), saved["scene"])
    for camera in saved["views"] + saved["video"]:
        assert_holds(Camera.from_dict(camera).to_dict(), camera)


@pytest.mark.parametrize("encode", [str.encode, *BYTE_FORMS.values()], ids=["as is", *BYTE_FORMS])
def test_an_evaluation_resumes_with_nothing_left_to_ask(capsys, encode):
    summary = read_object(Path("eval/random.summary.json"))
    Path("eval/random.summary.json").unlink()
    for path in Path("eval").iterdir():
        path.write_bytes(encode(path.read_text()))
    assert main(EVAL.split()) == 0
    assert "11 of 11 are done" in capsys.readouterr().err
    assert_holds(read_object(Path("eval/random.summary.json")), summary)


def test_a_rollout_resumes_with_its_result_its_error_and_its_actions(capsys):
    summary = read_object(Path("rollout/summary.json"))
    Path("rollout/summary.json").unlink()
    main(ROLLOUT.split())
    assert "episode-01: 0.00 of 25.5, client_closed after 0.15 s" in capsys.readouterr().out
    # Its means left out the episode that failed, and so are no longer given.
    summary["tasks"][0] |= dict.fromkeys(["mean_score", "mean_share"])
    summary["scorecard"][0] |= dict.fromkeys(["share", "success_rate"])
    assert_holds(read_object(Path("rollout/summary.json")), summary | {"format_version": 2})
    actions = Path("rollout/prepare_coffee/episode-01.actions.npy")
    np.testing.assert_array_equal(read_actions(actions), np.load(actions), strict=True)


def test_a_room_loses_nothing():
    saved = read_object(Path("room.json"))
    assert_holds(Room.from_dict(saved).to_dict(), saved)


def test_a_pointing_answer_keeps_its_mask():
    answer = Path("points.txt").read_text()
    for row, column in np.ndindex(6, 8):
        reply = f"[({(column + 0.5) / 8:.3f}, {(row + 0.5) / 6:.3f})]"
        is_inside = 1 <= row < 3 and 4 <= column < 7
        assert score(reply, answer=answer, answer_type="points").reward == is_inside


def resume_training():
    config = runs.load_config("train.yaml")
    with Run(config, resume=True) as run:
        run.start()


def test_a_training_run_resumes_only_on_the_revision_that_began_it(monkeypatch):
    saved = read_object(Path("run/config.json"))
    with pytest.raises(ValueError, match=r"revisions.count 1, not \d+: a task has changed"):
        resume_training()
    assert [read_object(path) for path in Path("run").iterdir()] == [saved]

    monkeypatch.setattr(QUESTION_TYPES["count"], "revision", 1)
    resume_training()
    assert_holds(read_object(Path("run/config.json")), saved)


def test_an_isaac_configuration_keeps_every_setting():
    saved, config = read_yaml(Path("isaac.yaml")), load_config(Path("isaac.yaml"))
    assert_holds(json.loads(json.dumps(vars(config), default=str)), saved)


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("dataset/dataset.json", lambda: SceneBenchDataset("dataset")),
        ("eval/random.run.json", lambda: main(EVAL.split())),
        ("rollout/run.json", lambda: main(ROLLOUT.split())),
        ("rollout/prepare_coffee/episode-01.json", lambda: main(ROLLOUT.split())),
        ("room.json", lambda: Room.from_dict(read_object(Path("room.json")))),
        ("train.yaml", resume_training),
        ("run/config.json", resume_training),
        ("isaac.yaml", lambda: load_config(Path("isaac.yaml"))),
    ],
)
def test_a_later_version_is_refused(monkeypatch, name, read):
    monkeypatch.setenv("GROUNDGYM_DEBUG", "1")  # So that a command raises.
    path = Path(name)
    path.write_text(re.sub(r'(format_version"?): 1', r"\1: 99", path.read_text()))
    with pytest.raises(ValueError, match=r"format.version"):
        read()

import json
import os
import shutil
import signal
import sys
from pathlib import Path

import numpy as np
import pytest

from groundgym.cli import main
from groundgym.envs import QUESTION_TYPES, ProblemGenerator, SceneBenchDataset
from groundgym.export.recipes import SharedScenes
from groundgym.export.scene_bench import LOG_FILE
from tests.cli.test_eval import run as evaluate

SMALL = ["--width", "160", "--height", "120"]
COLUMNS = "id scene_id type modality question answer answer_type options view metadata images"
V1 = Path(__file__).parents[1] / "files" / "v1"


def generate(out, *arguments):
    return main(["generate", "--out", str(out), *SMALL, *arguments])


def files(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_writes_scene_benchs_files_and_repeats_from_a_seed(tmp_path):
    flags = ["--num-scenes", "1", "--views", "2", "--video-frames", "2", "--per-type", "1"]
    flags += ["--min-objects", "7", "--max-objects", "7"]
    for name, seed in (("a", "1"), ("b", "1"), ("c", "2")):
        assert generate(tmp_path / name, *flags, "--seed", seed) == 0
    written = files(tmp_path / "a")
    assert written == files(tmp_path / "b")
    assert written["questions.jsonl"] != files(tmp_path / "c")["questions.jsonl"]
    assert set(written) == {
        "dataset.json",
        "questions.jsonl",
        "scenes/scene00000.json",
        "video_geometry/scene00000.npz",
        *(f"images/scene00000_v{n}.png" for n in (0, 1)),
        *(f"geometry/scene00000_v{n}.npz" for n in (0, 1)),
        *(f"video/scene00000/f0{n}.png" for n in (0, 1)),
    }
    rows = [json.loads(line) for line in written["questions.jsonl"].splitlines()]
    assert all(list(row) == [*COLUMNS.split(), "split", "revision"] for row in rows)
    assert [row["view"] for row in rows if row["type"] == "count"] == [0, 1]
    assert len(json.loads(written["scenes/scene00000.json"])["scene"]["objects"]) == 7
    assert json.loads(written["dataset.json"])["format_version"] == 2


def test_every_type_is_staged_read_back_and_scored(tmp_path, monkeypatch):
    data, names = tmp_path / "data", list(QUESTION_TYPES)
    assert generate(data, "--staged", "--types", *names, "--num-scenes", str(len(names))) == 0
    replies = []
    for name, stored in zip(names, SceneBenchDataset(data), strict=True):
        (posed,) = ProblemGenerator(name, split="test", width=160, height=120).generate([0])
        assert (stored.id, stored.prompt, stored.truth()) == (posed.id, posed.prompt, posed.truth())
        assert np.array_equal(stored.images, posed.images)
        scene = json.loads((data / "scenes" / f"{posed.id}.json").read_text())["scene"]
        assert type(posed.scene).from_dict(scene).to_dict() == posed.scene.to_dict()
        replies.append(posed.answer)
    monkeypatch.setattr(sys, "path", list(sys.path))
    assert evaluate(f"--data {data} --out {tmp_path / 'a.jsonl'}", *replies) == 0
    summary = json.loads((tmp_path / "a.summary.json").read_text())
    assert {name: summary[name]["acc"] for name in names} == dict.fromkeys(names, 1)


def test_staged_scenes_are_the_environments_problems(tmp_path):
    flags = ["--staged", "--split", "test", "--types", "count,video_closest", "--num-scenes", "4"]
    assert generate(tmp_path, *flags) == 0
    for task in ("count", "video_closest"):
        fresh = ProblemGenerator(task, split="test", width=160, height=120).generate([0, 1])
        for saved, problem in zip(SceneBenchDataset(tmp_path, tasks=task), fresh, strict=True):
            assert (saved.prompt, saved.answer) == (problem.prompt, problem.answer)
            assert np.array_equal(saved.images, problem.images)


def test_an_interrupted_run_is_no_dataset_and_resumes(tmp_path, monkeypatch, capsys):
    flags, out = ["--num-scenes", "4", "--video-frames", "0"], tmp_path / "out"
    assert generate(tmp_path / "whole", *flags) == 0
    record, made = SharedScenes.record, []

    def interrupted_once(self, index):
        made.append(index)
        if made == [0, 1, 2]:
            raise KeyboardInterrupt
        return record(self, index)

    monkeypatch.setattr(SharedScenes, "record", interrupted_once)
    assert generate(out, *flags) == 130
    journal = out / "unfinished.jsonl"
    journal.write_bytes(journal.read_bytes()[:-20])  # As a kill leaves it.
    left = files(out)
    assert not any("questions" in name for name in left)
    assert generate(out, *flags, "--seed", "1") == 1
    assert "holds a run with seed 0, not 1" in capsys.readouterr().err
    assert files(out) == left
    journal.write_bytes(left[journal.name][1:])
    assert generate(out, *flags) == 1
    assert "unfinished.jsonl, line 1: damaged" in capsys.readouterr().err
    journal.write_bytes(left[journal.name])

    assert generate(out, *flags) == 0
    assert made == [0, 1, 2, 1, 2, 3]
    assert files(out) == files(tmp_path / "whole")
    assert generate(out, *flags) == 1
    assert "not an empty folder" in capsys.readouterr().err


def test_a_run_in_progress_is_left_alone(tmp_path, monkeypatch, capsys):
    flags, record = ["--num-scenes", "1", "--video-frames", "0"], SharedScenes.record

    def start_another(self, index):
        assert generate(tmp_path, *flags) == 1
        return record(self, index)

    monkeypatch.setattr(SharedScenes, "record", start_another)
    assert generate(tmp_path, *flags) == 0
    assert "another run is writing" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--num-scenes", "0"], "--num-scenes"),
        (["--per-type", "10000000"], "per_type must be an integer from 1 to 100"),
        (["--workers", "0"], "--workers must be"),
        (["--ray", "local"], "HOST:PORT, not 'local'"),
        (["--min-objects", "9", "--max-objects", "8"], "max_objects"),
        (["--video-frames", "1"], "video_frames"),
        (["--views", "0", "--types", "count"], "no question"),
        (["--types", "counts"], "'count', 'count_relation'"),
        (["--types", "context"], "context needs scenes of its own: add --staged"),
        (["--staged", "--views", "2"], "--views cannot be used with --staged"),
        (["--difficulty", "easy"], "--difficulty cannot be used without --staged"),
    ],
)
def test_a_bad_argument_is_named_and_writes_nothing(tmp_path, capsys, arguments, message):
    assert generate(tmp_path / "out", *arguments) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("flags", [[], ["--staged"]])
def test_the_default_is_test_problems_which_training_must_ask_for(tmp_path, capsys, flags):
    flags = [*flags, "--num-scenes", "2", "--types", "count"]
    test, train = tmp_path / "test", tmp_path / "train"
    assert generate(test, *flags) == generate(train, *flags, "--split", "train") == 0
    assert main(["export", "--data", str(test), "--out", str(tmp_path / "hf")]) == 0
    assert main(["eval", "--data", str(tmp_path / "hf")]) == 0
    assert {problem.split for problem in SceneBenchDataset(tmp_path / "hf")} == {"test"}
    assert not {p.images.tobytes() for p in SceneBenchDataset(test)}.intersection(
        p.images.tobytes() for p in SceneBenchDataset(train)
    )
    to_verl = ["export", "--format", "verl", "--out", str(tmp_path / "verl"), "--data"]
    assert main([*to_verl, str(test)]) == main(["eval", "--data", str(train)]) == 1
    assert "--split test" in capsys.readouterr().err
    assert main([*to_verl, str(test), "--split", "test"]) == 0
    assert set(files(tmp_path / "verl")) == {"test.parquet", "reward.py"}


def test_no_frame_shows_the_whole_of_a_video_count(tmp_path):
    assert generate(tmp_path, "--num-scenes", "6", "--types", "video_count") == 0
    problems = SceneBenchDataset(tmp_path)
    assert len(problems) >= 6
    for problem in problems:
        frames = np.load(tmp_path / f"video_geometry/{problem.scene_id}.npz")["instance"]
        counted = problem.metadata["objects"]
        assert len(counted) == int(problem.answer)
        assert not any(np.isin(counted, frame).all() for frame in frames)
        assert problem.revision == 2


def test_a_write_error_on_the_first_scene_resumes(tmp_path, monkeypatch):
    flags, write = ["--num-scenes", "2", "--video-frames", "0"], Path.write_bytes

    def full_disk(path, data):
        if path.suffix == ".npz":
            raise OSError(28, "No space left on device")
        return write(path, data)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full_disk)
        assert generate(tmp_path / "out", *flags) == 1
    assert generate(tmp_path / "out", *flags) == generate(tmp_path / "whole", *flags) == 0
    assert files(tmp_path / "out") == files(tmp_path / "whole")


def test_sigterm_leaves_no_temporary_file(tmp_path, monkeypatch):
    flags, rename = ["--num-scenes", "1", "--video-frames", "0"], Path.replace

    def terminated(path, target):
        if target.name == "questions.jsonl":
            assert signal.getsignal(signal.SIGTERM) is not signal.SIG_DFL
            os.kill(os.getpid(), signal.SIGTERM)
        return rename(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", terminated)
        assert generate(tmp_path / "out", *flags) in (130, 143)
    assert not list((tmp_path / "out").rglob(".*"))
    assert generate(tmp_path / "out", *flags) == generate(tmp_path / "whole", *flags) == 0
    assert files(tmp_path / "out") == files(tmp_path / "whole")


def test_more_scenes_than_the_disk_holds_are_refused(tmp_path, monkeypatch, capsys):
    usage = shutil.disk_usage(tmp_path)._replace(free=100_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    assert generate(tmp_path / "out", "--num-scenes", "20", "--video-frames", "0") == 1
    assert "20 scenes would take about" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_an_unfinished_version_1_folder_resumes_unless_its_problems_have_changed(
    tmp_path, capsys, monkeypatch
):
    out = shutil.copytree(V1 / "unfinished", tmp_path / "out")
    flags = ["--num-scenes", "2", "--types", "count", "--video-frames", "0", "--look", "plain"]
    assert generate(out, *flags) == 1
    assert "revisions.count 1, not 2" in capsys.readouterr().err
    monkeypatch.setattr(QUESTION_TYPES["count"], "revision", 1)
    assert generate(out, *flags) == generate(tmp_path / "whole", *flags) == 0
    assert files(out)["dataset.json"] == files(tmp_path / "whole")["dataset.json"]
    rows, fresh = (files(f)["questions.jsonl"].splitlines() for f in (out, tmp_path / "whole"))
    assert rows[2:] == fresh[2:] != []
    kept = json.loads((V1 / "unfinished" / LOG_FILE).read_text().splitlines()[1])
    assert [json.loads(row)["question"] for row in rows[:2]] == [row["question"] for row in kept]
    monkeypatch.undo()

    out = shutil.copytree(V1 / "unfinished-video", tmp_path / "video")
    flags = ["--num-scenes", "2", "--types", "video_count", "--views", "0", "--video-frames", "2"]
    assert generate(out, *flags) == 1
    assert "revisions.video_count 1, not 2" in capsys.readouterr().err
    assert files(out) == files(V1 / "unfinished-video")

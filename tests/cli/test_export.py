import os
import runpy
import shutil
import signal
from collections import Counter
from pathlib import Path

import datasets
import numpy as np
import pandas as pd
import pytest

from groundgym._files import read_rgb
from groundgym.cli import main
from groundgym.envs import QUESTION_TYPES, ProblemGenerator, SceneBenchDataset
from groundgym.export import hf as export
from groundgym.training.evaluation.problem_set import ProblemSet

V1 = Path(__file__).parents[1] / "files" / "v1"
SMALL = "--width 160 --height 120"


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)


def run(arguments, out):
    return main(["export", *arguments.split(), "--out", str(out)])


def test_hf_loads_with_scene_benchs_columns_and_configs(tmp_path):
    out = tmp_path / "set"
    assert run("SpatialMix-v0 --types count closest --per-type 40", out) == 0
    full, mini = (datasets.load_dataset(str(out), name, split="test") for name in ("full", "mini"))
    columns = "id scene_id question_type modality question options answer answer_type images"
    columns += " prompt convention split look image_size revision"
    assert full.column_names == mini.column_names == columns.split()
    assert Counter(full["question_type"]) == {"count": 40, "closest": 40}
    assert Counter(mini["question_type"]) == {"count": 25, "closest": 25}
    (problem,) = ProblemGenerator(["count", "closest"], split="test").generate([0])
    assert (mini[0]["question"], mini[0]["answer"]) == (problem.question, problem.answer)
    assert (mini[0]["prompt"], mini[0]["image_size"]) == (problem.prompt, [320, 240])
    assert np.array_equal(np.stack(mini[0]["images"]), problem.images)
    assert main(["eval", "--data", str(out), "--config", "mini"]) == 0


def test_a_scene_bench_folder_survives_the_round_trip(scene_bench_sample, tmp_path):
    assert run(f"--data {scene_bench_sample} --limit 22", tmp_path / "set") == 0
    exported = SceneBenchDataset(tmp_path / "set/full/test.parquet", max_frames=16)
    assert exported.is_upstream
    for ours, theirs in zip(
        exported, SceneBenchDataset(scene_bench_sample, max_frames=16)[:22], strict=True
    ):
        assert (ours.id, ours.prompt, ours.answer) == (theirs.id, theirs.prompt, theirs.answer)
        assert np.array_equal(ours.images, theirs.images)


def test_verl_rows_of_every_task_score_from_the_file_alone(tmp_path):
    out = tmp_path / "set"
    assert (
        run(f"SpatialMix-v0 --format verl --per-type 1 --types {','.join(QUESTION_TYPES)}", out)
        == 0
    )
    compute_score = runpy.run_path(str(out / "reward.py"))["compute_score"]
    path = str(out / "train.parquet")
    rows = list(datasets.load_dataset("parquet", data_files=path, split="train"))
    assert {row["data_source"] for row in rows} == {f"groundgym/{task}" for task in QUESTION_TYPES}
    for row in rows + pd.read_parquet(path).to_dict("records"):
        assert row["prompt"][0]["content"].count("<image>") == len(row["images"])
        assert read_rgb(row["images"][0]["bytes"], "the export").shape == (240, 320, 3)
        assert "-train-" in row["extra_info"]["id"]
        assert row["extra_info"]["split"] == "train"
        assert "<answer>" in row["prompt"][0]["content"]
        truth = row["reward_model"]["ground_truth"]
        known = {
            "data_source": row["data_source"],
            "ground_truth": truth,
            "extra_info": row["extra_info"],
        }
        right = compute_score(solution_str=f"<answer>{truth}</answer>", format_weight=0.5, **known)
        assert right == {"score": 1.5, "acc": 1, "format": 1}
        assert compute_score(solution_str="", **known)["score"] == 0


def test_nothing_is_overwritten_and_a_kill_leaves_nothing(tmp_path, monkeypatch, capsys):
    (tmp_path / "notes").write_text("mine")
    assert run("count --limit 1", tmp_path) == 1
    assert "not an empty folder" in capsys.readouterr().err

    def interrupt(problem):
        raise KeyboardInterrupt

    monkeypatch.setattr(export, "embedded_pictures", interrupt)
    assert run("count --limit 1", tmp_path / "set") == 130
    assert [path.name for path in tmp_path.iterdir()] == ["notes"]


def test_a_folder_gives_its_own_problems_whatever_had_its_name_before(tmp_path):
    for task, place in (("count", "a"), ("relation", "b"), ("closest", "a")):
        out = tmp_path / place / "set"
        shutil.rmtree(out, ignore_errors=True)
        assert run(f"{task} --limit 1 {SMALL}", out) == 0
        assert SceneBenchDataset(out).task_names == [task]
        assert datasets.load_dataset(str(out), "full", split="test")[0]["question_type"] == task


@pytest.mark.parametrize(("name", "split"), [("[v1]", "test"), ("set", "train")])
def test_any_path_and_split_reads_back(tmp_path, name, split):
    assert run(f"count --limit 2 --split {split} {SMALL}", tmp_path / name) == 0
    assert SceneBenchDataset(tmp_path / name).ids == [f"count-medium-{split}-{n}" for n in (0, 1)]
    assert main(["eval", "--data", str(tmp_path / name), "--split", split]) == 0


@pytest.mark.parametrize("convention", ["pixel", "gemini"])
def test_points_are_scored_in_the_convention_that_was_asked_for(tmp_path, convention):
    arguments = f"context --limit 1 --option convention={convention} {SMALL}"
    assert run(arguments, tmp_path / "hf") == run(f"{arguments} --format verl", tmp_path / "v") == 0
    (problem,) = SceneBenchDataset(tmp_path / "hf")
    assert (problem.convention, problem.score(problem.answer).reward) == (convention, 1)
    row = verl_row_that_scores_1(tmp_path / "v")
    if convention == "pixel":
        assert "160 pixels wide and 120 pixels high" in row["prompt"][0]["content"]


def verl_row_that_scores_1(folder):
    compute_score = runpy.run_path(str(folder / "reward.py"))["compute_score"]
    row = pd.read_parquet(folder / "train.parquet").to_dict("records")[0]
    truth = row["reward_model"]["ground_truth"]
    assert compute_score(row["data_source"], truth, truth, row["extra_info"])["score"] == 1
    return row


def test_version_1_exports_still_score():
    verl_row_that_scores_1(V1 / "export-verl")
    (problem,) = SceneBenchDataset(V1 / "export-hf")
    assert (problem.convention, problem.split, problem.revision) == ("gemini", "train", 1)
    assert problem.score(problem.answer).reward == 1


@pytest.mark.parametrize("form", ["hf", "verl", "robospatial"])
def test_a_second_export_is_refused_and_sigterm_leaves_nothing(tmp_path, monkeypatch, capsys, form):
    arguments = f"context --limit 1 --format {form} {SMALL}"

    def meanwhile(*_):
        monkeypatch.undo()
        assert run(arguments, tmp_path / "set") == 1
        assert signal.getsignal(signal.SIGTERM) is not signal.SIG_DFL
        os.kill(os.getpid(), signal.SIGTERM)

    monkeypatch.setattr(ProblemSet, "map", meanwhile)
    assert run(arguments, tmp_path / "set") in (130, 143)
    assert "another run is writing" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_what_a_killed_export_left_is_cleared(tmp_path):
    (tmp_path / ".set.unfinished/files").mkdir(parents=True)
    (tmp_path / ".set.unfinished/files/test.parquet").write_bytes(b"PAR1")
    assert run(f"count --limit 1 --format verl {SMALL}", tmp_path / "set") == 0
    assert {path.name for path in tmp_path.rglob("*")} == {"set", "train.parquet", "reward.py"}


def test_more_problems_than_the_disk_holds_are_refused(tmp_path, monkeypatch, capsys):
    usage = shutil.disk_usage(tmp_path)._replace(free=100_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    assert run(f"count --limit 400 {SMALL}", tmp_path / "set") == 1
    assert "400 problems would take about" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_stored_video_is_not_thinned_until_it_has_no_answer(tmp_path, capsys):
    assert run(f"video_count --limit 1 {SMALL}", tmp_path / "set") == 0
    assert run(f"--data {tmp_path / 'set'} --max-frames 7", tmp_path / "thin") == 1
    assert "raise max_frames to 8" in capsys.readouterr().err

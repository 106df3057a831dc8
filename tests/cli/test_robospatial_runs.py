"""`groundgym robospatial`: what is the truth, what is the benchmark, and what may be resumed."""

import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from groundgym import rewards
from groundgym.cli import main
from groundgym.envs import RoboSpatialDataset
from groundgym.training import Policy
from tests.robospatial_data import HIT, save, write_folder, write_parquet

MODEL = f"py:{__name__}:Model"


class Model(Policy):
    """Gives `answer(question)`, which a test sets."""

    @staticmethod
    def answer(question):
        return "Yes"

    def reply(self, prompts, *, deterministic=True):
        return [self.answer(prompt.text) for prompt in prompts]


Other = Model


class Terminates(Model):
    def answer(self, question):
        if "object 4" in question:
            os.kill(os.getpid(), signal.SIGTERM)
        return "Yes"


@pytest.fixture(autouse=True)
def annotations(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_folder(tmp_path / "home")


@pytest.fixture
def answer(monkeypatch):
    return lambda function: monkeypatch.setattr(Model, "answer", staticmethod(function))


def run(*arguments):
    return main(["robospatial", "--data", "home", "--no-progress", *arguments])


def read(kind, name="molmo"):
    return json.loads(Path(f"results/{kind}_robospatial_home_{name}.json").read_text())


def fail_halfway(question):
    if "object 4" in question:
        raise KeyboardInterrupt
    return "Yes"


def test_files_saved_in_the_data_folder_are_not_the_truth(annotations):
    save(Path("home/a_model.json"), [each | {"answer": "Yes"} for each in annotations])
    assert run("--results", "home/a_model.json", "--out", "home") == 0
    assert run("molmo", MODEL, "--out", "home") == 0
    assert run("--results", "home/a_model.json") == 0
    aggregate = read("aggregate", "custom")
    assert (aggregate["overall_correct"], aggregate["overall_total"]) == (3, 8)
    assert len(RoboSpatialDataset("home")) == 8


def test_files_of_which_either_could_be_the_truth_are_refused(annotations, capsys):
    Path("home/annotations.json").rename("home/items.json")
    save(Path("home/guesses.json"), [each | {"answer": "Yes"} for each in annotations])
    assert run("--results", "home/guesses.json") == 1
    assert "one may hold predictions" in capsys.readouterr().err


def test_parquet_beside_the_hubs_files_is_not_the_truth():
    write_parquet(Path("hub"), Path("home"))
    shutil.copy("hub/data/context-00000-of-00001.parquet", "hub/predictions.parquet")
    assert len(RoboSpatialDataset("hub")) == 8


def test_threads_each_get_their_own_parquet_row():
    write_parquet(Path("hub"), Path("home"))
    expected = {problem.id: problem.images for problem in RoboSpatialDataset("home")}
    with ThreadPoolExecutor(8) as pool:
        problems = pool.map(RoboSpatialDataset("hub").__getitem__, list(range(8)) * 40)
        assert all(np.array_equal(each.images, expected[each.id]) for each in problems)


def test_problems_say_their_split_and_revision(annotations):
    assert {(each.split, each.revision) for each in RoboSpatialDataset("home")} == {("test", 1)}
    ours = [each | {"split": "train", "revision": 2} for each in annotations]
    save(Path("home/annotations.json"), ours)
    assert {(each.split, each.revision) for each in RoboSpatialDataset("home")} == {("train", 2)}
    save(Path("home/annotations.json"), [annotations[0], ours[1]])
    with pytest.raises(ValueError, match="revisions are not mixed"):
        RoboSpatialDataset("home")


def test_a_truth_with_a_full_stop_is_yes_or_no(annotations):
    save(Path("home/annotations.json"), [annotations[2] | {"answer": "Yes."}])
    assert run("molmo", MODEL) == 0
    assert read("summary")["official"]["pooled"] == read("summary")["strict"]["pooled"] == 100


@pytest.mark.parametrize(
    ("dropped", "flags", "is_partial"), [(0, [], False), (1, [], True), (0, ["--dry-run"], True)]
)
def test_only_the_whole_benchmark_has_a_leaderboard_figure(
    annotations, capsys, dropped, flags, is_partial
):
    items = [
        annotations[row] | {"question": f"{row} {number}?"}
        for number in range(123)
        for row, count in ((0, 122), (2, 105), (4, 123))
        if number < count
    ]
    save(Path("home/annotations.json"), items[dropped:])
    assert run("--results", "home/annotations.json", *flags) == 0
    printed = capsys.readouterr().out
    assert ("partial" in printed, "leaderboard" in printed) == (is_partial, not is_partial)
    for kind in ("aggregate", "summary"):
        assert read(f"dry_run_{kind}" if flags else kind, "custom")["partial"] is is_partial


def test_a_reply_that_was_cut_off_scores_only_what_it_had_committed_to(answer, capsys):
    def cut_off(question):
        if "object 4" in question:
            return rewards.Reply("<answer>yes</answer> since", truncated=True, reasoning="Left.")
        musing = f"Perhaps {HIT}, or else" if "Pinpoint" in question else "Nothing is clear, so"
        return rewards.Reply(musing, truncated=True)

    answer(cut_off)
    assert run("molmo", MODEL) == 0
    summary = read("summary")
    assert (summary["official"]["pooled"], summary["strict"]["pooled"]) == (0, 12.5)
    table = capsys.readouterr().out.splitlines()
    assert (table[1].split()[-1], table[5].split()[-1]) == ("truncated", "8")
    saved = read("predictions")[4]
    assert (saved["answer"], saved["reasoning"]) == ("<answer>yes</answer> since", "Left.")
    assert run("--results", "results/predictions_robospatial_home_molmo.json") == 0
    assert read("summary", "custom") == summary | {"model_name": "custom"}


def test_a_second_run_on_the_same_files_is_refused(answer, capsys):
    statuses = []

    def start_another(question):
        if not statuses:
            statuses.append(None)
            statuses[0] = run("molmo", MODEL)
        return "Yes"

    answer(start_another)
    assert (run("molmo", MODEL), statuses) == (0, [1])
    assert "another run is writing" in capsys.readouterr().err


def test_changed_pictures_are_not_resumed(answer, capsys):
    answer(fail_halfway)
    assert run("molmo", MODEL, "--batch-size", "2") == 130
    answer(lambda question: "Yes")
    Image.new("RGB", (64, 48)).save("home/images/img_context_0.png")
    assert run("molmo", MODEL) == 1
    assert "holds a run with pictures" in capsys.readouterr().err
    assert run("molmo", MODEL, "--overwrite") == 0


def test_changed_code_is_not_resumed(answer, monkeypatch, tmp_path, capsys):
    monkeypatch.syspath_prepend(tmp_path)
    Path("edited_model.py").write_text(f"from {__name__} import Model\n")
    answer(fail_halfway)
    assert run("py:edited_model:Model", "--batch-size", "2") == 130
    answer(lambda question: "Yes")
    Path("edited_model.py").write_text(f"from {__name__} import Other as Model\n")
    assert run("py:edited_model:Model") == 1
    assert "holds a run with code" in capsys.readouterr().err


def test_replies_of_another_served_model_are_not_added(answer, capsys):
    answer(lambda question: rewards.Reply("Yes", model="new" if "4" in question else "old"))
    assert run("molmo", MODEL) == 1
    assert "'old', and the server now answers as 'new'" in capsys.readouterr().err


def test_sigterm_keeps_the_replies_so_far():
    command = f"robospatial molmo py:{__name__}:Terminates --data home --batch-size 2"
    variables = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    subprocess.run([sys.executable, "-m", "groundgym", *command.split()], env=variables)
    assert len(read("predictions")) == 4
    assert not list(Path("results").glob(".*"))


def test_version_1_predictions_resume():
    shutil.copytree(Path(__file__).parents[1] / "files/v1/robospatial", "results")
    earlier = [each["answer"] for each in read("predictions", "random")]
    assert run("random") == 0
    assert [each["answer"] for each in read("predictions", "random")][:4] == earlier
    assert read("aggregate", "random")["overall_total"] == 8


def test_names_that_differ_only_in_punctuation_get_files_of_their_own():
    names = ["molmo/7b", "molmo:7b", "molmo.7b", "molmo.72b"]
    assert [run(name, MODEL) for name in names] == [0] * 4
    assert run("molmo:7b", MODEL, "--overwrite") == 0
    assert len(list(Path("results").glob("aggregate*"))) == 4


def test_escape_codes_in_the_data_print_as_text(annotations, capsys):
    save(Path("home/annotations.json"), [annotations[2] | {"category": "\x1b[2Jleft"}])
    assert run("random") == 0
    assert "\x1b" not in "".join(capsys.readouterr())


def test_nested_aliases_give_a_short_error(capsys):
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 6)]
    Path("c.yaml").write_text("\n".join(["l0: &l0 x", *levels, "output: {output_dir: *l5}"]))
    assert run("random", "--config", "c.yaml") == 1
    assert len(capsys.readouterr().err) < 600

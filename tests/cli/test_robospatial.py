import json

import numpy as np
import pytest

from groundgym.cli import main
from groundgym.envs.robospatial_writer import RoboSpatialRecord, write_robospatial
from groundgym.training.robospatial.replies import resolve_model
from tests.robospatial_data import HIT, MISS, ROWS, save, write_folder, write_parquet

AGGREGATE = "aggregate_robospatial_home_custom.json"
SUMMARY = "summary_robospatial_home_custom.json"
MODEL = f"py:{__name__}:Model"
REPLIES = [
    f"[{MISS}, {HIT}]",
    f"[{MISS}]",
    "Yes.",
    "Not sure",
    "The answer is yes",
    "no",
    "",
    "yes",
]


class Model:
    seen = None
    fails_on = "nothing"

    def predict(self, obs, deterministic):
        (question,) = obs["question"]
        if self.fails_on in question:
            raise MemoryError("out of memory")
        self.seen.append((question, obs["image"].shape[2:0:-1]))
        return [HIT if "Pinpoint" in question else "Yes"], None


@pytest.fixture(autouse=True)
def annotations(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Model, "seen", [])
    (tmp_path / "config.yaml").write_text("datasets:\n  robospatial_home:\n    data_dir: home\n")
    return write_folder(tmp_path / "home")


@pytest.fixture
def predictions(tmp_path, annotations):
    records = [
        {key: record[key] for key in ("img", "category", "question")} | {"answer": reply}
        for record, reply in zip(annotations, REPLIES, strict=True)
    ]
    save(tmp_path / "saved.json", records)
    return records


@pytest.fixture
def read(tmp_path):
    return lambda name: json.loads((tmp_path / "results" / name).read_text())


def run(*arguments):
    return main(["robospatial", *arguments, "--config", "config.yaml", "--no-progress"])


def test_saved_predictions_give_the_official_files(predictions, read, capsys):
    assert run("--results", "saved.json") == 0
    counts = {
        "context": {"num_correct": 1, "num_total": 2},
        "compatibility": {"num_correct": 2, "num_total": 2},
        "configuration": {"num_correct": 2, "num_total": 4},
    }
    assert read(AGGREGATE) == {
        "dataset_type": "robospatial_home",
        "model_name": "custom",
        "partial": True,
        "overall_accuracy": 62.5,
        "overall_correct": 5,
        "overall_total": 8,
        "num_points_to_match": 2,
        "category_stats": {
            name: {"accuracy": accuracy, **counts[name]}
            for name, accuracy in zip(counts, (50, 100, 50), strict=True)
        },
        "file_summaries": [
            {
                "file": "annotations.json",
                "accuracy": 62.5,
                "num_correct": 5,
                "num_total": 8,
                "illformed_questions": 0,
                "illformed_responses": 1,
                "num_points_to_match": 2,
                "category_stats": counts,
                "unmatched_entries": 0,
            }
        ],
    }
    results = read("annotations_custom_results.json")
    assert len(results) == 7
    assert results[3] == {
        "question": predictions[3]["question"],
        "expected_answer": "No",
        "generated_answer": "Not sure",
        "parsed_answer": "not sure",
        "correct": True,
        "is_parsable": True,
        "category": "compatibility",
        "image": "home/images/img_compatibility_1.png",
    }
    output = capsys.readouterr()
    assert output.err == ""
    assert [line.split() for line in output.out.splitlines()[2:-1]] == [
        ["context", "2", "50.0", "25.0", "0"],
        ["compatibility", "2", "100.0", "50.0", "0"],
        ["configuration", "4", "50.0", "75.0", "0"],
        ["pooled", "accuracy", "8", "62.5", "56.2", "0"],
        ["partial", "VQA", "average", "75.0", "62.5"],
        ["partial", "total", "66.7", "50.0"],
    ]


@pytest.mark.parametrize(
    ("config", "flags", "correct"),
    [
        ("evaluation: {num_points_to_match: 1}", [], 0),
        ("evaluation: {num_points_to_match: 1}", ["--num-points-to-match", "2"], 1),
        ("evaluation:\noutput:", ["--point-rule", "polygon"], 0),
    ],
)
def test_the_rule_comes_from_flags_then_config(predictions, tmp_path, read, config, flags, correct):
    with (tmp_path / "config.yaml").open("a") as file:
        file.write(config)
    assert run("--results", "saved.json", *flags) == 0
    assert read(AGGREGATE)["category_stats"]["context"]["num_correct"] == correct


def test_unmatched_items_leave_no_headline_figure(predictions, tmp_path, read, capsys):
    predictions[2]["question"] += " "
    repeats = [predictions[4] | {"answer": answer} for answer in ("no", "yes")]
    save(tmp_path / "saved.json", predictions[1:] + repeats)
    assert run("--results", "saved.json") == 1
    assert read(AGGREGATE)["overall_accuracy"] is None
    assert [row["accuracy"] for row in read(AGGREGATE)["category_stats"].values()] == [
        None,
        None,
        75,
    ]
    for scores in map(read(SUMMARY).get, ("official", "strict")):
        assert [scores[key] for key in ("pooled", "vqa_average", "total")] == [None] * 3
    (summary,) = read(AGGREGATE)["file_summaries"]
    assert (summary["num_correct"], summary["num_total"], summary["unmatched_entries"]) == (4, 6, 2)
    assert summary["accuracy"] is None
    table, warnings = capsys.readouterr()
    assert [line.split()[-2:] for line in table.splitlines()[-3:-1]] == [["-", "-"]] * 2
    for count in ("2 unmatched items", "1 unmatched predictions", "2 repeated predictions"):
        assert count in warnings


def test_a_dry_run_takes_three_items_of_each_json_file(predictions, annotations, tmp_path, read):
    save(tmp_path / "home" / "annotations.json", annotations[:4])
    save(tmp_path / "home" / "more.json", annotations[4:])
    assert run("--results", "saved.json", "--dry-run") == 0
    assert read(f"dry_run_{AGGREGATE}")["overall_total"] == 6
    assert len(read("dry_run_annotations_custom_results.json")) == 3
    assert all(path.name.startswith("dry_run_") for path in (tmp_path / "results").iterdir())


def test_predictions_join_to_parquet_rows_as_to_the_folder(predictions, tmp_path, read):
    write_parquet(tmp_path / "hub", tmp_path / "home")
    (tmp_path / "config.yaml").write_text("datasets: {robospatial_home: {dataset_name: hub}}")
    assert run("--results", "saved.json") == 0
    assert (read(AGGREGATE)["overall_correct"], read(AGGREGATE)["overall_total"]) == (5, 8)
    assert [result["correct"] for result in read("context_custom_results.json")] == [True, False]


def test_a_folder_without_masks_needs_the_polygon_rule(annotations, tmp_path, read, capsys):
    save(tmp_path / "home" / "annotations.json", [annotations[0] | {"mask": None}])
    save(tmp_path / "saved.json", [annotations[0] | {"answer": HIT}])
    assert run("--results", "saved.json") == 1
    assert read(AGGREGATE)["overall_accuracy"] is None
    assert "1 pointing items have no mask" in capsys.readouterr().err
    assert run("--results", "saved.json", "--point-rule", "polygon", "--overwrite") == 0
    assert read(AGGREGATE)["overall_accuracy"] == 100
    assert read("summary_robospatial_home_custom.json")["strict"]["pooled"] == 100


def test_a_misspelt_category_and_an_empty_file_do_not_pass_in_silence(
    annotations, tmp_path, capsys
):
    assert run("--results", str(save(tmp_path / "empty.json", []))) == 1
    assert "holds no predictions" in capsys.readouterr().err
    save(tmp_path / "home" / "annotations.json", [annotations[2] | {"category": "Compatibility"}])
    assert run("random") == 0
    assert "leave out the categories 'Compatibility'" in capsys.readouterr().err


def test_a_convention_changes_only_the_strict_score(annotations, tmp_path, read):
    save(tmp_path / "home" / "annotations.json", [annotations[1]])
    save(tmp_path / "saved.json", [annotations[1] | {"answer": "(24, 32)"}])
    assert run("--results", "saved.json", "--convention", "pixel") == 0
    summary = read("summary_robospatial_home_custom.json")
    assert (summary["official"]["pooled"], summary["strict"]["pooled"]) == (0, 100)


def test_a_model_sees_each_photo_at_its_size_and_its_replies_rescore(annotations, read):
    assert run("molmo", MODEL) == 0
    assert Model.seen == [(a["question"], row[2]) for a, row in zip(annotations, ROWS, strict=True)]
    aggregate = read("aggregate_robospatial_home_molmo.json")
    assert (aggregate["model_name"], aggregate["overall_correct"]) == ("molmo", 5)
    assert run("--results", "results/predictions_robospatial_home_molmo.json") == 0
    assert read("annotations_custom_results.json") == read("annotations_molmo_results.json")


def test_a_model_fault_is_an_error_and_the_run_resumes(monkeypatch, tmp_path, read, capsys):
    monkeypatch.setattr(Model, "fails_on", "object 4")
    assert run("molmo", MODEL, "--batch-size", "2") == 1
    assert "out of memory" in capsys.readouterr().err
    assert not list(tmp_path.glob("results/aggregate*"))
    monkeypatch.setattr(Model, "fails_on", "nothing")
    assert run("molmo", MODEL, "--system", "Be brief.") == 1
    assert "system None, not 'Be brief.'" in capsys.readouterr().err
    assert run("molmo", MODEL) == 0
    assert len(Model.seen) == read("aggregate_robospatial_home_molmo.json")["overall_total"] == 8


def test_an_earlier_run_is_replaced_only_on_request(predictions, read, capsys):
    assert run("random") == run("--results", "saved.json") == run("--results", "saved.json") == 0
    assert run("random") == run("--results", "saved.json", "--num-points-to-match", "1") == 1
    assert capsys.readouterr().err.count("give --overwrite") == 2
    assert read(AGGREGATE)["overall_correct"] == 5
    assert run("random", "--overwrite") == 0


def test_ill_formed_questions_count_against_a_model_only(annotations, tmp_path, read):
    save(tmp_path / "home" / "annotations.json", [annotations[2], {"category": "context"}])
    assert run("molmo", MODEL) == run("--results", "home/annotations.json") == 0
    assert read("aggregate_robospatial_home_molmo.json")["overall_accuracy"] == 50
    assert read(AGGREGATE)["overall_accuracy"] == 100
    assert read(AGGREGATE)["file_summaries"][0]["illformed_questions"] == 1


@pytest.mark.parametrize("rule", ["mask", "polygon"])
def test_an_export_scores_100_with_its_own_answers(tmp_path, read, rule):
    common = {"question": "?", "image": np.zeros((24, 32, 3), np.uint8)}
    records = [
        RoboSpatialRecord(category="context", mask=np.tri(24, 32, dtype=bool), **common),
        RoboSpatialRecord(category="compatibility", answer="no", **common),
        RoboSpatialRecord(category="configuration", answer="yes", **common),
    ]
    write_robospatial(tmp_path / "own", records)
    assert run("--results", "own/annotations.json", "--data", "own", "--point-rule", rule) == 0
    summary = read("summary_robospatial_home_custom.json")
    assert summary["official"]["total"] == summary["strict"]["total"] == 100


@pytest.mark.parametrize(
    ("arguments", "model"),
    [
        (["qwen2vl"], "hf:Qwen/Qwen2-VL-7B-Instruct"),
        (["qwen2vl_tuned", "weights"], "hf:weights"),
        (["gpt"], "openai:gpt-4o"),
        (["robopoint", "openai:served"], "openai:served"),
        (["hf:org/model"], "hf:org/model"),
    ],
)
def test_model_names_resolve(arguments, model):
    assert resolve_model(*arguments) == model


@pytest.mark.parametrize("name", ["llava_next", "spatialvlm", "robopoint", "molmo"])
def test_a_model_that_needs_its_own_code_says_how_to_serve_it(name, capsys):
    assert run(name) == 1
    message = capsys.readouterr().err
    assert f"{name} openai:" in message
    assert f"{name} py:" in message


@pytest.mark.parametrize(
    ("arguments", "config", "message"),
    [
        ([], None, "either a model name or --results"),
        (["gpt", "--results", "saved.json"], None, "either a model name or --results"),
        (["llama"], None, "must be one of qwen2vl"),
        (["random", "weights"], None, "takes no MODEL_PATH"),
        (["--results", "absent.json"], None, "absent.json"),
        (["random", "--num-points-to-match", "0"], None, "num_points_to_match must be"),
        (["random"], "output: {}", "has no datasets.robospatial_home section"),
        (["random"], "datasets: {robospatial_home: home}", "home must be a mapping"),
        (["random"], "datasets: {robospatial_home: {dir: home}}", "needs data_dir or dataset_name"),
        (["random"], "datasets: {robospatial_home: {data_dir: [a]}}", "data_dir must be text"),
    ],
)
def test_bad_use_gets_one_line(tmp_path, capsys, arguments, config, message):
    if config:
        (tmp_path / "config.yaml").write_text(config)
    assert run(*arguments) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not (tmp_path / "results").exists()


def test_eval_takes_the_environment_id(capsys):
    assert main(["eval", "RoboSpatialHome-v0", "--data", "home", "--model", MODEL]) == 0
    assert [size for _, size in Model.seen] == [row[2] for row in ROWS]
    rows = [line.split()[:3] for line in capsys.readouterr().out.splitlines()]
    assert ["context", "2", "100.0"] in rows
    assert ["overall", "8", "66.7"] in rows

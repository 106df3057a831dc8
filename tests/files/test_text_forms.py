"""Every reader of text, on every way that people save it."""

import json
from pathlib import Path

import numpy as np
import pytest
import yaml

from groundgym import _files
from groundgym._config import read_config
from groundgym.cli import main
from groundgym.envs import RoboSpatialDataset, SceneBenchDataset
from groundgym.envs.frozen.robospatial_files import read_items
from groundgym.scenes import Camera, Room, Scene, sample_camera, sample_room, sample_scene
from groundgym.sim_bridge.isaac.config import load_config
from groundgym.training.robospatial.replies import join_predictions
from groundgym.training.robot import InternVLAAdapter, policies
from groundgym.training.runs.config import RunConfig
from tests.robospatial_data import save, write_folder


def each_value(change, value):
    if isinstance(value, dict):
        return {key: each_value(change, item) for key, item in value.items()}
    return (
        [each_value(change, item) for item in value] if isinstance(value, list) else change(value)
    )


def quoted(value):
    return str(value) if type(value) in (int, float) else value


def unquoted(value):
    return json.loads(str(value)) if str(value).replace(".", "", 1).isdigit() else value


def floated(value):
    """As pandas saves a column of whole numbers that has a gap."""
    return float(value) if str(value).isdigit() else value


def backslashed(value):
    return value.replace("/", "\\") if isinstance(value, str) else value


def json_lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


VALUE_FORMS = [quoted, unquoted, floated, backslashed]
LAYOUTS = {
    "json lines": json_lines,
    "json on one line": json.dumps,
    "indented json": lambda rows: json.dumps(rows, indent=2, ensure_ascii=False),
}
BYTE_FORMS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n  \n")).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}
every_value_form = pytest.mark.parametrize("change", VALUE_FORMS)
every_byte_form = pytest.mark.parametrize("encode", BYTE_FORMS.values(), ids=BYTE_FORMS)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    return folder, write_folder(folder)


def questions(folder, annotations):
    rows = [
        {"id": "1", "type": "count", "answer": "0", "answer_type": "count"},
        {"id": "2", "type": "distance", "answer": "1.5", "answer_type": "numeric"},
        {"id": "3", "type": "pick", "answer": "B", "answer_type": "choice", "options": ["4", "5"]},
    ]
    common = {"question": "In the café?", "images": [annotations[0]["img"]]}

    def read(path):
        problems = SceneBenchDataset(path)
        return [(p.id, p.prompt, p.answer, p.options, p.images.tobytes()) for p in problems]

    return [row | common for row in rows], read


def annotated(folder, annotations):
    def read(path):
        return [(p.id, p.prompt, p.answer, p.scene_id) for p in RoboSpatialDataset(path)]

    return [row | {"category": "7"} for row in annotations[1:4]], read


def predictions(folder, annotations):
    def read(path):
        joined, _ = join_predictions(path, read_items(folder / "annotations.json"))
        return [(item.img, reply) for item, reply in joined]

    pairs = zip(annotations, ("0", "Yés", "2.5"), strict=False)
    return [row | {"answer": reply} for row, reply in pairs], read


def actions(folder, annotations):
    rows = [[n, *np.linspace(-1, 1, 21).tolist()] for n in range(3)]
    return rows, lambda path: policies.read_actions(path).tolist()


@pytest.fixture(params=[questions, annotated, predictions, actions])
def table(request, home):
    """The path to save to, three rows, their reader, and what it gives for a clean file."""
    rows, read = request.param(*home)
    path = save(home[0] / "saved.txt", rows)
    expected = read(path)
    assert len(expected) == 3
    return path, rows, read, expected


@every_byte_form
@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_rows_read_the_same_however_they_are_saved(table, layout, encode):
    path, rows, read, expected = table
    path.write_bytes(encode(layout(rows)))
    assert read(path) == expected


@every_value_form
def test_rows_read_the_same_however_values_are_typed(table, change):
    path, rows, read, expected = table
    assert read(save(path, each_value(change, rows))) == expected


def test_files_joined_with_their_byte_order_marks_read_as_one(table):
    path, rows, read, expected = table
    path.write_bytes(b"".join(json_lines([row]).encode("utf-8-sig") for row in rows))
    assert read(path) == expected


def test_lists_joined_end_to_end_read_as_one(table):
    path, rows, read, expected = table
    path.write_text("".join(json.dumps(part, indent=2) for part in (rows[:1], [], rows[1:])))
    assert read(path) == expected


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"{'id': 1}", "not JSON: Expecting property name"),
        (b'{"id": "cut sho', "not JSON: Invalid control character"),
        ('{"id": "café"}'.encode("cp1252"), "not UTF-8"),
        (b"7", "expected a"),
        (b'{"a": ' * 100_000, "nested too deeply"),
    ],
    ids=["python", "cut short", "cp1252", "bare number", "nested"],
)
def test_a_bad_line_is_named(table, line, cause):
    path, rows, read, _ = table
    path.write_bytes(b"\r\n".join([json.dumps(rows[0]).encode(), b"", line, b""]))
    with pytest.raises(ValueError, match=f"saved.txt, line 3: {cause}"):
        read(path)


def test_an_empty_or_oversized_file_is_refused(table):
    path, _, read, _ = table
    path.write_text("\n")
    with pytest.raises(ValueError, match=r"saved\.txt"):
        read(path)
    with path.open("wb") as file:
        file.truncate(_files.MAX_TEXT_BYTES + 1)  # Sparse, so it takes no room.
    with pytest.raises(ValueError, match="larger than the limit of 1024 MiB"):
        read(path)


def test_a_bad_action_is_named_by_its_line_item_and_column(tmp_path):
    path = save(tmp_path / "rows.json", [[0] * 22, [0] * 21 + ["fast"]])
    with pytest.raises(ValueError, match=r"rows\.json, item 2: \w*yaw\w* must be a finite number"):
        policies.read_actions(path)


def test_too_many_actions_are_refused(tmp_path):
    shape = (policies.MAX_RECORDED_ROWS + 1, 22)
    np.lib.format.open_memmap(tmp_path / "rows.npy", "w+", np.float32, shape)
    with pytest.raises(ValueError, match="more than the limit of 1,000,000 rows"):
        policies.read_actions(tmp_path / "rows.npy")


def isaac_config(home):
    paths = {key: f"rab/{key}" for key in ("python", "runtime", "release", "lock_root", "work_dir")}
    return {"format_version": 1, **paths, "image": "2026", "gpus": [1]}, load_config


def training_config(home):
    values = {"algorithm": "ppo", "output_dir": "2026", "seed": 3}
    problems = {"tasks": "count", "width": 64}
    return values | {"problems": problems}, lambda path: read_config(path, RunConfig)


def robospatial_config(home):
    folder, annotations = home

    def read(path):
        saved = save(path.with_name("predictions.json"), annotations)
        assert main(["robospatial", "--results", str(saved), "--config", str(path)]) == 0
        summary = Path("out/7/summary_robospatial_home_custom.json")
        text = summary.read_text()
        summary.unlink()
        return text

    return {
        "datasets": {"robospatial_home": {"data_dir": str(folder / "annotations.json")}},
        "evaluation": {"num_points_to_match": 3},
        "output": {"output_dir": "out/7"},
    }, read


@pytest.fixture(params=[isaac_config, training_config, robospatial_config])
def config(request, home, tmp_path, monkeypatch):
    """The path to save to, the values, their reader, and what it gives for a clean file."""
    monkeypatch.chdir(tmp_path)
    values, read = request.param(home)
    path = tmp_path / "config.yaml"
    path.write_text(yaml.safe_dump(values))
    return path, values, read, read(path)


@every_byte_form
def test_a_config_reads_the_same_however_it_is_saved(config, encode):
    path, values, read, expected = config
    path.write_bytes(encode(f"# Café\n{yaml.safe_dump(values)}"))
    assert read(path) == expected


@every_value_form
def test_a_config_reads_the_same_as_json_however_values_are_typed(config, change):
    path, values, read, expected = config
    assert read(save(path, each_value(change, values))) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb:\n\tc: 2\n", "line 3: not YAML: found character '.t'"),
        ("seed: 1\n\nseed: 2\n", "line 3: not YAML: the key 'seed' is given twice"),
        ("a: 1\nb: !!python/name:os.getcwd\n", "line 2: not YAML: could not determine"),
        ("a: 1\nb:\xa02\nc: 3\n", "line 2: not YAML: a no-break space"),
        ("- a\n", "expected a mapping"),
        ("#" * (_files.MAX_YAML_BYTES + 1), "larger than the limit of 1 MiB"),
    ],
    ids=["tab", "repeated key", "python tag", "no-break space", "list", "oversized"],
)
def test_bad_yaml_is_named(tmp_path, text, message):
    (tmp_path / "config.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match=f"config.yaml.*{message}"):
        _files.read_yaml(tmp_path / "config.yaml")


def test_yaml_keeps_a_date_as_text(tmp_path):
    (tmp_path / "config.yaml").write_text("output_dir: 2026-01-31\n", encoding="utf-8")
    assert _files.read_yaml(tmp_path / "config.yaml") == {"output_dir": "2026-01-31"}


@every_byte_form
def test_statistics_read_the_same_however_they_are_saved(tmp_path, encode):
    state, action = ({"mean": ["1.5"] * n, "std": [2] * n} for n in (23, 22))
    stats = {"G1_omnipicker": {"observation.state": state, "action": action}}
    (tmp_path / "stats.json").write_bytes(encode(json.dumps(stats, indent=2)))
    rows = InternVLAAdapter(tmp_path / "stats.json").actions(np.ones((1, 32)))
    assert rows == pytest.approx(np.full((1, 22), 3.5))


@every_value_form
def test_scenes_read_the_same_however_values_are_typed(change):
    rng = np.random.default_rng(0)
    things = sample_scene(rng, "7", num_objects=3), sample_camera(rng), sample_room(rng, "7")
    for kind, thing in zip((Scene, Camera, Room), things, strict=True):
        assert kind.from_dict(each_value(change, thing.to_dict())) == thing


@pytest.mark.parametrize("form", ["[{}]", "{{<<: [{}]}}"])
def test_aliases_that_multiply_get_a_short_error(tmp_path, form):
    lines = ["a0: &a0 {k: 1}"]
    lines += [f"a{n}: &a{n} " + form.format(", ".join([f"*a{n - 1}"] * 9)) for n in range(1, 7)]
    (tmp_path / "a.yaml").write_text("\n".join(lines))
    with pytest.raises(ValueError, match=r"^.{,300}with its aliases written out$"):
        _files.read_yaml(tmp_path / "a.yaml")

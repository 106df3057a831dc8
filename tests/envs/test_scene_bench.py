import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gymnasium as gym
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image

from groundgym.envs import SceneBenchDataset

ROW = {"id": "q", "type": "count", "question": "How many?", "answer": "3", "answer_type": "count"}


def save(folder, rows):
    (folder / "questions.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


@pytest.fixture
def rows(tmp_path):
    """Three questions on grey pictures whose level is their number."""
    (tmp_path / "images").mkdir()
    names = [f"images/{n}.png" for n in range(16)]
    for n, name in enumerate(names):
        Image.new("L", (8, 6), n).save(tmp_path / name)
    choice = {"type": "closest", "answer": "B", "answer_type": "choice", "options": ["x", "y"]}
    rows = [
        {**ROW, "id": "q0", "options": [], "images": names[:1]},
        {**ROW, "id": "q1", "options": [], "type": "video_count", "images": names},
        {**ROW, "id": "q2", **choice, "images": names[2:3]},
    ]
    save(tmp_path, rows)
    return rows


def write_parquet(folder, rows, path):
    def embedded(row):
        images = [{"bytes": (folder / name).read_bytes(), "path": None} for name in row["images"]]
        columns = {key: value for key, value in row.items() if key != "type"}
        return {**columns, "question_type": row["type"], "images": images}

    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.Table.from_pylist(list(map(embedded, rows))), path, row_group_size=2)
    return path


def contents(dataset):
    return [(p.id, p.task, p.prompt, p.answer, p.options, p.images.tolist()) for p in dataset]


def test_plays_a_folder_that_scene_bench_wrote(scene_bench_sample):
    env = gym.make("SpatialSceneBench-v0", data=scene_bench_sample)
    played = set()
    for _ in range(66):
        obs, _ = env.reset()
        assert obs in env.observation_space
        played.add(env.unwrapped.problem.id)
        assert env.step(env.unwrapped.problem.answer)[1] == 1
    assert len(played) == len(env.unwrapped.source) == 66


def test_videos_are_thinned_evenly_and_tasks_filter(tmp_path, rows):
    dataset = SceneBenchDataset(tmp_path, max_frames=4, tasks=["closest", "video_count"])
    assert (dataset.ids, dataset.task_names) == (["q1", "q2"], ["video_count", "closest"])
    assert dataset[0].images[:, 0, 0, 0].tolist() == [0, 5, 10, 15]
    assert dataset[-1].images.shape == (1, 6, 8, 3)
    with pytest.raises(ValueError, match="'count', 'video_count', 'closest'"):
        SceneBenchDataset(tmp_path, tasks="distance")


def test_a_vector_env_walks_the_rows_in_order(tmp_path, rows):
    envs = gym.make_vec("SpatialSceneBench-v0", num_envs=2, data=tmp_path)
    assert envs.reset()[0]["num_frames"].tolist() == [1, 8]
    envs.step(["", ""])
    assert [problem.id for problem in envs.problems] == ["q2", "q0"]


def test_parquet_gives_what_the_folder_gives(tmp_path, rows):
    dataset = SceneBenchDataset(write_parquet(tmp_path, rows, tmp_path / "test.parquet"))
    assert contents(dataset[::-1]) == contents(SceneBenchDataset(tmp_path))[::-1]


def test_a_copy_of_the_hub_set_gives_its_configs(tmp_path, rows):
    copy = tmp_path / "copy"
    write_parquet(tmp_path, rows[:1], copy / "full/test-00000-of-00002.parquet")
    write_parquet(tmp_path, rows[1:], copy / "full/test-00001-of-00002.parquet")
    write_parquet(tmp_path, rows[:1], copy / "full/train-00000-of-00001.parquet")
    write_parquet(tmp_path, rows[1:], copy / "mini/test-00000-of-00001.parquet")
    assert {question.split for question in SceneBenchDataset(copy).questions} == {"test"}
    assert contents(SceneBenchDataset(copy)) == contents(SceneBenchDataset(tmp_path))
    assert SceneBenchDataset(copy, config="mini").ids == ["q1", "q2"]


def test_a_file_saved_another_way_reads_the_same(tmp_path, rows):
    expected = contents(SceneBenchDataset(tmp_path))
    rows[0] |= {"answer": 3, "options": None, "images": "images\\0.png"}
    text = json.dumps(rows, indent=2).replace("\n", "\r\n")
    (tmp_path / "saved.json").write_bytes(text.encode("utf-8-sig"))
    assert contents(SceneBenchDataset(tmp_path / "saved.json")) == expected


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"images": ["../outside.png"]}, "leaves the dataset's folder"),
        ({"images": ["images/gone.png"]}, "is missing"),
        ({"images": []}, "list of paths"),
        ({"answer": None}, "under 'answer'"),
        ({"answer": "3 or 4"}, "whole number"),
        ({"convention": "polar"}, "convention must be one of"),
        ({"answer_type": "essay"}, "answer_type must be one of"),
        ({"options": "A, B"}, "must be a list"),
        ({"type": "count", "revision": 2}, "revisions are not mixed"),
        ({"prompt": "?" * 5000, "revision": 1}, "prompt is longer"),
        ({"split": "tset", "revision": 1}, "split must be one of"),
        ({"id": "q0"}, "used twice"),
        ({"question": "?" * 5000}, "longer than 4000"),
    ],
)
def test_a_bad_row_is_named_by_its_line(tmp_path, rows, change, message):
    rows[1] |= change
    save(tmp_path, rows)
    with pytest.raises(ValueError, match=f"questions.jsonl, line 2: .*{message}"):
        SceneBenchDataset(tmp_path)


def test_other_faults_name_their_cause(tmp_path, rows):
    with pytest.raises(FileNotFoundError, match="no such file"):
        SceneBenchDataset(tmp_path / "typo")
    with pytest.raises(ValueError, match="holds neither"):
        SceneBenchDataset(tmp_path / "images")
    (tmp_path / "cut.parquet").write_bytes(b"PAR1")
    with pytest.raises(ValueError, match="not a readable parquet file"):
        SceneBenchDataset(tmp_path / "cut.parquet")
    Image.fromarray(np.zeros((9, 9), np.uint8)).save(tmp_path / "images/2.png")
    with pytest.raises(ValueError, match="q2 is 9x9"):
        gym.make("SpatialSceneBench-v0", data=tmp_path).reset(seed=2)
    save(tmp_path, [])
    with pytest.raises(ValueError, match="no questions"):
        SceneBenchDataset(tmp_path)


def test_threads_each_get_their_own_rows_picture(tmp_path, rows):
    rows = [{**ROW, "id": f"q{n}", "images": [f"images/{n}.png"]} for n in range(16)]
    dataset = SceneBenchDataset(write_parquet(tmp_path, rows, tmp_path / "test.parquet"))
    order = np.random.default_rng(0).integers(16, size=1500).tolist()
    interval_s = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(lambda n: int(dataset[n].images.max()), order)) == order
    finally:
        sys.setswitchinterval(interval_s)


def test_an_answer_spelled_as_a_sentence_is_read(tmp_path, rows):
    save(tmp_path, [rows[0] | {"answer": "Yes.", "answer_type": "yesno"}])
    (problem,) = SceneBenchDataset(tmp_path)
    assert (problem.answer, problem.score("yes").reward) == ("yes", 1)


def test_upstreams_sets_are_asked_as_upstream_asks_them(scene_bench_sample):
    dataset = SceneBenchDataset(scene_bench_sample)
    assert {(q.answer_type, q.prompt.removeprefix(q.question)) for q in dataset.questions} == {
        ("count", "\nAnswer with a single integer."),
        ("yesno", "\nAnswer with yes or no."),
        ("choice", "\nAnswer with the letter of the correct option."),
        ("numeric", "\nAnswer with a single number."),
    }
    assert dataset.is_upstream
    assert not SceneBenchDataset(Path(__file__).parents[1] / "files/v1/dataset").is_upstream


def test_upstreams_videos_are_thinned_to_8_frames_and_no_further(tmp_path, rows):
    save(tmp_path, [row | {"id": f"scene00000_q00{n}"} for n, row in enumerate(rows)])
    with pytest.raises(ValueError, match="may have no answer in 7 of its 16 frames"):
        SceneBenchDataset(tmp_path, max_frames=7)
    assert len(SceneBenchDataset(tmp_path, max_frames=1, tasks="count")) == 1
    assert SceneBenchDataset(tmp_path)[1].images[:, 0, 0, 0].tolist() == [0, 2, 4, 6, 9, 11, 13, 15]


def test_a_row_keeps_the_split_that_its_id_shows_however_it_was_filed(tmp_path, rows):
    rows[0] |= {"id": "count-medium-train-0", "split": "test"}
    rows[1] |= {"split": " Train"}
    dataset = SceneBenchDataset(write_parquet(tmp_path, rows, tmp_path / "test.parquet"))
    assert [problem.split for problem in dataset] == ["train", "train", "test"]
    assert {problem.split for problem in SceneBenchDataset(tmp_path)} == {None}

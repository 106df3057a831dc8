import colorsys
import json

import gymnasium as gym
import numpy as np
import pytest

from groundgym.cli import main
from groundgym.envs import ProblemGenerator, SceneBenchDataset, generate_questions
from groundgym.renderers import render
from groundgym.scenes import sample_camera, sample_look, sample_scene
from groundgym.scenes.looks import look_of
from groundgym.training.runs.config import Problems, RunConfig


@pytest.mark.parametrize("task", ["count", "distance", "video_count", "configuration", "context"])
def test_a_look_changes_only_the_pictures(task):
    def generate(look):
        views = []
        generator = ProblemGenerator(task, look=look, split="novel")
        return generator.generate(range(3), lambda _, view: views.append(view)), views

    (plain, plain_views), (varied, varied_views) = generate("plain"), generate("varied")
    for old, new in zip(plain, varied, strict=True):
        assert (old.id, old.prompt, old.truth()) == (new.id, new.prompt, new.truth())
        assert (old.scene, old.cameras, old.metadata) == (new.scene, new.cameras, new.metadata)
        assert (old.look, new.look) == ("plain", "varied")
        look = look_of("varied", new.id, novel=True)
        assert np.array_equal(new.images[-1], render(new.scene, new.cameras[-1], look=look).rgb)
    for old, new in zip(plain_views, varied_views, strict=True):
        assert np.array_equal(old.depth, new.depth)
        assert np.array_equal(old.instance, new.instance)
        assert not np.array_equal(old.rgb, new.rgb)


def test_novel_looks_have_what_no_other_has():
    def traits(novel):
        looks = [look_of("varied", str(key), novel=novel) for key in range(500)]
        hues = {round(colorsys.rgb_to_hsv(*look.ground_color)[0], 2) for look in looks}
        walls = {(look.wall.stagger > 0, look.wall.piece[0] > 99) for look in looks}
        casts = {round(look.gain[1] / (1.3 * look.gain[0] + look.gain[2]), 3) for look in looks}
        return hues, walls, casts

    for familiar, novel in zip(traits(False), traits(True), strict=True):
        assert not familiar & novel


def test_environments_and_configs_take_a_look():
    [expected] = ProblemGenerator("count", look="varied").generate([4])
    observation, _ = gym.make("SpatialCount-v0").reset(seed=4)
    assert np.array_equal(observation["image"], expected.images[0])
    assert Problems(tasks="count", look="varied").generator("test").look == "varied"
    assert Problems(tasks="count").model_dump()["look"] == "varied"
    with pytest.raises(ValueError, match="look must be one of 'plain', 'varied'"):
        gym.make("SpatialCount-v0", look="fancy")


@pytest.mark.parametrize(
    ("version", "given", "meant"),
    [
        ({"format_version": 1}, {}, "plain"),
        ({"format_version": 1}, {"look": "varied"}, "varied"),
        ({}, {}, "varied"),
    ],
)
def test_a_config_keeps_the_look_that_its_version_had(version, given, meant):
    config = RunConfig(
        **version, algorithm="ppo", output_dir="run", problems={"tasks": "count"} | given
    )
    assert config.problems.look == meant
    assert RunConfig(**config.model_dump()) == config


def test_questions_about_a_given_scene_take_a_look():
    rng = np.random.default_rng(0)
    scene, camera, look = sample_scene(rng), sample_camera(rng), sample_look(rng)
    problem, *_ = generate_questions(scene, camera, look=look)
    assert problem.look == "varied"
    assert np.array_equal(problem.images[0], render(scene, camera, look=look).rgb)


def test_a_dataset_has_the_look_and_records_it(tmp_path):
    flags = "--staged --types count video_count --num-scenes 2"
    assert main(["generate", *flags.split(), "--out", str(tmp_path)]) == 0
    assert json.loads((tmp_path / "dataset.json").read_text())["look"] == "varied"
    for stored in SceneBenchDataset(tmp_path):
        [posed] = ProblemGenerator(stored.task, split="test", look="varied").generate([0])
        assert np.array_equal(stored.images, posed.images)


def test_results_record_the_look_and_resume_in_no_other(tmp_path, capsys):
    out = tmp_path / "results.jsonl"
    command = ["eval", "count", "--model", "random", "--limit", "1", "--out", str(out), "--look"]
    assert main([*command, "varied"]) == 0
    assert json.loads(out.read_text())["look"] == "varied"
    assert main([*command, "plain"]) == 1
    assert "the varied look" in capsys.readouterr().err

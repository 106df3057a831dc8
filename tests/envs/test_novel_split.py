"""The novel split has pairs that the others never do, and goes wherever a split goes."""

from dataclasses import dataclass
from random import Random

import gymnasium as gym
import numpy as np
import pytest

from groundgym.cli import main
from groundgym.envs import QUESTION_TYPES, ProblemGenerator
from groundgym.envs.frozen.scene_bench import SceneBenchDataset
from groundgym.envs.questions.rooms.held_out import is_held_out
from groundgym.envs.questions.tabletop import TabletopQuestion
from groundgym.envs.questions.tabletop.held_out import HELD_OUT, recolor
from groundgym.envs.questions.wordings.voice import is_open, leaves
from groundgym.export.recipes import SharedScenes
from groundgym.scenes import sample_scene
from groundgym.training.evaluation.selection import Selection

TABLETOP = [name for name, task in QUESTION_TYPES.items() if isinstance(task, TabletopQuestion)]
SPLITS = ["train", "test", "novel"]


def is_novel(item):
    return item.color in HELD_OUT[item.shape]


def members(scene, description):
    fitting = (o for o in scene.objects if all(getattr(o, k) == v for k, v in description.items()))
    return list(fitting)


@pytest.mark.parametrize("name", TABLETOP)
@pytest.mark.parametrize("split", SPLITS)
def test_held_out_pairs_are_on_all_that_a_novel_question_describes_and_nowhere_else(name, split):
    for problem in ProblemGenerator(name, split=split, look="plain").generate(range(6)):
        described = [leaf for leaf in leaves(problem.query) if isinstance(leaf, dict)]
        for each in described:
            if "color" in each and "shape" in each:
                assert (each["color"] in HELD_OUT[each["shape"]]) == (split == "novel")
        if split != "novel":
            assert not any(map(is_novel, problem.scene.objects))
            continue
        offered = getattr(problem.query, "colors", ())
        for item in (item for each in described for item in members(problem.scene, each)):
            assert is_novel(item) or item.color in offered


@pytest.mark.parametrize("novel", [False, True])
def test_recoloring_keeps_what_each_description_fits(novel):
    @dataclass(frozen=True)
    class Query:
        groups: list

    dice, kept = Random(0), 0
    for seed in range(300):
        scene = sample_scene(np.random.default_rng(seed), "s", num_objects=24)
        groups = [
            {key: getattr(item, key) for key in dice.sample(["color", "shape", "size"], 2)}
            for item in dice.sample(scene.objects, 3)
        ]
        if recolored := recolor(dice, scene, Query(groups), novel=novel):
            kept += 1
            for old, new in zip(groups, recolored[1].groups, strict=True):
                before, after = members(scene, old), members(recolored[0], new)
                assert [item.id for item in after] == [item.id for item in before]
                assert all(is_novel(item) == novel for item in after)
    assert kept > 50 if novel else kept == 300


@pytest.mark.parametrize("name", ["compatibility", "configuration", "context"])
@pytest.mark.parametrize("split", SPLITS)
def test_a_room_question_has_a_held_out_pair_only_if_novel(name, split):
    for problem in ProblemGenerator(name, split=split, look="plain").generate(range(6)):
        query = problem.query
        assert is_held_out(query.anchor, query.subject or query.relation) == (split == "novel")


@pytest.mark.parametrize("split", ["train", "novel"])
def test_a_walk_has_a_held_out_item_for_its_room_only_if_novel(split):
    for problem in ProblemGenerator(
        "video_count", scene="room", split=split, look="plain"
    ).generate(range(4)):
        assert is_held_out(problem.query.group["shape"], problem.scene.kind) == (split == "novel")


@pytest.mark.parametrize("split", SPLITS)
def test_shared_scenes_keep_to_their_split(split):
    record = SharedScenes(split=split, video_frames=0).record(0)
    assert {is_novel(item) for item in record.scene.objects} == {split == "novel"}
    assert {problem.split for problem in record.problems} == {split}


def test_a_type_without_novel_wordings_has_no_novel_split(monkeypatch):
    monkeypatch.setattr(QUESTION_TYPES["count"], "wordings", ("How many {group:s}?",))
    with pytest.raises(ValueError, match="count has no novel wordings"):
        gym.make("SpatialCount-v0", split="novel")


def test_a_novel_dataset_is_tested_on_freely_and_trained_on_only_by_request(tmp_path):
    out = str(tmp_path / "set")
    command = "generate --staged --split novel --types closest --num-scenes 12 --out"
    assert not main([*command.split(), out])
    stored = list(SceneBenchDataset(out))
    assert {is_open(p.question, p.options) for p in stored} == {False, True}
    assert all(("in words" in p.prompt) == is_open(p.question, p.options) for p in stored)
    assert {problem.split for problem in stored} == {"novel"}
    assert len(Selection(data=out).problems("test")) == 12
    with pytest.raises(ValueError, match="pass --split novel"):
        Selection(data=out).problems("train")
    assert len(Selection(data=out, options={"split": "novel"}).problems("train")) == 12

"""What the text decides cannot be had from the scene, from memory or by trying everything."""

import json
import math
import re

import numpy as np
import pytest

from groundgym.cli import main
from groundgym.household.backend import MujocoEpisode
from groundgym.household.expert import fetching
from groundgym.household.guessing import guess_without_text
from groundgym.household.tasks import benchmark, draw_task
from groundgym.household.tasks.open_ended.households import SCENARIOS
from groundgym.household.tasks.open_ended.scenario import HOUSEKEEPING
from groundgym.household.tasks.reasoning import TOPICS
from groundgym.household.tasks.wording import paraphrased
from groundgym.sim_bridge.backend import EpisodeSpec
from groundgym.sim_bridge.tasks import TASKS
from tests.household.rig import Rig

SHELF = "failure_recovery_shelf_drink"


def sentences(task):
    return set(re.split(r"(?<=\.)\s+|\n", task.context)) - {"Household memory:"}


@pytest.mark.parametrize("name", TASKS)
def test_training_rewords_every_instruction(name):
    task = draw_task(name, episode=1)
    assert paraphrased(np.random.default_rng(0), task.instruction) != task.instruction


@pytest.mark.parametrize("name", [*TOPICS, "tidy_room"])
def test_no_sentence_of_a_saved_context_occurs_in_training(name):
    saved = [draw_task(name, episode=number) for number in range(1, 13)]
    training = [draw_task(name, episode=None, seed=seed) for seed in range(24)]
    assert set().union(*map(sentences, saved)).isdisjoint(set().union(*map(sentences, training)))
    assert {task.instruction for task in saved}.isdisjoint(task.instruction for task in training)


def test_each_need_and_habit_has_a_saved_wording_that_training_never_uses():
    lists = [habit.signs for habit in HOUSEKEEPING]
    lists += [habit.signs for scenario in SCENARIOS.values() for habit in scenario.habits]
    lists += [need.wordings for t in TOPICS.values() for x in t.traits for need in x.needs(t.kinds)]
    assert min(map(len, lists)) >= 3
    assert {each[0] for each in lists}.isdisjoint(words for each in lists for words in each[1:])


@pytest.mark.parametrize("task", ["table_to_storage_basket", "retrieve_from_drawer"])
def test_without_the_text_the_thing_is_a_guess(task):
    guessed = guess_without_text(task, 300)
    assert guessed["no_text"] <= guessed["random_pick"] + 0.1


def test_the_audit_finds_a_thing_that_is_always_the_one(monkeypatch):
    def draw(rng):
        while "wallet" not in (task := usual(rng)).choice.wanted:
            pass
        task.instruction += str(rng.random())
        return task

    usual = benchmark.DRAWS["retrieve_from_drawer"]
    monkeypatch.setitem(benchmark.DRAWS, "retrieve_from_drawer", draw)
    assert guess_without_text("retrieve_from_drawer", 20) == {"random_pick": 0.5, "no_text": 1}


def test_picking_up_what_was_to_be_left_ends_the_episode():
    rig = Rig("table_to_storage_basket")
    task = rig.episode.task
    (transfer,) = task.errand.transfers
    wrong = transfer.unwanted[0]
    rig.run(fetching.get_ready(rig.robot))
    rig.run(fetching.approach(rig.robot, task.home, transfer.source, rig.pose(wrong.name)))
    rig.run(fetching.take(rig.robot, wrong.name, wrong.hold))
    assert (rig.episode.reason, rig.episode.score().success) == ("wrong_thing", False)


@pytest.mark.parametrize("name", ["clear_table_trash", "clear_tablecloth"])
def test_the_maximum_does_not_say_how_much_there_is_to_clear(name):
    score = MujocoEpisode(EpisodeSpec(task=name, episode=1)).score()
    assert math.isnan(score.maximum)
    assert score.stages == ()


def test_the_audit_resumes_and_does_not_mix_revisions(tmp_path, capsys):
    command = ["audit", f"Household-{SHELF}-v0", "--json", "--out", str(tmp_path), "--policies"]
    log = tmp_path / "trials.jsonl"
    assert main([*command, "expert", "-n", "1"]) == 0
    log.write_text(log.read_text().replace('"share": 1.0', '"share": 0.5') + '{"task": "fail')
    assert main([*command, "expert", "replay", "takeover", "no_text", "-n", "2"]) == 0
    result = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert result["episodes"] == {"expert": 2, "replay": 2, "takeover": 2}
    assert (result["scores"]["expert"], result["no_text"]) == (0.75, None)

    log.write_text(log.read_text().replace('"revision": 2', '"revision": 1'))
    assert main([*command, "expert"]) != 0
    assert "revisions are not mixed" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ([SHELF, "count"], "separate commands"),
        ([SHELF, "-n", "31"], "from 1 to 30"),
        ([SHELF, "--difficulty", "hard"], "with household tasks"),
        ([SHELF, "--policies", "lucky"], "a policy must be one of"),
        (["Household-nothing-v0"], "no household id"),
        (["count", "--out", "runs"], "with questions"),
    ],
)
def test_the_audit_names_a_bad_option(capsys, flags, words):
    assert main(["audit", *flags]) != 0
    assert words in capsys.readouterr().err

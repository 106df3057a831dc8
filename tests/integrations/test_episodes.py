"""What the adapters share. It needs no harness."""

import subprocess
import sys

import pytest

from groundgym.integrations._episodes import episode_plan, labels_of, open_episode, uses_tools
from groundgym.training.evaluation import Selection
from tests.integrations.plays import LAMP, Lamp


@pytest.fixture(scope="session")
def audit_hook():
    """Left out, since it could not be removed for the rest of the suite."""


def test_explore_and_factories_use_tools_and_questions_do_not():
    assert all(map(uses_tools, ["SpatialExplore-v0", "groundgym:explore_count", LAMP]))
    assert not any(map(uses_tools, ["SpatialCount-v0", "groundgym:SpatialCount-v0", "count", None]))


def test_explore_episodes_are_those_that_eval_takes():
    selection = Selection("SpatialExplore-v0", types=["explore_count"], per_type=3, seed=2)
    env, options, seeds = episode_plan(selection, "test")
    source = open_episode(env, options).source
    assert [source.task_of(seed) for seed in seeds] == ["count"] * 3
    assert labels_of(env, options, seeds[0]) == {"task": "explore_count", "revision": 1}
    assert (source.split, min(seeds) >> 32) == ("test", 2)
    assert list(open_episode("explore_closest", {}).source.tasks) == ["closest"]


def test_a_household_episode_is_labelled_with_its_revision():
    assert labels_of("Household-coffee01-v0", {}, 0)["revision"] == 2
    assert labels_of("Household-coffee01-v0", {"backend": "isaac"}, 0)["revision"] == 1
    assert labels_of("Household-coffee01-v0", {"address": "unix:w"}, 0)["revision"] is None
    assert labels_of(LAMP, {}, 0)["revision"] is None


def test_a_household_id_is_tested_on_its_saved_episodes_and_trained_on_others(monkeypatch):
    def episodes(env, split, **selection):
        env, options, seeds = episode_plan(Selection(env, seed=1, **selection), split)
        episode, asked = open_episode(env, options), []
        monkeypatch.setattr(episode, "take_over", lambda *_: None)
        monkeypatch.setattr(episode.env, "reset", lambda seed, options: (asked.append(options), {}))
        list(map(episode.start, seeds))
        return [options["episode"] for options in asked]

    assert uses_tools("groundgym:Household-hang_cap-v0")
    assert sorted(episodes("Household-hang_cap-v0", "test")) == list(range(1, 31))
    assert episodes("Household-coffee07-v0", "test") == [7]
    assert episodes("Household-hang_cap-v0", "train", limit=2) == [None, None]


@pytest.mark.parametrize(
    ("selection", "cause"),
    [
        (Selection("nowhere:Episode"), "cannot load the episode 'nowhere:Episode'"),
        (Selection("builtins:dict"), "gives dict, not a ToolEpisode"),
        (Selection(LAMP, per_type=3), "--per-type cannot be used"),
        (Selection("Household-hang_cap-v0", limit=31), "limit must be an integer from 1 to 30"),
        (Selection(LAMP, limit=0), "limit must be an integer"),
        (Selection("SpatialExplore-v0", options={"moves": 3}), "an option must be one of"),
    ],
)
def test_a_bad_selection_names_its_cause(selection, cause):
    with pytest.raises(ValueError, match=cause):
        episode_plan(selection, "test")


def test_a_reply_with_no_call_ends_an_episode_that_reads_no_text():
    (lamp := Lamp()).start(0)
    lamp.call("turn", {"by": 4})
    lamp.say("Done.")
    assert (lamp.is_over, lamp.reward) == (True, 0.25)


def test_the_guard_sees_a_remote_host_in_a_child_process(remote_hosts):
    code = "import sys; sys.audit('socket.getaddrinfo', 'far.invalid')"  # It opens no socket.
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "far.invalid is not on this machine" in done.stderr
    assert remote_hosts.read_text() == "far.invalid\n"
    remote_hosts.write_text("")

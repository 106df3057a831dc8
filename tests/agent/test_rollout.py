import json
import shutil
import sys
import zipfile
from html.parser import HTMLParser
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from groundgym.cli import main
from groundgym.sim_bridge.robot import READY_ACTION
from groundgym.training.robot import page
from tests.agent.scripted.model import OPTIONS, ScriptedModel
from tests.agent.server import serving
from tests.integrations.server import contents

AGENT = ("--policy", "agent:openai:test", "--image-size", "64", "--no-map")
WAIT, DONE = ("wait", {"duration_s": 0.1}), ("done", {"reason": "Enough."})
MARKUP = "</pre></p><script>alert(1)</script><img src=x onerror=alert(2)>"


@pytest.fixture
def rollout(address, tmp_path):
    def rollout(*arguments, task="prepare_coffee", out="out"):
        where = "--out", tmp_path / out, "--address", address
        starts = () if "--seeds" in arguments else ("--seeds", 0)
        return main(["rollout", task, *map(str, (*arguments, *where, *starts))])

    return rollout


@pytest.fixture
def read(tmp_path):
    def read(suffix=".json", seed=0):
        (file,) = tmp_path.glob(f"out/*/seed-{seed}{suffix}")
        text = file.read_text()
        return list(map(json.loads, text.splitlines())) if "jsonl" in suffix else json.loads(text)

    return read


class Saying:
    """A model that gives its lines in turn, and keeps the requests."""

    def __init__(self, *lines):
        self.lines, self.requests = iter(lines), []

    def __call__(self, request):
        self.requests.append(request)
        return next(self.lines)


def raw_call(name, arguments):
    return {"tool_calls": [{"function": {"name": name, "arguments": arguments}}]}


def test_the_scripted_model_solves_a_task_and_its_rows_replay(rollout, read, tmp_path):
    task = "failure_recovery_shelf_drink"
    with serving(ScriptedModel()):
        assert rollout(*OPTIONS, task=task) == 0
    result, lines = read(), read(".transcript.jsonl")
    assert (result["is_success"], result["score"], result["projected"]) == (True, 4, False)
    responses = result["policy_calls"]
    assert result["agent"] | {"tools": None} == {
        **{"tools": None, "depth": True, "calibration": True},
        **{"input_tokens": 100 * responses, "output_tokens": 7 * responses},
    }
    assert list(result["stage_times_s"].values()) == [result["simulated_s"]]
    roles = ["system", "user", *["assistant", "call", "result"] * responses]
    assert [line["role"] for line in lines] == roles
    assert not any("score" in line["text"] for line in lines[1:])
    with zipfile.ZipFile(tmp_path / f"out/{task}/seed-0.pictures.zip") as archive:
        assert {name for line in lines for name in line.get("pictures", ())} == {
            *archive.namelist()
        }
    assert rollout("--policy", f"recorded:{tmp_path / 'out'}", task=task, out="again") == 0
    assert json.loads((tmp_path / f"again/{task}/seed-0.json").read_text())["is_success"]


def test_only_recent_results_keep_their_pictures_and_the_budget_ends_it(rollout, read):
    with serving(model := Saying(*[WAIT] * 5)):
        assert rollout(*AGENT, "--max-responses", 5, "--system", "Be brief.") == 0
    shown = [contents(request["messages"]) for request in model.requests]
    assert [len(pictures) for _, pictures in shown] == [3, 6, 6, 6, 6]
    texts = shown[-1][0]
    assert texts[1].endswith("Be brief.")
    assert texts[2].startswith("The task: ")
    assert ['"joints"' in text for text in texts[3:] if '"status"' in text] == [0, 0, 1, 1]
    assert (read()["termination_reason"], read()["rows_executed"]) == ("max_responses", 10)


def test_bad_calls_are_answered_and_never_sent_back_malformed(rollout, read):
    two = {"tool_calls": [*raw_call("observe", None)["tool_calls"]] * 2, "reasoning_content": "Hm"}
    bad = raw_call("wait", '{"duration_s": NaN}'), raw_call("no such", "{"), {"tool_calls": [7]}
    with serving(model := Saying(*bad, {"content": "\ud800"}, two, DONE)):
        assert rollout(*AGENT) == 0
    messages = model.requests[-1]["messages"]
    calls = [call for message in messages for call in message.get("tool_calls", ())]
    assert [call["function"]["arguments"] for call in calls] == ["{}"] * 5
    assert [call["id"] for call in calls] == [
        m["tool_call_id"] for m in messages if m["role"] == "tool"
    ]
    assert len({call["id"] for call in calls}) == 5
    assert messages[-4]["reasoning_content"] == "Hm"
    assert sum('"rejected"' in text for text in contents(messages)[0]) == 4
    assert (read()["termination_reason"], read()["rows_executed"]) == ("done", 0)


def test_a_fault_is_retried_then_an_error_that_keeps_its_transcript(rollout, read, capsys):
    options = *AGENT, "--seeds", "0-1", "--retries", 1
    with serving(model := Saying(429, DONE, WAIT, 500, 500, DONE)):
        assert rollout(*options) == 1
        error = read(".error.json", seed=1)
        assert (error["source"], error["agent"]["input_tokens"]) == ("policy", 100)
        assert read(".transcript.jsonl", seed=1)[-2]["name"] == "wait"
        for change in (["--depth"], ["--temperature", 1], ["--raw"]):
            assert rollout(*options, *change) == 1
            assert "holds a run with" in capsys.readouterr().err
        assert rollout(*options) == 0
    assert (len(model.requests), read(seed=1)["termination_reason"]) == (6, "done")


def test_the_agent_hands_a_step_to_a_trained_policy(rollout, read, monkeypatch):
    seen, row = [], READY_ACTION + 0.1 * np.eye(22)[20]
    policy = SimpleNamespace(predict=lambda obs: seen.append(obs) or [row] * 50)
    policy.reset = lambda: seen.append("reset")
    monkeypatch.setitem(sys.modules, "vla", SimpleNamespace(make=lambda: policy, __spec__=None))
    step = "run_policy", {"instruction": "Go to the cup.", "duration_s": 0.5}
    with serving(Saying(step, DONE)):
        assert rollout(*AGENT, "--vla", "py:vla:make", "--replan-every", 4, "--depth") == 0
    assert (seen[0], len(seen)) == ("reset", 1 + 3)
    assert sorted(seen[1]) == ["agent_pos", "context", "instruction", "pixels"]
    assert (seen[1]["instruction"], seen[1]["pixels"]["head"].shape) == (
        "Go to the cup.",
        (224, 224, 3),
    )
    assert read()["rows_executed"] == 10 + 10  # And then the base is stopped.
    assert "run_policy" in read()["agent"]["tools"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--policy agent:random", "an agent must be agent:openai:MODEL"),
        ("--policy agent:mcp", "an agent must be agent:openai:MODEL"),
        ("--policy random --depth", "the options of an agent"),
        ("--policy agent:openai:m --vla expert", "reads an instruction"),
        ("--policy agent:openai:m --replan-every 5", "are for py: and ws://"),
        ("--policy agent:openai:m --max-responses 0", "--max-responses must be"),
    ],
)
def test_bad_options_name_their_cause(words, cause, rollout, capsys):
    assert rollout(*words.split()) == 1
    assert cause in capsys.readouterr().err


class Parsed(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.sources, self.texts = set(), [], []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value[:15] for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data.strip())


def test_the_page_shows_a_transcript_as_text(with_sandbox, rollout, tmp_path):
    said = raw_call(MARKUP, MARKUP) | {"content": MARKUP, "reasoning_content": MARKUP}
    with serving(Saying(said, ("execute_python", {"code": f"print({MARKUP!r})"}), DONE)):
        assert rollout(*AGENT, "--report") == 0
    parsed = Parsed(tmp_path / "out/report.html")
    assert "script" not in parsed.tags
    assert parsed.sources == ["data:image/webp", *["data:image/jpeg"] * 6]
    assert parsed.texts.count(MARKUP) == 5
    assert {f"print({MARKUP!r})", "grasp_cup", "seed-0"} <= set(parsed.texts)


def test_a_finished_rollout_gets_a_page_that_links_what_does_not_fit(
    rollout, tmp_path, monkeypatch, capsys
):
    options, report = ("--policy", "random", "--max-rows", 5), tmp_path / "page.html"
    assert rollout(*options, "--video") == rollout(*options, out="plain") == 0
    monkeypatch.setattr(page, "MAX_EMBEDDED_BYTES", 0)
    assert rollout(*options, "--report", report) == 0
    assert Parsed(report).sources == ["out/prepare_cof"]
    assert rollout(*options, "--report", report, out="plain") == 0
    assert Parsed(report).sources == []
    assert rollout(*options, "--report", tmp_path / "out/run.json") == 1
    assert "is not a rollout" in capsys.readouterr().err


@pytest.fixture
def folders(tmp_path):
    """Two rollouts, from the stored sample's result, with these shares by task."""
    sample = Path(__file__).parents[1] / "files/v1/rollout"
    result = json.loads((sample / "prepare_coffee/episode-01.json").read_text())
    shares = {
        "a": {"hang_cap": [0, 0.5, 1], "bake_bread": [0.2]},
        "b": {"hang_cap": [1, 1, 0.7], "bake_bread": [0.2]},
    }
    for name, tasks in shares.items():
        for task, own in tasks.items():
            (tmp_path / name / task).mkdir(parents=True)
            for episode, share in enumerate(own, 1):
                changed = {"task": task, "episode": episode, "score": 10 * share, "max_score": 10}
                text = json.dumps(result | changed | {"is_success": share == 1})
                (tmp_path / name / task / f"episode-{episode:02}.json").write_text(text)
        shutil.copy(sample / "run.json", tmp_path / name)
    return [str(tmp_path / name) for name in shares]


def test_compare_pairs_episodes_and_weighs_tasks_alike(folders, tmp_path, capsys):
    assert main(["compare", *folders, "--report", str(tmp_path / "gains.html")]) == 0
    rows = {name: cells for name, *cells in map(str.split, capsys.readouterr().out.splitlines())}
    assert " ".join(rows["hang_cap"][:4] + rows["hang_cap"][7:]) == "3 50.0 90.0 +40.0 2 1 1 to 2"
    assert rows["overall"][:4] == ["4", "35.0", "55.0", "+20.0"]
    assert float(rows["overall"][4]) < 0 < 20 < float(rows["overall"][6])
    assert "+40.0" in Parsed(tmp_path / "gains.html").texts


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"revision": 2}, "has revision 1 in"),
        ({"backend": "isaac"}, "different episodes"),
        ({"episode": 9}, "has hang_cap/episode-01 and"),
        ({"max_score": None}, "no maximum"),
        ({"phase": "setup", "source": "policy", "error": "No."}, "has an error in place of"),
    ],
)
def test_compare_refuses_what_is_not_paired(change, cause, folders, tmp_path, capsys):
    file = tmp_path / "b/hang_cap/episode-01.json"
    record = json.loads(file.read_text()) | change
    file.with_suffix(".error.json" if "error" in change else ".json").write_text(json.dumps(record))
    assert main(["compare", *folders]) == 1
    assert cause in capsys.readouterr().err

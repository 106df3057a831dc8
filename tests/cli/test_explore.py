"""The commands that take SpatialExplore-v0."""

import json

import numpy as np
import pytest
from PIL import Image

from groundgym.cli import main
from groundgym.envs.interactive import ExploreGenerator
from groundgym.rewards import Reply
from groundgym.training.evaluation import Selection
from groundgym.training.evaluation.examination import examine
from groundgym.training.evaluation.results import read_results
from groundgym.training.policies import Policy
from tests.openai_server import serving

ID = "SpatialExplore-v0"
SMALL = {"difficulty": "easy", "look": "plain", "width": 160, "height": 120}
FLAGS = [text for name, value in SMALL.items() for text in (f"--{name}", str(value))]
ASKED = []


class Expert(Policy):
    """Plays the route of whichever test problem it is shown."""

    def __init__(self):
        problems = ExploreGenerator(split="test", **SMALL).generate(range(3))
        self.routes = {p.images.tobytes(): p.solution.splitlines() for p in problems}

    def reply(self, prompts, *, deterministic=True):
        ASKED.extend(prompts)
        steps = [self.routes[p.images[0].tobytes()][len(p.images) - 1] for p in prompts]
        return [Reply(f"<b>Hm</b>\n{step}", reasoning="<i>") for step in steps]


def test_eval_plays_whole_episodes_reports_each_turn_and_resumes(tmp_path, capsys):
    out, page = tmp_path / "a.jsonl", tmp_path / "a.html"
    command = ["eval", ID, *FLAGS, "--limit", "3", "--model", f"py:{__name__}:Expert"]
    command += ["--out", str(out), "--report", str(page), "--workers", "1"]
    assert main(command) == 0
    results = read_results(out)
    assert [(r.type[:8], r.scores["acc"]) for r in results] == [("explore_", 1)] * 3
    turns, html = sum(len(result.turns) for result in results), page.read_text()
    assert html.count("<img") == len(ASKED) == turns > 6
    assert "<b>Hm" not in html
    assert "<i>" not in html
    last = ASKED[-1]
    assert len(last.messages) == 2 * len(last.images) - 1
    assert last.text.count("Moves left") == len(last.images) - 1
    assert not np.array_equal(last.images[0], last.images[-1])
    assert main(command) == 0
    assert (read_results(out), len(ASKED)) == (results, turns)


def test_a_server_gets_the_chat_and_a_failed_turn_is_an_error(tmp_path, monkeypatch):
    out = tmp_path / "a.jsonl"
    command = ["eval", "explore_count", *FLAGS, "--limit", "1", "--model", "openai:test"]
    command += ["--option", "max_moves=7", "--out", str(out)]
    with serving(monkeypatch) as server:
        server.script = "forward 400 forward"
        assert main(command) == 1
        assert read_results(out)[0].scores == {}
        assert main(command) == 0
    [result], messages = read_results(out), server.requests[server.script][-1]["messages"]
    assert (result.scores, result.truncated, len(result.turns)) == ({"acc": 0}, True, 7)
    assert [m["content"] for m in messages[1::2]] == ["forward"] * 6
    assert [m["content"][0]["type"] for m in messages[::2]] == ["image_url"] * 7


def test_blank_hides_every_turn():
    class Walker(Policy):
        def reply(self, prompts, *, deterministic=True):
            spreads.append(np.ptp(prompts[0].images))
            return ["turn left 60"]

    spreads = []
    problems = Selection(ID, limit=1, options=SMALL).problems("test")
    examine(Walker(), problems.blanked())
    assert spreads == [0] * 16


def test_the_sft_export_has_a_row_for_each_action_that_trl_can_read(tmp_path):
    from datasets import load_dataset
    from trl.data_utils import prepare_multimodal_messages

    out = tmp_path / "sft"
    assert main(["export", ID, *FLAGS, "--limit", "1", "--format", "sft", "--out", str(out)]) == 0
    rows = load_dataset(str(out), split="train", cache_dir=str(tmp_path / "cache"))
    [problem] = ExploreGenerator(**SMALL).generate([0])
    assert [r["completion"][0]["content"][0]["text"] for r in rows] == problem.solution.splitlines()
    messages = prepare_multimodal_messages(rows[-1]["prompt"], rows[-1]["images"])
    pictures = [np.asarray(message["content"][0]["image"]) for message in messages[::2]]
    assert len({picture.tobytes() for picture in pictures}) == len(problem.route)
    assert np.array_equal(pictures[0], problem.images[0])
    assert messages[0]["content"][1]["text"] == problem.prompt


def test_show_has_each_view_of_the_route(tmp_path):
    assert main(["show", ID, *FLAGS, "-n", "1", "--out", str(tmp_path / "a.png")]) == 0
    [problem] = ExploreGenerator(**SMALL).generate([0])
    with Image.open(tmp_path / "a.png") as sheet:
        assert sheet.height // 248 == -(-len(problem.route) // 4)


def test_audit_plays_solve_and_the_solvers_that_do_not_walk(capsys):
    assert main(["audit", "explore_closest", *FLAGS, "-n", "20", "--json"]) == 0
    row = json.loads(capsys.readouterr().out)
    assert (row["task"], row["chance"], row["solved"]) == ("explore_closest", 0.25, 1)
    assert max(row["first_view"], row["turning"]) < 0.8


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["eval", ID, "--strict"], "remove --prompt-suffix and --strict"),
        (["eval", ID, "--option", "max_moves=few"], "max_moves on medium must be"),
        (["eval", ID, "--types", "relation"], "not 'relation'"),
        (["export", ID, "--out", "x"], "use --format sft"),
        (["show", ID, "--data", "."], "--data cannot be used"),
        (["audit", "explore_cuont"], "not 'cuont'"),
    ],
)
def test_what_does_not_apply_is_named_in_one_line(command, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(command) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert not list(tmp_path.iterdir())

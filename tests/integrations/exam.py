"""Fifty problems, replies of many kinds, and the scores that `groundgym eval` gives them."""

import json
from functools import cache
from pathlib import Path

from groundgym.cli import main
from groundgym.rewards import Reply, format_points, parse_points
from groundgym.training.evaluation import Selection, read_results
from tests.integrations.server import alike, contents

TYPES = ["count", "relation", "distance", "video_count", "video_closest", "context", "locate"]
TYPES += ["nearer"]  # From the example plugin.
SELECTION = Selection("SpatialMix-v0", types=TYPES, limit=50)
ARGUMENTS = ["SpatialMix-v0", "--types", *TYPES, "--limit", "50"]


@cache
def problems():
    return list(SELECTION.problems("test"))


def reply_for(problem, number, cuts):
    """Right, partly right, wrong and unreadable ones, and those that a harness might mangle."""
    right, near = problem.solution.splitlines()[-1], problem.solution
    if problem.answer_type == "numeric":
        near = f"About {float(problem.answer) * 1.22:.2f} m."
    elif problem.answer_type == "points":
        near = format_points([*parse_points(right), (0.01, 0.01)])
    forms = [
        problem.solution,
        near,
        f"<think>It may be 7, or B.</think>Let me look.\n\n<answer>{right}</answer>",
        near,
        "Either 2 or 3, A or B.",
        Reply(problem.solution, truncated=cuts),
        f"= {right}",
        "None",
    ]
    return forms[number % len(forms)]


class Exam:
    """It has the server give the replies, and holds `eval`'s `scores` by id and its `table`."""

    def __init__(self, server, *, cuts):
        self.problems, self.tolerance, server.exam = problems(), 0, self
        self.replies = {p.id: reply_for(p, n, cuts) for n, p in enumerate(self.problems)}
        assert main(["eval", *ARGUMENTS, "--model", "openai:test", "--out", "eval.jsonl"]) == 0
        results = read_results(Path("eval.jsonl"))
        self.scores = {result.id: result.scores["acc"] for result in results}
        summary = json.loads(Path("eval.summary.json").read_text())
        self.table = {name: row["acc"] for name, row in summary.items()}
        assert (len(self.scores), set(self.table)) == (50, {*TYPES, "overall"})
        partly_right = {r.answer_type for r in results if 0 < r.scores["acc"] < 1}
        assert partly_right == {"numeric", "points"}
        assert 0.3 < self.table["overall"] < 0.8
        assert cuts == any(r.truncated and not r.scores["acc"] for r in results)

    def reply_to(self, messages):
        texts, pictures = contents(messages)
        for problem in self.problems:
            if texts == [problem.prompt] and alike(pictures, problem.images, self.tolerance):
                return self.replies[problem.id]
        raise LookupError(f"no problem has these {len(pictures)} pictures and the words {texts}")

"""The reader against model-labelled replies.

A line of corpus/<answer type>.txt is `expected reading | reply`, with - for no answer and ⏎ for
a line break. `# options: a; b` sets the options, `# question: ...` then sets the question, and
any other `#` line names a kind of reply.
"""

import json
from pathlib import Path

import pytest

from groundgym.rewards import score

HERE = Path(__file__).parent
ANY_TRUTH = {"count": "3", "numeric": "2.5", "yesno": "yes", "choice": "A"}


def scored_replies():
    for name in ("replies.jsonl", "replies-in-the-wild.jsonl"):
        for line in (HERE / name).read_text(encoding="utf-8").splitlines():
            case = json.loads(line)
            yield pytest.param(case, id=f"{case['answer_type']}-{case['kind']}")


def corpus():
    for answer_type in ANY_TRUTH:
        options, question = [], ""
        lines = (HERE / "corpus" / f"{answer_type}.txt").read_text(encoding="utf-8").splitlines()
        for number, line in enumerate(lines, 1):
            if line.startswith("# options: "):
                options, question = line.removeprefix("# options: ").split("; "), ""
            elif line.startswith("# question:"):
                question = line.removeprefix("# question:").strip()
            elif not line.startswith("#"):
                expected, reply = line.split(" | ", 1)
                values = answer_type, options, question, reply.replace("⏎", "\n"), expected
                yield pytest.param(*values, id=f"{answer_type}.txt:{number}")


@pytest.mark.parametrize("case", list(scored_replies()))
def test_reward(case):
    result = score(
        case["reply"],
        answer=case["answer"],
        answer_type=case["answer_type"],
        options=case.get("options", ()),
        **case.get("kwargs", {}),
    )
    assert result.reward == case["reward"]


@pytest.mark.parametrize(
    ("answer_type", "options", "question", "reply", "expected"), list(corpus())
)
def test_reading(answer_type, options, question, reply, expected):
    truth = {"answer": ANY_TRUTH[answer_type], "answer_type": answer_type, "options": options}
    assert (score(reply, question=question, **truth).parsed or "-") == expected

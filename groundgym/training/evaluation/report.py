"""One self-contained HTML page with every problem, reply and verdict of an evaluation."""

import base64
import io
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from groundgym.envs import Problem
from groundgym.envs.interactive import ExploreProblem
from groundgym.envs.interactive.transcript import turns_of
from groundgym.rewards import Reply, format_points, parse_points
from groundgym.rewards.points import decode_truth
from groundgym.training.evaluation.overlay import with_pointing
from groundgym.training.evaluation.pages import Page, html_table
from groundgym.training.evaluation.problem_set import ProblemSet
from groundgym.training.evaluation.results import Result
from groundgym.training.evaluation.summary import in_order, sliced, summarize, table_cells

_MAX_EDGE_PX = 640
_STYLE = """
dl { display: flex; flex-wrap: wrap; gap: .1rem 1.4rem; font-size: .9rem }
dl div { max-width: 100% } dt, dd { display: inline } dt { opacity: .7 }
dd { margin-left: .4rem; white-space: pre-wrap; overflow-wrap: anywhere }
form { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: 1rem;
  padding: .7rem 0; background: Canvas }
select { max-width: 16rem }
main { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fill, minmax(320px, 1fr)) }
article { border: 1px solid var(--line); border-top: 4px solid var(--tone); border-radius: 6px;
  padding: .6rem; overflow-wrap: anywhere }
article header { display: flex; justify-content: space-between; gap: .5rem; font-size: .85rem }
article strong { color: var(--tone); white-space: nowrap }
[data-outcome~=correct] { --tone: #1a8a45 } [data-outcome~=partial] { --tone: #b07800 }
[data-outcome~=wrong] { --tone: #d63b3b } [data-outcome~=unreadable] { --tone: #8a63d2 }
[data-outcome~=truncated] { --tone: #c2570c } [data-outcome~=error] { --tone: #777 }
figure { display: grid; gap: 2px; margin: .4rem 0 } figure.video { grid-template-columns: 1fr 1fr }
figcaption { grid-column: 1 / -1; font-size: .8rem; opacity: .7 }
img { width: 100% } article:has(ol) { grid-column: 1 / -1 }
ol { display: grid; gap: .5rem; grid-template-columns: repeat(auto-fill, minmax(240px, 1fr));
  padding: 0; list-style: none }
p, pre { white-space: pre-wrap; margin: .4rem 0 }
pre { max-height: 12rem; overflow: auto; padding: .4rem; background: #8882; border-radius: 4px }
"""
_SCRIPT = """
const form = document.querySelector("form"), cards = [...document.querySelectorAll("article")];
const has = ({dataset}, {name, value}) =>
  name === "outcome" ? dataset.outcome.split(" ").includes(value) : dataset[name] === value;
function filter() {
  const chosen = [...form.querySelectorAll("select")].filter(select => select.value);
  for (const card of cards) card.hidden = !chosen.every(select => has(card, select));
  form.querySelector("output").value = `${cards.filter(c => !c.hidden).length} of ${cards.length}`;
}
form.addEventListener("change", filter);
addEventListener("pageshow", filter);
"""
REPORT = Page("report", _STYLE, _SCRIPT)


def write_report(
    path: Path,
    title: str,
    problems: ProblemSet,
    results: Sequence[Result],
    *,
    settings: Mapping[str, Any],
    by: Sequence[str],
) -> None:
    """Write the page. `problems` and `results` are in the same order."""

    def body() -> Iterator[str]:
        yield settings_list(settings)
        yield _scores(table_cells(summarize(results, problems.blind)), has_total=True)
        for column in by:
            yield _scores(table_cells(sliced(results, column), column), has_total=False)
        yield "<p>Scores are in percent. Blind is what the best constant reply scores.</p>\n"
        yield f"{_filters(results, by)}<main>\n"
        for problem, (_, samples) in zip(problems, groupby(results, lambda r: r.id), strict=True):
            yield from (_card(problem, result, by) for result in samples)
        yield "</main>\n"

    REPORT.write(path, title, body())


def settings_list(settings: Mapping[str, Any]) -> str:
    texts = {
        name: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for name, value in settings.items()
    }
    items = (f"<div><dt>{escape(k)}</dt><dd>{escape(text)}</dd></div>" for k, text in texts.items())
    return f"<dl>{''.join(items)}</dl>\n"


def _scores(lines: Iterable[Iterable[str]], *, has_total: bool) -> str:
    return html_table([map(escape, cells) for cells in lines], has_total=has_total)


def _filters(results: Sequence[Result], by: Sequence[str]) -> str:
    selects = [
        _select("Task", "task", [result.type for result in results]),
        _select("Outcome", "outcome", [word for result in results for word in _outcomes(result)]),
        *(
            _select(column, f"by{number}", [result.column(column) for result in results])
            for number, column in enumerate(by)
        ),
    ]
    return f"<form>\n{''.join(selects)}<output></output>\n</form>\n"


def _select(label: str, name: str, values: Sequence[str]) -> str:
    counts = Counter(values)
    options = "".join(
        f'<option value="{escape(value)}">{escape(value)} ({counts[value]})</option>'
        for value in in_order(counts)
    )
    every = '<option value="">all</option>'
    return f'<label>{escape(label)} <select name="{name}">{every}{options}</select></label>\n'


def _card(problem: Problem, result: Result, by: Sequence[str]) -> str:
    outcomes = _outcomes(result)
    verdict = ", ".join(outcomes).replace("partial", f"partial {result.scores.get('acc', 0):.2f}")
    marks = f'data-task="{escape(result.type)}" data-outcome="{" ".join(outcomes)}"'
    marks += "".join(f' data-by{n}="{escape(result.column(name))}"' for n, name in enumerate(by))
    truth = problem.answer
    if problem.answer_type == "points":  # The answer itself also carries the mask.
        truth = format_points(decode_truth(truth).points)
    body = f"{_figure(problem, result)}\n<p>{escape(problem.prompt)}</p>\n"
    body += _said(str(result.error or result.raw), result.reasoning)
    if isinstance(problem, ExploreProblem) and result.turns:
        body = _episode(problem, result.replies)
    return f"""<article {marks}>
<header><span>{escape(result.id)}</span><strong>{verdict}</strong></header>
{body}
<p>Read as <b>{escape(result.prediction or "nothing")}</b>. Truth: <b>{escape(truth)}</b></p>
</article>
"""


def _said(text: str, reasoning: str | None) -> str:
    thought = escape(str(reasoning or ""))
    thought = thought and f"<details><summary>Reasoning</summary><pre>{thought}</pre></details>"
    return f"{thought}<pre>\n{escape(text)}</pre>"


def _episode(problem: ExploreProblem, replies: Sequence[Reply]) -> str:
    """Each turn's picture, what the model was told with it, and its reply."""
    items = (
        f"<li>{_embedded(_small(turn.image))}<small>{escape(turn.text) if n else 'Start'}</small>"
        f"{_said(reply, reply.reasoning)}</li>"
        for n, (turn, reply) in enumerate(zip(turns_of(problem, replies), replies, strict=False))
    )
    return f"<p>{escape(problem.prompt)}</p>\n<ol>{''.join(items)}</ol>"


def _small(pixels: NDArray[np.uint8]) -> Image.Image:
    picture = Image.fromarray(pixels)
    picture.thumbnail((_MAX_EDGE_PX, _MAX_EDGE_PX))
    return picture


def _outcomes(result: Result) -> list[str]:
    if result.error is not None:
        return ["error"]
    verdict = {0.0: "wrong", 1.0: "correct"}.get(result.scores["acc"], "partial")
    verdict = "unreadable" if result.prediction is None else verdict
    return [verdict, "truncated"] if result.truncated else [verdict]


def _figure(problem: Problem, result: Result) -> str:
    pictures, caption = list(map(_small, problem.images)), ""
    if problem.answer_type == "points":
        points = parse_points(result.prediction or "")  # From 0 to 1, whatever the convention.
        inside = [(x, y) for x, y in points if 0 <= x <= 1 and 0 <= y <= 1]
        pictures[-1] = with_pointing(pictures[-1], decode_truth(problem.answer).mask, inside)
        outside = f" Outside the picture: {n}." if (n := len(points) - len(inside)) else ""
        caption = f"<figcaption>The mask is tinted, and the reply's points are dots.{outside}"
        caption += "</figcaption>"
    kind = "video" if len(pictures) > 1 else "image"
    return f'<figure class="{kind}">{"".join(map(_embedded, pictures))}{caption}</figure>'


def _embedded(picture: Image.Image) -> str:
    picture.save(jpeg := io.BytesIO(), "JPEG", quality=85)
    data = base64.b64encode(jpeg.getvalue()).decode()
    return f'<img alt="What the model saw" src="data:image/jpeg;base64,{data}">'

"""One self-contained HTML page with every problem, reply and verdict of an evaluation."""

import base64
import hashlib
import io
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from groundgym._files import written_whole
from groundgym.envs import Problem
from groundgym.rewards import format_points
from groundgym.rewards.points import decode_truth
from groundgym.training.evaluation.problem_set import ProblemSet
from groundgym.training.evaluation.results import Result, side_file
from groundgym.training.evaluation.summary import Table, summarize, table_cells

_MAX_EDGE_PX = 640
_OPENING = '<!doctype html>\n<html lang="en">\n<meta name="generator" content="groundgym report 1">'
_STYLE = """
:root { color-scheme: light dark; --line: #8885; font: 15px/1.45 system-ui, sans-serif }
body { max-width: 1400px; margin: 0 auto; padding: 0 1rem 2rem }
h1 { font-size: 1.3rem; overflow-wrap: anywhere }
.scores { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap }
th, td { padding: .15rem .7rem; text-align: right; border-bottom: 1px solid var(--line) }
tr > :first-child { text-align: left; padding-left: 0 }
tbody tr:last-child { font-weight: 600 }
form { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: 1rem;
  padding: .7rem 0; background: Canvas }
main { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fill, minmax(320px, 1fr)) }
article { border: 1px solid var(--line); border-top: 4px solid var(--tone); border-radius: 6px;
  padding: .6rem; overflow-wrap: anywhere }
article header { display: flex; justify-content: space-between; gap: .5rem; font-size: .85rem }
article strong { color: var(--tone); white-space: nowrap }
[data-outcome=correct] { --tone: #1a8a45 } [data-outcome=partial] { --tone: #b07800 }
[data-outcome=wrong] { --tone: #d63b3b } [data-outcome=unreadable] { --tone: #8a63d2 }
[data-outcome=truncated] { --tone: #c2570c } [data-outcome=error] { --tone: #777 }
figure { display: grid; gap: 2px; margin: .4rem 0 } figure.video { grid-template-columns: 1fr 1fr }
img { width: 100% }
p, pre { white-space: pre-wrap; margin: .4rem 0 }
pre { max-height: 12rem; overflow: auto; padding: .4rem; background: #8882; border-radius: 4px }
"""
_SCRIPT = """
const form = document.querySelector("form"), cards = [...document.querySelectorAll("article")];
function filter() {
  const selects = [...form.querySelectorAll("select")];
  for (const card of cards)
    card.hidden = selects.some(s => s.value && s.value !== card.dataset[s.name]);
  form.querySelector("output").value = `${cards.filter(c => !c.hidden).length} of ${cards.length}`;
}
form.addEventListener("change", filter);
addEventListener("pageshow", filter);
"""


def check_report_path(path: Path, *, results: Path | None, overwrite: bool) -> None:
    """Refuse a path that holds anything but an earlier report, which a resumed run replaces."""
    taken = [results, side_file(results, "run"), side_file(results, "summary")] if results else []
    if path.resolve() in [each.resolve() for each in taken]:
        raise ValueError(f"the report would replace {path}, which holds the results")
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder: name a file such as report.html")
    if path.exists() and not overwrite:
        with path.open(encoding="utf-8", errors="replace") as page:
            if page.read(len(_OPENING)) != _OPENING:
                raise FileExistsError(
                    f"{path} is not a report: choose another, or pass --overwrite"
                )


def write_report(path: Path, title: str, problems: ProblemSet, results: Sequence[Result]) -> None:
    """Write the page. `problems` and `results` are in the same order."""
    with (
        written_whole(path) as scratch,
        scratch.open("w", encoding="utf-8", errors="replace") as page,
    ):
        page.write(_head(title, results, summarize(results, problems.blind)))
        for problem, (_, samples) in zip(problems, groupby(results, lambda r: r.id), strict=True):
            page.writelines(_card(problem, result) for result in samples)
        page.write(f"</main>\n<script>{_SCRIPT}</script>\n</html>\n")


def _head(title: str, results: Sequence[Result], table: Table) -> str:
    # Replies are escaped. The policy is a second guard: it lets only our own script run.
    script = base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode()
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src "
    policy += f"'sha256-{script}'"
    headings, *lines = table_cells(table)
    rows = "\n".join(_table_row("td", cells) for cells in lines)
    return f"""{_OPENING}
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{escape(title)}</title>
<style>{_STYLE}</style>
<h1>{escape(title)}</h1>
<div class="scores"><table><thead>{_table_row("th", headings)}</thead>
<tbody>{rows}</tbody></table></div>
<p>Scores are in percent. Blind is what the best constant reply scores.</p>
<form>
{_select("task", Counter(result.type for result in results))}
{_select("outcome", Counter(map(_outcome, results)))}
<output></output>
</form>
<main>
"""


def _table_row(tag: str, cells: Iterable[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"


def _select(name: str, counts: Mapping[str, int]) -> str:
    options = "".join(
        f'<option value="{escape(value)}">{escape(value)} ({count})</option>'
        for value, count in sorted(counts.items())
    )
    every = '<option value="">all</option>'
    return f'<label>{name.title()} <select name="{name}">{every}{options}</select></label>'


def _card(problem: Problem, result: Result) -> str:
    outcome = _outcome(result)
    verdict = f"partial {result.scores['acc']:.2f}" if outcome == "partial" else outcome
    pictures = "".join(map(_picture, problem.images))
    truth = problem.answer
    if problem.answer_type == "points":  # The answer itself also carries the mask.
        truth = format_points(decode_truth(truth).points)
    thought = escape(result.reasoning or "")
    thought = thought and f"<details><summary>Reasoning</summary><pre>{thought}</pre></details>"
    return f"""<article data-task="{escape(result.type)}" data-outcome="{outcome}">
<header><span>{escape(result.id)}</span><strong>{verdict}</strong></header>
<figure class="{"video" if len(problem.images) > 1 else "image"}">{pictures}</figure>
<p>{escape(problem.prompt)}</p>
{thought}<pre>\n{escape(str(result.error or result.raw))}</pre>
<p>Read as <b>{escape(result.prediction or "nothing")}</b>. Truth: <b>{escape(truth)}</b></p>
</article>
"""


def _outcome(result: Result) -> str:
    if result.error is not None:
        return "error"
    if result.prediction is None:
        return "truncated" if result.truncated else "unreadable"
    return {0.0: "wrong", 1.0: "correct"}.get(result.scores["acc"], "partial")


def _picture(pixels: NDArray[np.uint8]) -> str:
    image, jpeg = Image.fromarray(pixels), io.BytesIO()
    image.thumbnail((_MAX_EDGE_PX, _MAX_EDGE_PX))
    image.save(jpeg, "JPEG", quality=85)
    data = base64.b64encode(jpeg.getvalue()).decode()
    return f'<img alt="What the model saw" src="data:image/jpeg;base64,{data}">'

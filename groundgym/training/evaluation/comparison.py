"""One comparison, from its results files to its tables and its page."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from pathlib import Path

from groundgym.training.evaluation.differences import (
    Comparison,
    Difference,
    difference_cells,
    differences,
)
from groundgym.training.evaluation.pages import Page, html_table
from groundgym.training.evaluation.pairing import read_paired
from groundgym.training.evaluation.results import check_columns
from groundgym.training.evaluation.statistics import Estimate

PAGE = Page(
    "comparison",
    style="""
h2 { font-size: 1.1rem; margin-top: 2rem; overflow-wrap: anywhere }
svg { width: 96px; height: 14px; vertical-align: middle; overflow: visible; color: #888 }
svg.up { color: #1a8a45 } svg.down { color: #d63b3b }
line { stroke: currentColor; stroke-width: 2 } line.zero { stroke: #888; stroke-width: 1 }
circle { fill: currentColor }
""",
)
_NOTE = """<p>Scores are in percent. Relabelled is the baseline with its answers mapped to those
that score best, so the gain beyond it is not calibration. A bar is coloured where its interval
leaves out 0.</p>
"""


def compare(
    baseline: str | Path,
    *others: str | Path,
    by: Sequence[str] = (),
    asked_differently: bool = False,
    report: str | Path | None = None,
    overwrite: bool = False,
) -> list[Comparison]:
    """Compare each of the other results files with the baseline, as `groundgym compare` does.

    `by` names columns to slice by. `asked_differently` allows other prompts or pictures for the
    same problems. `report` is an HTML page, which replaces another file only with `overwrite`.

    Raises:
        ValueError: the files differ in their problems or revisions, or one lacks a score.
    """
    if not others:
        raise ValueError("give a results file to compare with the baseline")
    paths = [Path(name) for name in (baseline, *others)]
    if report:
        PAGE.check_path(Path(report), results=paths, overwrite=overwrite)
    first, *runs = read_paired(paths, asked_differently=asked_differently)
    check_columns(by, (name for samples in first.values() for name in samples[0].columns))
    comparisons = [
        Comparison(str(baseline), str(name), *differences(first, run, by))
        for name, run in zip(others, runs, strict=True)
    ]
    if report:
        PAGE.write(Path(report), f"Gains over {baseline}", _body(comparisons))
    return comparisons


def _body(comparisons: Sequence[Comparison]) -> Iterator[str]:
    yield _NOTE
    rows = [row for each in comparisons for _, table in each.tables() for row in table.values()]
    reach = max(abs(end) for row in rows for end in (*row.gain, *row.beyond))  # One scale for all.
    for comparison in comparisons:
        yield f"<h2>{escape(comparison.title)}</h2>\n"
        for heading, table in comparison.tables():
            yield _table_with_bars(table, heading, reach, has_total=table is comparison.table)


def _table_with_bars(
    table: Mapping[str, Difference], heading: str, reach: float, *, has_total: bool
) -> str:
    lines = [list(map(escape, cells)) for cells in difference_cells(table, heading)]
    place = lines[0].index("better", 1)
    bars = [(bar(row.gain, reach), bar(row.beyond, reach)) for row in table.values()]
    for cells, (gain, beyond) in zip(lines, [("", ""), *bars], strict=True):
        cells[place:] = [gain, *cells[place:], beyond]
    return html_table(lines, has_total=has_total)


def bar(estimate: Estimate, reach: float) -> str:
    mean, low, high = (f"{50 + 50 * share / reach:.1f}%" for share in estimate)
    tone = "up" if estimate.low > 0 else "down" if estimate.high < 0 else "level"
    return (
        f'<svg class="{tone}" aria-hidden="true"><line class="zero" x1="50%" x2="50%" y1="-5" '
        f'y2="19"/><line x1="{low}" x2="{high}" y1="7" y2="7"/><circle cx="{mean}" cy="7" r="3.5"/>'
        "</svg>"
    )

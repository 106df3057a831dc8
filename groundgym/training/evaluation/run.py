"""One evaluation, from its settings to its table and its files."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any

from groundgym import __version__
from groundgym._executor import IN_PROCESS, Executor
from groundgym.envs.questions.base import VIDEO_FRAMES
from groundgym.training.evaluation.examination import examine
from groundgym.training.evaluation.report import REPORT, write_report
from groundgym.training.evaluation.results import NO_VALUE, Result, ResultsFile, check_columns
from groundgym.training.evaluation.selection import Selection
from groundgym.training.evaluation.shown_settings import model_as_shown
from groundgym.training.evaluation.summary import Table, in_order, sliced, summarize
from groundgym.training.policies import ModelSettings

_OPENAI_BATCHES_AT_ONCE = 8  # So that one slow reply seldom leaves the server idle.
_WAYS_OF_ASKING = ("samples", "prompt_suffix", "strict", "blank")


@dataclass(frozen=True)
class EvalSettings:
    """The options of `groundgym eval`.

    Attributes:
        problems: what is asked, by default from the test split.
        model: who answers.
        samples: replies to each problem, for pass@k.
        prompt_suffix: replaces the answer-format instruction.
        strict: ask for an `<answer>` block, and read only that.
        blank: show plain grey pictures.
        by: columns to slice the scores by.
        out: a results file, which is resumed if it exists.
        report: an HTML page with every reply.
        overwrite: start `out` afresh.
    """

    problems: Selection
    model: ModelSettings
    _: KW_ONLY
    samples: int = 1
    prompt_suffix: str | None = None
    strict: bool = False
    blank: bool = False
    by: Sequence[str] = ()
    out: str | Path | None = None
    report: str | Path | None = None
    overwrite: bool = False

    def __post_init__(self) -> None:
        if self.samples > 1 and self.model.temperature == 0:
            raise ValueError("--samples needs a temperature above 0, or each would be the same")

    @property
    def title(self) -> str:
        """The model and the problems, in a few words."""
        blank = ", blank pictures" if self.blank else ""
        return f"{self.model.model} on {self.problems.data or self.problems.env}{blank}"


@dataclass(frozen=True)
class Evaluation:
    """A result for each reply, the table, and a table for each column of `by`.

    A row with a failed request has no `acc`.
    """

    results: list[Result]
    table: Table
    slices: dict[str, Table]


def evaluate(settings: EvalSettings, *, executor: Executor = IN_PROCESS) -> Evaluation:
    """Score a model, as `groundgym eval` does."""
    model, out = settings.model, Path(settings.out) if settings.out else None
    problems = settings.problems.problems("test", VIDEO_FRAMES)
    problems = problems.with_suffix(settings.prompt_suffix, in_block=settings.strict)
    check_columns(settings.by, problems.columns)
    if settings.blank:
        problems = problems.blanked()
    if settings.report:
        taken = [out] if out else []
        REPORT.check_path(Path(settings.report), results=taken, overwrite=settings.overwrite)
    file = None
    if out:
        whose = {**model.identity(), "samples": settings.samples}
        file = ResultsFile(out, whose, overwrite=settings.overwrite)
    results = examine(
        model.load,
        problems,
        file=file,
        samples=settings.samples,
        strict=settings.strict,
        batch_size=model.batch_size * (_OPENAI_BATCHES_AT_ONCE if model.kind == "openai" else 1),
        executor=executor,
    )
    if settings.report:
        path, shown = Path(settings.report), _as_shown(settings, results)
        write_report(path, settings.title, problems, results, settings=shown, by=settings.by)
    slices = {column: sliced(results, column) for column in settings.by}
    return Evaluation(results, summarize(results, problems.blind), slices)


def _as_shown(settings: EvalSettings, results: Sequence[Result]) -> dict[str, Any]:
    """What a report says of the run. Settings that were not used are left out."""
    chosen = vars(settings.problems) | dict(settings.problems.options)
    chosen |= {"types": " ".join(settings.problems.types), "options": None}
    levels = {result.column("difficulty") for result in results}
    revisions = sorted({(result.type, result.revision) for result in results})
    shown = {
        **model_as_shown(settings.model),
        "served_as": next((result.model for result in results if result.model), None),
        **{name: value and str(value) for name, value in chosen.items()},
        "difficulty": ", ".join(in_order(levels - {NO_VALUE})),
        "look": next((result.look for result in results), None),
        **{name: getattr(settings, name) for name in _WAYS_OF_ASKING},
        "revisions": ", ".join(f"{task} {revision}" for task, revision in revisions),
        "groundgym": __version__,
    }
    return {name: value for name, value in shown.items() if value not in (None, "", {})}

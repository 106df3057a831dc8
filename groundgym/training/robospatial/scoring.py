"""Scoring replies to RoboSpatial-Home, and the files that the official evaluator writes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from groundgym._checks import check_choice, check_int
from groundgym._terminal import aligned
from groundgym.envs.frozen.robospatial_files import Item
from groundgym.rewards import Reply, score
from groundgym.rewards import robospatial as official
from groundgym.rewards.conventions import CONVENTIONS
from groundgym.rewards.points import encode_truth, given_points, share_in_mask

POINT_RULES = ("mask", "polygon")
FORMAT_VERSION = 2
_ANYWHERE = encode_truth([[True]], [(0.5, 0.5)])
SeenSize = Callable[[tuple[int, int]], tuple[int, int]]


@dataclass(frozen=True, kw_only=True)
class Rules:
    """`point_rule` and `points_to_match` are official. `convention` is for the strict score."""

    point_rule: str = "mask"
    points_to_match: int = official.DEFAULT_POINTS_TO_MATCH
    convention: str = "unit"

    def __post_init__(self) -> None:
        check_choice("the point rule", self.point_rule, POINT_RULES)
        check_int("num_points_to_match", self.points_to_match, 1, 1_000_000)
        check_choice("convention", self.convention, CONVENTIONS)

    def fit(self, item: Item) -> bool:
        """Whether the item has the truth that these rules need."""
        if self.point_rule == "mask":
            return bool(item.yes_no or "mask" in item.pictures)
        return bool(item.yes_no or len(official.answer_points(item.answer)) >= 3)


class Judged(NamedTuple):
    """A reply with its official ruling and its strict score, from 0 to 1."""

    item: Item
    reply: Reply
    ruling: official.Ruling
    strict: float


def judge(item: Item, reply: Reply, rules: Rules, seen_size: SeenSize | None = None) -> Judged:
    """Score one reply both ways. Pixels count in the size that the model saw.

    A reply that was cut off before it committed to an answer scores 0 under the official rules too.
    """
    size = None
    if rules.convention == "pixel" and not item.yes_no:
        height, width, _ = item.photo().shape
        size = seen_size((width, height)) if seen_size else (width, height)
    read = score(
        reply,
        answer=item.yes_no or _ANYWHERE,
        answer_type="yesno" if item.yes_no else "points",
        convention=rules.convention,
        image_size=size,
        question=item.bare_question,
    )
    if reply.truncated and not read.parsed:
        return Judged(item, reply, official.UNPARSABLE, 0.0)
    if item.yes_no:
        return Judged(item, reply, official.rule_yes_no(reply, item.yes_no), read.accuracy)

    mask = item.mask()
    if rules.point_rule == "mask":
        ruling = official.rule_by_mask(reply, mask, rules.points_to_match)
    else:
        ruling = official.rule_by_polygon(reply, item.answer)
    points = given_points(reply, rules.convention, size)
    if mask is not None:
        return Judged(item, reply, ruling, share_in_mask(points, mask))
    polygon = official.answer_points(item.answer)
    hits = [point is not None and official.in_polygon(point, polygon) for point in points]
    return Judged(item, reply, ruling, fmean(hits or [0]))


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """`judged` holds those of the `items` that have a score. `saved` replies came from a file.

    A figure is None while an item that it covers lacks a score.
    """

    model_name: str
    items: Sequence[Item]
    judged: Sequence[Judged]
    rules: Rules
    saved: bool

    @property
    def is_partial(self) -> bool:
        """Whether anything but the whole benchmark was scored."""
        counts = Counter(each.item.category for each in self.judged)
        is_ours = any(item.split for item in self.items)
        return is_ours or counts != official.BENCHMARK_ITEMS or len(self.judged) < len(self.items)

    @property
    def unscored(self) -> list[Item]:
        """The questions that have no reply, or no truth under these rules."""
        scored = {each.item.place for each in self.judged}
        return [item for item in self.items if item.is_well_formed and item.place not in scored]

    def files(self) -> dict[str, Any]:
        """The contents of each output file by its name, with the aggregate last."""
        results = {
            f"{Path(file).stem}_{self.model_name}_results.json": [
                _result(each)
                for each in self.judged
                # The official evaluator counts an empty saved answer but does not list it.
                if each.item.file == file and (each.reply or not self.saved)
            ]
            for file in self._file_names()
        }
        totals = {"summary": self.summary(), "aggregate": self.aggregate()}
        return results | {file_name(kind, self.model_name): own for kind, own in totals.items()}

    def aggregate(self) -> dict[str, Any]:
        """The official aggregate."""
        summaries = [self._file_summary(file) for file in self._file_names()]
        correct, total = (sum(s[key] for s in summaries) for key in ("num_correct", "num_total"))
        lacking = {item.category for item in self.unscored}
        return {
            "dataset_type": "robospatial_home",
            "model_name": self.model_name,
            "partial": self.is_partial,
            "overall_accuracy": None if lacking else _percent(correct, total),
            "overall_correct": correct,
            "overall_total": total,
            **self._points_to_match(),
            "file_summaries": summaries,
            "category_stats": {
                name: {"accuracy": None if name in lacking else _percent(*counts.values())} | counts
                for name, counts in _category_counts(self.items, self.judged).items()
            },
        }

    def summary(self) -> dict[str, Any]:
        """The official and the strict score in percent: by category, pooled and as ranked."""
        total = self.aggregate()["overall_total"]
        return {
            "format_version": FORMAT_VERSION,
            "model_name": self.model_name,
            "point_rule": self.rules.point_rule,
            "convention": self.rules.convention,
            "partial": self.is_partial,
            "unscored": len(self.unscored),
            "truncated": sum(each.reply.truncated for each in self.judged),
            "revisions": {item.category: item.revision for item in self.items},
            "official": self._scores(lambda each: each.ruling.correct, total),
            "strict": self._scores(lambda each: each.strict, total),
        }

    def _scores(self, value: Callable[[Judged], float], total: int) -> dict[str, Any]:
        values = defaultdict(list)
        for each in self.judged:
            values[each.item.category].append(value(each))
        lacking = {item.category for item in self.unscored}
        categories = {
            n: _percent(sum(own), len(own)) for n, own in values.items() if n not in lacking
        }
        vqa_average, ranked = official.leaderboard_scores({} if lacking else categories)
        return {
            "categories": categories | dict.fromkeys(sorted(lacking)),
            "pooled": None if lacking else _percent(sum(map(value, self.judged)), total),
            "vqa_average": vqa_average,
            "total": ranked,
        }

    def _file_names(self) -> list[str]:
        return list(dict.fromkeys(item.file for item in self.items))

    def _points_to_match(self) -> dict[str, int]:
        is_current = self.rules.point_rule == "mask"
        return {"num_points_to_match": self.rules.points_to_match} if is_current else {}

    def _file_summary(self, file: str) -> dict[str, Any]:
        items = [item for item in self.items if item.file == file]
        judged = [each for each in self.judged if each.item.file == file]
        correct = sum(each.ruling.correct for each in judged)
        well_formed = sum(item.is_well_formed for item in items)
        # Running a model, the official evaluator keeps ill-formed questions in the denominator.
        total = len(judged) if self.saved else len(items)
        return {
            "file": file,
            "accuracy": None if len(judged) < well_formed else _percent(correct, total),
            "num_correct": correct,
            "num_total": total,
            "illformed_questions": len(items) - well_formed,
            "illformed_responses": sum(not each.ruling.is_parsable for each in judged),
            **self._points_to_match(),
            "category_stats": _category_counts(items, judged),
            **({"unmatched_entries": well_formed - len(judged)} if self.saved else {}),
        }


def file_name(kind: str, model_name: str) -> str:
    """The name of a run's one file of a kind, such as "aggregate"."""
    return f"{kind}_robospatial_home_{model_name}.json"


def format_scores(evaluation: Evaluation) -> str:
    """A title, and a table of the official score and the strict one."""
    summary, aggregate, rules = evaluation.summary(), evaluation.aggregate(), evaluation.rules
    both = summary["official"], summary["strict"]
    cut = Counter(each.item.category for each in evaluation.judged if each.reply.truncated)
    rows: list[tuple[str, object, list[float | None], object]] = [
        (name, stats["num_total"], [scores["categories"].get(name) for scores in both], cut[name])
        for name, stats in aggregate["category_stats"].items()
    ]
    is_mask = rules.point_rule == "mask"
    is_usual = not is_mask or rules.points_to_match == official.DEFAULT_POINTS_TO_MATCH
    kind = "partial " if evaluation.is_partial else "leaderboard " if is_usual else ""
    for name, count, key, truncated in (
        ("pooled accuracy", aggregate["overall_total"], "pooled", cut.total()),
        (f"{kind}VQA average", "", "vqa_average", ""),
        (f"{kind}total", "", "total", ""),
    ):
        rows.append((name, count, [scores[key] for scores in both], truncated))
    lines = [["", "n", "official", "strict", "truncated"]] + [
        [name, str(count), *("-" if v is None else f"{v:.1f}" for v in values), str(truncated)]
        for name, count, values, truncated in rows
    ]
    rule = f"mask rule, N = {rules.points_to_match}" if is_mask else "polygon rule"
    title = f"RoboSpatial-Home: {evaluation.model_name} ({rule})"
    if evaluation.is_partial:
        whole = sum(official.BENCHMARK_ITEMS.values())
        title += f", partial: {len(evaluation.judged)} items, not the benchmark's own {whole}"
    return f"{title}\n{aligned(lines)}"


def _category_counts(items: Iterable[Item], judged: Iterable[Judged]) -> dict[str, dict[str, int]]:
    names = (item.category for item in items if item.is_well_formed)
    counts = {name: {"num_correct": 0, "num_total": 0} for name in names}
    for each in judged:
        counts[each.item.category]["num_correct"] += each.ruling.correct
        counts[each.item.category]["num_total"] += 1
    return counts


def _result(each: Judged) -> Mapping[str, Any]:
    return {
        "question": each.item.question,
        "expected_answer": each.item.answer,
        "generated_answer": each.reply,
        "parsed_answer": each.ruling.parsed_answer,
        "correct": each.ruling.correct,
        "is_parsable": each.ruling.is_parsable,
        "category": each.item.category,
        "image": str(Path(each.item.folder, each.item.img)),
        **reply_marks(each.reply),
    }


def reply_marks(reply: Reply) -> dict[str, Any]:
    """What a file keeps of a reply beside its text."""
    marks = {"truncated": reply.truncated, "reasoning": reply.reasoning, "model": reply.model}
    return {key: value for key, value in marks.items() if value}


def _percent(part: float, whole: int) -> float:
    return 100 * part / whole if whole else 0.0

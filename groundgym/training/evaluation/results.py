"""The results of an evaluation, in a file that is appended to and can be resumed."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from groundgym._checks import check_choice
from groundgym._files import read_object, read_records, write_json, written_whole
from groundgym._output import Output, append_lines, drop_torn_line
from groundgym.envs import Problem
from groundgym.envs.interactive import ExploreProblem
from groundgym.envs.interactive.transcript import replayed
from groundgym.rewards import Reply, score
from groundgym.rewards.scene_bench import published_accuracy
from groundgym.training.policies import RequestError
from groundgym.training.policies.settings import IMPLIED_IN_V1

FORMAT_VERSION = 2
NO_VALUE = "(none)"
_COLUMNS = ("task", "difficulty", "scene", "answer")  # That any result can be sliced by.
_GENERATED_ID = re.compile(r"\w+-(?P<difficulty>easy|medium|hard)-[a-z]+-\d+")
_SHARED_SCENE_ID = re.compile(r"(?P<scene>scene\d+)_q\d+")
_ADVICE = "choose another --out, or pass --overwrite"


@dataclass(frozen=True)
class Result:
    """One line of a results file. The first six fields are Scene Bench's."""

    id: str
    type: str
    answer: str
    prediction: str | None  # None if the reply was unreadable.
    raw: str | None
    scores: dict[str, float]  # "acc", and maybe "mra" and "published". Empty on error.
    digest: str
    error: str | None = None
    truncated: bool = False
    reasoning: str | None = None
    sample: int = 0
    revision: int = 1
    scene_id: str | None = None
    model: str | None = None  # As its server named it.
    seen_size: list[int] | None = None  # Of the picture, where the reply points in pixels.
    answer_type: str | None = None
    options: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)  # Of a photograph's row.
    look: str | None = None  # Of a generated problem.
    turns: list[dict[str, Any]] = field(default_factory=list)  # The replies of an explore episode.

    @property
    def key(self) -> tuple[str, int]:
        return self.id, self.sample

    @property
    def replies(self) -> list[Reply]:
        """Those of `turns`."""
        return [Reply(**turn) for turn in self.turns]

    @property
    def scene(self) -> str:
        """What it shares with the problems that it is not independent of."""
        shared = _SHARED_SCENE_ID.fullmatch(self.id)  # Version 1 kept no scene.
        return self.scene_id or (shared["scene"] if shared else self.id)

    def column(self, name: str) -> str:
        """Its value in a column of its own, or its `task`, `difficulty`, `scene` or `answer`."""
        generated = _GENERATED_ID.fullmatch(self.id)
        difficulty = generated["difficulty"] if generated else None
        shared = {
            "task": self.type.removesuffix(f"/{difficulty}"),  # A training run's test adds it.
            "difficulty": difficulty,
            "scene": self.scene,
            "answer": self.answer.partition(" <mask ")[0],
        }
        return self.columns.get(name) or shared.get(name) or NO_VALUE


@dataclass(frozen=True, kw_only=True)
class Marking:
    """How replies are scored. `published` adds Scene Bench's own rule beside ours."""

    strict: bool = False
    published: bool = False

    def result(
        self, problem: Problem, reply: Reply | RequestError, sample: int, size: list[int] | None
    ) -> Result:
        """`size` is the picture's as the model saw it, where that matters."""
        unscored = _unscored(problem, sample, size)
        if isinstance(reply, RequestError):
            return replace(unscored, error=str(reply))
        truth: dict[str, Any] = problem.truth() | ({"image_size": size} if size else {})
        verdict = score(reply, **truth, strict=self.strict)
        scores = {"acc": verdict.accuracy} | ({} if verdict.mra is None else {"mra": verdict.mra})
        if self.published:
            own = {key: truth[key] for key in ("answer", "answer_type", "options")}
            scores["published"] = published_accuracy(reply, **own)
        return replace(
            unscored,
            prediction=verdict.parsed or None,
            raw=str(reply),
            scores=scores,
            truncated=reply.truncated,
            reasoning=reply.reasoning,
            model=reply.model,
        )

    def played(self, problem: ExploreProblem, replies: Sequence[Reply], sample: int) -> Result:
        """The result of an episode. One that ran out of moves is `truncated`."""
        visit = replayed(problem, replies)
        return replace(
            _unscored(problem, sample, None),
            prediction=(visit.verdict and visit.verdict.parsed) or None,
            raw=str(replies[-1]),
            scores={"acc": visit.reward},
            truncated=visit.verdict is None or replies[-1].truncated,
            model=replies[-1].model,
            turns=[{"text": str(reply), **vars(reply)} for reply in replies],
        )

    def again(self, problem: Problem, result: Result) -> Result:
        """A stored reply, scored as a new one would be, so that one table has one reader."""
        if isinstance(problem, ExploreProblem):
            return self.played(problem, result.replies, result.sample) if result.turns else result
        if problem.convention == "pixel" and result.seen_size is None:
            return result  # Version 1 did not keep the size.
        reply = Reply(
            result.raw or "",
            truncated=result.truncated,
            reasoning=result.reasoning,
            model=result.model,
        )
        return self.result(problem, reply, result.sample, result.seen_size)


def _unscored(problem: Problem, sample: int, size: list[int] | None) -> Result:
    return Result(
        *(problem.id, problem.task, problem.answer, None, None, {}, digest(problem)),
        sample=sample,
        revision=problem.revision,
        scene_id=problem.scene_id,
        seen_size=size,
        answer_type=problem.answer_type,
        options=list(problem.options),
        columns=dict(problem.columns),
        look=problem.look,
    )


def check_columns(names: Iterable[str], own: Iterable[str]) -> None:
    """Refuse to slice by a column that is neither among `own` nor one that all results have."""
    known = list(dict.fromkeys([*_COLUMNS, *own]))
    for name in names:
        check_choice("--by", name, known)


def digest(problem: Problem) -> str:
    """A fingerprint of what the model was shown and of the truth."""
    hasher = hashlib.sha256(json.dumps([problem.prompt, problem.answer]).encode())
    hasher.update(problem.images.tobytes())
    return hasher.hexdigest()[:16]


def side_file(path: Path, kind: str) -> Path:
    """`X.run.json` or `X.summary.json`. Only `.jsonl` is a suffix: `qwen2.5-3b` has none."""
    return path.with_name(f"{path.name.removesuffix('.jsonl')}.{kind}.json")


def read_results(path: Path) -> list[Result]:
    """The lines of a results file of any version."""
    results = []
    for place, record in read_records(path):
        try:
            result = Result(**record)
            result.replies  # noqa: B018 (it raises if `turns` has another form)
            if result.error is None and not 0 <= result.scores["acc"] <= 1:
                raise ValueError(f"{place}: acc must be from 0 to 1")
        except (TypeError, KeyError):
            raise ValueError(f"{place}: not a result that groundgym eval wrote") from None
        results.append(result)
    return results


class ResultsFile(Output):
    """`X.jsonl`, with `X.run.json` to say whose replies it holds and `X.summary.json` when done.

    Nothing is written or removed before the first new result arrives.
    """

    def __init__(self, path: Path, settings: Mapping[str, Any], *, overwrite: bool = False) -> None:
        if path.is_dir():
            raise IsADirectoryError(f"{path} is a folder: name a file such as results.jsonl")
        stem = path.name.removesuffix(".jsonl")
        twin = path.with_name(stem if stem != path.name else f"{stem}.jsonl")
        if twin.is_file() and side_file(path, "run").exists():
            raise ValueError(f"{path} would share the side files of {twin}: choose another --out")
        super().__init__(
            path, side_file(path, "run"), {"format_version": FORMAT_VERSION, **settings}
        )
        self._overwrite, self._started = overwrite, False
        self.finished: dict[tuple[str, int], Result] = {}

    def match(self, problems: Iterable[Problem], samples: int, marking: Marking) -> None:
        """Refuse to go on unless every finished result belongs to one of these problems."""
        unseen = dict(self.finished)
        for problem in problems if unseen else ():
            for result in filter(None, (unseen.pop((problem.id, n), None) for n in range(samples))):
                if result.revision != problem.revision:
                    raise self._refusal(
                        f"revision {result.revision} of {problem.task}, whose problems are not "
                        f"those of revision {problem.revision}"
                    )
                if result.look and problem.look and result.look != problem.look:
                    raise self._refusal(f"replies to the {result.look} look, not {problem.look}")
                if result.digest != digest(problem):
                    raise self._refusal(f"another picture, prompt or answer for {problem.id}")
                self.finished[result.key] = marking.again(problem, result)
            if not unseen:
                return
        if unseen:
            raise self._refusal(f"problems that are not in this run, such as {min(unseen)[0]}")

    def append(self, result: Result) -> None:
        """Keep a result that has just arrived."""
        if not self._started:
            side_file(self.path, "summary").unlink(missing_ok=True)
            self._write(self.finished.values())
            self._started = True
        append_lines(self.path, [asdict(result)])

    def finish(self, results: Iterable[Result], table: Mapping[str, Any] | None) -> None:
        """Put the lines in the problems' order. A table marks the run as complete."""
        self._write(results)
        if table:
            write_json(side_file(self.path, "summary"), table)

    def _write(self, results: Iterable[Result]) -> None:
        # The rows go first: after a kill here, old rows must not stand under new settings.
        with written_whole(self.path) as scratch, scratch.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(asdict(result)) + "\n" for result in results)
        self.record_settings()

    def _take_over(self) -> None:
        if self._overwrite or not (self.path.exists() and self.path.stat().st_size):
            return
        record = self.record if self.record.exists() else self.path.with_suffix(".run.json")
        earlier = read_object(record) if record.exists() else {}
        # Only version 1 took all after a name's last dot for its suffix.
        if record != self.record and earlier.get("format_version") != 1:
            raise self._refusal(f"results with no {self.record.name} to say whose they are")
        implied = {**IMPLIED_IN_V1, "samples": 1}
        self.require_same_run(earlier, implied=implied, advice=_ADVICE)
        if earlier.get("weights") and earlier["weights"] != _weights_in_v1(earlier):
            raise self._refusal(f"replies from other weights than {earlier['model']} now has")
        drop_torn_line(self.path)
        # Failed requests are left out, so that they are asked again.
        self.finished = {row.key: row for row in read_results(self.path) if row.error is None}

    def _refusal(self, cause: str) -> ValueError:
        return ValueError(f"{self.path} holds {cause}: {_ADVICE}")


def _weights_in_v1(settings: Mapping[str, Any]) -> str:
    """Version 1 knew a local model by 64 samples of each file of weights."""
    folder, hasher = Path(settings["model"].removeprefix("hf:")), hashlib.sha256()
    for path in sorted([*folder.glob("*.safetensors"), *folder.glob("*model*.bin")]):
        with path.open("rb") as file:
            for part in range(64):
                file.seek(path.stat().st_size * part // 64)
                hasher.update(file.read(1 << 16))
    return hasher.hexdigest()[:16]

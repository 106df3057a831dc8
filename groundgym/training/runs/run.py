"""What all runs share: the folder and the held-out test."""

import itertools
import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from groundgym._files import read_object, write_json
from groundgym._output import Output
from groundgym._stopwatch import Stopwatch
from groundgym.envs import Problem
from groundgym.training.evaluation.examination import examine
from groundgym.training.evaluation.problem_set import ProblemSet, select_problems
from groundgym.training.evaluation.results import Result, ResultsFile
from groundgym.training.evaluation.statistics import paired_test
from groundgym.training.evaluation.summary import summarize
from groundgym.training.policies import Policy
from groundgym.training.runs.config import RunConfig

FORMAT_VERSION = 1  # Of results.json.
_RECORD_VERSION = 2  # Version 1 recorded a run by its config.json alone.


class Run(Output):
    """A run's folder, held for a `with` block. `results.json` says that the run is finished.

    `inputs` is whatever else decides the result, beyond the config and the tasks' revisions.
    """

    def __init__(self, config: RunConfig, *, resume: bool, **inputs: Any) -> None:
        self._config, self._resume = config, resume
        saved = config.model_dump(exclude={"output_dir"})  # The folder may be moved.
        self._saved = json.loads(json.dumps(saved, default=str))
        own = {"format_version": _RECORD_VERSION, "revisions": config.revisions(), **inputs}
        folder = Path(config.output_dir)
        super().__init__(folder, folder / "run.json", self._saved | own)
        self.environment = Stopwatch()
        self._started_s = (time.perf_counter(), time.process_time())
        self.test_problems = self._held_out()

    def start(self) -> None:
        """Claim the folder."""
        self.record_settings()
        write_json(self.path / "config.json", self._saved)

    def _held_out(self) -> ProblemSet:
        """The held-out problems, which are the ones that `groundgym eval` asks."""
        config = self._config
        sets = {
            level: select_problems(
                config.problems.generator("test", level), per_type=config.test_per_type
            )
            for level in config.test_difficulties or [config.problems.difficulty]
        }
        keys = [(level, seed) for level, problems in sets.items() for seed in problems.keys]

        def fetch(indices: Sequence[int]) -> list[Problem]:
            problems = []
            with self.environment:
                for level, group in itertools.groupby(indices, lambda index: keys[index][0]):
                    for problem in sets[level].fetch([keys[index][1] for index in group]):
                        problems.append(replace(problem, task=f"{problem.task}/{level}"))
            return problems

        def blind(row: str) -> float:
            task, _, level = row.rpartition("/")
            return sets[level].blind(task)

        return ProblemSet(range(len(keys)), fetch, blind)

    def test(
        self, name: str, policy: Policy, problems: ProblemSet, batch_size: int
    ) -> list[Result]:
        """Evaluate into `test/<name>.jsonl`, going on from what a killed run left there."""
        file = ResultsFile(self.path / "test" / f"{name}.jsonl", {"model": name, "samples": 1})
        results = examine(policy, problems, file=file, batch_size=batch_size, label=name)
        if errors := [result.error for result in results if result.error]:
            raise RuntimeError(f"{len(errors)} requests of the test {name} failed: {errors[0]}")
        return results

    def finish(
        self, before: Mapping[str, list[Result]], after: Mapping[str, list[Result]]
    ) -> dict[str, Any]:
        """Compare `after["after"]` with the best of `before`, and write `results.json`."""
        blind = self.test_problems.blind
        tables = {name: summarize(results, blind) for name, results in {**before, **after}.items()}
        outcome = {
            "format_version": FORMAT_VERSION,
            "revisions": self.settings["revisions"],
            "tests": tables,
            "gains": {row: _gain(row, before, after["after"], tables) for row in tables["after"]},
            "time": {
                "wall_s": time.perf_counter() - self._started_s[0],
                "cpu_s": time.process_time() - self._started_s[1],
                "environment_wall_s": self.environment.wall_s,
                "environment_cpu_s": self.environment.cpu_s,
            },
        }
        write_json(self.path / "results.json", outcome)
        return outcome

    def _take_over(self) -> None:
        if self.is_empty:
            return
        record = self.record if self.record.exists() else self.path / "config.json"
        require_unfinished(self.path, record, resume=self._resume)
        revisions = dict.fromkeys(self.settings["revisions"], 1)
        earlier = read_object(record)
        if isinstance(problems := earlier.get("problems"), dict):
            problems.setdefault("look", "plain")  # Version 1 had no other.
        self.require_same_run(
            earlier,
            implied={"revisions": revisions, "system": None, "strict": False},
            advice="repeat its config and model, or choose another --out",
        )


def require_unfinished(folder: Path, record: Path, *, resume: bool) -> None:
    """Refuse a folder with files in it, unless it holds a run that is to be resumed."""
    if (folder / "results.json").exists():
        raise FileExistsError(f"{folder} holds a finished run: choose another --out")
    if not record.exists():
        raise FileExistsError(f"{folder} is not empty: choose another --out")
    if not resume:
        raise FileExistsError(f"{folder} holds a run: pass --resume, or another --out")


def _gain(
    row: str,
    before: Mapping[str, list[Result]],
    after: list[Result],
    tables: Mapping[str, Mapping[str, Any]],
) -> dict[str, Any]:
    """One row's gain over whichever prompt served the untrained model best on that row."""
    baseline = max(before, key=lambda name: tables[name][row]["acc"])
    old, new = (
        [result.scores["acc"] for result in results if row in (result.type, "overall")]
        for results in (before[baseline], after)
    )
    gain = tables["after"][row]["acc"] - tables[baseline][row]["acc"]
    return {"baseline": baseline, "gain": gain, **paired_test(old, new)._asdict()}

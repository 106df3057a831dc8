"""Rows for TRL's trainers, made from seeds as they are read."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from PIL import Image

from groundgym._checks import check_int, import_extra
from groundgym._stopwatch import Stopwatch
from groundgym.envs import Problem, ProblemGenerator
from groundgym.training.evaluation.problem_set import MAX_PROBLEMS, first_seed


@dataclass(eq=False)
class ProblemRows:
    """The transform from seeds to rows."""

    generator: ProblemGenerator
    suffix: str | None
    system: str | None
    in_block: bool
    strict: bool
    stopwatch: Stopwatch = field(default_factory=Stopwatch)
    # The last batch. TRL repeats a row for each completion, and a batch for each accumulation step.
    _kept: dict[tuple[str, int], Problem] = field(default_factory=dict)

    def dataset(self, num_problems: int, seed: int) -> Any:
        """A dataset of seeds with this transform."""
        datasets = import_extra("datasets", "grpo")
        start = first_seed(seed)
        seeds = range(start, start + check_int("num_problems", num_problems, 1, MAX_PROBLEMS))
        return datasets.Dataset.from_dict({"seed": seeds}).with_transform(self)

    def __call__(self, batch: Mapping[str, Sequence[int]]) -> dict[str, list[Any]]:
        columns = defaultdict(list)
        with self.stopwatch:
            for seed, problem in zip(batch["seed"], self._problems(batch["seed"]), strict=True):
                asked = problem.asked(suffix=self.suffix, in_block=self.in_block or self.strict)
                for name, value in self.row(seed, asked).items():
                    columns[name].append(value)
        return dict(columns)

    def _problems(self, seeds: Sequence[int]) -> list[Problem]:
        keys = [(self.generator.difficulty, seed) for seed in seeds]
        if not self._kept.keys() >= set(keys):
            problems = self.generator.generate(list(dict.fromkeys(seeds)))
            self._kept = dict(zip(dict.fromkeys(keys), problems, strict=True))
        return [self._kept[key] for key in keys]

    def row(self, seed: int, problem: Problem) -> dict[str, Any]:
        """The columns of a problem that has its final prompt."""
        system = [{"role": "system", "content": self.system}] if self.system else []
        return {
            # Not `problem.messages()`: TRL refuses pictures inside a prompt beside `images`.
            "prompt": [*system, {"role": "user", "content": problem.prompt}],
            # TRL ignores a `video` column and would train blind, so frames go as images.
            "images": [Image.fromarray(image) for image in problem.images],
            **problem.truth(),
            "strict": self.strict,
            "task": problem.task,
            "difficulty": self.generator.difficulty,
            "seed": seed,
            "revision": problem.revision,
        }

"""Problems as chats to learn from, with a loss on the replies alone."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from groundgym.envs import Problem, ProblemGenerator
from groundgym.envs.questions.solutions.writing import bare_answer
from groundgym.training.evaluation.problem_set import blanked
from groundgym.training.rows import ProblemRows

UNTAUGHT = -100


@dataclass(eq=False, kw_only=True)
class SolvedRows(ProblemRows):
    """Rows whose `completion` is the rest of the chat after its first prompt."""

    tasks_with_steps: Collection[str]
    blank: bool
    follow_ups: bool
    rehearsal: ProblemGenerator | None
    rehearsal_share: float

    def _is_rehearsed(self, seed: int) -> bool:
        return Random(f"rehearsal of {seed}").random() < self.rehearsal_share

    def _problems(self, seeds: Sequence[int]) -> list[Problem]:
        taught = iter(super()._problems([seed for seed in seeds if not self._is_rehearsed(seed)]))
        old = [seed for seed in seeds if self._is_rehearsed(seed)]
        rehearsed = iter(self.rehearsal.generate(old) if self.rehearsal and old else ())
        return [next(rehearsed if seed in old else taught) for seed in seeds]

    def row(self, seed: int, problem: Problem) -> dict[str, Any]:
        is_rehearsed = self._is_rehearsed(seed)
        has_steps = problem.task in self.tasks_with_steps and not is_rehearsed
        turns = [(problem.prompt, problem.solution if has_steps else bare_answer(problem))]
        if self.follow_ups and (has_steps or is_rehearsed):
            turns += problem.follow_ups
            if seed % 2:  # Or it would meet some kinds of question only late in a chat.
                Random(seed).shuffle(turns)
        first = replace(problem, prompt=turns[0][0])
        row = super().row(seed, blanked(first) if self.blank else first)
        row["completion"] = [
            {"role": role, "content": text}
            for turn in turns
            for role, text in zip(("user", "assistant"), turn, strict=True)
        ][1:]
        return row


def replies_only(collate: Callable[..., Any], processor: Any, rows: list[dict[str, Any]]) -> Any:
    """TRL's batch, without its loss on the prompts that come after a chat's first."""
    chats = [[(turn["role"], turn["content"]) for turn in row["completion"]] for row in rows]
    batch = collate(rows)
    for labels, turns in zip(batch["labels"], chats, strict=True):
        if len(turns) > 1:
            _leave_out_prompts(processor, labels, turns)
    return batch


def _leave_out_prompts(processor: Any, labels: Any, turns: list[tuple[str, str]]) -> None:
    columns = (labels != UNTAUGHT).nonzero()[:, 0].tolist()
    ids, end = labels[columns].tolist(), 0
    chat = processor.decode(ids)

    def column(index: int) -> int:
        """Of the token that holds a character of the chat."""
        count = bisect_right(range(len(ids)), index, key=lambda n: len(processor.decode(ids[:n])))
        return int(columns[count - 1])

    for role, text in turns:
        start = chat.index(text, end)
        end = start + len(text)
        if role == "user":
            labels[column(start) : column(end - 1) + 1] = UNTAUGHT

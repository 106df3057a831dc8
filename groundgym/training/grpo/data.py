"""Problems in the form that TRL's GRPOTrainer takes."""

from collections.abc import Mapping, Sequence
from typing import Any

from groundgym.envs import ProblemGenerator
from groundgym.training.rows import ProblemRows


def problem_dataset(
    tasks: str | Sequence[str] | Mapping[str, float] | None = None,
    *,
    num_problems: int = 100_000,
    seed: int = 0,
    prompt_suffix: str | None = None,
    system: str | None = None,
    in_block: bool = False,
    strict: bool = False,
    **options: Any,
) -> Any:
    """A `datasets.Dataset` that holds only seeds, and renders a problem when its row is read.

    A row has `prompt`, `images` (a video's frames too), `task`, `difficulty`, `seed`, `revision`,
    and the arguments of `score`: those of `Problem.truth()`, and `strict`.

    Args:
        tasks: a task, several, or their weights, as for `SpatialMix-v0`.
        num_problems: the number of rows.
        seed: which problems to draw. Different seeds share none.
        prompt_suffix: replaces each problem's answer-format instruction.
        system: a system prompt.
        in_block: ask for an `<answer>` block, as `format_reward` needs.
        strict: ask for an `<answer>` block, and have `answer_reward` read nothing else.
        options: the environment's, such as `difficulty`, `width`, `height` and `split`.
    """
    rows = ProblemRows(ProblemGenerator(tasks, **options), prompt_suffix, system, in_block, strict)
    return rows.dataset(num_problems, seed)

"""What a GRPO run keeps of each step: its samples, and its place in the curriculum."""

from collections.abc import Mapping, Sequence
from typing import Any

from accelerate.utils import gather_object
from transformers import TrainerCallback

from groundgym._output import append_lines, drop_torn_line
from groundgym.envs import DIFFICULTIES
from groundgym.training.grpo.curriculum import Curriculum, Lesson, log_groups
from groundgym.training.runs.run import Run


class Progress(TrainerCallback):
    """Keeps `plan` up with the log. Without a curriculum it holds every task at `top`."""

    def __init__(
        self,
        run: Run,
        rank: int,
        *,
        curriculum: Curriculum | None,
        weights: Mapping[str, float],
        top: str,
    ) -> None:
        self._curriculum = curriculum or Curriculum(start=top, floor=1)
        self._weights, self._top = weights, top
        self._samples = run.path / "samples" / f"rank-{rank}.jsonl"
        self.plan = self._curriculum.plan([], weights, top)
        if rank == 0:
            for log in run.path.glob("samples/*.jsonl"):
                drop_torn_line(log)

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.on_log(args, state, control)  # A resumed run has a log already.

    def on_log(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.plan = self._curriculum.plan(state.log_history, self._weights, self._top)

    def record(self, samples: Sequence[Mapping[str, Any]], columns: Mapping[str, Any]) -> None:
        """Call from a reward function, on every rank, with the arguments that TRL gave it."""
        step, log_metric = columns["trainer_state"].global_step + 1, columns["log_metric"]
        self._samples.parent.mkdir(exist_ok=True)
        append_lines(self._samples, [{"step": step, **sample} for sample in samples])
        own = [(Lesson(s["task"], s["difficulty"]), s["seed"], s["accuracy"]) for s in samples]
        log_groups(gather_object(own), log_metric)  # A group may be spread over ranks.
        for (task, difficulty), share in self.plan.items():
            log_metric(f"curriculum/{task}/level", list(DIFFICULTIES).index(difficulty))
            log_metric(f"curriculum/{task}/share", share)

"""Training that holds a model to its own first predictions on some tasks, so that it forgets less.

A few hundred true answers teach a small model a task's commonest answer, in place of what it knew.
"""

from collections.abc import Callable, Collection
from copy import deepcopy
from functools import partial
from typing import Any

from groundgym._checks import import_extra

torch = import_extra("torch", "grpo")
trl = import_extra("trl", "grpo")
_UNTAUGHT = -100
_WEIGHT = 4.0  # For each token, since a bare answer has few beside a worked solution.


class KeepingTrainer(trl.SFTTrainer):  # type: ignore[name-defined]
    """On the replies of `kept_tasks`, the loss is the KL divergence from the `untrained` model."""

    def __init__(self, *, kept_tasks: Collection[str], untrained: Any, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.data_collator: Any = partial(_with_kept_rows, self.data_collator, kept_tasks)
        self._untrained = untrained

    def compute_loss(self, model: Any, inputs: dict[str, Any], **options: Any) -> Any:
        if "kept" not in inputs:
            return super().compute_loss(model, inputs, **options)
        rows, alone = inputs.pop("kept")
        is_reply = alone.pop("labels") != _UNTAUGHT
        with torch.no_grad():
            wanted = self._untrained(**alone, use_cache=False).logits[:, :-1][is_reply[:, 1:]]

        is_kept = (inputs["labels"] != _UNTAUGHT) & rows[:, None]
        inputs["labels"] = inputs["labels"].masked_fill(is_kept, _UNTAUGHT)
        seen: list[Any] = []  # TRL's loss gives no logits, so they are made from the last states.
        with self.model.get_decoder().register_forward_hook(lambda *call: seen.append(call[2])):
            loss = super().compute_loss(model, inputs, **options)
        head = self.model.get_output_embeddings()
        found = head(seen[0].last_hidden_state[:, :-1][is_kept[:, 1:]].to(head.weight.dtype))

        logs = (logits.float().log_softmax(dim=1) for logits in (found, wanted))
        divergence = torch.nn.functional.kl_div(*logs, log_target=True, reduction="sum")
        self._metrics["train"]["kept_kl"].append(divergence.item() / len(found))
        # The count covers every rank, whose gradients are then averaged.
        ranks = self.accelerator.num_processes if self.args.average_tokens_across_devices else 1
        return loss + _WEIGHT * divergence * ranks / options["num_items_in_batch"]


def _with_kept_rows(
    collate: Callable[..., Any], tasks: Collection[str], rows: list[dict[str, Any]]
) -> Any:
    """TRL's batch, and the kept rows in one of their own, as not every model's pixels have rows."""
    kept = [deepcopy(row) for row in rows if row["task"] in tasks]
    batch = collate(rows)
    if kept:
        batch["kept"] = torch.tensor([row["task"] in tasks for row in rows]), dict(collate(kept))
    return batch

"""TRL's trainer, doing less work for the same gradient on a CPU.

This overrides private methods, which is why pyproject.toml bounds TRL.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Any

import torch
from accelerate.utils import is_peft_model
from trl import GRPOTrainer

_PROMPT = ("prompt_ids", "pixel_values")
_COMPLETION = ("completion_ids", "completion_mask")


class CpuTrainer(GRPOTrainer):
    """Backpropagates once through like completions, and not at all through those with no advantage.

    Short answers repeat, so this leaves about a quarter of the rows. The logged entropy covers
    only those.
    """

    def compute_loss(self, model: Any, inputs: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if self._is_linear_in_advantages(inputs):
            inputs = merge_rows(inputs)
        return super().compute_loss(model, inputs, *args, **kwargs)

    def _get_per_token_logps_and_entropies(
        self, model: Any, ids: Any, mask: Any, logits_to_keep: int, *args: Any, **kwargs: Any
    ) -> Any:
        # On a CPU, TRL would put the whole prompt through the output layer.
        whole = self.model.get_base_model() if is_peft_model(self.model) else self.model
        model = partial(_score_last, model, whole.base_model, logits_to_keep + 1)
        score = super()._get_per_token_logps_and_entropies
        return score(model, ids, mask, logits_to_keep, *args, **kwargs)

    def _is_linear_in_advantages(self, inputs: dict[str, Any]) -> bool:
        args = self.args
        return (
            args.loss_type == "dapo"  # It divides by a count of tokens taken beforehand.
            and args.top_entropy_quantile == 1
            and args.off_policy_mask_threshold is None
            and not (args.beta or args.entropy_coef or args.use_adaptive_entropy)
            and "old_per_token_logps" not in inputs  # Off policy, the loss is clipped.
            and "pixel_values" in inputs
            and inputs["pixel_values"].ndim == 5  # A row of pictures for each completion.
        )


def merge_rows(inputs: dict[str, Any]) -> dict[str, Any]:
    """A batch with equal rows made one, their advantages summed, and the zeros left out.

    Rows with the same prompt, which TRL has shuffled, become neighbours, so that it is read once.
    """

    def first_equal(row: int, among: Iterable[int], keys: tuple[str, ...]) -> int:
        equal = (n for n in among if all(torch.equal(inputs[k][n], inputs[k][row]) for k in keys))
        return next(equal, row)

    groups: dict[int, dict[int, Any]] = defaultdict(dict)
    for row, advantage in enumerate(inputs["advantages"]):
        group = groups[first_equal(row, groups, _PROMPT)]
        first = first_equal(row, group, _COMPLETION)
        group[first] = group.get(first, 0) + advantage
    totals = {row: total for group in groups.values() for row, total in group.items()}
    rows = [row for row, total in totals.items() if total] or [0]  # Each rank must backpropagate.

    def pick(value: Any) -> Any:
        if isinstance(value, list):
            return [value[row] for row in rows]
        return value[rows] if torch.is_tensor(value) and value.ndim else value

    merged = {key: pick(value) for key, value in inputs.items()}
    return merged | {"advantages": torch.stack([totals[row] for row in rows])}


def _score_last(model: Any, backbone: Any, length: int, *, labels: Any, **inputs: Any) -> Any:
    """TRL's scoring call, for only the last `length` tokens."""

    def cut(_: Any, __: Any, output: Any) -> None:
        output.last_hidden_state = output.last_hidden_state[:, -length:]

    with backbone.register_forward_hook(cut):
        return model(**inputs, labels=labels[:, -length:])

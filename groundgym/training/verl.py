"""The reward function for verl. Exported `reward.py` files import it, so it stays here."""

from collections.abc import Mapping
from typing import Any

from groundgym.rewards import score

__all__ = ["compute_score"]


def compute_score(
    data_source: str,
    solution_str: str,
    ground_truth: str,
    extra_info: Mapping[str, Any],
    *,
    format_weight: float = 0.0,
    strict: bool = False,
    **_: Any,
) -> dict[str, float]:
    """verl's reward for one reply to an exported row: `score`, and its parts `acc` and `format`."""
    result = score(
        solution_str,
        answer=ground_truth,
        answer_type=extra_info["answer_type"],
        options=extra_info["options"],
        format_weight=format_weight,
        convention=extra_info["convention"],
        image_size=[int(side) for side in extra_info["image_size"]],
        question=extra_info.get("question", ""),  # Not in version 1 exports.
        strict=strict,
    )
    return {"score": result.reward, "acc": result.accuracy, "format": result.format}

"""Muon for an adapter's many small matrices."""

import math
from collections import defaultdict
from typing import Any

from groundgym._checks import import_extra

torch = import_extra("torch", "grpo")


class StackedMuon(torch.optim.Muon):  # type: ignore[name-defined]
    """PyTorch's update, for all matrices of one shape at once.

    Its own takes them in turn, in about 25 kernels each, which leaves a GPU idle.
    """

    def __init__(self, params: Any, lr: float) -> None:
        super().__init__(params, lr=lr, momentum=0.9, adjust_lr_fn="match_rms_adamw")

    @torch.no_grad()
    def step(self, closure: None = None) -> None:
        for group in self.param_groups:
            by_shape = defaultdict(list)
            for weight in group["params"]:
                if weight.grad is not None:
                    by_shape[weight.shape].append(weight)
            for weights in by_shape.values():
                self._update(weights, group)

    def _update(self, weights: list[Any], group: dict[str, Any]) -> None:
        for weight in weights:
            if not self.state[weight]:
                self.state[weight]["momentum_buffer"] = torch.zeros_like(weight)
        gradients = [weight.grad for weight in weights]
        means = [self.state[weight]["momentum_buffer"] for weight in weights]
        torch._foreach_lerp_(means, gradients, 1 - group["momentum"])
        ahead = torch.stack(gradients).lerp(torch.stack(means), group["momentum"])
        steps = _orthogonal(ahead, group).to(ahead.dtype).contiguous()
        size = group["lr"] * 0.2 * math.sqrt(max(weights[0].shape))
        torch._foreach_mul_(weights, 1 - group["lr"] * group["weight_decay"])
        torch._foreach_add_(weights, steps.unbind(), alpha=-size)


def _orthogonal(matrices: Any, group: dict[str, Any]) -> Any:
    """Newton-Schulz steps, which bring each singular value near 1."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonal(matrices.mT, group).mT
    a, b, c = group["ns_coefficients"]
    x = matrices.bfloat16()
    x = x / x.norm(dim=(1, 2), keepdim=True).clamp(min=group["eps"])
    for _ in range(group["ns_steps"]):
        gram = x @ x.mT
        x = x.baddbmm(gram.baddbmm(gram, gram, beta=b, alpha=c), x, beta=a)
    return x

"""Models on a CPU: a precision that it is fast in, and for SmolVLM no work done twice.

GRPO shows a picture to the model twice for each completion, and SmolVLM's encoder costs ten times
what its language model does.
"""

import ctypes
import hashlib
import platform
from collections import OrderedDict
from typing import Any

from groundgym.training.policies.shared_prompts import share_prompts

MAX_PICTURES = 2048  # 300 MB for SmolVLM-256M in float32.
_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4
_MODEL_TYPES = ("idefics3", "smolvlm")


def cpu_has_bf16() -> bool:
    """Whether this CPU has bf16 instructions. Emulating them is far slower than float32."""
    import torch

    # Older releases cannot tell.
    capabilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return any(capabilities.get(name) for name in ("amx_bf16", "avx512_bf16", "bf16"))


def tune_for_cpu(model: Any) -> None:
    """Speed up a model whose weights are all on the CPU. Any other is left as it is."""
    if any(parameter.device.type != "cpu" for parameter in model.parameters()):
        return
    if not cpu_has_bf16() and not getattr(model, "is_quantized", False):
        model.float()
    if model.config.model_type in _MODEL_TYPES:
        _tune_smolvlm(model)


def keep_freed_memory() -> None:
    """Have glibc reuse large blocks, since paging them in anew takes a fifth of a training step.

    This holds for the whole process, so only a command may call it.
    """
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, 1 << 30)


def _tune_smolvlm(model: Any) -> None:
    from transformers import AttentionInterface, AttentionMaskInterface

    # PyTorch's fused CPU kernel takes twice as long as plain products in bf16, and
    # the library's plain ones widen their logits.
    AttentionInterface.register("head_by_head", _attend_head_by_head)
    AttentionMaskInterface.register("head_by_head", AttentionMaskInterface()["eager"])
    model.set_attn_implementation("head_by_head")
    owner = next(module for module in model.modules() if "connector" in module._modules)
    cache = _Cache(owner.vision_model, owner.connector)
    # The connector's output is a twentieth the size of the encoder's, so the cache runs both.
    owner.vision_model.forward = cache
    owner.connector.forward = lambda tokens: tokens
    share_prompts(owner.text_model)


def _attend_head_by_head(
    module: Any, query: Any, key: Any, value: Any, mask: Any, scaling: float, **_: Any
) -> tuple[Any, None]:
    """Attention on (batch, head, token, channel). One head's weights fit in the CPU's cache."""
    import torch

    length = query.shape[2]
    # Heads that share their keys go through one product, end to end.
    query = (query * scaling).unflatten(1, (key.shape[1], -1)).flatten(2, 3)
    heads = []
    for q, k, v in zip(query.unbind(1), key.unbind(1), value.unbind(1), strict=True):
        logits = q @ k.transpose(1, 2)
        if mask is not None:
            logits = (logits.unflatten(1, (-1, length)) + mask).flatten(1, 2)
        heads.append((logits.softmax(dim=-1) @ v).unflatten(1, (-1, length)).transpose(1, 2))
    return torch.cat(heads, dim=2), None


class _Cache:
    def __init__(self, encoder: Any, connector: Any) -> None:
        self._modules = (encoder, connector)
        self._encode, self._connect = encoder.forward, connector.forward
        self._tokens: OrderedDict[bytes, Any] = OrderedDict()
        self._versions: list[int] = []  # PyTorch counts the writes to each weight.

    def __call__(self, pixel_values: Any, patch_attention_mask: Any, **_: Any) -> Any:
        import torch
        from transformers.modeling_outputs import BaseModelOutputWithPooling

        weights = [weight for module in self._modules for weight in module.parameters()]
        if self._versions != (versions := [weight._version for weight in weights]):
            self._versions = versions
            self._tokens.clear()
        if any(weight.requires_grad for weight in weights):
            self._tokens.clear()
            tokens = self._run(pixel_values, patch_attention_mask)
        else:
            with torch.no_grad():
                tokens = torch.cat(list(map(self._look_up, pixel_values, patch_attention_mask)))
        return BaseModelOutputWithPooling(last_hidden_state=tokens)

    def _look_up(self, pixels: Any, mask: Any) -> Any:
        key = hashlib.sha256(pixels.float().numpy().tobytes() + mask.numpy().tobytes()).digest()
        if key not in self._tokens:
            self._tokens[key] = self._run(pixels[None], mask[None])
            if len(self._tokens) > MAX_PICTURES:
                self._tokens.popitem(last=False)
        self._tokens.move_to_end(key)
        return self._tokens[key]

    def _run(self, pixels: Any, masks: Any) -> Any:
        encoded = self._encode(pixel_values=pixels, patch_attention_mask=masks)
        return self._connect(encoded.last_hidden_state)

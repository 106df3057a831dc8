"""An adapter's start that has some heads of the language model fetch what `geometry` put in a token.

The code is a few of a token's hundreds of directions, which gradient descent is slow to find. So
these heads copy it to the word being written, and each layer above starts out able to read it.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from groundgym._checks import import_extra
from groundgym.training.sft.geometry import RANK, code_directions

torch = import_extra("torch", "grpo")
# Of the code in a normalised state: what a value holds, what all the heads write, and what is read.
_HELD, _WRITTEN, _READ = 0.5, 20.0, 0.3


@torch.no_grad()
def wire_heads(model: Any, heads: Sequence[tuple[int, int]]) -> None:
    """Fill the first ranks of a new adapter's layers, which are then trained like the rest."""
    blocks, directions = model.get_decoder().layers, code_directions(model)
    by_layer = defaultdict(list)
    for layer, head in heads:
        by_layer[layer].append(head)
    for layer, own in by_layer.items():
        attention = blocks[layer].self_attn
        values, out, width = attention.v_proj, attention.o_proj, attention.head_dim
        read = _HELD * directions.T / blocks[layer].input_layernorm.weight
        for n, group in enumerate({head // attention.num_key_value_groups for head in own}):
            ranks, held = (
                slice(n * RANK, (n + 1) * RANK),
                slice(group * width, group * width + RANK),
            )
            values.lora_A["default"].weight[ranks] = read - values.weight[held]
            values.lora_B["default"].weight[held, ranks] = (
                torch.eye(RANK) / values.scaling["default"]
            )
        out.lora_A["default"].weight[:RANK] = 0
        for head in own:
            out.lora_A["default"].weight[:RANK, head * width : head * width + RANK] = torch.eye(
                RANK
            )
        gain = _WRITTEN / (_HELD * len(heads) * out.scaling["default"])
        out.lora_B["default"].weight[:, :RANK] = gain * directions
    for block in blocks[min(by_layer) :]:
        for layer in (block.mlp.gate_proj, block.mlp.up_proj):
            norm = block.post_attention_layernorm
            layer.lora_A["default"].weight[:RANK] = _READ * directions.T / norm.weight

"""An adapter's start in which a name, as it is written, fetches its place from the picture.

Gradient descent needs thousands of pictures to teach a head which tokens a name means, and least
squares needs a hundred. So one layer's attention is replaced: for each task, a head whose queries,
keys and values are ridge regressions. A head in each of the next layers relays what it found.
"""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from groundgym._checks import import_extra
from groundgym.training.sft import geometry
from groundgym.training.sft.labels import Spots

torch = import_extra("torch", "grpo")
RELAYS = 3
_REMARKS = 4  # Channels for what a step says after the place, such as the way that a thing faces.
_WIDTH = geometry.RANK + _REMARKS
_SLOW_SHARE = 7 / 16  # Of a head's channels. The rotary embedding hardly turns these over a chat.
_RIDGE, _REMARK_RIDGE = 0.02, 0.2  # Of each feature's own square.
_PEAK_LOGIT, _PICTURE_LOGIT = 16.0, 5.0  # For the best token, and for any token of the picture.
_HELD = 0.05  # The values are small, so that the layer's other heads write next to nothing.
_WRITTEN = 0.4  # A unit of the code, as a share of the length of a word's state.
_READ = 0.15  # Of the code in a normalised state.


class _Chat(NamedTuple):
    spots: Spots
    states: Any  # (token, channel), as the layer's attention gets them.
    length: Any  # Of a word's state, before that.
    is_picture: Any
    code: Any  # (picture token, geometry.RANK)


class _ReachedError(Exception):
    """Ends a forward pass at the layer that it was made for."""


def fitted_layers(model: Any, layer: int) -> list[Any]:
    """The LoRA layers that must stay as `fit_lookup` leaves them."""
    blocks = model.get_decoder().layers
    if layer + RELAYS >= len(blocks):
        raise ValueError(f"start.layer must be under {len(blocks) - RELAYS} for this model")
    attention = blocks[layer].self_attn
    own = [attention.q_proj, attention.k_proj, attention.v_proj, attention.o_proj]
    above = [each for block in blocks[layer + 1 :] for each in _linear_layers(block)]
    rank = attention.k_proj.out_features
    if geometry.least_rank(own) < rank or geometry.least_rank(above) < _WIDTH:
        raise ValueError(
            f"start needs a lora of rank {rank} on the attention of layer {layer}, "
            f"and of {_WIDTH} or more on every linear layer above it"
        )
    return [*own, *blocks[:layer]]


def relay_weights(attentions: Sequence[Any], layer: int) -> Any:
    """The relays' attention, as (row, relay, token, token)."""
    return torch.stack([attentions[layer + 1 + n][:, 0] for n in range(RELAYS)], dim=1)


@torch.no_grad()
def fit_lookup(model: Any, layer: int, batches: Iterable[dict[str, Any]]) -> None:
    """Fill a new adapter, whose `geometry` is fitted, from batches of one chat each."""
    blocks = model.get_decoder().layers
    chats = [_chat(model, blocks[layer], batch) for batch in batches]
    attention, tasks = (
        blocks[layer].self_attn,
        sorted({c.spots.task for c in chats if c.spots.names}),
    )
    most = attention.k_proj.out_features // attention.head_dim
    if not 0 < len(tasks) <= most:
        raise ValueError(f"start needs 1 to {most} tasks whose steps give places, as locate's do")
    words = torch.cat([chat.states[~chat.is_picture] for chat in chats])
    words /= blocks[layer].input_layernorm.weight.float().cpu()
    directions = torch.linalg.eigh(words.T @ words).eigenvectors[:, :_WIDTH]  # The quietest.
    written = _WRITTEN * torch.stack([chat.length for chat in chats]).median()

    width, heads = attention.head_dim, []
    pairs = round(_SLOW_SHARE * width / 2)
    slow = torch.arange(width).view(2, -1)[:, -pairs:].flatten()
    codes, rows, weights = _fit_codes(chats), [], []
    for group, task in enumerate(tasks):
        query, key, value = _fit_head(chats, task, len(slow))
        keys, values = torch.zeros(2, width, words.shape[1])
        keys[slow], values[:_WIDTH] = key, _HELD * torch.cat([codes, value])
        heads.append(group * attention.num_key_value_groups)
        whole = group * width + torch.arange(width)
        rows.append((heads[-1] * width + slow, whole, whole))
        weights.append((query / attention.scaling, keys, values))
    for n, projection in enumerate((attention.q_proj, attention.k_proj, attention.v_proj)):
        _replace(projection, *(torch.cat([each[n] for each in part]) for part in (rows, weights)))
    _write(attention, heads, directions * written / _HELD)

    # Relays are only started. They learn where to look from a loss of their own.
    for n, block in enumerate(blocks[layer + 1 :]):
        readers = [(block.mlp.gate_proj, block.post_attention_layernorm)]
        readers.append((block.mlp.up_proj, block.post_attention_layernorm))
        if n < RELAYS:
            read = directions.T / block.input_layernorm.weight.float().cpu()
            _replace(block.self_attn.v_proj, torch.arange(_WIDTH), _READ * read)
            unit = _READ * words.shape[1] ** 0.5 * _WRITTEN / math.hypot(1, 2 * _WRITTEN)
            _write(block.self_attn, [0], directions * written / (unit * RELAYS))
            readers.append((block.self_attn.k_proj, block.input_layernorm))
        for reader, norm in readers:
            reader.lora_A["default"].weight[:_WIDTH] = _READ * directions.T / norm.weight.cpu()


def _linear_layers(block: Any) -> list[Any]:
    return [each for name, each in block.named_modules() if name.endswith("_proj")]


def _chat(model: Any, block: Any, batch: dict[str, Any]) -> _Chat:
    seen: list[Any] = []

    def stop(_: Any, inputs: Any, output: Any) -> None:
        seen.extend((inputs[0], output))
        raise _ReachedError

    inputs = {k: v.to(model.device) for k, v in batch.items() if k not in ("spots", "labels")}
    first = model.get_decoder().layers[0].input_layernorm
    with (
        first.register_forward_pre_hook(lambda _, given: seen.append(given[0])),
        block.input_layernorm.register_forward_hook(stop),
        suppress(_ReachedError),
    ):
        model(**inputs)
    tokens, before, states = (each[0].float().cpu() for each in seen)
    is_picture = batch["input_ids"][0] == model.config.image_token_id
    code = tokens[is_picture] @ geometry.code_directions(model).float().cpu()
    length = before[~is_picture].norm(dim=1).median()
    return _Chat(batch["spots"][0], states, length, is_picture, code / code[:, [geometry.CONSTANT]])


def _fit_codes(chats: Sequence[_Chat]) -> Any:
    """Values that give a picture token's code, and nothing for a word."""
    wanted = [_on_picture(chat, chat.code) for chat in chats]
    return _ridge(chats, wanted, [torch.ones(len(chat.states)) for chat in chats], _RIDGE / 10)


def _fit_head(chats: Sequence[_Chat], task: str, width: int) -> tuple[Any, Any, Any]:
    """Queries for names, keys for what shows, and the values for remarks, as (output, channel)."""
    own = [chat for chat in chats if chat.spots.task == task and chat.spots.names]
    names = _codebook([name for chat in own for name in chat.spots.names], width - 1)
    remarks = _codebook([each for chat in own for each in chat.spots.remarks], _REMARKS)
    wanted, counts = [], []
    for chat in chats:  # The last channel says whether to look at the picture at all.
        wanted.append(torch.zeros(len(chat.states), width))
        wanted[-1][:, -1] = -1
        counts.append(torch.where(chat.is_picture, 0.01, 0.03))
        if chat.spots.task == task:
            for column, name in zip(chat.spots.columns, chat.spots.names, strict=True):
                wanted[-1][column], counts[-1][column] = torch.cat([names[name], torch.ones(1)]), 1
    query = _ridge(chats, wanted, counts, _RIDGE)

    heats = [chat.spots.heat(len(chat.code)) for chat in own]
    wanted, said, near = [], [], []
    for chat, heat in zip(own, heats, strict=True):
        shown = heat.T @ torch.stack([names[name] for name in chat.spots.names])
        wanted.append(_on_picture(chat, torch.cat([shown, torch.ones(len(shown), 1)], dim=1)))
        total = heat.sum(dim=0)[:, None]
        told = heat.T @ torch.stack([remarks[each] for each in chat.spots.remarks])
        said.append(_on_picture(chat, told / total.clamp(min=1e-6)))
        near.append(_on_picture(chat, total)[:, 0] + 0.01 * ~chat.is_picture)
    key = _ridge(own, wanted, [torch.where(c.is_picture, 1, 0.03) for c in own], _RIDGE)
    peaks = [
        (c.states[c.spots.columns] @ query[:-1].T @ key[:-1] @ c.states[c.is_picture].T).amax(dim=1)
        for c in own
    ]
    query[:-1] *= _PEAK_LOGIT / torch.cat(peaks).mean()
    query[-1] *= _PICTURE_LOGIT
    return query, key, 2 * _ridge(own, said, near, _REMARK_RIDGE)


def _codebook(texts: Iterable[str], width: int) -> dict[str, Any]:
    """A unit vector for each text, as unlike the others as can be. A lone text needs none."""
    distinct = sorted(set(texts))
    codes = torch.randn(len(distinct), width, generator=torch.Generator().manual_seed(0))
    for _ in range(200):
        codes = torch.nn.functional.normalize(codes, dim=1)
        overlaps = codes @ codes.T - torch.eye(len(codes))
        codes -= (0.5 * overlaps**3 + 0.01 * overlaps) @ codes
    return dict(zip(distinct, codes * (len(distinct) > 1), strict=True))


def _on_picture(chat: _Chat, values: Any) -> Any:
    whole = torch.zeros(len(chat.states), values.shape[1])
    whole[chat.is_picture] = values
    return whole


def _ridge(chats: Sequence[_Chat], wanted: list[Any], counts: list[Any], penalty: float) -> Any:
    states = torch.cat([chat.states for chat in chats])
    counted = (states * torch.cat(counts)[:, None]).T
    gram = counted @ states
    return torch.linalg.solve(gram + penalty * gram.diag().diag(), counted @ torch.cat(wanted)).T


def _replace(layer: Any, rows: Any, weights: Any) -> None:
    """Have these rows of a layer's weights be new ones."""
    write = torch.eye(layer.out_features)[:, rows]
    geometry.fill(layer, write, weights - layer.weight.float().cpu()[rows])


def _write(attention: Any, heads: Sequence[int], directions: Any) -> None:
    """Have the first channels of these heads also be added along `directions`."""
    channels = torch.eye(attention.o_proj.in_features).unflatten(0, (-1, attention.head_dim))
    geometry.fill(attention.o_proj, directions, channels[heads, :_WIDTH].sum(dim=0))

"""An adapter's start that tells each of SmolVLM's picture tokens where it is, and how far off.

The encoder has lost both by its top, and gradient descent takes thousands of pictures to bring
them back. So its eight quietest directions become a channel that its layers neither read nor write.
A code of each patch's place goes in at the bottom, a least-squares estimate of its depth halfway
up, and the connector reads them out. Each change is of rank eight, so this is an ordinary LoRA.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, cast

from PIL import Image

from groundgym._checks import import_extra
from groundgym.envs import Problem
from groundgym.renderers import render_batch

torch = import_extra("torch", "grpo")
RANK = 8  # Three waves across, three down, a constant, and depth.
CONSTANT = 6
_QUIET_PICTURES = 6
_USUAL_M, _FARTHEST_M = 2.5, 20.0  # The latter for the sky, and a floor that reaches the horizon.
_LOG_DEPTH_UNIT = 0.4
_RIDGE = 0.3  # Of each feature's own variance.
_KEPT_MEAN = 0.2  # One picture says little about scale, so its mean counts for less in the fit.
_WRITTEN = 0.05  # A unit of the code, as a share of the length of the encoder's state.
_READ = 0.2  # And as a share of a token's.


def fitted_layers(model: Any) -> list[Any]:
    """The LoRA layers that `fit_geometry` fills."""
    vision, connector = _parts(model)
    layers = [vision.embeddings.position_embedding, connector]
    for block in vision.encoder.layers:
        layers += [*_writers(block), *(layer for layer, _ in _readers(block))]
    if least_rank(layers) < RANK:
        raise ValueError(
            f"start needs a lora of rank {RANK} or more on position_embedding, "
            "modality_projection.proj and every linear layer of the encoder"
        )
    return layers


def least_rank(layers: Sequence[Any]) -> int:
    return min(int(getattr(layer, "r", {}).get("default", 0)) for layer in layers)


def is_fitted(model: Any) -> bool:
    return bool(_parts(model)[1].lora_B["default"].weight.any())


def code_directions(model: Any) -> Any:
    """The orthonormal columns along which a fitted model's tokens hold the code."""
    connector = _parts(model)[1]
    return connector.lora_B["default"].weight[:, :RANK] * connector.scaling["default"]


@torch.no_grad()
def fit_geometry(model: Any, processor: Any, problems: Sequence[Problem]) -> None:
    """Fill a new adapter's `fitted_layers`, from each problem's first frame."""
    (vision, connector), device = _parts(model), model.device
    pictures = [[Image.fromarray(problem.images[0])] for problem in problems]
    pixels = processor.image_processor(images=pictures, return_tensors="pt")["pixel_values"]
    pixels = pixels.to(device, model.dtype)
    states = torch.cat(
        [torch.cat([*_states(vision, p)], dim=0) for p in pixels[:_QUIET_PICTURES]], 1
    )
    channel, middle = _quiet_directions(vision, states), (len(vision.encoder.layers) - 1) // 2
    written = _WRITTEN * states[middle].norm(dim=1).median()

    table = vision.embeddings.position_embedding
    code = written * _place_code(vision.embeddings.num_patches_per_side).to(device)
    table.lora_embedding_A["default"][:RANK] = code - (table.weight.float() @ channel).T
    table.lora_embedding_B["default"][:, :RANK] = channel / table.scaling["default"]
    for block in vision.encoder.layers:
        for layer in _writers(block):
            _write_only(layer, channel, 0)
        for layer, norm in _readers(block):
            scale = norm.weight.float()[:, None]
            fill(layer, -layer.weight.float() @ (scale * channel), (channel / scale).T)

    gauge = torch.zeros(RANK, vision.config.intermediate_size, device=device)
    gauge[-1] = written * _depth_weights(vision, middle, pixels, problems)
    _write_only(vision.encoder.layers[middle].mlp.fc2, channel, gauge)

    # The last layer norm divides each patch by a deviation of its own, hence the code's constant.
    shrunk = (1 / states[-1].std(dim=1)).mean()
    length = (
        torch.cat(model.get_image_features(pixels[:1]).pooler_output).float().norm(dim=1).mean()
    )
    patches = connector.in_features // len(channel)
    read = (channel / vision.post_layernorm.weight.float()[:, None]).T.repeat(1, patches) / patches
    spare = torch.linalg.svd(connector.weight.float(), full_matrices=False).U[:, -RANK:]
    _write_only(connector, spare, read * _READ * length / (written * shrunk))


def _parts(model: Any) -> tuple[Any, Any]:
    core = next(module for module in model.modules() if "connector" in module._modules)
    return core.vision_model, core.connector.modality_projection.proj


def _writers(block: Any) -> tuple[Any, Any]:
    return block.self_attn.out_proj, block.mlp.fc2


def _readers(block: Any) -> list[tuple[Any, Any]]:
    """Each with the layer norm before it."""
    attention = block.self_attn.q_proj, block.self_attn.k_proj, block.self_attn.v_proj
    return [
        *((layer, block.layer_norm1) for layer in attention),
        (block.mlp.fc1, block.layer_norm2),
    ]


def _states(vision: Any, pixels: Any) -> Iterator[Any]:
    """One picture's (1, patch, channel) before the first layer, and then after each."""
    side = pixels.shape[-1] // vision.config.patch_size
    state = vision.embeddings(pixels, pixels.new_ones((1, side, side), dtype=torch.bool))
    yield state.float()
    for block in vision.encoder.layers:
        yield (state := block(state, None)).float()


def _quiet_directions(vision: Any, states: Any) -> Any:
    """Orthonormal columns that no layer's state uses much, and no bias or mean at all."""
    scaled = torch.nn.functional.normalize(states, dim=2).flatten(0, 1)
    norms = [each for each in vision.modules() if isinstance(each, torch.nn.LayerNorm)]
    offsets = [norm.bias / norm.weight for norm in norms]
    offsets += [layer.bias for block in vision.encoder.layers for layer in _writers(block)]
    offsets = torch.stack([torch.ones_like(offsets[0]), *offsets]).float()
    offsets = torch.nn.functional.normalize(offsets, dim=1)
    moments = scaled.T @ scaled / len(scaled) + offsets.T @ offsets
    return torch.linalg.eigh(moments).eigenvectors[:, :RANK]


def _place_code(side: int) -> Any:
    """(RANK, patch), with the row for depth left empty."""
    shares = (torch.arange(side) + 0.5) / side
    down, across = torch.cartesian_prod(shares, shares).T * math.pi
    waves = [wave for u in (across, down) for wave in (u.cos(), (2 * u).cos(), (2 * u).sin())]
    return torch.stack([*waves, torch.ones(side**2), torch.zeros(side**2)])


def _depth_weights(vision: Any, middle: int, pixels: Any, problems: Sequence[Problem]) -> Any:
    """The ridge regression from the inputs of a layer's second projection to log depth."""
    seen: list[Any] = []
    layer = vision.encoder.layers[middle].mlp.fc2
    gram, moment = (pixels.new_zeros(()).float(),) * 2
    with layer.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0][0].float())):
        for picture, problem in zip(pixels, problems, strict=True):
            next(islice(_states(vision, picture), middle + 1, None))
            given, scene = seen.pop(), cast(Any, problem.scene)
            depth_m = torch.tensor(render_batch([scene], problem.cameras[:1]).depth).to(given)
            logs = (depth_m.clamp(max=_FARTHEST_M) / _USUAL_M).log() / _LOG_DEPTH_UNIT
            wanted = torch.nn.functional.adaptive_avg_pool2d(logs, math.isqrt(len(given))).flatten()
            given, wanted = (each - (1 - _KEPT_MEAN) * each.mean(0) for each in (given, wanted))
            gram, moment = gram + given.T @ given, moment + given.T @ wanted
    penalty = _RIDGE * (gram.diag() + 0.1 * gram.diag().median())
    return torch.linalg.solve(gram + penalty.diag(), moment)


def _write_only(layer: Any, directions: Any, read: Any) -> None:
    """Have a layer's output along `directions` be `read` of its input, and nothing else."""
    fill(layer, directions, read - directions.T @ layer.weight.float())


def fill(layer: Any, write: Any, read: Any) -> None:
    """Have a new LoRA layer add `write @ read` to its weights."""
    layer.lora_A["default"].weight[: len(read)] = read
    layer.lora_B["default"].weight[:, : len(read)] = write / layer.scaling["default"]

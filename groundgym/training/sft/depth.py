"""An adapter's start that carries depth from the middle of SmolVLM's encoder to its tokens.

Depth is clear halfway up the encoder and mostly lost at its top, and gradient descent takes
thousands of pictures to bring it back. Two least-squares fits to rendered depth take a few dozen:
one writes depth into a direction that the upper layers barely use, and one reads it out. Each fills
one rank of a LoRA layer, so the result is an ordinary adapter.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

from PIL import Image

from groundgym._checks import import_extra
from groundgym.envs import Problem
from groundgym.renderers import render_batch
from groundgym.training.sft.trainer import ChatTrainer

torch = import_extra("torch", "grpo")
_FARTHEST_M = 20.0  # For the sky, and a floor that reaches the horizon.
_RIDGE = 0.3  # Of each feature's own variance.
_KEPT_MEAN = 0.2  # One picture gives no scale, so its mean matters only in that it stays small.
# What a factor of e in depth adds: to the encoder's state, in deviations along that direction,
# and to a token, as a share of its length.
_WRITTEN, _READ = 9.0, 0.6


class DepthStartTrainer(ChatTrainer):
    """Fits the two layers to `problems()` before the first step, and leaves them frozen."""

    def __init__(self, *, problems: Callable[[], Sequence[Problem]], **arguments: Any) -> None:
        if getattr(arguments["processing_class"].image_processor, "do_image_splitting", True):
            raise ValueError(
                "depth_start needs SmolVLM, with processor_options.do_image_splitting set to false"
            )
        super().__init__(**arguments)
        self._problems, self._layers = problems, _two_layers(self.model)

    def create_optimizer(self, *args: Any, **options: Any) -> Any:
        # By now the baseline is tested, and any checkpoint is loaded.
        for layer in self._layers:
            layer.requires_grad_(False)
        if not self._layers[1].lora_B["default"].weight.any():
            fit_depth(self.model, self.processing_class, self._problems())
        return super().create_optimizer(*args, **options)


@torch.no_grad()
def fit_depth(model: Any, processor: Any, problems: Sequence[Problem]) -> None:
    """Have the mean of each picture token's channels rise with depth, from each first frame."""
    writer, reader = _two_layers(model)
    scenes: list[Any] = [problem.scene for problem in problems]
    depth_m = render_batch(scenes, [problem.cameras[0] for problem in problems]).depth
    log_depth = torch.tensor(depth_m).clamp(max=_FARTHEST_M).log()

    def inputs_of(*modules: Any) -> list[Any]:
        """For each module, (picture, token, channel)."""
        seen: list[list[Any]] = [[] for _ in modules]
        hooks = [
            module.register_forward_pre_hook(lambda _, x, own=own: own.append(x[0].float().cpu()))
            for module, own in zip(modules, seen, strict=True)
        ]
        for problem in problems:
            picture = [[Image.fromarray(problem.images[0])]]
            pixels = processor.image_processor(images=picture, return_tensors="pt")
            model.get_image_features(pixels["pixel_values"].to(model.device))
        for hook in hooks:
            hook.remove()
        return [torch.cat(own) for own in seen]

    middle, top = inputs_of(writer, _core(model).vision_model.post_layernorm)
    width = top.shape[2]
    scaled = torch.nn.functional.layer_norm(top, (width,)).flatten(0, 1)
    variances, directions = torch.linalg.eigh(scaled.T.cov())
    # The very quietest is the mean, which a layer norm removes.
    deviation = variances[1].sqrt() * top.std(dim=2).median()
    _fill_rank(writer, _ridge(middle, log_depth), _WRITTEN * deviation * directions[:, 1])

    (joined,) = inputs_of(reader)  # Each token's patches, end to end.
    patches = joined.shape[2] // width
    weights = _ridge(joined.unflatten(2, (patches, width)).mean(dim=2), log_depth)
    tokens = reader.base_layer(joined[:8].to(model.device, model.dtype)).float()
    out = torch.full((reader.out_features,), _READ * tokens.square().mean().sqrt().item())
    _fill_rank(reader, weights.repeat(patches) / patches, out)


def _core(model: Any) -> Any:
    return next(module for module in model.modules() if "connector" in module._modules)


def _two_layers(model: Any) -> tuple[Any, Any]:
    layers = _core(model).vision_model.encoder.layers
    middle = (len(layers) - 1) // 2
    both = layers[middle].mlp.fc2, _core(model).connector.modality_projection.proj
    if not all(hasattr(layer, "lora_A") for layer in both):
        raise ValueError(
            f"depth_start needs lora.target_modules to match layers.{middle}.mlp.fc2 "
            "and modality_projection.proj"
        )
    return both


def _ridge(features: Any, log_depth: Any) -> Any:
    """The weights that best give log depth, from features whose tokens tile each picture."""
    side = math.isqrt(features.shape[1])
    wanted = torch.nn.functional.adaptive_avg_pool2d(log_depth, side).flatten(1)
    wanted = (wanted - wanted.mean(dim=1, keepdim=True)).flatten()
    given = (features - (1 - _KEPT_MEAN) * features.mean(dim=1, keepdim=True)).flatten(0, 1)
    gram = given.T @ given
    penalty = _RIDGE * (gram.diag() + 0.1 * gram.diag().median())
    return torch.linalg.solve(gram + penalty.diag(), given.T @ wanted)


def _fill_rank(layer: Any, read: Any, write: Any) -> None:
    layer.lora_A["default"].weight[0] = read
    layer.lora_B["default"].weight[:, 0] = write / layer.scaling["default"]

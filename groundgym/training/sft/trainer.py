"""TRL's supervised trainer, with a loss on replies alone and two aids for a small model."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from groundgym._checks import import_extra
from groundgym.envs import Problem
from groundgym.envs.questions.solutions.narrator import SPOT
from groundgym.training.sft import geometry

torch = import_extra("torch", "grpo")
trl = import_extra("trl", "grpo")
_GUIDANCE = 0.3  # What one token's attention counts for, where its prediction counts for 1.
_UNTAUGHT = -100


class GroundedTrainer(trl.SFTTrainer):  # type: ignore[name-defined]
    """Starts from `geometry` fitted to some problems, and has some heads look where a step is.

    A reply's loss says little about where to look until the model already looks there.
    """

    def __init__(
        self,
        *,
        fitted_to: Callable[[], Sequence[Problem]] | None,
        guided_heads: Sequence[tuple[int, int]],
        **arguments: Any,
    ) -> None:
        processor = arguments["processing_class"]
        is_one_tile = not getattr(processor.image_processor, "do_image_splitting", True)
        if (fitted_to or guided_heads) and not is_one_tile:
            raise ValueError(
                "geometry_start and guided_heads need SmolVLM, "
                "with processor_options.do_image_splitting set to false"
            )
        super().__init__(**arguments)
        self.data_collator: Any = partial(_collate, self.data_collator, processor)
        self._fitted_to, self._heads = fitted_to, guided_heads
        self._fitted = geometry.fitted_layers(self.model) if fitted_to else []
        text = self.model.config.get_text_config()
        for layer, head in guided_heads:
            if layer >= text.num_hidden_layers or head >= text.num_attention_heads:
                raise ValueError(
                    f"guided_heads has [{layer}, {head}], but the model has "
                    f"{text.num_hidden_layers} layers of {text.num_attention_heads} heads"
                )
        if guided_heads:
            self.model.set_attn_implementation({"text_config": "eager"})

    def create_optimizer(self, *args: Any, **options: Any) -> Any:
        # By now the baseline is tested, and any checkpoint is loaded.
        for layer in self._fitted:
            layer.requires_grad_(False)
        if self._fitted_to and not geometry.is_fitted(self.model):
            geometry.fit_geometry(self.model, self.processing_class, self._fitted_to())
        return super().create_optimizer(*args, **options)

    def compute_loss(self, model: Any, inputs: dict[str, Any], **options: Any) -> Any:
        places = inputs.pop("places")
        if not self._heads or places.isnan().all():
            return super().compute_loss(model, inputs, **options)
        seen: list[Any] = []
        with self.model.get_decoder().register_forward_hook(lambda *call: seen.append(call[2])):
            loss = super().compute_loss(model, inputs | {"output_attentions": True}, **options)
        weights = torch.stack([seen[0].attentions[n][:, head] for n, head in self._heads], dim=1)
        is_picture = inputs["input_ids"] == self.model.config.image_token_id
        misses = torch.cat(list(map(attention_misses, weights, is_picture, places)))
        self._metrics["train"]["attention_loss"].append(misses.mean().item())
        # The count covers every rank, whose gradients are then averaged.
        ranks = self.accelerator.num_processes if self.args.average_tokens_across_devices else 1
        return loss + _GUIDANCE * misses.sum() * ranks / options["num_items_in_batch"]


def attention_misses(weights: Any, is_picture: Any, places: Any) -> Any:
    """For each token with a place, the cross-entropy from the picture's tokens round that place.

    `weights` is (head, token, token), and `places` (token, 2) is in shares of the picture, or NaN.
    """
    is_placed = ~places[:, 0].isnan()
    if not is_placed.any():
        return weights.new_zeros(0)
    side = math.isqrt(int(is_picture.sum()))
    cells = (places[is_placed] * side - 0.5).clamp(0, side - 1)
    across, down = (1 - (cells[..., None] - torch.arange(side).to(cells)).abs()).relu().unbind(1)
    wanted = (down[:, :, None] * across[:, None]).flatten(1)
    logs = (weights[:, is_placed][..., is_picture].float() + 1e-9).log()
    return -(wanted * logs).sum(dim=2).mean(dim=0)


def _collate(collate: Callable[..., Any], processor: Any, rows: list[dict[str, Any]]) -> Any:
    """TRL's batch, with no loss on later prompts, and the `places` that tokens speak of."""
    turns = [[(turn["role"], turn["content"]) for turn in row["completion"]] for row in rows]
    batch = collate(rows)
    batch["places"] = torch.full((*batch["labels"].shape, 2), math.nan)
    for labels, places, own in zip(batch["labels"], batch["places"], turns, strict=True):
        columns = (labels != _UNTAUGHT).nonzero()[:, 0]
        ids = labels[columns].tolist()
        texts = processor.batch_decode([ids[: n + 1] for n in range(len(ids))])
        token_at, end = partial(bisect_right, list(map(len, texts))), 0
        for role, text in own:
            start = texts[-1].index(text, end)
            end = start + len(text)
            if role == "user":
                labels[columns[token_at(start) : token_at(end - 1) + 1]] = _UNTAUGHT
                continue
            for spot in SPOT.finditer(texts[-1], start, end):
                shares = [(int(percent) + 0.5) / 100 for percent in spot.groups()]
                span = columns[token_at(spot.start()) : token_at(spot.end() - 1)]
                places[span] = torch.tensor(shares)
    return batch

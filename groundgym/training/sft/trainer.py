"""TRL's supervised trainer, with a loss on replies alone and two aids for a small model."""

import math
import string
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from groundgym._checks import import_extra
from groundgym.envs import Problem
from groundgym.envs.questions.solutions.narrator import SPOT
from groundgym.training.sft import geometry
from groundgym.training.sft.guidance import attention_misses, blurred_digits
from groundgym.training.sft.wiring import wire_heads

torch = import_extra("torch", "grpo")
trl = import_extra("trl", "grpo")
_ATTENTION_WEIGHT, _DIGIT_WEIGHT = 0.3, 2.0  # For each token, where any other counts for 1.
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
            if self._heads:
                wire_heads(self.model, self._heads)
        return super().create_optimizer(*args, **options)

    def compute_loss(self, model: Any, inputs: dict[str, Any], **options: Any) -> Any:
        places, digits = inputs.pop("places"), inputs.pop("digits")
        if not self._heads or places.isnan().all():
            return super().compute_loss(model, inputs, **options)
        is_blurred = digits.any(dim=2)
        inputs["labels"] = inputs["labels"].masked_fill(is_blurred, _UNTAUGHT)
        seen: list[Any] = []
        with self.model.get_decoder().register_forward_hook(lambda *call: seen.append(call[2])):
            loss = super().compute_loss(model, inputs | {"output_attentions": True}, **options)

        weights = torch.stack([seen[0].attentions[n][:, head] for n, head in self._heads], dim=1)
        is_picture = inputs["input_ids"] == self.model.config.image_token_id
        misses = torch.cat(list(map(attention_misses, weights, is_picture, places)))
        self._metrics["train"]["attention_loss"].append(misses.mean().item())
        output = self.model.get_output_embeddings()
        states = seen[0].last_hidden_state[:, :-1][is_blurred[:, 1:]].to(output.weight.dtype)
        ids = self.processing_class.tokenizer.convert_tokens_to_ids(list(string.digits))
        surprise = -digits[is_blurred] * output(states).float().log_softmax(dim=1)[:, ids]
        guidance = _ATTENTION_WEIGHT * misses.sum() + _DIGIT_WEIGHT * surprise.sum()
        # The count covers every rank, whose gradients are then averaged.
        ranks = self.accelerator.num_processes if self.args.average_tokens_across_devices else 1
        return loss + guidance * ranks / options["num_items_in_batch"]


def _collate(collate: Callable[..., Any], processor: Any, rows: list[dict[str, Any]]) -> Any:
    """TRL's batch, with no loss on later prompts, and with `guidance`'s places and digits."""
    turns = [[(turn["role"], turn["content"]) for turn in row["completion"]] for row in rows]
    batch = collate(rows)
    batch["places"] = torch.full((*batch["labels"].shape, 2), math.nan)
    batch["digits"] = torch.zeros(*batch["labels"].shape, 10)
    for row, own in enumerate(turns):
        labels, places, digits = (batch[key][row] for key in ("labels", "places", "digits"))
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
                for index, chances in blurred_digits(spot[0]):
                    digits[columns[token_at(spot.start() + index)]] = chances
    return batch

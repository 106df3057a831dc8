"""TRL's supervised trainer, with a loss on replies alone and a fitted start for a small model."""

import string
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from groundgym._checks import import_extra
from groundgym.envs import Problem
from groundgym.training.sft import geometry, lookup
from groundgym.training.sft.labels import UNTAUGHT, labelled

torch = import_extra("torch", "grpo")
trl = import_extra("trl", "grpo")
_ATTENTION_WEIGHT, _DIGIT_WEIGHT = 0.3, 2.0  # For each token, where any other counts for 1.


class Start(NamedTuple):
    """What `geometry` is fitted to, and how many of the first chats `lookup` is, in which layer."""

    problems: Callable[[], Sequence[Problem]]
    chats: int
    layer: int


class GroundedTrainer(trl.SFTTrainer):  # type: ignore[name-defined]
    """With a `start`, it fits the adapter before the first step, and leaves those layers frozen."""

    def __init__(self, *, start: Start | None, **arguments: Any) -> None:
        processor = arguments["processing_class"]
        if start and getattr(processor.image_processor, "do_image_splitting", True):
            raise ValueError(
                "start needs SmolVLM, with processor_options.do_image_splitting set to false"
            )
        super().__init__(**arguments)
        self.data_collator: Any = partial(labelled, self.data_collator, processor)
        self._start, self._fitted = start, []
        if start:
            self._fitted = geometry.fitted_layers(self.model)
            self._fitted += lookup.fitted_layers(self.model, start.layer)
            self.model.set_attn_implementation({"text_config": "eager"})  # Which gives its weights.

    def create_optimizer(self, *args: Any, **options: Any) -> Any:
        # By now the baseline is tested, and any checkpoint is loaded.
        for layer in self._fitted:
            layer.requires_grad_(False)
        if self._start and not geometry.is_fitted(self.model):
            geometry.fit_geometry(self.model, self.processing_class, self._start.problems())
            # In the first epoch's order, so that the encoder sees these pictures only once.
            dice = torch.Generator().manual_seed(self.args.seed)
            order = torch.randperm(len(self.train_dataset), generator=dice)[: self._start.chats]
            batches = (self.data_collator([self.train_dataset[n]]) for n in order.tolist())
            lookup.fit_lookup(self.model, self._start.layer, batches)
        return super().create_optimizer(*args, **options)

    def compute_loss(self, model: Any, inputs: dict[str, Any], **options: Any) -> Any:
        spots = list(enumerate(inputs.pop("spots")))
        readers = [(row, *pair) for row, own in spots for pair in own.readers.items()]
        if not self._start or not readers:
            return super().compute_loss(model, inputs, **options)
        digits = {(row, n): chances for row, own in spots for n, chances in own.digits.items()}
        rows, columns = torch.tensor(list(digits)).T
        inputs["labels"][rows, columns] = UNTAUGHT
        seen: list[Any] = []
        with self.model.get_decoder().register_forward_hook(lambda *call: seen.append(call[2])):
            loss = super().compute_loss(model, inputs | {"output_attentions": True}, **options)

        output = self.model.get_output_embeddings()
        logits = output(seen[0].last_hidden_state[rows, columns - 1].to(output.weight.dtype))
        ids = self.processing_class.tokenizer.convert_tokens_to_ids(list(string.digits))
        logs = logits.float().log_softmax(dim=1)[:, ids]
        surprise = -(torch.stack(list(digits.values())).to(logs) * logs).sum()
        rows, columns, names = torch.tensor(readers).T
        weights = lookup.relay_weights(seen[0].attentions, self._start.layer)
        misses = -(weights[rows, :, columns, names].float() + 1e-9).log().mean(dim=1)
        self._metrics["train"]["attention_loss"].append(misses.mean().item())
        more = _ATTENTION_WEIGHT * misses.sum() + _DIGIT_WEIGHT * surprise
        # The count covers every rank, whose gradients are then averaged.
        ranks = self.accelerator.num_processes if self.args.average_tokens_across_devices else 1
        return loss + more * ranks / options["num_items_in_batch"]

"""TRL's supervised trainer, for chats of several turns."""

from contextlib import nullcontext
from functools import partial
from typing import Any

from groundgym._checks import import_extra
from groundgym._stopwatch import Stopwatch
from groundgym.training.sft.chats import UNTAUGHT, replies_only

torch = import_extra("torch", "grpo")
trl = import_extra("trl", "grpo")
_peft = import_extra("peft.helpers", "grpo")


class ChatTrainer(trl.SFTTrainer):  # type: ignore[name-defined]
    """Its loss is on the replies alone. `environment` times its waits for loader workers."""

    def __init__(self, *, environment: Stopwatch, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._waiting = environment if self.args.dataloader_num_workers else nullcontext()
        self.data_collator: Any = partial(replies_only, self.data_collator, self.processing_class)

    def get_batch_samples(self, *args: Any, **options: Any) -> Any:
        with self._waiting:
            return super().get_batch_samples(*args, **options)

    def training_step(self, *args: Any, **options: Any) -> Any:
        # PEFT would copy each layer's input to float32, and autocast would copy it back.
        with _peft.disable_input_dtype_casting(self.model, active=bool(self.args.bf16)):
            return super().training_step(*args, **options)

    def compute_loss(self, model: Any, inputs: dict[str, Any], **options: Any) -> Any:
        """On a CPU, TRL's own scores every prompt's tokens too, which takes a quarter of a step."""
        args = self.args
        is_plain = args.loss_type == "nll" and not (self.label_smoother or self.aux_loss_enabled)
        if not (args.use_cpu and is_plain and model.training):
            return super().compute_loss(model, inputs, **options)
        labels = inputs.pop("labels")[:, 1:]
        taught = labels != UNTAUGHT
        head = self.model.get_output_embeddings()
        with head.register_forward_pre_hook(lambda _, states: states[0][:, :-1][taught]):
            logits = model(**inputs, use_cache=False).logits.float()
        hits = logits.argmax(dim=1) == labels[taught]
        self._metrics["train"]["mean_token_accuracy"].append(hits.float().mean().item())
        loss = torch.nn.functional.cross_entropy(logits, labels[taught], reduction="sum")
        # The count covers every rank, whose gradients are then averaged.
        ranks = self.accelerator.num_processes if args.average_tokens_across_devices else 1
        return loss * ranks / options["num_items_in_batch"]

"""TRL's supervised trainer, for chats of several turns."""

from functools import partial
from typing import Any

from groundgym._checks import import_extra
from groundgym.training.sft.chats import replies_only

trl = import_extra("trl", "grpo")
_peft = import_extra("peft.helpers", "grpo")


class ChatTrainer(trl.SFTTrainer):  # type: ignore[name-defined]
    """Its loss is on the replies alone."""

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.data_collator: Any = partial(replies_only, self.data_collator, self.processing_class)

    def training_step(self, *args: Any, **options: Any) -> Any:
        # PEFT would copy each layer's input to float32, and autocast would copy it back.
        with _peft.disable_input_dtype_casting(self.model, active=bool(self.args.bf16)):
            return super().training_step(*args, **options)

"""From a model's tokens to its reply, with what plain decoding loses."""

import re
from collections.abc import Sequence
from typing import Any

from groundgym.rewards import Reply, split_reasoning

_MARKS_AN_ANSWER = re.compile("answer|box", re.IGNORECASE)


class ReplyDecoder:
    """Decodes for one model. `eos_ids` end a reply, and the options go to its chat template."""

    def __init__(self, processor: Any, eos_ids: int | Sequence[int] | None, **options: Any) -> None:
        self._processor, self._options = processor, options
        self._tokenizer = tokenizer = getattr(processor, "tokenizer", processor)
        declared = eos_ids if isinstance(eos_ids, Sequence) else [eos_ids]
        self._ends = {*declared, tokenizer.eos_token_id, tokenizer.pad_token_id}
        self._special = {
            index: token.content
            for index, token in tokenizer.added_tokens_decoder.items()
            if token.special and not _MARKS_AN_ANSWER.search(token.content)
        }

    def __call__(self, messages: str | Sequence[Any], ids: Sequence[int]) -> Reply:
        """The reply to `messages`, from the tokens that follow them."""
        # Special tokens go only after the split, since some of them delimit the reasoning.
        reasoning, text = split_reasoning(self._tokenizer.decode(ids), opened=self._opens(messages))
        for index in self._special.keys() & ids:
            text = text.replace(self._special[index], "")
            reasoning = reasoning and reasoning.replace(self._special[index], "").strip()
        return Reply(text.strip(), truncated=self.is_cut_off(ids), reasoning=reasoning or None)

    def is_cut_off(self, ids: Sequence[int]) -> bool:
        """Whether the model had not ended its turn."""
        return bool(ids) and ids[-1] not in self._ends

    def _opens(self, messages: str | Sequence[Any]) -> bool:
        """Whether the chat template starts the model's turn inside a think block."""
        if isinstance(messages, str):  # TRL takes a prompt with no template too.
            return False
        asked, begun = (
            self._processor.apply_chat_template(
                messages, tokenize=False, add_generation_prompt=begin, **self._options
            )
            for begin in (False, True)
        )
        _, said = split_reasoning(f"{begun.removeprefix(asked)}reply")
        return not said.endswith("reply")

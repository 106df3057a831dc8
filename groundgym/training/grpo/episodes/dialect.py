"""One model's tokens for an episode's opening and tool results, and the calls in its own."""

import re
from collections.abc import Sequence
from typing import Any

from PIL import Image
from trl.chat_template_utils import add_response_schema, parse_response, supports_tool_calling

from groundgym.envs.problems.chat import Message, chat
from groundgym.envs.tools import Tool, ToolResult
from groundgym.training.grpo.episodes.lines import Call, instructions, read_call
from groundgym.training.policies.decoding import ReplyDecoder

_MARK = "TheModelsOwnTurn"


class Dialect:
    """The model's own format of calls, if its template has one that TRL can parse and shows a
    tool's pictures. Otherwise calls are plain lines, and results are the user's turns.

    `eos_ids` end a turn, and the options go to the chat template.
    """

    def __init__(
        self, processor: Any, tools: Sequence[Tool], eos_ids: Sequence[int], **options: Any
    ) -> None:
        self._processor, self._tools, self._options = processor, tools, options
        self._tokenizer = tokenizer = processor.tokenizer
        self._schemas = [tool.schema() for tool in tools]
        self._ends = _any_of(tokenizer.convert_ids_to_tokens(list(eos_ids)))
        added = tokenizer.added_tokens_decoder.values()
        self._special = _any_of([token.content for token in added if token.special])
        self.decode = ReplyDecoder(processor, eos_ids, **options)
        self.is_native = self._has_tools()

    def with_instructions(self, messages: list[Message]) -> list[Message]:
        """An opening that names the tools, unless the template will."""
        if self.is_native:
            return messages
        *earlier, last = messages
        told = {"type": "text", "text": f"\n{instructions(self._tools)}"}
        return [*earlier, Message(role=last["role"], content=[*last["content"], told])]

    def opening(self, messages: Sequence[Message]) -> list[int]:
        """The tokens up to the model's first turn."""
        text = self._render(messages, tools=self._schemas if self.is_native else None)
        bos = self._tokenizer.bos_token  # Some templates write it.
        return self._encode(text, messages, add_special_tokens=not (bos and text.startswith(bos)))

    def calls(self, reply: str, ids: list[int], prefix: list[int]) -> list[Call]:
        """The calls in a turn, given as its text, its tokens and the tokens before it."""
        if not self.is_native:
            return [call] if (call := read_call(reply, self._tools)) else []
        parsed = parse_response(self._tokenizer, ids, prefix=prefix, tools=self._schemas)
        functions = (each["function"] for each in parsed.get("tool_calls") or ())
        return [Call(each["name"], each["arguments"]) for each in functions]

    def results(self, calls: Sequence[Call], results: Sequence[ToolResult]) -> list[int]:
        """The tokens from the end of the model's turn to the start of its next."""
        # A result may quote the model, whose text must not become a picture or the end of a turn.
        turns: list[Any] = [chat(self._plain(text), images)[0] for text, images in results]
        names = [self._plain(call.name) for call in calls] if self.is_native else []
        return self._encode(self._after_turn(names, turns), turns, add_special_tokens=False)

    def _after_turn(self, names: Sequence[str], turns: Sequence[Any]) -> str:
        """Rendered after a stand-in for the model's turn, since templates rewrite earlier ones."""
        own: dict[str, Any] = {"role": "assistant", "content": [{"type": "text", "text": _MARK}]}
        if names:
            functions = ({"name": name, "arguments": {"text": _MARK}} for name in names)
            calls = [{"type": "function", "function": each} for each in functions]
            own = {"role": "assistant", "content": "", "tool_calls": calls}
            turns = [t | {"role": "tool", "name": n} for t, n in zip(turns, names, strict=True)]
        rest = self._render([*chat("?", []), own, *turns]).partition(_MARK)[2]
        if (end := self._ends.search(rest)) is None:
            raise ValueError("the chat template ends a turn with no token that the model stops at")
        return rest[end.end() :]

    def _has_tools(self) -> bool:
        if not supports_tool_calling(self._processor):
            return False
        result = {"content": [{"type": "image"}]}
        try:
            if self._processor.image_token not in self._after_turn(["look"], [result]):
                return False
            if getattr(self._tokenizer, "response_template", None) is None:
                add_response_schema(self._processor)
        except (TypeError, ValueError):  # A result must be text, or TRL has no parser.
            return False
        return True

    def _plain(self, text: str) -> str:
        return self._special.sub(" ", text).encode(errors="replace").decode()

    def _render(self, messages: Sequence[Any], **options: Any) -> str:
        return self._processor.apply_chat_template(
            messages, tokenize=False, add_generation_prompt=True, **self._options, **options
        )

    def _encode(self, text: str, messages: Sequence[Message], **options: Any) -> list[int]:
        images = pictures_of(messages)
        encoded = self._processor(text=[text], images=[images] if images else None, **options)
        return list(map(int, encoded["input_ids"][0]))


def pictures_of(messages: Sequence[Message]) -> list[Image.Image]:
    return [part["image"] for turn in messages for part in turn["content"] if "image" in part]


def _any_of(texts: Sequence[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, texts)))

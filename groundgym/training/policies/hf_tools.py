"""A Transformers model that calls tools, in the form that its own chat template has for them."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from groundgym._checks import import_extra
from groundgym.rewards import Reply
from groundgym.training.policies.base import Call, Prompt, RequestError, Response, describe
from groundgym.training.policies.hf import HFPolicy


class HFToolCaller:
    """Refuses a model whose template has no tools, or whose calls TRL cannot parse."""

    def __init__(self, policy: HFPolicy) -> None:
        self._policy, self._tokenizer = policy, policy.processor.tokenizer
        self._templates = import_extra("trl.chat_template_utils", "grpo")
        if not self._templates.supports_tool_calling(policy.processor):
            raise ValueError("this model's chat template takes no tools, so it cannot be an agent")
        if getattr(self._tokenizer, "response_template", None) is None:
            try:
                self._templates.add_response_schema(policy.processor)
            except ValueError:
                raise ValueError(
                    "this model's tool calls cannot be parsed: give its tokenizer a "
                    "response_template, or serve it with vLLM and use agent:openai:"
                ) from None
        added = self._tokenizer.added_tokens_decoder.values()
        self._special = re.compile("|".join(re.escape(t.content) for t in added if t.special))

    def respond(self, messages: Sequence[Any], tools: Sequence[Mapping[str, Any]]) -> Response:
        """The next turn of a chat with tools, or a RequestError."""
        messages = self._plain(messages)
        images = [np.asarray(p["image"]) for m in messages for p in m["content"] if "image" in p]
        text = self._policy.processor.apply_chat_template(
            messages, tools=tools, add_generation_prompt=True
        )
        try:
            (tokens,), length = self._policy.complete([text], [Prompt(text, images)], True)
        except (RuntimeError, ValueError) as error:
            raise RequestError(describe(error)) from error
        own = tokens[length:]
        said = self._templates.parse_response(
            self._tokenizer, own, prefix=tokens[:length], tools=tools
        )
        functions = [each["function"] for each in said.get("tool_calls") or ()]
        calls = [
            Call(f"{len(messages):06}{n:03}", str(each["name"]), json.dumps(each["arguments"]))
            for n, each in enumerate(functions)
        ]
        reply = Reply(
            said["content"],
            truncated=self._policy.decode.is_cut_off(own),
            reasoning=said.get("reasoning_content") or None,
        )
        message = {"role": "assistant", "content": [{"type": "text", "text": str(reply)}]}
        if calls:
            message["tool_calls"] = list(map(_repeated, calls))
        return Response(reply, calls, message, length, len(own))

    def _plain(self, value: Any) -> Any:
        """What a model or its code wrote must not become a picture or the end of a turn."""
        if isinstance(value, dict):
            return {self._plain(key): self._plain(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(self._plain, value))
        if isinstance(value, str):
            return self._special.sub(" ", value).encode(errors="replace").decode()
        return value


def _repeated(call: Call) -> dict[str, Any]:
    arguments = json.loads(call.arguments)  # Templates take a mapping.
    function = {"name": call.name, "arguments": arguments if isinstance(arguments, dict) else {}}
    return {"id": call.id, "type": "function", "function": function}

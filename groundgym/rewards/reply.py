"""A reply, with what its text cannot show."""

from typing import Self


class Reply(str):
    """A model's reply. It is a `str`, and so passes through any environment or wrapper.

    Attributes:
        truncated: the token limit cut it off. It then scores only what it had committed to.
        reasoning: what the model thought first, where that came apart from the reply.
        model: the model that a server says gave it.
    """

    truncated: bool
    reasoning: str | None
    model: str | None

    def __new__(
        cls,
        text: str,
        *,
        truncated: bool = False,
        reasoning: str | None = None,
        model: str | None = None,
    ) -> Self:
        reply = super().__new__(cls, text)
        reply.truncated, reply.reasoning, reply.model = truncated, reasoning, model
        return reply

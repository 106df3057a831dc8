"""What a model thinks, apart from what it says."""

import re

_NAME = r"(?:think|thinking|thoughts?|reason|reasoning|reflection|analysis|scratchpad|working_out)"
_TAG = rf"(?:[a-z]{{1,12}}[:_])?{_NAME}"
# Each kind of block, as (opening, closing).
_DELIMITERS = (
    (rf"<\|?{_TAG}\|?>", rf"<(?:\|?/|/\|){_TAG}\|?>"),  # DeepSeek, Qwen, GLM, Seed and most others
    (  # Cohere, OpenThinker
        rf"<\|?(?:(?:begin|start)_(?:of_)?{_NAME}|{_NAME}_(?:begin|start))\|?>",
        rf"<\|?(?:end_(?:of_)?{_NAME}|{_NAME}_end)\|?>",
    ),
    (r"\[think\]", r"\[/think\]"),  # Mistral
    ("◁think▷", "◁/think▷"),  # Kimi
    (r"<\|channel>thought", r"<channel\|>"),  # Gemma
    (r"<unused94>(?:thought)?", "<unused95>"),  # MedGemma
    (r"<\|inner_prefix\|>", r"<\|inner_suffix\|>"),  # Apertus
    ("(?!)", r"\[BEGIN FINAL RESPONSE\]"),  # Apriel, whose template opens the block
    (  # gpt-oss, with its special tokens and without
        r"<\|channel\|>analysis(?:<\|message\|>)?|\A(?-i:analysis(?=[A-Z]))",
        r"(?:<\|end\|><\|start\|>assistant)?<\|channel\|>final(?:<\|message\|>)?|assistantfinal",
    ),
)
_OPENINGS, _CLOSINGS = map("|".join, zip(*_DELIMITERS, strict=True))
_DELIMITER = re.compile(rf"(?=[<\[◁a])(?:{_CLOSINGS}|(?P<opening>{_OPENINGS}))", re.IGNORECASE)


def split_reasoning(text: str, *, opened: bool = False) -> tuple[str | None, str]:
    """A model's output as (reasoning, reply). Without reasoning it is (None, text).

    A block that is never closed runs to the end, and one that was never opened runs from the
    start. `opened` says that the chat template opened a block, so that text with no closing
    delimiter is all reasoning.
    """
    thought: list[str] = []
    said: list[str] = []
    start, depth = 0, int(opened)
    for delimiter in _DELIMITER.finditer(text):
        passage = text[start : delimiter.start()]
        if opened and not (start or passage.strip()):
            depth = 0  # The model wrote the template's opening again.
        (thought if depth else said).append(passage)
        if delimiter["opening"]:
            depth += 1
        elif depth:
            depth -= 1
        else:
            thought += said
            said = []
        start = delimiter.end()
    if not (start or opened):
        return None, text
    (thought if depth else said).append(text[start:])
    return _joined(thought) or None, _joined(said)


def _joined(passages: list[str]) -> str:
    return "\n".join(filter(None, map(str.strip, passages)))

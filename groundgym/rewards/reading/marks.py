"""The places where a reply marks its answer: tags, LaTeX boxes and JSON fields."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from groundgym.rewards.reading.areas import AREA_UNIT
from groundgym.rewards.reading.lengths import UNIT
from groundgym.rewards.reading.text import without_reasoning

_TAG_NAME = r"(?:answer|final[_ ]?answer|final|conclusion)"
_OPEN = rf"(?:< ?{_TAG_NAME} ?>(?! (?:tags?|blocks?)\b)|\[answer\]|<\|begin_of_box\|>)"
_CLOSE = rf"(?:< ?/ ?{_TAG_NAME} ?>|\[/answer\]|<\|end_of_box\|>)"
_TAG = rf"{_OPEN}(?P<tag>.*?)(?:(?P<closed>{_CLOSE})|(?={_OPEN})|\Z)"

# Three levels of braces at most, so that no character is scanned from more than three openings.
_BRACED = r"\{[^{}]*+(?:\{[^{}]*+\}[^{}]*+)*\}"
_BOX = rf"\\boxed ?\{{(?P<box>[^{{}}]*+(?:{_BRACED}[^{{}}]*+)*)\}}"

_STRING = r"""(?:"[^"]{0,2000}+"|'[^']{0,2000}+')"""
_VALUE = rf"{_STRING}|\[[^\[\]]{{0,2000}}+\]|\{{[^{{}}]{{0,2000}}+\}}|[^,{{}}\[\]\n]{{1,2000}}+"
# A value runs on to the next key, so that `"answer": 3, 4` is seen whole.
_FIELD = rf"""["'](?:final[_ ]?)?answer["'] ?: ?(?P<field>(?:{_VALUE})(?:, ?[\d.]{{1,30}}+)?)"""

_UNIT_AFTER = rf"(?P<unit> ?(?:{AREA_UNIT}|{UNIT}))?"
_FLAGS = re.IGNORECASE | re.DOTALL
_TAG_OR_BOX = re.compile(rf"(?:{_TAG}|{_BOX}){_UNIT_AFTER}", _FLAGS)
_ANY_MARK = re.compile(rf"(?:{_TAG}|{_BOX}|{_FIELD}){_UNIT_AFTER}", _FLAGS)

_COMMENTARY_FIELD = re.compile(
    r"""["'](?:reason(?:ing)?|explanation|rationale|thoughts?|thinking|analysis|steps|question"""
    rf"""|confidence|justification)["'] ?: ?(?:{_VALUE})""",
    _FLAGS,
)
_UNIT_FIELD = re.compile(r"""["']?,\s?["']units?["'] ?: ?["']([a-z]{1,12})["']""", _FLAGS)
_UNIT_IN_KEY = re.compile(r"""_(m|cm|mm|ft|meters)(["'] ?: ?[\d.]{1,30}+)""", _FLAGS)
_ANSWER_BLOCK = re.compile(r"<answer>(?!\s*+</answer>)(?:(?!</?answer>).)*+</answer>", re.DOTALL)


class Mark(NamedTuple):
    """A marked stretch of text and what it holds."""

    start: int
    end: int
    content: str
    is_closed: bool


def find_marks(text: str, *, json_fields: bool = True) -> Iterator[Mark]:
    """The outermost marks, in order. A unit that follows a mark belongs to its content."""
    for found in (_ANY_MARK if json_fields else _TAG_OR_BOX).finditer(text):
        parts = found.groupdict("")
        content = parts["tag"] + parts["box"] + parts.get("field", "").strip("\"' ")
        second_opening = found["tag"] is not None and not (found["closed"] or content.strip())
        if not second_opening:  # Small models close a block with another <answer>.
            is_open = not found["closed"] if found["tag"] is not None else found.end() == len(text)
            is_closed = not is_open or found["box"] is not None
            yield Mark(*found.span(), f"{content.strip()}{parts['unit']}", is_closed)


def without_json_commentary(text: str) -> str:
    """Drop the JSON fields that hold reasoning, and move a unit field next to its number."""
    text = _COMMENTARY_FIELD.sub("", text)
    return _UNIT_IN_KEY.sub(r"\2 \1", _UNIT_FIELD.sub(r" \1", text))


def answer_block(reply: str) -> str:
    """A reply's `<answer>` block, with its tags, if exactly one is closed and not blank."""
    blocks = _ANSWER_BLOCK.findall(without_reasoning(reply))
    return blocks[0] if len(blocks) == 1 else ""


def ends_in_answer_block(reply: str) -> bool:
    """Whether a reply ends in an `<answer>` block, and has the tags nowhere else."""
    text = without_reasoning(reply).rstrip()
    return text.count("<answer>") == text.count("</answer>") == 1 and text.endswith("</answer>")

"""The score of one reply against the truth."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real

from groundgym._checks import brief, check_choice
from groundgym.rewards import reading
from groundgym.rewards.conventions import CONVENTIONS, format_points
from groundgym.rewards.points import decode_truth, given_points, share_in_mask
from groundgym.rewards.reading.choices import option_letters
from groundgym.rewards.reading.marks import answer_block, ends_in_answer_block

FORMAT_INSTRUCTION = "End your reply with only the final answer inside <answer></answer> tags."
"""The sentence that asks for the format that `format_weight` rewards and `strict` reads."""
ANSWER_TYPES = ("count", "yesno", "choice", "numeric", "points")
_TOLERANCES = [Fraction(step, 20) for step in range(1, 11)]
_DECIMAL = re.compile(r"(?:[0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})(?:[eE][-+]?[0-9]{1,2})?")


@dataclass(frozen=True)
class Score:
    """What a reply earned."""

    reward: float
    """`accuracy + format_weight * format`."""
    accuracy: float
    """Exact match, or MRA for `numeric`, or the share of the points that lie in the mask."""
    format: float
    """1 if the reply ends in its only `<answer>` block and that holds one answer, else 0."""
    mra: float | None
    """Mean Relative Accuracy for `count` and `numeric`, else None."""
    parsed: str
    """The answer that was read, empty if there was none."""

    @property
    def is_success(self) -> bool:
        """Whether the accuracy is full."""
        return self.accuracy == 1


def score(
    reply: str,
    *,
    answer: str,
    answer_type: str,
    options: Sequence[str] | None = (),
    format_weight: float = 0.0,
    convention: str = "unit",
    image_size: Sequence[int] | None = None,
    question: str = "",
    strict: bool = False,
) -> Score:
    """Score a model's reply. Bad text scores 0 and never raises.

    `answer` is a whole number for `count`, "yes" or "no" for `yesno`, a letter for `choice`,
    metres for `numeric` (square metres if `question` asks for those), and the result of
    `points.encode_truth` for `points`. `options` are the texts of choices A, B and so on.
    `convention` says how the reply writes points, and
    `image_size` is the (width, height) that the model saw, by default the mask's.
    `question` helps to tell the answer from other figures. `strict` reads only the `<answer>`
    block. A `Reply` that is `truncated` scores only what it had committed to.

    Raises:
        TypeError: the reply is not text.
        ValueError: any other argument is bad.
    """
    check_choice("answer_type", answer_type, ANSWER_TYPES)
    check_choice("convention", convention, CONVENTIONS)
    if not (isinstance(format_weight, Real) and 0 <= format_weight < math.inf):
        raise ValueError(
            f"format_weight must be a number of at least 0, not {brief(format_weight)}"
        )
    texts = _checked_options(options) if answer_type == "choice" else ()
    truth = clean_answer(answer, answer_type, texts)

    def judge(text: str) -> Score:
        """The score of a text, with a format of 1 if an answer can be read in it."""
        if answer_type == "points":
            return _judge_points(text, truth, convention, image_size)
        return _judge(reading.read(text, answer_type, texts, question or ""), truth, answer_type)

    block = answer_block(reply)
    verdict = judge(block if strict else reply)
    in_format = float(
        verdict.format and ends_in_answer_block(reply) and (strict or judge(block).format)
    )
    reward = verdict.accuracy + float(format_weight) * in_format
    return Score(reward, verdict.accuracy, in_format, verdict.mra, verdict.parsed)


def clean_answer(answer: object, answer_type: str, options: Sequence[str] | None = ()) -> str:
    """A truth as people spell it ("Yes.", " B) ", "3.", "150 cm") in its plain form.

    Raises ValueError unless it is one answer of its type and nothing else.
    """
    check_choice("answer_type", answer_type, ANSWER_TYPES)
    text = str(answer).strip()
    if answer_type == "points":
        return text
    texts = _checked_options(options) if answer_type == "choice" else ()
    if answer_type == "choice" and len(text) == 1 and text.upper() in option_letters(texts):
        return text.upper()
    is_decimal = answer_type in ("count", "numeric") and _DECIMAL.fullmatch(text)
    value = Fraction(text) if is_decimal else reading.read_truth(text, answer_type, texts)
    if isinstance(value, str):
        return value
    if value is not None and value >= 0:
        if answer_type == "numeric":
            return text.removesuffix(".") if is_decimal else _written(value)
        if value.denominator == 1:
            return str(value)
    expected = {
        "count": "a whole number of at least 0",
        "numeric": "a number of at least 0",
        "yesno": "one of 'yes', 'no'",
        "choice": f"one of {', '.join(map(repr, option_letters(texts)))}",
    }
    raise ValueError(f"a {answer_type} answer must be {expected[answer_type]}, not {brief(text)}")


def _mean_relative_accuracy(prediction: Fraction | None, truth: Fraction) -> float:
    """Fractions keep it exact at the thresholds, where floats would fall on either side."""
    if prediction is None:
        return 0.0
    if truth == 0:
        return float(prediction == 0)
    error = abs(prediction - truth) / truth
    return sum(error < tolerance for tolerance in _TOLERANCES) / len(_TOLERANCES)


def _judge(value: reading.Value, truth: str, answer_type: str) -> Score:
    if isinstance(value, str) or answer_type in ("yesno", "choice"):
        accuracy, mra, parsed = float(value == truth), None, str(value or "")
    else:
        mra, parsed = _mean_relative_accuracy(value, Fraction(truth)), _written(value)
        accuracy = mra if answer_type == "numeric" else float(value == Fraction(truth))
    return Score(accuracy, accuracy, value is not None, mra, parsed)


def _judge_points(reply: str, answer: str, convention: str, size: Sequence[int] | None) -> Score:
    mask = decode_truth(answer).mask
    points = given_points(reply, convention, mask.shape[::-1] if size is None else size)
    readable = [point for point in points if point is not None]
    parsed = format_points(readable, extra_decimals=1) if readable else ""
    accuracy = share_in_mask(points, mask)
    return Score(accuracy, accuracy, bool(points) and None not in points, None, parsed)


def _checked_options(options: Sequence[str] | None) -> tuple[str, ...]:
    if options is None:  # What a table holds for a row that has no options.
        return ()
    if isinstance(options, Iterable) and not isinstance(options, str):
        texts = tuple(options)
        if len(texts) <= 26 and all(isinstance(text, str) and text.strip() for text in texts):
            return texts
    raise ValueError(
        f"options must be a list of at most 26 non-empty strings, not {brief(options)}"
    )


def _written(number: Fraction | None) -> str:
    return "" if number is None else f"{float(number):.12g}"

"""The coordinate pairs of a reply, well-formed or not."""

import re

from groundgym.rewards.reading import cues
from groundgym.rewards.reading.marks import find_marks, without_json_commentary
from groundgym.rewards.reading.text import plain_text, without_reasoning

Pair = tuple[float, float]

_NUMBER = r"[-+]?(?:\d++(?:\.\d++)?+|\.\d++)(?:e[-+]?\d++)?+"
_LOOSE_NUMBER = re.compile(rf"(?<![\w.]){_NUMBER}")
_PAIR = re.compile(rf"""\s?["']?({_NUMBER})\.?["']?\s?,\s?["']?({_NUMBER})\.?["']?,?\s?""")
_NAMED = rf"""\b([xy])\d{{0,4}}["']? ?[:=] ?["']?({_NUMBER})"""
_NAMED_VALUE = re.compile(_NAMED)
_ATTEMPT = re.compile(
    rf"""(?P<named>{_NAMED}(?:["']?(?:,| and)?\s?["']?{_NAMED})?)"""
    r"""|[(\[](?!\s?["']?[xy]\d{0,4}["']? ?[:=])(?P<bracketed>[^()\[\]{}]*+)(?:[)\]]|(?P<cut>\Z))"""
    rf"|(?<![\w.])(?P<loose>{_NUMBER}(?:, ?{_NUMBER})++)"
)
_LABEL = re.compile(r"\banswer(?::| is\b)")
_FINAL_LABEL = re.compile(r"\bfinal (?:answer|points?)\b")
_COORDS = re.compile(r"""coords ?= ?["']([^"'<>]*+)(["'])?""")
_FINISHED = re.compile(
    rf"(?:{_LABEL.pattern}|{_FINAL_LABEL.pattern}).{{0,2000}}?[)\]>](?:\.|\n(?![-(\[]))"
    r"|\A\[\s?[(\[{][^<]{0,2000}?[)\]}],?\s?\]"
)
_MAX_COORDINATE = 1e12


def read_pairs(reply: str, *, y_first: bool) -> list[Pair | None]:
    """The pairs from a reply's conclusion on, as (x, y), with None for each malformed one."""
    text = _COORDS.sub(_as_named_pairs, without_reasoning(reply))
    text = without_json_commentary(plain_text(text)).lower()
    if getattr(reply, "truncated", False) and not _is_committed(text):
        return []
    attempts = [
        (found.start(), pair)
        for found in _ATTEMPT.finditer(text)
        for pair in _pairs_in(found, y_first)
    ]
    if not attempts:
        return []
    start = _conclusion_start(text, last_pair=attempts[-1][0])
    return [pair for place, pair in attempts if place >= start]


def _as_named_pairs(coords: re.Match[str]) -> str:
    """Molmo2 writes a picture's number, then "id x y" for each of its points."""
    pairs = []
    for picture in re.split("[\t;:,]", coords[1]):
        values = picture.split()[1:]
        triples = [values[start : start + 3] for start in range(0, len(values), 3)]
        is_whole = coords[2] and len(values) % 3 == 0
        pairs += [f"x={triple[1]} y={triple[2]}" if is_whole else "(0,)" for triple in triples]
    return " ; ".join(pairs)


def _is_committed(text: str) -> bool:
    """Whether a reply that was cut off had closed its list of points."""
    marks = list(find_marks(text, json_fields=False))
    return marks[-1].is_closed if marks else bool(_FINISHED.search(text))


def _conclusion_start(text: str, last_pair: int) -> int:
    """Points before it are working. All later ones count, so a second answer is not free."""
    if mark := next(find_marks(text, json_fields=False), None):
        return mark.start
    if label := _FINAL_LABEL.search(text, 0, last_pair) or _LABEL.search(text, 0, last_pair):
        return label.start()
    inferences = cues.INFERENCE.finditer(text, 0, last_pair)
    return max((found.start() for found in inferences if found[0][0].isalpha()), default=0)


def _pairs_in(found: re.Match[str], y_first: bool) -> list[Pair | None]:
    if found["named"]:
        values = dict(_NAMED_VALUE.findall(found["named"]))
        return [_pair(values["x"], values["y"]) if len(values) == 2 else None]
    inside = found["loose"] or found["bracketed"]
    if found["cut"] is None and (pair := _PAIR.fullmatch(inside)):
        return [_pair(pair[2], pair[1]) if y_first else _pair(pair[1], pair[2])]
    # A box, a triple or "(0.5, nan)" is an attempt at points. "(point 1)" is not.
    count = len(_LOOSE_NUMBER.findall(inside))
    return [None] * max(count // 2, bool(count and "," in inside))


def _pair(x: str, y: str) -> Pair | None:
    pair = float(x), float(y)
    return pair if max(map(abs, pair)) < _MAX_COORDINATE else None

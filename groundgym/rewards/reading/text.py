"""A reply as plain text: no reasoning blocks, no typography, no markdown and no LaTeX."""

import re
import unicodedata

from groundgym.rewards.reasoning import split_reasoning

MAX_REPLY_CHARS = 1 << 22
MENTION = "§"
"""Stands for a candidate answer in the text that the rules see. Removed from replies."""

_SPECIAL_TOKEN = re.compile(
    r"<[|\uff5c](?!\w{3,5}_of_box)[\w\u2581]{1,30}[|\uff5c]?>|<\w{1,30}\|>|</s>|<end_of_\w{1,12}>"
    r"|<(?:\w{1,12}:)?eos>|<pad>|</?(?:response|output)>|\[END FINAL RESPONSE\]"
)
# The answer format of Q-Spatial Bench, which models trained on it keep to.
_SCALAR = re.compile(
    r"\\{1,2}scalar ?\{([^{}]{0,80}+)\}"
    r"(?:[\s$,~\\]{0,8}distance\\?_unit ?\{((?:[^{}]|\{[^{}]{0,40}+\}){0,80}+)\})?"
)

# Each plain spelling, with the characters and the LaTeX commands that come down to it.
_SPELLINGS = {
    " - ": "\N{EM DASH}",
    "-": "\N{MINUS SIGN}",
    "- ": "•",
    "'": "\N{LEFT SINGLE QUOTATION MARK} \N{RIGHT SINGLE QUOTATION MARK} \N{PRIME}",
    '"': "\N{LEFT DOUBLE QUOTATION MARK} \N{RIGHT DOUBLE QUOTATION MARK} \N{DOUBLE PRIME}",
    ".": "\N{ARABIC DECIMAL SEPARATOR}",
    ". ": "\N{IDEOGRAPHIC FULL STOP}",
    ", ": "\N{IDEOGRAPHIC COMMA}",
    "~": "\N{WAVE DASH} sim",
    " x ": "\N{MULTIPLICATION SIGN} \N{MIDDLE DOT} times cdot",
    " x pi": "pi",
    " / ": "div",
    " frac ": "frac",
    " sqrt ": "√ sqrt",
    " +/- ": "± pm",
    " = ": "≈ approx simeq",
    "<": "lt",
    ">": "gt",
    "<=": "≤ le leq",
    ">=": "≥ ge geq",
    " not ": "≠ ne neq",
    " or ": "lor vee",
    " to ": "to",
    " so ": "∴ therefore",
    " -> ": "→ ⇒ ⟶ ➔ rightarrow Rightarrow longrightarrow implies",
    r"\boxed": "boxed fbox",
    "\n": "n",
    " ": MENTION,
}
_SYMBOLS = {symbol: plain for plain, symbols in _SPELLINGS.items() for symbol in symbols.split()}
_LATEX_COMMAND = re.compile(r"\\([A-Za-z]++|[,;:! ()\[\]\\])")
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE | re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"\\[dt]?frac\{(\d{1,9})\}\{(\d{1,9})\}", " \\1\N{FRACTION SLASH}\\2"),
        (r"\\to(?= ?\\text)", " -> "),
        (r"\\(?:text|math|operatorname)[a-z]{0,6} ?\{([^{}]{0,200}+)\}", r" \1 "),
        (r"(?<=\d)\{([,.])\}", r"\1"),
        (r"~~[^~\n]{1,200}+~~", " "),  # Struck out.
        (r"(?<=[\d)]) ?\* ?(?=[\d(])", " x "),
        (r"^ {0,8}[*+] ", "- "),
        (r"^(?:```[a-z]{0,12}$|#{1,6} |> (?!\d))", ""),
        (r"[*`$]++|(?<![a-z0-9])_++|_{1,3}(?![a-z0-9_])", ""),
        (r"</?(?:b|i|u|p|em|strong|code|span|div|li|ul|ol)>", " "),
        (r"<br ?/?>", "\n"),
        (r"\bscalar:? ([\d.]{1,20}+),? distance_unit:?", r"\1"),
        (r"\b(approx|vs|i\.e|e\.g)\.", r"\1"),
    )
]
_LAYOUT = [
    (re.compile(pattern, re.IGNORECASE | re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"[^\S\n]{2,}|[^\S\n ]", " "),
        (r" \n\s*+|\n\s++", "\n"),
        (r"^((?:final )?answer|conclusion|total)$", r"\1:"),  # A heading labels the next line.
        (r"(?<=[:=])\n(?!- |\d{1,2}[.)] )|\n(?==)", " "),
    )
]


def without_reasoning(reply: str) -> str:
    """The part of a reply that is addressed to the user."""
    if not isinstance(reply, str):
        raise TypeError(f"a reply must be text, not {type(reply).__name__}")
    if len(reply) > MAX_REPLY_CHARS:
        return ""
    return _SPECIAL_TOKEN.sub(" ", split_reasoning(reply)[1])


def plain_text(reply: str) -> str:
    """What a reply says to the user, with single spaces and one spelling for each symbol."""
    text = without_reasoning(reply)
    if not text.isascii():
        # A character at a time, as normalising a long run of accents takes quadratic time.
        text = text.translate({ord(char): _folded(char) for char in set(text)})
    if text.isalnum():  # The usual reply, with nothing to rewrite.
        return text
    # A single \scalar marks the answer. Several are lengths like any others.
    text = _SCALAR.sub(r"\\boxed{\1 \2}" if text.count("\\scalar") == 1 else r"\1 \2", text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    text = _LATEX_COMMAND.sub(lambda command: _SYMBOLS.get(command[1], " "), text)
    for pattern, replacement in _LAYOUT:
        text = pattern.sub(replacement, text)
    return text.strip()


def _folded(char: str) -> str:
    if char.isascii():
        return char
    if char in _SYMBOLS:
        return _SYMBOLS[char]
    category = unicodedata.category(char)
    if category == "Nd":
        return str(unicodedata.digit(char))
    if category == "Pd":
        return "-"
    if category == "Cf":  # Invisible. A space, so that it cannot fuse two numbers into one.
        return " "
    form = unicodedata.decomposition(char).partition(" ")[0]
    plain = unicodedata.normalize("NFKC", char)
    if form == "<fraction>":
        return f" {plain}"
    if form in ("<super>", "<sub>"):
        return f"^{plain}"
    return plain if plain.isascii() else char

"""Choices between ways to face or to move, which a reply may put in its own words."""

import re
from collections.abc import Sequence

from groundgym.rewards.reading.choices import Choices

HEADING = r"(?:toward|away from) the camera|left|right"
MOTION = r"(?:moved|turned|tilted) (?:left|right|up|down|forward|backward)"
_VIEWER = r"(?:the (?:camera|viewer)|us|me)\b(?!')"
_WAY = r" (?:to (?:the|its) )?(left|right|up|down)(?:wards?)?\b"


class _Reworded(Choices):
    rewordings: Sequence[tuple[str, str]]
    """Patterns, each with the options' own words for it."""

    def prepare(self, text: str) -> str:
        text = super().prepare(text)
        for pattern, plain in self.rewordings:
            text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
        return text


class Headings(_Reworded):
    rewordings = (
        (rf"\b(?:fac(?:es|ing)|towards?) {_VIEWER}|^towards?(?=\.?$)", "toward the camera"),
        (rf"\baway(?: from {_VIEWER})?(?! from)\b", "away from the camera"),
        # In other choices, what follows "facing" is only a reference.
        (r"\bfacing (?=(?:the )?(?:left|right|toward|away))", "turned "),
    )


class Motions(_Reworded):
    rewordings = (
        (r"\bmov(?:e[sd]?|ing) (?:forwards?|ahead)\b", "moved forward"),
        (r"\bmov(?:e[sd]?|ing) back(?:wards?)?\b", "moved backward"),
        (rf"\bmov(?:e[sd]?|ing){_WAY}", r"moved \1"),
        (rf"\b(?:turn(?:s|ed|ing)?|pan(?:s|ned|ning)?|rotat(?:e[sd]?|ing)){_WAY}", r"turned \1"),
        (rf"\b(?:tilt(?:s|ed|ing)?|turned(?= up| down)){_WAY}", r"tilted \1"),
    )

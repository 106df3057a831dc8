"""Choices between ways to face, which a reply may put in its own words."""

import re

from groundgym.rewards.reading.choices import Choices

HEADING = r"(?:toward|away from) the camera|left|right"
_VIEWER = r"(?:the (?:camera|viewer)|us|me)\b(?!')"
_REWORDINGS = (
    (rf"\b(?:fac(?:es|ing)|towards?) {_VIEWER}|^towards?(?=\.?$)", "toward the camera"),
    (rf"\baway(?: from {_VIEWER})?(?! from)\b", "away from the camera"),
    # In other choices, what follows "facing" is only a reference.
    (r"\bfacing (?=(?:the )?(?:left|right|toward|away))", "turned "),
)


class Headings(Choices):
    def prepare(self, text: str) -> str:
        text = super().prepare(text)
        for pattern, plain in _REWORDINGS:
            text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
        return text

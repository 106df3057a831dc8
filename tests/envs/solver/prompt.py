"""A prompt taken apart: its definitions, its frame, the question, the options and how to reply."""

import re

from tests.envs.solver.refusal import require
from tests.envs.solver.words import Skeleton

_FRAME_CUES = r"point of view|perspective|'s view|\bwall\b|room's|\bjudge|directions from"
_FRAME = re.compile(rf"(?i)[^.?]*(?:{_FRAME_CUES})[^.?]*\. ")
_LETTER = r" \(([A-Z])\) "
_LIST = re.compile(r"(?<=[.?]) [A-Z][a-z ]+: ([\w, -]+ or [\w -]+)\.$")
_NEGATION = r"\b(?:not|never|neither|except)\b|\b(?:is|are|does|do)n't"


class Prompt:
    def __init__(self, text):
        found = re.fullmatch(r"(?:(.*)\n)?(.*?)\s(Answer (?:with|yes) .*)", text)
        require(found, "cannot find the question and how to answer it")
        self.definitions, question, self.instruction = (part or "" for part in found.groups())
        self.frame = None
        if frame := _FRAME.match(question):
            self.frame, question = Skeleton(frame[0]), question[frame.end() :]
        self._is_lettered = not _LIST.search(question)
        question, self._replies = _split_options(question)
        self.question = Skeleton(question)
        require(not self.question.says(_NEGATION), "cannot read a negation")

    @property
    def options(self):
        return list(self._replies)

    def choose(self, option):
        """The reply that picks an option: its letter, or its words where it has none."""
        require(option in self._replies, f"{option} is not among the options")
        reply = self._replies[option]
        require(("letter" in self.instruction) == self._is_lettered, "the reply's form is unclear")
        return reply

    def defined(self, pattern, what):
        """The match of a definition that the answer relies on."""
        found = re.search(pattern, self.definitions, re.IGNORECASE)
        require(found, f"the prompt does not define {what}")
        return found

    def point(self, column, row, width, height):
        """The reply that points at a pixel, after the instruction's example and on its scale."""
        found = re.search(
            r"such as (.+), where .*(?:0 to (\d+)|in pixels), from the (?:left|top)",
            self.instruction,
        )
        require(found, "cannot read how to point")
        across, down = (int(found[2]),) * 2 if found[2] else (width, height)
        at = {"x": (column + 0.5) / width * across, "y": (row + 0.5) / height * down}
        return re.sub(r"(?i)\b([xy])\d?\b(?!=)", lambda m: f"{at[m[1].lower()]:.4f}", found[1])


def _split_options(question):
    """The question alone, and the reply that each option takes."""
    if found := _LIST.search(question):
        question, options = question[: found.start()], re.split(", | or ", found[1])
        replies = options
    else:
        question, *rest = re.split(_LETTER, question)
        replies, options = rest[::2], rest[1::2]
    require(len(set(options)) == len(options), "two options are the same")
    return question, dict(zip(options, replies, strict=True))

"""The sentences that ask which of two marks is nearer."""

from dataclasses import dataclass
from typing import Any

from groundgym.envs.questions.marks import Mark
from groundgym.envs.questions.wordings.voice import Voice, Wordings

# Familiar, and novel.
_RELATIONS = {
    "nearer": (
        (
            "closer to",
            "nearer to",
            "less far from",
            "less remote from",
            "at a shorter distance from",
        ),
        ("less distant from",),
    ),
    "farther": (
        (
            "farther from",
            "further from",
            "farther away from",
            "more remote from",
            "at a greater distance from",
        ),
        ("more distant from",),
    ),
}
_POINTS = (
    ("", "Each mark stands for the surface at its center.", "A mark means the spot at its center."),
    ("Go by the surface under the middle of each mark.",),
)


@dataclass(frozen=True)
class Called:
    """A mark in a sentence, such as "point A" or "the red dot". `:short` gives any label alone."""

    mark: Mark

    def __format__(self, spec: str) -> str:
        label, color, shape = self.mark.label, self.mark.color, self.mark.shape
        if label and spec == "short":
            return label
        if shape == "box":
            return f"the object in {f'rectangle {label}' if label else f'the {color} rectangle'}"
        return f"point {label}" if label else f"the {color} {shape}"


class DepthWordings(Wordings):
    """`{nearer}` is the relation that is asked, and `{object}` the kind of thing that is marked."""

    def template(self, voice: Voice, query: Any) -> str:
        question = super().template(voice, query)
        question = question.replace("{nearer}", voice.pick(*_RELATIONS[query.relation]))
        note = "" if query.first.shape == "box" else voice.pick(*_POINTS)
        return f"{note}\n{question}".lstrip()

    def slots(self, query: Any) -> dict[str, Any]:
        kind = "object" if query.first.shape == "box" else "point"
        return {"first": Called(query.first), "second": Called(query.second), "object": kind}


DEPTH_ORDER = DepthWordings(
    familiar=(
        "Which is {nearer} the camera, {first} or {second}?",
        "Which marked {object} is {nearer} the camera: {first:short} or {second:short}?",
        "Which {object} is {nearer} the camera, {first:short} or {second:short}?",
        "Name the one {nearer} the camera: {first:short} or {second:short}.",
        "Of {first} and {second}, which is {nearer} the camera?",
        "Look at {first} and {second}. Which one is {nearer} the camera?",
        "Which {object} is {nearer} the camera taking this {view}, {first} or {second}?",
        "Is {first} or {second} {nearer} the camera?",
        "Tell me which lies {nearer} the viewer, {first} or {second}.",
        "Compare {first} with {second}. Which is {nearer} the camera?",
        "In this {view}, which is {nearer} you, {first} or {second}?",
        "See the marks. Which {object} is {nearer} the camera, {first:short} or {second:short}?",
        "Judging by depth, is {first} or {second} {nearer} the viewer?",
        "Between {first} and {second}, which sits {nearer} the lens?",
        "Find {first} and {second}, and say which is {nearer} the camera.",
        "If you stood where the camera is, which would be {nearer} you, {first} or {second}?",
        "In the real room, which is {nearer} the photographer, {first} or {second}?",
        "Quick question: which is {nearer} the camera, {first:short} or {second:short}?",
        "I marked {first} and {second}. Can you tell which of them is {nearer} the camera?",
        "A robot sees this {view}. Which is {nearer} its camera, {first} or {second}?",
    ),
    novel=(
        "Decide whether {first} or {second} is situated {nearer} the observer.",
        "Which would a rangefinder report as {nearer} the camera: {first:short} or {second:short}?",
        "My roommate and I disagree over {first} and {second}. Which is {nearer} the camera?",
        "Weigh up {first} against {second}, then name the one {nearer} the viewpoint.",
        "Single out whichever is truly {nearer} the observer: {first:short} or {second:short}.",
    ),
)

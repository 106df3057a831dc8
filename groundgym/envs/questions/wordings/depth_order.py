"""The sentences that ask which of two marks is nearer."""

from typing import Any

from groundgym.envs.questions.marks import Mark
from groundgym.envs.questions.wordings.voice import Voice, Wordings

# Familiar, and novel.
_RELATIONS = {
    "nearer": (("closer to", "nearer to"), ("less distant from",)),
    "farther": (("farther from", "further from", "farther away from"), ("more distant from",)),
}
_POINTS = (
    ("", "Each mark stands for the surface at its center.", "A mark means the spot at its center."),
    ("Go by the surface under the middle of each mark.",),
)


def called(mark: Mark) -> str:
    """As in "point A", "the red dot" or "the object in box 1"."""
    if mark.shape == "box":
        return (
            f"the object in box {mark.label}"
            if mark.label
            else f"the object in the {mark.color} box"
        )
    return f"point {mark.label}" if mark.label else f"the {mark.color} {mark.shape}"


class DepthWordings(Wordings):
    """`{nearer}` is the relation that is asked, and `{either}` the two marks in short."""

    def template(self, voice: Voice, query: Any) -> str:
        question = super().template(voice, query)
        question = question.replace("{nearer}", voice.pick(*_RELATIONS[query.relation]))
        return (
            question
            if query.first.shape == "box"
            else f"{voice.pick(*_POINTS)}\n{question}".lstrip()
        )

    def slots(self, query: Any) -> dict[str, Any]:
        first, second = called(query.first), called(query.second)
        return {
            "first": first,
            "second": second,
            "either": " or ".join(query.options) if query.first.label else f"{first} or {second}",
            "kind": "object" if query.first.shape == "box" else "point",
        }


DEPTH_ORDER = DepthWordings(
    familiar=(
        "Which is {nearer} the camera, {first} or {second}?",
        "Which marked {kind} is {nearer} the camera: {either}?",
        "Which {kind} is {nearer} the camera, {either}?",
        "Pick the one {nearer} the camera: {either}.",
        "Of {first} and {second}, which is {nearer} the camera?",
        "Look at {first} and {second}. Which one is {nearer} the camera?",
        "Which {kind} is {nearer} the camera taking this {view}, {first} or {second}?",
        "Is {first} or {second} {nearer} the camera?",
        "Tell me which lies {nearer} the viewer, {first} or {second}.",
        "Compare {first} with {second}. Which is {nearer} the camera?",
        "In this {view}, which is {nearer} you, {first} or {second}?",
        "Some {kind}s are marked on the {view}. Which is {nearer} the camera, {either}?",
        "Judging by depth, is {first} or {second} {nearer} the viewer?",
        "Between {first} and {second}, which sits {nearer} the lens?",
        "Find {first} and {second}, and say which is {nearer} the camera.",
        "If you stood where the camera is, which would be {nearer} you, {first} or {second}?",
        "In the real room, which is {nearer} the photographer, {first} or {second}?",
        "Quick question: which is {nearer} the camera here, {either}?",
        "I marked {first} and {second}. Can you tell which of them is {nearer} the camera?",
        "A robot sees this {view}. Which is {nearer} its camera, {first} or {second}?",
    ),
    novel=(
        "Decide whether {first} or {second} is situated {nearer} the observer.",
        "Which of these two would a rangefinder report as {nearer} the camera: {either}?",
        "My roommate and I disagree over {first} and {second}. Which is {nearer} the camera?",
        "Weigh up {first} against {second}, then name the one {nearer} the viewpoint.",
        "Considering the scene in 3D, single out whichever is {nearer} the observer: {either}.",
    ),
)

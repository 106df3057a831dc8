"""The sentences that ask which mark of a second view matches that of the first."""

from typing import Any

from groundgym.envs.questions.wordings.depth_order import Called
from groundgym.envs.questions.wordings.voice import Wordings


class MatchWordings(Wordings):
    def slots(self, query: Any) -> dict[str, Any]:
        return {"source": Called(query.source)}


CORRESPONDENCE = MatchWordings(
    familiar=(
        "Which mark in the second frame is on the same spot as {source} in the first?",
        "Which point in the second frame corresponds to {source} in the first frame?",
        "Match {source} in the first frame to a mark in the second.",
        "The first frame has {source} on it. Which mark in the second frame is the same place?",
        "Find {source} in the first frame. Where is that spot in the second?",
        "Where does {source} of the first frame appear in the second?",
        "Which mark of the second image shows the same physical point as {source} in the first?",
        "Look at {source} in the first image. Which point in the second image matches it?",
        "The camera moved. Which mark in the second frame is on the spot that had {source}?",
        "Track {source} from the first frame to the second. Which mark is it?",
        "Tell me which mark in the second picture is the counterpart of {source} in the first.",
        "In the first view, {source} is the reference. Which mark in the second view is the same?",
        "Pick the mark in the second frame that lies on the surface point under {source}.",
        "Which mark in the second frame is at the same place in the room as {source}?",
        "Same spot as {source} of the first frame, in the second?",
        "If you put a sticker at {source}, which mark would it be under in the second frame?",
        "Can you tell which of the second frame's marks is {source} seen from another angle?",
        "Quick question: which mark in the second frame matches {source} in the first?",
        "I marked {source} on my first photo. Which mark on the second is that spot?",
        "A robot sees {source} in the first frame, and then moves. Which mark is it in the second?",
    ),
    novel=(
        "Single out the mark in the second shot that coincides in 3D with {source} in the first.",
        "Whereabouts has {source} of the first shot ended up in the second?",
        "My roommate drew {source}. Which mark on the second frame denotes that location?",
        "Re-identify {source} from the first frame among the marks of the second.",
        "Study {source} in the first frame, then decide which mark in the second is its twin.",
    ),
    note="Each mark stands for the surface at its center.",
)

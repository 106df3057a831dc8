"""The sentences that ask for a point on a named thing."""

from typing import Any

from groundgym.envs.questions.wordings.voice import Voice, Wordings
from groundgym.rewards import point_instruction

# Familiar, and novel.
_RULES = (
    ("One point on a visible part of it is enough.", "Each point must lie on the thing itself."),
    ("Any part of it that shows will do.",),
)


class LocateWordings(Wordings):
    def template(self, voice: Voice, query: Any) -> str:
        return f"{super().template(voice, query)} {voice.pick(*_RULES)} {{how_to_point}}"

    def slots(self, query: Any) -> dict[str, Any]:
        return {"target": query.target, "how_to_point": point_instruction(query.convention)}


LOCATE = LocateWordings(
    familiar=(
        "Point to the {target}.",
        "Where is the {target}?",
        "Locate the {target}.",
        "Find the {target} in this {view}.",
        "Point at the {target}.",
        "Show me the {target}.",
        "Mark the {target}.",
        "Pinpoint the {target} in the {view}.",
        "Give the position of the {target}.",
        "Click on the {target}.",
        "Can you point out the {target}?",
        "Where in the {view} does the {target} appear?",
        "Identify the {target} and give its coordinates.",
        "Look around the room and indicate the {target}.",
        "I can't find the {target}. Where is it?",
        "Tell me where the {target} is.",
        "If you had to touch the {target}, where would you put your finger?",
        "Quick question: where's the {target}?",
        "I'm tidying up. Please select the {target}.",
        "A robot needs to reach the {target}. Where should it aim?",
    ),
    novel=(
        "Drop a pin on the {target}.",
        "Whereabouts is the {target} to be seen?",
        "My roommate is hunting for the {target}. Flag it.",
        "Scan the {view} and single out the {target}.",
        "Aim a laser at the {target}.",
    ),
)

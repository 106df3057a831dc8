"""A room query as a sentence."""

from typing import Any

from groundgym.envs.questions.rooms.query import SIDES
from groundgym.rewards import point_instruction

_PHRASES = {"left": "to the left of", "right": "to the right of", "front": "in front of"}


def text(task: str, query: Any) -> str:
    phrase = f"{_PHRASES.get(query.relation, query.relation)} the {query.anchor}"
    surface = "the floor" if query.on_floor else "the same surface"
    if task == "configuration":
        return f"{_frame(query)} Is the {query.subject} {phrase}?"
    if task == "compatibility":
        return (
            f"{_frame(query)} Can the {query.subject} fit directly {phrase}, right next to it? "
            f"It must stand wholly on {surface}, and nothing else may be moved."
        )
    return (
        f"{_frame(query)} Point to vacant space {phrase}, on {surface} and within "
        f"{100 * query.reach_m:.0f} cm of it. {point_instruction(query.convention)}"
    )


def _frame(query: Any) -> str:
    if query.relation not in SIDES:
        return "Use the room's directions: above is higher up and below is lower down."
    sideways = query.relation in ("left", "right")
    if query.frame == "camera":
        gloss = "" if sideways else ": in front is nearer to the camera and behind is farther"
        return f"Use the camera's point of view{gloss}."
    if query.frame == "world":
        gloss = "" if sideways else ": behind is nearer to that wall and in front is farther"
        return f"Use the room's directions, as if squarely facing the {query.wall} wall{gloss}."
    gloss = "left and right are its own" if sideways else "in front is the way it faces"
    return f"Use the {query.anchor}'s point of view: {gloss}."

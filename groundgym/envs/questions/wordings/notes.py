"""The definitions that come before a question: only those that it relies on."""

from collections.abc import Iterator
from typing import Any

from groundgym.envs.questions.wordings.voice import Voice, Wordings, leaves
from groundgym.scenes.rooms import Room
from groundgym.scenes.rooms.room import FLOORS
from groundgym.scenes.scene import SIZE_BOUNDARY_M, Scene

_LIKE_FURNITURE = (None, "brown", "gray")  # Colours that do not tell an object from a stand.


def notes(
    wordings: Wordings, query: Any, voice: Voice, scene: Any, *, video: bool, furnished: bool
) -> Iterator[str]:
    """For a query that `voice` has said. `furnished` is whether such a scene may have stands."""
    described = [leaf for leaf in leaves(query) if isinstance(leaf, dict)]
    described = described if isinstance(scene, Scene) else []
    has_size = any("size" in each for each in described)
    if video:
        yield "The frames are a video, in order, of one scene in which only the camera moves."
    if has_size or wordings.needs_scale:
        tile_m = FLOORS[scene.floor].pattern_size_m if isinstance(scene, Room) else 1
        yield f"Each floor tile is {tile_m:g} m wide."
    if has_size:
        small, large = voice.word("small").capitalize(), voice.word("large")
        yield f"{small} means under {SIZE_BOUNDARY_M:g} m wide, and {large} means over."
    if {voice.word(e["material"]) for e in described if "material" in e} - {"shiny", "matte"}:
        yield "Metal is shiny and rubber is matte."
    if furnished and any(each.get("color") in _LIKE_FURNITURE for each in described):
        yield "Stands, tables, steps and shelves are not counted as objects."
    if voice.relations & {"left", "right"}:
        yield "Left and right are as the camera sees them."
    if voice.relations & {"front", "behind"}:
        yield "In front means nearer to the camera, and behind means farther from it."
    if wordings.note:
        yield wordings.note

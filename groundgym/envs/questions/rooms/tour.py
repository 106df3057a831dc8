"""A room as the frames of a walk saw it, on which the tabletop's video queries are solved."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from groundgym.envs.questions.rooms.view import View
from groundgym.envs.questions.rooms.wording import FLOOR_THINGS
from groundgym.envs.questions.tabletop.words import Description
from groundgym.scenes.camera import Camera
from groundgym.scenes.primitives import Vec3
from groundgym.scenes.rooms import Room
from groundgym.scenes.rooms.layout import lookalikes

if TYPE_CHECKING:
    from groundgym.renderers import Render


class Centered(NamedTuple):
    """A room's object, whose position is its centre as on the tabletop, and not its base."""

    id: int
    position_m: Vec3

    @property
    def center_m(self) -> Vec3:
        return self.position_m


class Tour:
    """A description is an item's name, as its "shape". `pixels` are by frame and by id."""

    def __init__(self, room: Room, cameras: Sequence[Camera], frames: "Render") -> None:
        self.pixels, self._things = frames.visible_pixels(), room.objects
        self.views = [View(room, camera, frames[n]) for n, camera in enumerate(cameras)]
        self._groups: dict[str, list[Centered] | None] = {}

    def group(self, description: Description) -> list[Centered] | None:
        """The objects that fit, or None unless each is plain to see and no other could be meant."""
        name = description["shape"]
        if name not in self._groups:
            alike = [thing for thing in self._things if thing.name in lookalikes(name)]
            is_clear = all(
                thing.name == name and any(view.shows(thing) for view in self.views)
                for thing in alike
            )
            self._groups[name] = [Centered(t.id, t.center_m) for t in alike] if is_clear else None
        return self._groups[name]

    def named(self, *names: Description) -> list[Centered] | None:
        """The object for each name, or None unless each fits just one."""
        found = [group[0] for name in names if (group := self.group(name)) and len(group) == 1]
        return found if len(found) == len(names) else None

    def entrance(self, thing_id: int) -> int | None:
        """The first frame that has any of an object, or None unless that one shows it plainly."""
        frame = next(n for n, pixels in enumerate(self.pixels) if thing_id in pixels)
        return frame if self.views[frame].shows(self._things[thing_id]) else None

    def descriptions(self) -> list[Description]:
        return [{"shape": name} for name in FLOOR_THINGS]

    def names(self) -> list[Description]:
        return [name for name in self.descriptions() if self.named(name)]

"""The parts of a question, which a type declares so that the audit can leave each one out.

A query is a frozen dataclass with a field for each part, and a `solve` that works on any scene.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from groundgym.scenes.primitives import Vec3


class Thing(Protocol):
    """An object of any kind of scene."""

    @property
    def id(self) -> int: ...

    @property
    def center_m(self) -> Vec3: ...


class Seen(Protocol):
    """A scene as its cameras saw it, which is all that a query is solved on."""

    def names(self) -> Iterable[Any]:
        """A name for each object that a question could name."""

    def descriptions(self) -> Iterable[Any]:
        """Each description of a group that a question could use."""

    def group(self, description: Any) -> Sequence[Thing] | None:
        """The visible objects that a name or a description fits."""


@dataclass(frozen=True, slots=True)
class Solution:
    """An answer, the objects that it rests on, and what else is worth recording."""

    answer: str
    objects: Sequence[Thing]
    metadata: dict[str, Any] = field(default_factory=dict)


class Query(Protocol):
    """A question without its wording, which can be put to any scene.

    A choice's query also has `options`: the names or words that its letters stand for.
    """

    def solve(self, sight: Any) -> Solution | None:
        """The answer, or None where it is ambiguous."""


class Part:
    """One part of a query, in the field `name`. Subclasses say what else it could have been."""

    choices: int | None = None  # How many values it has, if the scene cannot add to them.

    def values(self, sight: Seen) -> Iterable[Any]:
        """All that the field could hold in this scene."""
        return ()

    def variants(self, sight: Seen, query: Any, name: str) -> Iterable[Any]:
        """The query with each of those values, its own included."""
        return (replace(query, **{name: value}) for value in self.values(sight))

    def things(self, sight: Seen, query: Any, name: str) -> Sequence[Thing]:
        """The objects that the part names."""
        return ()


class Name(Part):
    """The name of one object."""

    def values(self, sight: Seen) -> Iterable[Any]:
        return sight.names()

    def things(self, sight: Seen, query: Any, name: str) -> Sequence[Thing]:
        return sight.group(getattr(query, name)) or ()


class Group(Name):
    """A description that any number of objects may fit."""

    def values(self, sight: Seen) -> Iterable[Any]:
        return sight.descriptions()


class OneOf(Part):
    """A word from a fixed list, such as a relation."""

    def __init__(self, *values: Any) -> None:
        self._values, self.choices = values, len(values)

    def values(self, sight: Seen) -> Iterable[Any]:
        return self._values


class Options(Part):
    """The names of the objects to choose from. They are the answers, so are never left out."""

    def things(self, sight: Seen, query: Any, name: str) -> Sequence[Thing]:
        return [thing for each in getattr(query, name) for thing in sight.group(each) or ()]


class Sequences(Options):
    """Options that are each several names, or several plain words, in order."""

    def things(self, sight: Seen, query: Any, name: str) -> Sequence[Thing]:
        names = [each for option in getattr(query, name) for each in option]
        return [t for each in names if not isinstance(each, str) for t in sight.group(each) or ()]

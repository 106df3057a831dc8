"""The executor that needs no workers, whose interface the others keep."""

from collections.abc import Callable, Generator, Iterable
from contextlib import AbstractContextManager, ExitStack, closing
from typing import Any, Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class WorkerLostError(RuntimeError):
    """A worker died, or can no longer be reached."""


class Executor:
    def map(
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        *,
        if_lost: Callable[[Item, WorkerLostError], Result] | None = None,
        on_part: Callable[[Any], None] | None = None,
    ) -> Generator[Result, None, None]:
        """The result for each item, in order. An exception is raised in its item's turn.

        Each worker gets one copy of `function`. If that is a context manager, the worker enters it
        before its first item, which is the place to load a model. Items are drawn only a few ahead
        of the results that have been taken, and closing the generator stops the workers.

        A lost worker's item is done again, so `function` must write nothing. For an item that is
        lost every time, the result is `if_lost`'s, or else a WorkerLostError.

        With `on_part`, `function` is a generator. Each value that it yields goes to `on_part` at
        once, out of turn, and again if the item is redone. What it returns is the result.
        """
        with Job(function) as job:
            for item in items:
                yield _drained(job(item), on_part) if on_part else job(item)


class Job(ExitStack, Generic[Item, Result]):
    """One worker's copy of a function, entered on first use and left on closing."""

    def __init__(self, function: Callable[[Item], Result]) -> None:
        super().__init__()
        self._function = function
        self._entered = False

    def __call__(self, item: Item) -> Result:
        if not self._entered and isinstance(self._function, AbstractContextManager):
            self.enter_context(self._function)
        self._entered = True
        return self._function(item)


def _drained(parts: Any, on_part: Callable[[Any], None]) -> Any:
    with closing(parts):
        while True:
            try:
                part = next(parts)
            except StopIteration as end:
                return end.value
            on_part(part)


IN_PROCESS = Executor()

"""The driver's end: who does which item, what happens after a loss, and the order of results."""

import heapq
import itertools
import logging
import pickle
import time
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from groundgym import __version__
from groundgym._executor.base import Executor, Item, Result, WorkerLostError
from groundgym._executor.runner import Outcome

MAX_ATTEMPTS = 3
# Enough to keep the others busy behind a slow item. It bounds memory, and what a kill loses.
ITEMS_AHEAD_PER_WORKER = 4
START_TIMEOUT_S = 600.0  # An autoscaler may have to bring up a machine.
STOP_TIMEOUT_S = 30.0

_log = logging.getLogger(__name__)


class Worker(Protocol):
    """The way to one Runner. Its first message, which comes unasked, is the greeting."""

    def send(self, function: bytes | None, item: bytes | None) -> None:
        """Start an item, or with None ask for its next part. A loss shows only in `receive`."""

    def receive(self) -> bytes:
        """The message that is due, or a WorkerLostError."""

    def dismiss(self) -> None:
        """Ask an idle worker to close its job."""

    def kill(self, grace_s: float) -> None:
        """End the worker, once a dismissed one has closed or `grace_s` has passed."""


W = TypeVar("W", bound=Worker)


class Pool(Executor, ExitStack, Generic[W]):
    """An Executor with up to `size` workers, which end with their `map` or with the pool."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size

    @abstractmethod
    def start(self, slot: int) -> W:
        """A new worker, in a slot from 0 to `size` - 1 that no other holds."""

    @abstractmethod
    def wait(self, workers: Sequence[W], timeout_s: float | None) -> list[W]:
        """Those with a message or lost, as soon as there is one."""

    def map(
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        *,
        if_lost: Callable[[Item, WorkerLostError], Result] | None = None,
        on_part: Callable[[Any], None] | None = None,
    ) -> Generator[Result, None, None]:
        # A traceback can keep an abandoned generator, and so its workers, alive.
        crew = _Crew(self, pickle.dumps(function), on_part)
        return self.enter_context(closing(crew.results(items, if_lost)))


@dataclass
class _Hand(Generic[W]):
    worker: W
    greeted: bool = False
    has_function: bool = False
    number: int | None = None  # Of the item that it is doing.

    @property
    def is_idle(self) -> bool:
        return self.greeted and self.number is None


class _Crew(Generic[W]):
    """The workers of one `map`, and the items whose results have not been taken."""

    def __init__(
        self, pool: Pool[W], function: bytes, on_part: Callable[[Any], None] | None
    ) -> None:
        self._items: dict[int, Any] = {}
        self._pool, self._function, self._on_part = pool, function, on_part
        self._hands: dict[int, _Hand[W]] = {}
        self._waiting: list[int] = []  # A heap, so that a lost item goes first.
        self._outcomes: dict[int, Outcome] = {}
        self._losses: Counter[int] = Counter()  # By item.
        self._false_starts: Counter[int] = Counter()  # By slot.

    def results(
        self, items: Iterable[Item], if_lost: Callable[[Item, WorkerLostError], Result] | None
    ) -> Generator[Result, None, None]:
        numbered = enumerate(items)
        try:
            for turn in itertools.count():
                room = ITEMS_AHEAD_PER_WORKER * self._pool.size - len(self._items)
                for number, item in itertools.islice(numbered, room):
                    self._items[number] = item
                    heapq.heappush(self._waiting, number)
                if not self._items:
                    return
                item, outcome = self._take(turn)
                if if_lost and isinstance(outcome.error, WorkerLostError):
                    yield if_lost(item, outcome.error)
                elif outcome.error is not None:
                    raise outcome.error
                else:
                    yield outcome.result
        finally:
            self._stop()

    def _take(self, number: int) -> tuple[Any, Outcome]:
        """An item and its outcome, once there is one."""
        self._collect(timeout_s=0)
        self._assign()
        while number not in self._outcomes:
            # Workers that never come, as after a node's loss, matter only if there is no other.
            working = any(hand.greeted for hand in self._hands.values())
            if not self._collect(timeout_s=None if working else START_TIMEOUT_S):
                raise WorkerLostError(f"no worker has started in {START_TIMEOUT_S:g} s")
            self._assign()
        return self._items.pop(number), self._outcomes.pop(number)

    def _stop(self) -> None:
        for hand in self._hands.values():
            if hand.is_idle:
                hand.worker.dismiss()
            else:
                hand.worker.kill(0)
        deadline = time.monotonic() + STOP_TIMEOUT_S
        for hand in self._hands.values():
            if hand.is_idle:
                hand.worker.kill(max(0, deadline - time.monotonic()))

    def _assign(self) -> None:
        for hand in self._hands.values():
            if self._waiting and hand.is_idle:
                hand.number = heapq.heappop(self._waiting)
                function = None if hand.has_function else self._function
                hand.worker.send(function, pickle.dumps(self._items[hand.number]))
                hand.has_function = True
        starting = sum(not hand.greeted for hand in self._hands.values())
        free_slots = (slot for slot in range(self._pool.size) if slot not in self._hands)
        for slot in itertools.islice(free_slots, max(0, len(self._waiting) - starting)):
            self._hands[slot] = _Hand(self._pool.start(slot))

    def _collect(self, timeout_s: float | None) -> bool:
        """Take the messages that have come, and say whether there were any."""
        slots = {hand.worker: slot for slot, hand in self._hands.items() if not hand.is_idle}
        heard = self._pool.wait(list(slots), timeout_s) if slots else []
        for worker in heard:
            try:
                message = worker.receive()
            except WorkerLostError as error:
                self._lose(slots[worker], error)
            else:
                self._hear(slots[worker], message)
        return bool(heard)

    def _hear(self, slot: int, message: bytes) -> None:
        hand = self._hands[slot]
        if hand.number is not None:
            outcome = pickle.loads(message)
            if outcome.is_part and self._on_part:
                self._on_part(outcome.result)
                hand.worker.send(None, None)
                return
            self._outcomes[hand.number] = outcome
            self._losses.pop(hand.number, None)
            hand.number = None
        elif (version := message.decode()) == __version__:
            hand.greeted, self._false_starts[slot] = True, 0
        else:
            raise RuntimeError(f"a worker has groundgym {version}, but this is {__version__}")

    def _lose(self, slot: int, cause: WorkerLostError) -> None:
        hand = self._hands.pop(slot)
        hand.worker.kill(0)
        if hand.number is None:
            self._false_starts[slot] += 1
            if self._false_starts[slot] == MAX_ATTEMPTS:
                raise WorkerLostError(f"a worker failed to start {MAX_ATTEMPTS} times: {cause}")
            return
        self._losses[hand.number] += 1
        if self._losses[hand.number] < MAX_ATTEMPTS:
            _log.warning("lost a worker, whose share will be redone: %s", cause)
            heapq.heappush(self._waiting, hand.number)
        else:
            error = WorkerLostError(f"lost {MAX_ATTEMPTS} workers on the same share: {cause}")
            self._outcomes[hand.number] = Outcome(error=error)

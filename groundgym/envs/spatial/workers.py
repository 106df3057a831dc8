"""Processes that make a vector env's next problems while its caller works on these."""

from concurrent.futures import Future, ProcessPoolExecutor
from copy import deepcopy
from multiprocessing import get_context

from groundgym._executor.processes import follow_the_driver
from groundgym.envs.problems.generator import ProblemGenerator
from groundgym.envs.problems.problem import Problem


class Workers:
    """They share out a batch. One that was ordered and is not wanted after all is dropped."""

    def __init__(self, generator: ProblemGenerator, count: int) -> None:
        self._generator, self._count = generator, count
        self._pool = ProcessPoolExecutor(count, get_context("spawn"), follow_the_driver)
        self._sent = deepcopy(generator)  # Its difficulty may change before a share is sent.
        self._next_seeds: list[int] = []
        self._next: list[Future[list[Problem]]] = []

    def generate(self, seeds: list[int], *, next_seeds: list[int]) -> list[Problem]:
        """The next batch is ordered first, so that no worker waits for another, or for us."""
        shares = self._next
        if (vars(self._sent), self._next_seeds) != (vars(self._generator), seeds):
            for share in shares:
                share.cancel()
            self._sent = deepcopy(self._generator)
            shares = self._order(seeds)
        self._next_seeds, self._next = next_seeds, self._order(next_seeds)
        return [problem for share in shares for problem in share.result()]

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _order(self, seeds: list[int]) -> list[Future[list[Problem]]]:
        size = max(1, -(-len(seeds) // self._count))
        shares = (seeds[first : first + size] for first in range(0, len(seeds), size))
        return [self._pool.submit(self._sent.generate, share) for share in shares]

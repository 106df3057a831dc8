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
        self._ordered: object = None
        self._shares: list[Future[list[Problem]]] = []

    def order(self, seeds: list[int]) -> None:
        """Begin these problems, unless they are begun."""
        if self._ordered == (vars(self._generator), seeds):
            return
        for share in self._shares:
            share.cancel()
        generator = deepcopy(self._generator)  # Its difficulty may change before it is sent.
        size = max(1, -(-len(seeds) // self._count))
        shares = (seeds[first : first + size] for first in range(0, len(seeds), size))
        self._shares = [self._pool.submit(generator.generate, share) for share in shares]
        self._ordered = vars(generator), seeds

    def generate(self, seeds: list[int]) -> list[Problem]:
        self.order(seeds)
        shares, self._shares, self._ordered = self._shares, [], None
        return [problem for share in shares for problem in share.result()]

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

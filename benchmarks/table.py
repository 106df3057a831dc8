"""Timing in turns, and the one table that every benchmark prints."""

import statistics
import time
from typing import NamedTuple

SETTLE_S = 0.05  # Mitsuba's threads spin for 20 ms after a frame, on a core of the next case's.


class Row(NamedTuple):
    """Our cost against a peer's, both in ms. The floor is the least that the work could take."""

    work: str
    ours: float
    peer: str
    theirs: float
    floor: float | None = None
    target: float | None = None  # For `theirs / ours`, so 0.5 is "at most twice the cost".


def in_turns(cases, rounds=9):
    """The median ms an item of each (function, items) case, under its key.

    Cases take turns, so that a slow spell hits them all. The first turn compiles and is dropped.
    """
    times_ms = {name: [] for name in cases}
    for _ in range(rounds + 1):
        for name, (function, items) in cases.items():
            time.sleep(SETTLE_S)
            start = time.perf_counter()
            function()
            times_ms[name].append((time.perf_counter() - start) * 1e3 / items)
    return {name: statistics.median(times[1:]) for name, times in times_ms.items()}


def unbroken(function, items, rounds=8):
    """The mean ms an item over calls with no pause between them, in which workers would gain."""
    for _ in range(3):
        function()
    start = time.perf_counter()
    for _ in range(rounds):
        function()
    return (time.perf_counter() - start) * 1e3 / items / rounds


def each(function, arguments):
    """The case that calls `function` with every argument."""

    def run():
        for argument in arguments:
            function(argument)

    return run, len(arguments)


def _figure(value):
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def show(rows):
    """Print each row as it is measured, in Markdown."""
    line = "| {:<48} | {:>8} | {:<28} | {:>8} | {:>8} | {:>6} | {:<11} |".format
    print(line("Work", "Ours", "Peer", "Theirs", "Speed-up", "Floor", "Target"))
    print("|---" * 7 + "|")
    for work, ours, peer, theirs, floor, target in rows:
        speed_up = theirs / ours
        verdict = f"{target:g} {'met' if speed_up >= target else 'MISSED'}" if target else ""
        figures = (_figure(value) if value else "" for value in (theirs, speed_up, floor))
        print(line(work, _figure(ours), peer, *figures, verdict), flush=True)

"""A moment of an episode, to go on from later."""

import secrets
from dataclasses import dataclass, field

from groundgym.scenes.primitives import Floats


@dataclass(frozen=True, kw_only=True, eq=False)
class SavedState:
    """What `save_state` gives. It can be pickled, and restored in any env of the same task.

    It holds the episode's start and every row since, which are replayed if the worker no longer
    has the state itself.
    """

    task: str
    revision: int
    episode: int | None
    seed: int
    start_stage: int
    rows: Floats = field(repr=False)
    residual: Floats = field(repr=False)
    joints: Floats = field(repr=False)  # To tell whether a replay arrived at the same place.
    name: str = field(default_factory=lambda: secrets.token_hex(16), repr=False)

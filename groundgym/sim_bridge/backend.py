"""What a simulator implements to be served by a worker, and the values it exchanges."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from groundgym._checks import check_choice, check_int
from groundgym.sim_bridge.robot import CAMERA_SIZES, MAX_IMAGE_SIDE
from groundgym.sim_bridge.tasks import SAVED_EPISODES, check_task

# Reasons for an episode's end that every backend spells alike.
SUCCESS = "success"
NO_PROGRESS = "no_new_net_progress_timeout"
CLIENT_CLOSED = "client_closed"
MAX_ROWS = "max_rows"  # The environment's own limit, of which a worker knows nothing.
# Closed early, where the benchmark then gives no score: the total is the running one.
INCOMPLETE = "incomplete"

# What a simulator may lack: each request field, and what a user calls it.
FEATURES = {
    "with_depth": "with_depth",
    "with_calibration": "with_calibration",
    "with_state": "with_state",
    "with_potential": "reward='shaped'",
    "start_stage": "start_stage",
    "checkpoint": "save_state and restore_state",
    "others": "batched steps",
}


class SimulatorError(RuntimeError):
    """The simulator or the way to it failed. The episode is lost and has no score."""


class RefusedError(ValueError):
    """A simulator turned down a spec or a whole chunk, by a rule of its own. Nothing changed."""


def require_features(backend: str, offered: Collection[str], needed: Collection[str]) -> None:
    if missing := [FEATURES[name] for name in needed if name not in offered]:
        raise RefusedError(f"this {backend} worker does not offer {', '.join(missing)}")


@dataclass(frozen=True, kw_only=True)
class EpisodeSpec:
    """Which episode to start, and what its observations hold."""

    task: str
    episode: int | None = None  # A saved episode, or None for a training episode.
    seed: int = 0  # Draws the training episode. A saved episode ignores it.
    cameras: Mapping[str, tuple[int, int]] = field(default_factory=dict)  # (width, height)
    with_map: bool = False
    privileged: bool = False
    with_depth: bool = False
    with_calibration: bool = False
    with_state: bool = False
    with_potential: bool = False
    start_stage: int = 0

    def __post_init__(self) -> None:
        check_task(self.task)
        if self.episode is not None:
            check_int("episode", self.episode, 1, SAVED_EPISODES)
        check_int("seed", self.seed, 0, 2**64 - 1)
        check_int("start_stage", self.start_stage, 0, 2**32 - 1)
        for camera, size in self.cameras.items():
            check_choice("camera", camera, CAMERA_SIZES)
            for side in size:
                check_int("each side of an image", side, 1, MAX_IMAGE_SIDE)

    def features(self) -> dict[str, int]:
        """The optional fields that are in use."""
        return {name: value for name, value in vars(self).items() if name in FEATURES and value}


@dataclass(frozen=True, kw_only=True)
class BaseState:
    """The mobile base in the world frame, where z is up."""

    position_m: NDArray[np.float64]  # (3,)
    orientation_xyzw: NDArray[np.float64]  # (4,)
    linear_velocity_m_s: NDArray[np.float64]  # (3,)
    angular_velocity_rad_s: NDArray[np.float64]  # (3,)
    yaw_rad: float  # Unwrapped: it goes on counting past pi.


BASE_VECTORS = ("position_m", "orientation_xyzw", "linear_velocity_m_s", "angular_velocity_rad_s")


@dataclass(frozen=True, kw_only=True)
class FloorMap:
    """The explored part of the home from above, with +x to the right and +y up."""

    image: NDArray[np.uint8]  # (H, W, 3), of any size.
    origin_m: tuple[float, float]  # The world x and y of the image's lower left corner.
    metres_per_pixel: float
    explored_fraction: float


@dataclass(frozen=True, kw_only=True)
class Observation:
    """What the robot senses after the last executed row."""

    time_s: float
    instruction: str
    context: str = ""
    joints: NDArray[np.float64]  # (34,), in the order of JOINT_NAMES.
    base: BaseState
    images: Mapping[str, NDArray[np.uint8]]  # (H, W, 3) for each of the spec's cameras.
    map: FloorMap | None = None  # Only with `with_map`.
    # Object state as named arrays of any shape, only with `privileged`.
    privileged: Mapping[str, NDArray[np.float64]] = field(default_factory=dict)
    # The rest are as in simulator.proto, and there only if the spec asks for them.
    depths_m: Mapping[str, NDArray[np.float32]] = field(default_factory=dict)
    intrinsics: Mapping[str, NDArray[np.float64]] = field(default_factory=dict)
    camera_to_base: Mapping[str, NDArray[np.float64]] = field(default_factory=dict)
    state: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0))
    potential: float = 0.0
    targets: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0))  # (20,) if known.


@dataclass(frozen=True)
class Stage:
    """One named award of a task, and how much of it has been earned."""

    name: str
    points: float
    maximum: float


@dataclass(frozen=True, kw_only=True)
class TaskScore:
    """An episode's score so far."""

    total: float
    maximum: float  # NaN while the simulator has not said.
    success: bool = False
    termination_reason: str = ""  # Empty until the episode ends.
    stages: tuple[Stage, ...] = ()


class Episode(Protocol):
    """One running episode. Calls come one at a time, though not always from one thread."""

    def step(self, chunk: NDArray[np.float64]) -> int:
        """Run a checked (n, 22) chunk until it or the episode ends, and return the rows run.

        Never called once the episode has ended. Any exception but RefusedError is a fault.
        """

    def observe(self) -> Observation:
        """Sense the present state without changing it, also after the episode's end."""

    def score(self) -> TaskScore:
        """The score so far, which is final once it has a termination reason."""

    def checkpoint(self) -> Callable[[], None] | None:
        """What returns the episode to its present state, even once closed, if anything can."""

    def close(self) -> TaskScore:
        """Release everything and give the final score, ended by CLIENT_CLOSED if by nothing else.

        Called once, last, and also after another method has raised.
        """


class Backend(Protocol):
    """A simulator. Its episodes are independent, and may run at once on different threads."""

    name: str  # What results call this simulator.
    episode_bank: str  # The version of its saved episodes.

    @property
    def features(self) -> Collection[str]:
        """Which of FEATURES it has."""

    @property
    def tasks(self) -> Collection[str]:
        """The task groups on offer. The worker refuses the others."""

    def start(self, spec: EpisodeSpec) -> Episode:
        """Start an episode. Any exception but RefusedError is a fault."""

    def observe(self, episodes: Sequence[Any]) -> list[Observation]:
        """What each of its episodes would `observe`, with their pictures drawn together."""

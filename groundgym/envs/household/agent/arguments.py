"""Each tool's arguments, under the benchmark's names. A docstring is what the model is told."""

import math
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, StringConstraints, WithJsonSchema

from groundgym.envs.tools import Arguments
from groundgym.sim_bridge import robot

MAX_CODE_CHARACTERS = 24_000
_LONGEST_S = robot.MAX_CHUNK_ROWS / robot.CONTROL_HZ
_COLUMNS = len(robot.ACTION_NAMES)

Seconds = Annotated[float, Field(gt=0, le=_LONGEST_S)]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_Metres = Annotated[float | None, Field(ge=-3, le=3)]
_Radians = Annotated[float | None, Field(ge=-7, le=7)]


def _tidy(schema: dict[str, Any]) -> None:
    """Leave out what only costs tokens, and the unions that some servers refuse."""
    for part in (schema, *schema["properties"].values()):
        part.pop("title", None)
        if "anyOf" in part:
            part.update(part.pop("anyOf")[0])
            del part["default"]
    schema.pop("description", None)


class _Asked(Arguments):
    model_config = ConfigDict(json_schema_extra=_tidy)


def _within_limits(column: int) -> Any:
    """Rounded outward, so that 1.571 passes for a quarter turn. The tool clips."""
    low, high = 1000 * robot.ACTION_LOW[column], 1000 * robot.ACTION_HIGH[column]
    return Field(ge=math.floor(low) / 1000, le=math.ceil(high) / 1000)


class Targets(_Asked):
    x: _Metres = None
    y: _Metres = None
    z: _Metres = None
    yaw: _Radians = None
    pitch: _Radians = None
    roll: _Radians = None
    gripper: float | None = Field(None, ge=0, le=1)


class MoveTo(_Asked):
    """Take one hand along a straight line to a pose in base_link, and hold everything else. What
    is left out of `targets` stays as it is. `gripper` goes from 0, shut, to 1, open, and changes
    along the way, so shut it in a call of its own. Nothing steers round obstacles."""

    side: Literal["left", "right"]
    # Written out, since many chat templates and servers cannot follow a reference.
    targets: Annotated[Targets, WithJsonSchema(Targets.model_json_schema())]
    mode: Literal["replace", "continue"] = Field(
        "replace", description="continue, with empty targets, goes on to this hand's last goal"
    )


class ExecutePython(_Asked):
    """Run Python, which can call the motion tools and read the pictures as arrays. Variables are
    kept between calls. You are shown what it prints."""

    code: str = Field(max_length=MAX_CODE_CHARACTERS)


class ExecuteActions(_Asked):
    """Run rows of 22 targets as they are, each for 0.05 s. One row that breaks a rule has them
    all rejected."""

    actions: list[Annotated[list[float], Field(min_length=_COLUMNS, max_length=_COLUMNS)]] = Field(
        min_length=1, max_length=robot.MAX_CHUNK_ROWS
    )


class MoveBase(_Asked):
    """Drive straight, and stop. Nothing steers round obstacles."""

    distance_m: float = Field(description="positive is forward")
    speed_m_s: float = Field(gt=0, le=robot.BASE_MAX_SPEED[0])


class TurnBase(_Asked):
    """Turn on the spot, and stop. The arms swing round too."""

    angle_rad: float = Field(description="positive is to the left")
    speed_rad_s: float = Field(gt=0, le=robot.BASE_MAX_SPEED[1])


class Look(_Asked):
    """Turn the head to these angles from the torso. Positive yaw is left, and pitch down."""

    yaw_rad: float = _within_limits(robot.HEAD_YAW)
    pitch_rad: float = _within_limits(robot.HEAD_PITCH)
    duration_s: Seconds


class Wait(_Asked):
    """Hold still while time passes."""

    duration_s: Seconds


class Observe(_Asked):
    """See the state and the pictures again. No time passes."""


class Done(_Asked):
    """End the episode for good. It is scored as it stands, so first wait for things to settle."""

    reason: Words


class RunPolicy(_Asked):
    """Let a trained visuomotor policy drive the whole robot for a while. It sees the cameras and
    your instruction, and does not say whether it has finished."""

    instruction: Words = Field(max_length=2000, description="one step, in words")
    duration_s: Seconds

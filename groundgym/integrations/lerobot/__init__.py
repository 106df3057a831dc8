"""LeRobot's plugin: the env `groundgym` and the policy `small_act`.

It is a package because `--env.discover_packages_path=groundgym.integrations.lerobot` needs one.
"""

from dataclasses import asdict, dataclass
from typing import Any

from lerobot.configs import parser
from lerobot.envs.configs import EnvConfig

from groundgym.envs.household.frames import FrameFormat
from groundgym.envs.registration import FRAME_ID
from groundgym.sim_bridge.tasks import check_task
from groundgym.training.robot.lerobot import Checkpoint
from groundgym.training.robot.small_act import SmallACTConfig, SmallACTPolicy

__all__ = ["GroundgymEnvConfig", "SmallACTConfig", "SmallACTPolicy"]

_CONTROL_MODES = {"joints": "position", "hand": "eef_pose", "hand_delta": "delta"}


@EnvConfig.register_subclass("groundgym")
@dataclass
class GroundgymEnvConfig(EnvConfig):
    """One household task. The frames' options are by default those that `--policy.path` was
    trained with, and without a checkpoint those of `groundgym record`."""

    task: str = "prepare_coffee"
    saved: bool = True  # The 30 saved episodes in turn, or else training episodes.
    until: str | None = None  # A stage that counts as success.
    max_rows: int | None = None
    backend: str | None = None
    address: str | None = None

    control: str | None = None
    fps: int | None = None
    cameras: list[str] | None = None
    image_size: list[int] | None = None  # Width and height.

    def sim_settings(self) -> dict[str, Any]:
        form = self._frame_format()
        own = "saved", "until", "max_rows", "backend", "address"
        options = {"task": check_task(self.task), "frames": asdict(form)}
        options |= {name: getattr(self, name) for name in own}
        return {
            "type": "gym",
            "task": self.task,
            "fps": form.fps,
            "control_mode": _CONTROL_MODES[form.control],
            "semantics": f"groundgym-{form.control}-v1",
            "state_names": form.state_names,
            "action_names": form.action_names,
            "robot_type": "agibot_g1",
            "kwargs": {"gym_id": FRAME_ID, "gym_kwargs": options},
        }

    def _frame_format(self) -> FrameFormat:
        options = {name: getattr(self, name) for name in asdict(FrameFormat())}
        given = {name: value for name, value in options.items() if value is not None}
        if given == options or not (path := parser.get_path_arg("policy")):
            return FrameFormat(**given)
        try:
            return FrameFormat(**asdict(Checkpoint(path).frame_format()) | given)
        except ValueError as error:
            flags = ", ".join(f"--env.{name}" for name in options if name not in given)
            raise ValueError(f"{error}. Give {flags}") from None

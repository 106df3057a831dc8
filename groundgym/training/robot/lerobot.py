"""A LeRobot checkpoint as a policy, in the frame format that it was trained on."""

import importlib
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from groundgym._checks import blaming, import_extra
from groundgym._files import read_object
from groundgym._fingerprint import files_digest
from groundgym.envs.household import HouseholdEnv
from groundgym.envs.household.controls import CONTROLS
from groundgym.envs.household.frames import FrameFormat, task_text
from groundgym.sim_bridge.robot import CAMERA_SIZES
from groundgym.training.robot.demonstrations import IMAGE_PREFIX, STATE_KEY
from groundgym.training.robot.results import Trial

if TYPE_CHECKING:
    from groundgym.training.robot.policies import Act

# From a training run's folder or a step's, to the policy's.
_PLACES = (".", "pretrained_model", "checkpoints/last/pretrained_model")


def import_lerobot(module: str) -> Any:
    if sys.version_info < (3, 12):
        raise ImportError("LeRobot needs Python 3.12 or later: install 'groundgym[lerobot]' there")
    return import_extra(f"lerobot.{module}", "lerobot")


class Checkpoint:
    """A folder that `lerobot-train` wrote. Reading it loads no weights."""

    def __init__(self, path: str | Path) -> None:
        folders = [Path(path, place) for place in _PLACES]
        found = [folder for folder in folders if (folder / "config.json").is_file()]
        if not found:
            raise ValueError(f"{path} is no LeRobot checkpoint: it has no config.json")
        self.folder = found[0].resolve()  # `last` moves on while a run trains.

    def digest(self) -> str:
        return files_digest(sorted(file for file in self.folder.iterdir() if file.is_file()))

    def frame_format(self) -> FrameFormat:
        """Worked out from the policy's inputs, its output and the statistics that it kept."""
        config = read_object(self.folder / "config.json")
        with blaming(f"{self.folder} was not trained on a dataset from `groundgym record`"):
            try:
                features = config["input_features"] | config["output_features"]
                shapes = {key: tuple(feature["shape"]) for key, feature in features.items()}
            except (KeyError, TypeError):
                raise ValueError("config.json does not list its features") from None
            names = self._dataset_keys()
            shapes = {names.get(key, key): shape for key, shape in shapes.items()}
            return FrameFormat(control=_control(shapes), **_pictures(shapes), fps=self._fps())

    def _dataset_keys(self) -> dict[str, str]:
        """A pretrained policy keeps its own names for the cameras, under `--rename_map`."""
        steps = read_object(self.folder / "policy_preprocessor.json").get("steps", [])
        maps = [step.get("config", {}).get("rename_map") or {} for step in steps]
        return {new: old for renamed in maps for old, new in renamed.items()}

    def _fps(self) -> int:
        """No config has it, but the normaliser keeps the statistics of all a dataset's columns."""
        import_lerobot("configs")
        safetensors = import_extra("safetensors", "lerobot")
        for file in sorted(self.folder.glob("policy_preprocessor*.safetensors")):
            with safetensors.safe_open(file, "np") as stats:
                if {"frame_index.max", "timestamp.max"} <= set(stats.keys()):
                    frames, seconds = map(stats.get_tensor, ("frame_index.max", "timestamp.max"))
                    if seconds.item() > 0:
                        return round(frames.item() / seconds.item())
        raise ValueError("its statistics do not give a frame rate")


class LeRobotPolicy:
    """Runs a checkpoint as `lerobot-eval` does. If `blank`, it is shown black pictures."""

    def __init__(self, checkpoint: Checkpoint, *, blank: bool = False) -> None:
        self._format, self._blank = checkpoint.frame_format(), blank
        policies, folder = import_lerobot("policies"), checkpoint.folder
        import_lerobot("utils.import_utils").register_third_party_plugins()
        importlib.import_module("groundgym.training.robot.small_act")  # Which registers itself.
        config = import_lerobot("configs").PreTrainedConfig.from_pretrained(folder)
        if getattr(config, "pretrained_backbone_weights", None):  # The checkpoint has its own.
            config.pretrained_backbone_weights = None
        self._model = policies.get_policy_class(config.type).from_pretrained(folder, config=config)
        self._before, self._after = policies.make_pre_post_processors(
            config, folder, preprocessor_overrides={"device_processor": {"device": config.device}}
        )
        import_lerobot("processor").bind_relative_anchor(self._model, self._before)

    def __call__(self, env: HouseholdEnv, trial: Trial) -> "Act":
        import torch

        # Some policies sample, and a trial must not depend on those before it.
        torch.manual_seed(int(np.random.default_rng(list(trial.name.encode())).integers(2**63)))
        for part in (self._model, self._before, self._after):
            part.reset()
        prepare = import_lerobot("envs").preprocess_observation

        def act(obs: dict[str, Any]) -> Any:
            pixels = {name: obs["pixels"][name] for name in self._format.cameras}
            if self._blank:
                pixels = {name: np.zeros_like(image) for name, image in pixels.items()}
            batch = prepare({"pixels": pixels, "agent_pos": self._format.state(obs, env.last_row)})
            with torch.inference_mode():
                action = self._model.select_action(self._before(batch | {"task": [task_text(obs)]}))
                action = self._after(action)[0].float().cpu().numpy()
            return self._format.rows(action, env.last_row)

        return act


def _control(shapes: Mapping[str, tuple[int, ...]]) -> str:
    """A pretrained policy may list a state of its own robot, so the action alone decides."""
    widths: dict[object, str] = {
        (len(FrameFormat(control=name).action_names),): name for name in CONTROLS
    }
    if shapes.get("action") not in widths or STATE_KEY not in shapes:
        raise ValueError(
            f"it takes a state of shape {shapes.get(STATE_KEY)}, "
            f"and gives actions of shape {shapes.get('action')}"
        )
    return widths[shapes["action"]]


def _pictures(shapes: Mapping[str, tuple[int, ...]]) -> dict[str, Any]:
    seen = {name: shapes[key] for name in CAMERA_SIZES if (key := IMAGE_PREFIX + name) in shapes}
    sizes = {name: shape[:0:-1] for name, shape in seen.items()}
    if not sizes:
        raise ValueError(f"it sees none of the cameras {', '.join(CAMERA_SIZES)}")
    if sizes.items() <= CAMERA_SIZES.items():
        return {"cameras": tuple(sizes), "image_size": "native"}
    if len(set(sizes.values())) > 1:
        raise ValueError("its pictures differ in size")
    return {"cameras": tuple(sizes), "image_size": next(iter(sizes.values()))}

"""What a rollout is asked to do, and which of that decides its results."""

import os
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import gymnasium as gym

from groundgym._checks import brief, check_choice, check_int, refuse
from groundgym._fingerprint import code_digest, files_digest
from groundgym.envs.household.agent import sandbox
from groundgym.envs.household.agent.episode import ENV_DEFAULTS
from groundgym.sim_bridge.isaac.config import CONFIG_VARIABLE, load_config
from groundgym.sim_bridge.robot import ACTION_NAMES, CAMERA_SIZES, MAX_CHUNK_ROWS
from groundgym.sim_bridge.tasks import ADDED_TASKS, SAVED_EPISODES, SUITES, TASKS, check_task
from groundgym.training.policies import ModelSettings
from groundgym.training.robot import policies
from groundgym.training.robot.agent import AgentSettings
from groundgym.training.robot.lerobot import Checkpoint, LeRobotPolicy
from groundgym.training.robot.openpi import OpenPIClient
from groundgym.training.robot.results import Trial
from groundgym.training.robot.video import VIDEO_FORMATS, VIDEO_IMAGE_SIZE

AGENT_FORMS = "agent:openai:MODEL or agent:hf:MODEL"
MCP_POLICY = "agent:mcp"  # Whatever the client of `groundgym mcp` is.
POLICY_FORMS = (
    "expert, random, recorded:PATH, lerobot:PATH, py:MODULE:FACTORY or an openpi server's ws:// URL"
)


@dataclass(frozen=True, kw_only=True)
class RolloutSettings:
    """The options of `groundgym rollout`. See docs/rollouts.md."""

    policy: str
    out: str | os.PathLike[str]
    tasks: Sequence[str] = ()
    suite: str | None = None
    episodes: Sequence[int] | None = None
    seeds: Sequence[int] | None = None
    video: str | None = None
    report: str | os.PathLike[str] | None = None
    agent: AgentSettings = field(default_factory=AgentSettings)

    chunk_size: int | None = None
    replan_every: int | None = None
    keys: Mapping[str, str] = field(default_factory=dict)
    action_key: str = "actions"
    action_columns: Sequence[int] | None = None
    internvla_stats: str | os.PathLike[str] | None = None
    policy_timeout_s: int = 300
    blank_pictures: bool = False

    max_rows: int | None = None
    strict: bool = False
    image_size: int | Sequence[int] | str | None = None
    with_map: bool = False
    backend: str | None = None
    isaac_config: str | os.PathLike[str] | None = None
    address: str | None = None
    tls: bool | str = False
    timeout_s: float | None = None

    def __post_init__(self) -> None:
        if bool(self.tasks) == bool(self.suite):
            raise ValueError("give either tasks or --suite")
        if self.episodes is not None and self.seeds is not None:
            raise ValueError("give either --episodes or --seeds")
        check_choice("--suite", self.suite, [None, *SUITES, "all"])
        check_choice("--video", self.video, [None, *VIDEO_FORMATS])
        check_int("--policy-timeout", self.policy_timeout_s, 1)
        if self.replan_every is not None:
            check_int("--replan-every", self.replan_every, 1, MAX_CHUNK_ROWS)
        if self._is_agent:
            self._check_agent()
            return
        if self.agent != AgentSettings():
            raise ValueError(f"the options of an agent and its model are for {AGENT_FORMS}")
        policies.nested(self.keys)
        if (columns := self.action_columns) is not None:
            if len(columns) != len(ACTION_NAMES):
                raise ValueError(f"--action-columns must name 22 columns, not {len(columns)}")
            for column in columns:
                check_int("each of --action-columns", column, 0)
            if self.internvla_stats or not self._is_model:
                raise ValueError(
                    "--action-columns is for py: and ws:// policies, without --internvla-stats"
                )
        if self._checkpoint:
            own = "chunk_size", "replan_every", "keys", "internvla_stats", "image_size", "with_map"
            given = [
                name.replace("keys", "key").removeprefix("with_")
                for name in own
                if getattr(self, name)
            ]
            refuse(given, "with a LeRobot checkpoint, which says what it sees and how it acts")
        elif self.blank_pictures:
            raise ValueError("--blank-pictures is for lerobot: policies")
        elif self._is_model:
            if self.chunk_size is not None:
                raise ValueError(
                    "a model chooses its own chunk size: shorten it with --replan-every"
                )
        elif self.policy not in ("expert", "random") and not self._recording:
            forms = f"{POLICY_FORMS}, or else {AGENT_FORMS}"
            raise ValueError(f"--policy must be {forms}, not {brief(self.policy)}")
        elif self.keys or self.internvla_stats or self.replan_every:
            raise ValueError(
                "--key, --internvla-stats and --replan-every are for py: and ws:// policies"
            )

    def trials(self) -> list[Trial]:
        """Each episode that is asked for, once."""
        suites = [tasks for name, tasks in SUITES.items() if self.suite in (name, "all")]
        names = self.tasks or [task for tasks in suites for task in tasks]
        return list(dict.fromkeys(trial for name in names for trial in self._trials_of(name)))

    def identity(self) -> dict[str, Any]:
        """What a resumed rollout must share with the one that it continues, as far as files say."""
        module = self.policy.split(":")[1] if self.policy.startswith("py:") else None
        recordings = self._recording.glob("*/*.actions.npy") if self._recording else ()
        return {
            "policy": self.policy,
            "policy_code": module and code_digest(module),
            "checkpoint": self._checkpoint and self._checkpoint.digest(),
            "blank_pictures": self.blank_pictures or None,
            "recording": _digest(self._recording),
            "recordings": {
                f"{file.parent.name}/{file.name.partition('.')[0]}": _digest(file)
                for file in sorted(recordings)
            },
            "key": [f"{key}={source}" for key, source in self.keys.items()] or None,
            "action_key": self.action_key,
            "action_columns": self.action_columns and list(self.action_columns),
            "internvla_stats": self.internvla_stats,
            "internvla_stats_contents": _digest(self.internvla_stats),
            "chunk_size": self.chunk_size,
            "replan_every": self.replan_every,
            "max_rows": self.max_rows,
            "strict": self.strict,
            "image_size": self.image_size,
            "framing": "whole view" if self._sees_scaled_renders else None,
            "map": self.with_map,
            "backend": self.backend,
            "isaac_config": self._isaac_identity(),
            "video": self.video,
            "agent": self._agent_identity() if self._is_agent else None,
        }

    def server_metadata(self) -> dict[str, str] | None:
        """What the policy's server says of itself, if there is a server."""
        if self._is_agent:
            return mover.server_metadata() if (mover := self.mover()) else None
        if not self.policy.startswith(("ws://", "wss://")):
            return None
        with closing(OpenPIClient(self.policy, timeout_s=self.policy_timeout_s)) as client:
            return client.metadata()

    def chat_model(self) -> ModelSettings | None:
        """An agent's model."""
        if not self._is_agent:
            return None
        if not self.policy.startswith(("agent:openai:", "agent:hf:")):
            raise ValueError(f"an agent must be {AGENT_FORMS}, not {brief(self.policy)}")
        options = {"timeout_s": self.policy_timeout_s, **self.agent.model_options}
        return ModelSettings(self.policy.removeprefix("agent:"), **options)

    def mover(self) -> "RolloutSettings | None":
        """The settings of the policy that gives rows: these, or those of an agent's `vla`."""
        if not self._is_agent:
            return self
        if not (vla := self.agent.vla):
            return None
        if vla in ("expert", "random") or vla.startswith(("recorded:", "agent:")):
            raise ValueError(f"--vla must be a policy that reads an instruction, not {brief(vla)}")
        size = self.agent.vla_image_size
        return replace(self, policy=vla, agent=AgentSettings(), image_size=size)

    def load_policy(self, server_metadata: Mapping[str, str] | None) -> policies.RobotPolicy:
        if self._is_model:
            return policies.ModelPolicy(self, server_metadata)
        if self._checkpoint:
            return LeRobotPolicy(self._checkpoint, blank=self.blank_pictures)
        if self._recording:
            return policies.recorded(self._recording)
        return policies.expert if self.policy == "expert" else policies.random

    def env_options(self) -> dict[str, Any]:
        if self._is_agent:
            return self._agents_env_options()
        size = self.image_size
        if size is None:  # InternVLA scales and pads the native frames itself.
            size = "native" if self.internvla_stats else 224 if self._is_model else VIDEO_IMAGE_SIZE
        own = "chunk_size", "strict", "max_rows", "with_map", "backend", "address", "tls"
        return {
            **{name: getattr(self, name) for name in (*own, "isaac_config", "timeout_s")},
            "cameras": tuple(CAMERA_SIZES) if self._is_model or self.video else (),
            "image_size": size,
            "privileged": self.policy == "expert",
            **(self._checkpoint.frame_format().env_options() if self._checkpoint else {}),
        }

    @property
    def _is_model(self) -> bool:
        return self.policy.startswith(("py:", "ws://", "wss://"))

    @property
    def _sees_scaled_renders(self) -> bool:
        is_scaled = self.env_options()["image_size"] != "native"
        return self._is_model and self.backend != "isaac" and (is_scaled or self.with_map)

    @cached_property
    def _checkpoint(self) -> Checkpoint | None:
        kind, _, path = self.policy.partition(":")
        return Checkpoint(path) if kind == "lerobot" and path else None

    @property
    def _recording(self) -> Path | None:
        kind, _, path = self.policy.partition(":")
        return Path(path) if kind == "recorded" and path else None

    @property
    def _is_agent(self) -> bool:
        return self.policy.startswith("agent:")

    def _check_agent(self) -> None:
        if self.policy != MCP_POLICY:
            self.chat_model()
        if self.chunk_size is not None:
            raise ValueError("an agent chooses how many rows to run: leave out --chunk-size")
        if self.with_map and not self.agent.with_map:
            raise ValueError("give either --map or --no-map")
        self._rows_settings()

    def _rows_settings(self) -> "RolloutSettings":
        """With no `vla`, those of a policy that refuses the options of one."""
        return self.mover() or replace(self, policy="random", agent=AgentSettings())

    def _agents_env_options(self) -> dict[str, Any]:
        seen = ("with_map", "with_depth", "with_calibration")
        return {
            **self._rows_settings().env_options(),
            **ENV_DEFAULTS,
            **({} if self.image_size is None else {"image_size": self.image_size}),
            **{name: getattr(self.agent, name) for name in seen},
            "cameras": tuple(CAMERA_SIZES),
        }

    def _agent_identity(self) -> dict[str, Any]:
        own = {key: value for key, value in vars(self.agent).items() if key != "model_options"}
        return own | {
            "vla_settings": mover.identity() if (mover := self.mover()) else None,
            "execute_python": not (self.agent.raw or sandbox.why_unavailable()),
        }

    def _trials_of(self, name: str) -> list[Trial]:
        spec = gym.registry.get(name)
        options: dict[str, Any] = (
            spec.kwargs if spec and name.startswith("Household-") else {"task": name}
        )
        if (task := options["task"]) not in (*TASKS, *ADDED_TASKS):
            raise ValueError(f"{brief(name)} is no household task or id: see `groundgym list`")
        check_task(task)
        if "episode" in options:
            if self.episodes or self.seeds:
                raise ValueError(f"{name} is one episode: name {task} to choose others")
            return [Trial(task, options["episode"])]
        if self.seeds is not None:
            return [Trial(task, seed=check_int("--seeds", n, 0, 2**63 - 1)) for n in self.seeds]
        episodes = range(1, SAVED_EPISODES + 1) if self.episodes is None else self.episodes
        return [Trial(task, check_int("--episodes", n, 1, SAVED_EPISODES)) for n in episodes]

    def _isaac_identity(self) -> dict[str, Any] | None:
        """Not the GPUs or the scratch folders. A cluster's driver may have no configuration."""
        path = Path(self.isaac_config or os.environ.get(CONFIG_VARIABLE, ""))
        if self.backend != "isaac" or self.address or not path.is_file():
            return None
        config = load_config(path)
        names = "python", "runtime", "image", "commands", "reply_timeout_s"
        return {"release": _digest(config.release), **{key: getattr(config, key) for key in names}}


def _digest(path: str | os.PathLike[str] | None) -> str | None:
    """None for a missing file, which whatever needs it reports."""
    return files_digest([Path(path)]) if path and Path(path).is_file() else None

"""One episode as it is played, and the result and files that it leaves."""

import io
import time
from typing import Any

import numpy as np

from groundgym.envs.household import HouseholdEnv
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.backend import INCOMPLETE
from groundgym.sim_bridge.robot import ACTION_NAMES, CONTROL_HZ
from groundgym.training.robot.results import Trial, known
from groundgym.training.robot.video import Video


class Recording:
    """Resets the env to a trial. Every row then has to go through `step`."""

    def __init__(self, env: HouseholdEnv, trial: Trial, video_format: str | None) -> None:
        self.env, self._video_format = env, video_format
        self.obs, self._info = env.reset(seed=trial.seed, options={"episode": trial.episode})
        self.backend: str = self._info["backend"]
        self._video = Video(self.backend) if video_format else None
        self._executed = [np.empty((0, len(ACTION_NAMES)))]
        self._projected = False
        self._points: dict[str, float] = {}
        self._earned_s: dict[str, float] = {}
        self._started_s = time.monotonic()
        self._take_note()

    @property
    def has_ended(self) -> bool:
        return bool(self.env.task_score.termination_reason)

    def step(self, chunk: Floats) -> dict[str, Any]:
        """Run rows until they or the episode end, and give the observation."""
        while len(chunk) and not self.has_ended:
            rows = len(chunk)
            if video := self._video:  # It may want a frame from within the chunk.
                rows = video.rows_per_frame - self.env.rows_executed % video.rows_per_frame
            self.obs, _, _, _, info = self.env.step(chunk[:rows])
            self._executed.append(chunk[: info["actions_executed"]])
            self._projected |= info["projected"]
            chunk = chunk[rows:]
            self._take_note()
        return self.obs

    def finish(self, policy_calls: int) -> tuple[dict[str, Any], dict[str, bytes]]:
        """End the episode if it has not ended. Gives its result, and its files by suffix."""
        env = self.env
        if not self.has_ended:
            env.end_episode()
        score = env.task_score
        np.save(actions := io.BytesIO(), np.concatenate(self._executed))
        files = {".actions.npy": actions.getvalue()}
        if self._video and self._video_format:
            self._video.add(self.obs, score, env.rows_executed)
            files[f".{self._video_format}"] = self._video.encode(self._video_format)
        record = {
            **{key: self._info[key] for key in ("revision", "episode_bank", "backend")},
            "official": self.backend == "isaac" and score.termination_reason != INCOMPLETE,
            "score": score.total,
            "max_score": known(score.maximum),
            "is_success": score.success,
            "termination_reason": score.termination_reason,
            "stages": [vars(stage) | {"maximum": known(stage.maximum)} for stage in score.stages],
            "stage_times_s": self._earned_s,
            "rows_executed": env.rows_executed,
            "policy_calls": policy_calls,
            "projected": self._projected,
            "simulated_s": env.rows_executed / CONTROL_HZ,
            "wall_s": round(time.monotonic() - self._started_s, 3),
        }
        return record, files

    def _take_note(self) -> None:
        score, rows = self.env.task_score, self.env.rows_executed
        for stage in score.stages:
            # One that was secret until now may have been earned at any time.
            if stage.points > self._points.get(stage.name, stage.points):
                self._earned_s[stage.name] = rows / CONTROL_HZ
            self._points[stage.name] = stage.points
        if self._video and not self.has_ended:
            self._video.add(self.obs, score, rows)

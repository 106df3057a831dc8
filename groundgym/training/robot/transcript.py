"""An agent's episode as it is kept: a JSON line for each turn, and an archive of its pictures."""

import io
import json
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from PIL import Image

from groundgym.envs.household import RobotEpisode
from groundgym.envs.household.agent.episode import BUDGET_SPENT
from groundgym.envs.problems.chat import Message
from groundgym.envs.tools import ToolResult
from groundgym.sim_bridge.backend import CLIENT_CLOSED
from groundgym.sim_bridge.robot import CONTROL_HZ
from groundgym.training.policies.base import Call, Response
from groundgym.training.robot.recording import Recording

TRANSCRIPT, PICTURES = ".transcript.jsonl", ".pictures.zip"
_MAX_EDGE_PX = 640


class Transcript:
    """Starts an agent's episode in a recording, and passes each of its calls on."""

    def __init__(self, episode: RobotEpisode, recording: Recording) -> None:
        self._episode, self._recording = episode, recording
        self._lines: list[dict[str, Any]] = []
        self._pictures: dict[bytes, str] = {}  # Each JPEG's name. One that recurs is kept once.
        self.opening: list[Message] = episode.take_over(recording.obs, recording.step)
        for message in self.opening:
            parts = message["content"]
            text = "\n".join(part["text"] for part in parts if "text" in part)
            self._add(
                message["role"], text, [np.asarray(p["image"]) for p in parts if "image" in p]
            )

    def add_response(self, response: Response) -> None:
        reply = response.reply
        about = {"reasoning": reply.reasoning, "truncated": reply.truncated, "model": reply.model}
        counts = {"input_tokens": response.input_tokens, "output_tokens": response.output_tokens}
        self._add("assistant", reply, (), **about, **counts)

    def call(self, call: Call) -> ToolResult:
        self._add("call", call.arguments, (), name=call.name)  # First, in case it fails.
        result = self._episode.call(call.name, call.arguments)
        self._add("result", *result)
        return result

    def say(self, reply: str) -> ToolResult:
        result = self._episode.say(reply)
        self._add("result", *result)
        return result

    def finish(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        """As a recording's, with the agent's own."""
        record, files = self._recording.finish(self._episode.responses)
        if (ending := self._episode.ending) and record["termination_reason"] == CLIENT_CLOSED:
            record["termination_reason"] = ending
        record["official"] &= ending != BUDGET_SPENT  # The benchmark then gives no score.
        return record | self.facts(), files | self.files()

    def facts(self) -> dict[str, Any]:
        """What the agent had and used. A count that a server left out is unknown."""
        turns = [line for line in self._lines if line["role"] == "assistant"]
        obs = self._recording.obs
        facts = {
            "tools": [tool.name for tool in self._episode.tools],
            "depth": "depth_m" in obs,
            "calibration": "intrinsics" in obs,
            **{key: _total(turns, key) for key in ("input_tokens", "output_tokens")},
        }
        return {"agent": facts}

    def files(self) -> dict[str, bytes]:
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for jpeg, name in self._pictures.items():
                archive.writestr(zipfile.ZipInfo(name), jpeg)
        lines = "".join(f"{json.dumps(line)}\n" for line in self._lines)
        return {TRANSCRIPT: lines.encode(), PICTURES: packed.getvalue()}

    def _add(self, role: str, text: str, images: Iterable[Any], **more: Any) -> None:
        line = {
            "role": role,
            "time_s": self._recording.env.rows_executed / CONTROL_HZ,
            "text": text,
        }
        if names := list(map(self._keep, images)):
            line["pictures"] = names
        self._lines.append(line | more)

    def _keep(self, pixels: Any) -> str:
        picture = Image.fromarray(pixels)
        picture.thumbnail((_MAX_EDGE_PX, _MAX_EDGE_PX))
        picture.save(jpeg := io.BytesIO(), "JPEG", quality=80)
        return self._pictures.setdefault(jpeg.getvalue(), f"{len(self._pictures):04}.jpg")


def _total(turns: Sequence[Mapping[str, Any]], key: str) -> int | None:
    counts = [turn[key] for turn in turns]
    return sum(counts) if counts and None not in counts else None

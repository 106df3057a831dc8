"""One household episode as an MCP server on standard input and output."""

import asyncio
import base64
import json
import os
import signal
import threading
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from groundgym import __version__
from groundgym._checks import import_extra
from groundgym._files import as_png
from groundgym.envs.household import HouseholdEnv
from groundgym.envs.tools import ToolResult
from groundgym.sim_bridge.backend import SimulatorError
from groundgym.training.policies.base import Call
from groundgym.training.robot.page import PAGE, write_page
from groundgym.training.robot.player import Attempt
from groundgym.training.robot.recording import Recording
from groundgym.training.robot.results import RolloutFolder, Trial
from groundgym.training.robot.runner import Report
from groundgym.training.robot.settings import RolloutSettings
from groundgym.training.robot.transcript import Transcript

_INSTRUCTIONS = (
    "These tools drive a simulated household robot through one task. Call observe first: its "
    "result has the task, and explains the robot."
)


def serve(settings: RolloutSettings, report: Report) -> dict[str, Any]:
    """Serve the first of the trials that has no result, until the client leaves.

    Gives what was written for it, which is nothing if the client never played.
    """
    import_extra("mcp", "mcp")
    trials = settings.trials()
    if settings.report:
        PAGE.check_path(Path(settings.report), results=(), overwrite=False)
    with RolloutFolder(Path(settings.out), settings.identity()) as folder:
        if (trial := next((each for each in trials if each not in folder.results), None)) is None:
            raise ValueError(f"{folder.path} has that result: choose another episode or --out")
        folder.resume([trial])
        with closing(_Session(settings, folder, trial, report)) as session:
            asyncio.run(_listen(session))
        return session.record


class _Session:
    """The episode starts on the first call, since a client starts its servers to list their tools,
    and gives them little time. The result is written as soon as there is one."""

    def __init__(
        self, settings: RolloutSettings, folder: RolloutFolder, trial: Trial, report: Report
    ) -> None:
        self._settings, self._folder, self._trial, self._report = settings, folder, trial, report
        self._env = HouseholdEnv(task=trial.task, **settings.env_options())
        self.episode = settings.agent.episode(self._env)
        self._playing: tuple[Recording, Transcript] | None = None
        self._lock = threading.Lock()  # A client may send calls side by side.
        self.record: dict[str, Any] = {}

    def call(self, name: str, arguments: str) -> tuple[ToolResult, bool]:
        """A result, and whether it is an error."""
        with self._lock:
            if not self.record:
                result = (
                    self._play(Call("", name, arguments)) if self._playing else self._begin(name)
                )
                if result:
                    return result, result.text.startswith('{"status":"rejected"')
            if "error" in self.record:
                return ToolResult(f"The episode is lost: {self.record['error']}"), True
            return ToolResult("The episode is over."), False

    def end(self) -> None:
        """An episode that was played and left is scored as it stands, so it has no second try."""
        with self._lock:
            if self._playing and self.episode.responses and not self.record:
                self._play(None)
            if not self.record and self._folder.record.exists():
                self._folder.write_summary(())

    def close(self) -> None:
        with closing(self._env), closing(self.episode):
            self.end()

    def _begin(self, name: str) -> ToolResult | None:
        try:
            recording = Recording(self._env, self._trial, self._settings.video)
        except (SimulatorError, ValueError) as error:
            self._keep(Attempt.failed(self._trial, error, phase="setup", source="simulator"))
            return None
        transcript = Transcript(self.episode, recording)
        self._playing = recording, transcript
        parts = [part for message in transcript.opening for part in message["content"]]
        texts = [part["text"] for part in parts if "text" in part]
        if name != "observe":
            texts.insert(0, "That call was not run. Read this first.")
        pictures = [np.asarray(part["image"]) for part in parts if "image" in part]
        return ToolResult("\n\n".join(texts), pictures)

    def _play(self, call: Call | None) -> ToolResult | None:
        assert self._playing
        recording, transcript = self._playing
        try:
            result = transcript.call(call) if call else None
            ended = transcript.finish() if self.episode.is_over or not call else None
        except RuntimeError as error:  # The simulator's or the sandbox's.
            self._keep(Attempt.broken(self._trial, error, recording, transcript))
            return None
        if ended:
            self._keep(Attempt(self._trial, *ended))
        return result

    def _keep(self, attempt: Attempt) -> None:
        self.record = attempt.record
        self._folder.write(self._trial, attempt.record, attempt.files)
        summary = self._folder.write_summary(())
        if self._settings.report:
            write_page(Path(self._settings.report), self._folder, summary)
        self._report(self._trial, attempt.record)


async def _listen(session: _Session) -> None:
    from mcp import types
    from mcp.server import Server
    from mcp.server.stdio import stdio_server

    async def list_tools(*_: Any) -> types.ListToolsResult:
        tools = [
            types.Tool(
                name=tool.name,
                description=tool.description,
                input_schema=tool.arguments.model_json_schema(),
            )
            for tool in session.episode.tools
        ]
        return types.ListToolsResult(tools=tools)

    async def call_tool(_: Any, asked: types.CallToolRequestParams) -> types.CallToolResult:
        arguments = json.dumps(asked.arguments or {})
        result, is_error = await asyncio.to_thread(session.call, asked.name, arguments)
        pictures = [
            types.ImageContent(data=base64.b64encode(png).decode(), mime_type="image/png")
            for png in map(as_png, result.images)
        ]
        content: list[Any] = [types.TextContent(text=result.text), *pictures]
        return types.CallToolResult(content=content, is_error=is_error)

    def stop(number: int) -> None:
        # The SDK's reader cannot be cancelled while the client holds the pipe open.
        session.close()
        os._exit(128 + number)

    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop, number)
    server: Server[Any] = Server(
        "groundgym",
        version=__version__,
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())

"""Episodes that a model plays by calling tools. Every harness adapts this one definition."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, ValidationError

from groundgym._checks import brief
from groundgym.envs.problems.chat import Message


class Arguments(BaseModel):
    """A tool's arguments. Their descriptions and bounds are what the model is told."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class ToolResult(NamedTuple):
    text: str
    images: Sequence[NDArray[np.uint8]] = ()


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: type[Arguments]
    run: Callable[[Any, Any], ToolResult]  # Takes the episode and the arguments.

    def schema(self) -> dict[str, Any]:
        """The tool as OpenAI's API and chat templates take it."""
        parameters = self.arguments.model_json_schema()
        function = {"name": self.name, "description": self.description, "parameters": parameters}
        return {"type": "function", "function": function}


def check_call(
    tools: Sequence[Tool], name: str, arguments: str | Mapping[str, Any]
) -> tuple[Tool, Arguments] | str:
    """A call's tool and checked arguments, or else what is wrong with it."""
    tool = next((each for each in tools if each.name == name), None)
    if tool is None:
        names = ", ".join(each.name for each in tools)
        return f"There is no tool {brief(name)}. The tools are {names}."
    try:
        if isinstance(arguments, str):
            return tool, tool.arguments.model_validate_json(arguments.strip() or "{}")
        return tool, tool.arguments.model_validate(arguments)
    except ValidationError as error:
        fault = error.errors()[0]
        where = brief(".".join(map(str, fault["loc"]))) if fault["loc"] else "arguments"
        return f"Bad {where} for {name}: {fault['msg']}."


class ToolEpisode(ABC):
    """One episode at a time: `start`, then `call` until `is_over`, then read `reward`."""

    tools: Sequence[Tool]
    reward: float = 0.0
    is_over: bool = True

    @abstractmethod
    def start(self, seed: int) -> list[Message]:
        """Begin the episode of a seed, and give its opening messages."""

    def call(self, name: str, arguments: str | Mapping[str, Any]) -> ToolResult:
        """Run a model's call, whose arguments may be JSON text. A bad call never raises."""
        if self.is_over:
            return ToolResult("The episode is over.")
        if isinstance(found := check_call(self.tools, name, arguments), str):
            return self.refuse(found)
        tool, checked = found
        return tool.run(self, checked)

    def say(self, reply: str) -> ToolResult:
        """Take a reply that calls no tool. Unless an episode reads text, that gives up."""
        self.is_over = True
        return ToolResult("The episode is over.")

    def refuse(self, cause: str) -> ToolResult:
        """The reply to a bad call. An episode that counts moves charges one here."""
        return ToolResult(cause)

    def close(self) -> None:  # noqa: B027
        """Release whatever the episode holds."""

"""Tool calls as plain lines, such as `turn left 45`, for a model whose template has no tools."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from groundgym.envs.tools import Tool


class Call(NamedTuple):
    name: str
    arguments: str | Mapping[str, Any]


def instructions(tools: Sequence[Tool]) -> str:
    """What a template would have said about the tools."""
    lines = ["End each reply with one line: the name of a tool, then its values. The tools are:"]
    for tool in tools:
        fields = tool.schema()["function"]["parameters"]["properties"]
        usage = " ".join([tool.name, *(_placeholder(*each) for each in fields.items())])
        notes = (
            f"{k.upper()}: {v['description']}" for k, v in fields.items() if "description" in v
        )
        lines.append(" ".join([f"{usage} - {tool.description}", *notes]))
    return "\n".join(lines)


def _placeholder(name: str, schema: Mapping[str, Any]) -> str:
    return "|".join(map(str, schema.get("enum", [name.upper()])))


def read_call(reply: str, tools: Sequence[Tool]) -> Call | None:
    """The call on a reply's last line. Its values come in order, or as a JSON object."""
    line = re.fullmatch(r"\W*(\w+)[\s:]*(.*)", reply.strip().rpartition("\n")[2])
    tool = next((each for each in tools if line and each.name.lower() == line[1].lower()), None)
    if line is None or tool is None:
        return None
    values = line[2].rstrip(" .`*")
    if values.startswith("{"):
        return Call(tool.name, values)
    names = list(tool.arguments.model_fields)
    # The last takes the rest of the line, which may be a phrase.
    words = re.split(r"[\s,]+", values, maxsplit=len(names) - 1) if len(names) > 1 else [values]
    return Call(tool.name, {name: word for name, word in zip(names, words, strict=False) if word})

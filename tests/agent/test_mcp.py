"""`groundgym mcp`, through the official SDK's client."""

import asyncio
import json
import os
import signal
import sys

import psutil
import pytest
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

from groundgym.cli import main
from tests.sim_bridge.workers import eventually, has_ended


@pytest.fixture
def play(address, tmp_path):
    def play(script):
        words = f"-m groundgym mcp select_drink --image-size 64 --address {address} --out".split()
        server = StdioServerParameters(
            command=sys.executable, args=[*words, str(tmp_path)], env=dict(os.environ)
        )

        async def run():
            async with (
                stdio_client(server, sys.__stderr__) as pipes,
                ClientSession(*pipes) as client,
            ):
                await client.initialize()
                await script(client)

        asyncio.run(run())

    return play


def test_each_session_plays_the_next_episode_and_leaves_a_rollouts_result(play, tmp_path, capsys):
    def result(episode):
        return json.loads((tmp_path / f"select_drink/episode-0{episode}.json").read_text())

    async def to_the_end(client):
        assert "move_to" in [tool.name for tool in (await client.list_tools()).tools]
        opening = (await client.call_tool("wait", {"duration_s": 5})).content
        assert [part.type for part in opening] == ["text", *["image"] * 4]
        assert all(words in opening[0].text for words in ("was not run", "base_link", "The task:"))
        assert (await client.call_tool("wait", {"duration_s": -1})).is_error
        waits = [client.call_tool("wait", {"duration_s": 0.1}) for _ in range(2)]
        assert not any(each.is_error for each in await asyncio.gather(*waits))
        await client.call_tool("done", {"reason": "Enough."})
        assert (result(1)["termination_reason"], result(1)["rows_executed"]) == ("done", 4)
        assert (await client.call_tool("observe")).content[0].text == "The episode is over."

    async def until_terminated(client):
        await client.call_tool("observe")
        await client.call_tool("wait", {"duration_s": 0.1})
        (server,) = [child for child in psutil.Process().children() if "mcp" in child.cmdline()]
        server.send_signal(signal.SIGTERM)
        assert await asyncio.to_thread(eventually, lambda: has_ended(server.pid))

    play(to_the_end)
    play(until_terminated)
    assert (result(2)["termination_reason"], result(2)["policy"]) == ("client_closed", "agent:mcp")
    assert json.loads((tmp_path / "summary.json").read_text())["tasks"][0]["episodes"] == 2
    assert main(["mcp", "select_drink", "--episode", "2", "--out", str(tmp_path)]) == 1
    assert "has that result" in capsys.readouterr().err

"""Serve an environment on loopback, and answer one question through OpenEnv's client."""

import socket
import threading

import uvicorn
from openenv.core import GenericEnvClient

from groundgym.integrations.openenv import create_app

server = uvicorn.Server(uvicorn.Config(create_app("SpatialCount-v0"), log_level="warning"))
listener = socket.create_server(("127.0.0.1", 0))
threading.Thread(target=server.run, args=([listener],)).start()
try:
    with GenericEnvClient(base_url=f"http://127.0.0.1:{listener.getsockname()[1]}").sync() as env:
        messages = env.reset(seed=7).observation["messages"]  # Ready for OpenAI's chat API.
        print(messages[0]["content"][-1]["text"])
        print("Three earns", env.step({"reply": "I count three."}).reward)
finally:
    server.should_exit = True

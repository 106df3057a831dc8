"""A policy server that speaks openpi's protocol, written from its description."""

import threading
from contextlib import contextmanager, suppress

import msgpack
import numpy as np
from websockets import ConnectionClosed
from websockets.sync.server import serve


def pack(array):
    parts = {b"data": array.tobytes(), b"dtype": array.dtype.str, b"shape": array.shape}
    return {b"__ndarray__": True, **parts}


def unpack(value):
    if b"__ndarray__" in value:
        return np.ndarray(value[b"shape"], np.dtype(value[b"dtype"]), value[b"data"])
    return value


@contextmanager
def policy_server(infer, metadata=None, requests=None):
    """Answer each observation with `infer(obs)`: text and bytes as they are. Gives the URL."""

    def handle(socket):
        if requests is not None:
            requests.append(socket.request)
        with suppress(ConnectionClosed):
            socket.send(msgpack.packb(metadata or {"model": "test"}, default=pack))
            for frame in socket:
                reply = infer(msgpack.unpackb(frame, object_hook=unpack))
                raw = isinstance(reply, str | bytes)
                socket.send(reply if raw else msgpack.packb(reply, default=pack))

    with serve(handle, "127.0.0.1", 0, compression=None, max_size=None) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"ws://127.0.0.1:{server.socket.getsockname()[1]}"

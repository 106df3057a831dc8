"""A client of openpi's websocket protocol, which many VLA servers speak."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from groundgym._checks import import_extra
from groundgym._network import is_loopback
from groundgym._terminal import inert

_API_KEY_VARIABLE = "OPENPI_API_KEY"
_MAX_REPLY_BYTES = 64 << 20
_BAD_REPLY = (ValueError, TypeError, OverflowError)


class OpenPIClient:
    """A policy server at `url`, such as "ws://localhost:8000". It connects on first use.

    openpi's own client pins NumPy 1, and waits for ever.
    """

    def __init__(self, url: str, *, timeout_s: float = 300.0) -> None:
        if not url.startswith(("ws://", "wss://")):
            raise ValueError(f"a policy server's URL starts with ws:// or wss://, not {url!r}")
        self._msgpack = import_extra("msgpack", "openpi")
        self._websockets = import_extra("websockets", "openpi")
        self._url, self._timeout_s = url, timeout_s
        parts = urlsplit(url)
        self._is_local = is_loopback(parts.hostname)
        self._is_private = self._is_local or parts.scheme == "wss"
        if parts.password and not self._is_private:
            raise ValueError(f"the password for {parts.hostname} would travel in clear: use wss://")
        self._socket: Any = None
        self._open = ExitStack()

    def infer(self, inputs: Mapping[str, Any]) -> dict[str, Any]:
        """The server's outputs. After a ConnectionError, the next call connects anew."""
        request = self._msgpack.packb(dict(inputs), default=_pack_array)
        with self._connected():
            self._socket.send(request)
            return self._receive()

    def metadata(self) -> dict[str, str]:
        """What the server said of itself on connecting, as text that can be stored and compared."""
        with self._connected(), np.printoptions(threshold=sys.maxsize, floatmode="unique"):
            return {str(key): str(value) for key, value in self._metadata.items()}

    def close(self) -> None:
        self._socket = None
        self._open.close()

    @contextmanager
    def _connected(self) -> Iterator[None]:
        key = os.environ.get(_API_KEY_VARIABLE)
        try:
            if self._socket is None:
                self._connect(key if self._is_private else None)
            yield
        except (*_BAD_REPLY, OSError, self._websockets.WebSocketException) as error:
            cause = inert(str(error))
            if isinstance(error, TimeoutError):
                cause = f"no answer in {self._timeout_s:g} s"
            elif key and not self._is_private:
                cause += f" ({_API_KEY_VARIABLE} is sent only over wss:// or to this machine)"
            self.close()  # A late reply would otherwise answer the next request.
            raise ConnectionError(f"the policy server at {self._url} failed: {cause}") from None

    def _connect(self, key: str | None) -> None:
        connection = import_extra("websockets.sync.client", "openpi").connect(
            self._url,
            additional_headers={"Authorization": f"Api-Key {key}"} if key else None,
            proxy=None if self._is_local else True,
            compression=None,
            max_size=_MAX_REPLY_BYTES,
            open_timeout=self._timeout_s,
            close_timeout=1,
            ping_interval=None,  # A server that is compiling its model answers no pings.
        )
        self._socket = self._open.enter_context(connection)
        self._metadata = self._receive()  # The server speaks first.

    def _receive(self) -> dict[str, Any]:
        frame = self._socket.recv(timeout=self._timeout_s)
        if isinstance(frame, str):  # The server's traceback, which ends in the cause.
            raise ValueError(frame.strip()[-500:])
        message = self._msgpack.unpackb(frame, object_hook=_unpack_array)
        if not isinstance(message, dict):
            raise ValueError(f"it sent a {type(message).__name__} in place of a map")
        return message


def _pack_array(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "biuf":
        raise TypeError(f"cannot send {value!r:.80} to a policy server")
    return {
        b"__ndarray__": True,
        b"data": value.tobytes(),
        b"dtype": value.dtype.str,
        b"shape": value.shape,
    }


def _unpack_array(value: dict[Any, Any]) -> Any:
    if value.keys() >= {b"__ndarray__", b"data", b"dtype", b"shape"}:
        return np.frombuffer(value[b"data"], value[b"dtype"]).reshape(value[b"shape"]).copy()
    if value.keys() >= {b"__npgeneric__", b"data", b"dtype"}:
        if (dtype := np.dtype(value[b"dtype"])).kind not in "biufSU":
            raise ValueError(f"it sent a scalar of type {dtype}")
        return dtype.type(value[b"data"])
    return value

import socket
import threading
from contextlib import closing

import msgpack
import numpy as np
import pytest

from groundgym.training.robot import OpenPIClient
from tests.training.robot.servers import policy_server


def test_arrays_and_text_go_both_ways():
    image = np.random.default_rng(0).integers(0, 256, (800, 1280, 3), np.uint8)
    inputs = {"image": image[:, ::-1], "state": np.arange(3, dtype=np.float32), "prompt": "café"}
    with policy_server(lambda obs: obs) as url, closing(OpenPIClient(url)) as client:
        outputs = client.infer(inputs)
    np.testing.assert_equal(outputs, inputs)
    assert outputs["state"].dtype == np.float32


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ("Traceback (most recent call last):\nKeyError: 'state'", "KeyError: 'state'"),
        (b"\x01\x02", "extra data"),
        (msgpack.packb([1]), "a list in place of a map"),
        ({b"__ndarray__": 1, b"data": bytes(8), b"dtype": "O", b"shape": [1]}, "OBJECT array"),
    ],
)
def test_a_bad_reply_is_an_error_and_the_next_call_reconnects(reply, words):
    replies = iter([reply, {"ok": True}])
    with policy_server(lambda obs: next(replies)) as url, closing(OpenPIClient(url)) as client:
        with pytest.raises(ConnectionError, match=words):
            client.infer({})
        assert client.infer({}) == {"ok": True}


def test_a_late_reply_never_answers_the_next_request():
    released = threading.Event()

    def infer(obs):
        released.wait()
        return obs

    with policy_server(infer) as url, closing(OpenPIClient(url, timeout_s=2)) as client:
        try:
            with pytest.raises(ConnectionError, match="no answer in 2 s"):
                client.infer({"call": 1})
        finally:
            released.set()
        assert client.infer({"call": 2}) == {"call": 2}


def test_numpy_scalars_are_read():
    reply = {"ms": {b"__npgeneric__": True, b"data": 1.5, b"dtype": "<f4"}}
    with policy_server(lambda obs: reply) as url, closing(OpenPIClient(url)) as client:
        assert repr(client.infer({})["ms"]) == repr(np.float32(1.5))


@pytest.fixture
def dialled(monkeypatch):
    """Leads every connection to one server of the test's, and lists where each was meant to go."""
    addresses, requests, connect = [], [], socket.create_connection
    monkeypatch.setenv("OPENPI_API_KEY", "secret")
    with policy_server(lambda obs: obs, requests=requests) as url:

        def divert(address, **options):
            addresses.append(address)
            return connect(("127.0.0.1", int(url.rpartition(":")[2])), **options)

        monkeypatch.setattr(socket, "create_connection", divert)
        yield addresses, requests


def test_loopback_gets_the_key_and_no_proxy(dialled, monkeypatch):
    monkeypatch.setenv("ws_proxy", "http://proxy.invalid:3128")
    monkeypatch.setenv("no_proxy", "")
    with closing(OpenPIClient("ws://localhost:8000", timeout_s=10)) as client:
        assert client.infer({"a": 1}) == {"a": 1}
    addresses, (request,) = dialled
    assert addresses == [("localhost", 8000)]
    assert request.headers["Authorization"] == "Api-Key secret"


def test_no_secret_travels_in_clear_beyond_loopback(dialled, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with closing(OpenPIClient("ws://policy.invalid:8000")) as client:
        assert client.infer({"a": 1}) == {"a": 1}
    _, (request,) = dialled
    assert "Authorization" not in request.headers
    with pytest.raises(ValueError, match="in clear"):
        OpenPIClient("ws://me:secret@policy.invalid:8000")

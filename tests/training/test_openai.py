"""The official client, against a server of our own on loopback."""

import base64
import os

import numpy as np
import pytest

from groundgym._files import read_rgb
from groundgym.training import Prompt, RequestError, load_policy
from groundgym.training.policies import openai
from tests.openai_server import serving

PICTURE = np.random.default_rng(0).integers(256, size=(6, 8, 3), dtype=np.uint8)


@pytest.fixture
def server(monkeypatch):
    with serving(monkeypatch) as server:
        yield server


def ask(*scripts, **options):
    return load_policy("openai:test", **options).reply([Prompt(s, [PICTURE]) for s in scripts])


def test_pictures_arrive_without_loss_before_the_question(server):
    pictures = [PICTURE, PICTURE[:3]]
    assert load_policy("openai:test", max_new_tokens=9).reply([Prompt("ok", pictures)]) == ["ok"]
    (request,) = server.requests["ok"]
    assert (request["model"], request["max_completion_tokens"]) == ("test", 9)
    assert request["temperature"] == 0
    for part, picture in zip(request["messages"][0]["content"][:-1], pictures, strict=True):
        png = base64.b64decode(part["image_url"]["url"].removeprefix("data:image/png;base64,"))
        assert np.array_equal(read_rgb(png, "the request"), picture)


@pytest.mark.usefixtures("server")
def test_requests_are_in_flight_together_and_replies_keep_their_order():
    replies = ask(
        "meet a", "first", "meet b", "meet c", "second", "meet d", batch_size=4, retries=0
    )
    assert replies == ["meet", "first", "meet", "meet", "second", "meet"]


def test_faults_are_retried_a_bounded_number_of_times(server):
    recovered, limited, broken, denied = ask("429 500 ok", "429", "500", "401", retries=2)
    assert recovered == "ok"
    for reply, status, attempts in ((limited, "429", 3), (broken, "500", 3), (denied, "401", 1)):
        assert isinstance(reply, RequestError)
        assert f"status {status}" in str(reply)
        assert len(server.requests[status]) == attempts


@pytest.mark.usefixtures("server")
def test_no_message_is_an_error_but_a_refusal_is_a_reply():
    *empty, refusal = ask("null", "silent", "hollow", "refuse")
    assert all(isinstance(reply, RequestError) and "no message" in str(reply) for reply in empty)
    assert refusal == "I cannot"


@pytest.mark.usefixtures("server")
def test_a_stall_times_out_and_is_retried():
    recovered, stalled = ask("stall ok", "stall", timeout_s=3, retries=1)
    assert recovered == "ok"
    assert isinstance(stalled, RequestError)
    assert "Timeout" in str(stalled)


@pytest.mark.usefixtures("server")
def test_a_model_that_refuses_a_temperature_is_asked_without():
    assert ask("reasoner") == ["reasoner"]


def test_without_a_key_or_a_server_nothing_is_sent(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    with pytest.raises(ValueError, match="OPENAI_API_KEY"):
        load_policy("openai:test")


@pytest.mark.usefixtures("server")
def test_reasoning_is_kept_apart_and_a_cut_is_marked():
    replies = ask("parts", "apart", "inline", "cut", "spent", "spent-unseen")
    assert [(reply, reply.reasoning, reply.truncated) for reply in replies] == [
        ("12", "Hm.", False),
        ("3", "Not 2.", False),
        ("3", "Not 2.", False),
        ("Left to right, I have 3", None, True),
        ("", "So far 3", True),
        ("", None, True),
    ]


def test_an_older_server_is_given_max_tokens_from_then_on(server):
    assert ask("old", "old ", max_new_tokens=9, batch_size=1) == ["old", "old"]
    assert [request.get("max_tokens") for request in server.requests["old"]] == [None, 9]
    assert [request.get("max_tokens") for request in server.requests["old "]] == [9]


def test_a_limit_above_the_servers_context_gives_way_to_it(server):
    assert ask("small", "ok", batch_size=1) == ["small", "ok"]
    assert not {"max_tokens", "max_completion_tokens"} & server.requests["small"][-1].keys()
    assert server.requests["ok"][0]["max_completion_tokens"] >= 4096


def test_the_system_prompt_temperature_and_extra_fields_are_sent(server):
    ask("ok", system="Be brief.", temperature=0.6, extra_body={"reasoning_effort": "low"})
    (request,) = server.requests["ok"]
    assert request["messages"][0] == {"role": "system", "content": "Be brief."}
    assert (request["temperature"], request["reasoning_effort"]) == (0.6, "low")


@pytest.mark.usefixtures("server")
def test_a_temperature_that_was_asked_for_is_not_dropped():
    assert "unsupported" in str(*ask("reasoner", temperature=0.6))


def test_a_key_goes_in_clear_only_to_loopback_and_through_no_proxy(server, monkeypatch):
    url = os.environ["OPENAI_BASE_URL"]
    with serving(monkeypatch) as proxy, monkeypatch.context() as variables:
        variables.setenv("OPENAI_API_KEY", "secret")
        variables.setenv("OPENAI_BASE_URL", url)
        variables.setenv("http_proxy", f"http://127.0.0.1:{proxy.server_port}")
        variables.setenv("no_proxy", "")
        ask("ok")
    assert (server.requests["ok"][0]["key"], proxy.requests) == ("Bearer secret", {})

    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    monkeypatch.setattr(openai, "is_loopback", lambda _: False)  # As if it were another machine.
    assert "never sent in clear" in str(*ask("401"))
    assert "secret" not in server.requests["401"][0]["key"]

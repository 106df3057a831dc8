"""The gRPC contract, spoken through the bare stubs to the embedded simulator."""

import gc
import math
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from groundgym.household.backend import MujocoBackend, MujocoEpisode
from groundgym.sim_bridge import simulator_pb2 as pb
from groundgym.sim_bridge import wire
from groundgym.sim_bridge.server import serving
from tests.sim_bridge.workers import eventually, still

Code = grpc.StatusCode
COFFEE = pb.ResetRequest(task="prepare_coffee", episode=1)
TOKEN = "a-token-for-the-tests"


@contextmanager
def connected(*, max_episodes=4, idle_s=600, token=None):
    options = {"max_episodes": max_episodes, "idle_s": idle_s, "token": token}
    with (
        serving(MujocoBackend(), "127.0.0.1:0", **options) as address,
        grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel,
    ):
        stub = wire.stub(channel)
        stub.Check = health_pb2_grpc.HealthStub(channel).Check
        stub.address = address
        yield stub


@pytest.fixture
def stub():
    with connected() as stub:
        yield stub


@contextmanager
def refused(code, words):
    with pytest.raises(grpc.RpcError) as caught:
        yield
    assert caught.value.code() == code
    assert words in caught.value.details()


def step_request(episode_id, chunk, *, request_id="first", expected_step=0):
    return pb.StepRequest(
        episode_id=episode_id,
        request_id=request_id,
        expected_step=expected_step,
        actions=chunk.ravel(),
    )


def observe(stub, episode_id):
    return stub.Observe(pb.EpisodeRequest(episode_id=episode_id))


def test_the_stubs_match_the_proto():
    text = Path(pb.__file__).with_name("simulator.proto").read_text()
    declared = {
        name: {(field, int(number)) for field, number in re.findall(r"(\w+) = (\d+);", body)}
        for name, body in re.findall(r"^message (\w+) \{(\}|.*?^\})", text, re.DOTALL | re.M)
    }
    assert declared == {
        name: {(field.name, field.number) for field in message.fields}
        for name, message in pb.DESCRIPTOR.message_types_by_name.items()
    }


def test_describe_gives_the_contract(stub):
    description = stub.Describe(pb.DescribeRequest())
    assert description.backend == "mujoco"
    assert "prepare_coffee" in description.tasks
    assert (description.control_hz, description.max_chunk_rows) == (20, 600)
    assert description.action_high[0] == math.pi


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        (pb.ResetRequest(task="../prepare_coffee"), "task must be one of"),
        (pb.ResetRequest(task="hang_cap"), "does not offer hang_cap; it offers prepare_coffee"),
        (pb.ResetRequest(task="prepare_coffee", episode=0), "from 1 to 30"),
        (pb.ResetRequest(task="prepare_coffee", cameras=[{"name": "rear"}]), "camera must be"),
        (
            pb.ResetRequest(
                task="prepare_coffee", cameras=[{"name": "head", "width": 10**9, "height": 9}]
            ),
            "from 1 to 2048",
        ),
    ],
)
def test_a_bad_reset_is_refused_and_takes_no_place(request_, words, monkeypatch):
    monkeypatch.setattr("groundgym.household.backend.TASKS", ("prepare_coffee",))
    with connected(max_episodes=1) as stub:
        with refused(Code.INVALID_ARGUMENT, words):
            stub.Reset(request_)
        assert stub.Reset(COFFEE).episode_id


def test_object_state_is_served_only_on_request(stub):
    assert not stub.Reset(COFFEE).state.observation.privileged
    request = pb.ResetRequest(task="prepare_coffee", episode=1, privileged=True)
    assert stub.Reset(request).state.observation.privileged


@pytest.mark.parametrize("value", [0.5501, math.nan])
def test_one_bad_last_row_stops_the_whole_chunk(stub, value):
    start = stub.Reset(COFFEE)
    chunk = still(10)
    chunk[:, 14] = [0.5] * 9 + [value]
    with refused(Code.INVALID_ARGUMENT, "row 9: idx01_body_joint1"):
        stub.Step(step_request(start.episode_id, chunk))
    assert observe(stub, start.episode_id) == start.state
    # A refusal does not use up its request id.
    assert stub.Step(step_request(start.episode_id, chunk[:9])).actions_executed == 9


def test_malformed_steps_are_refused(stub):
    episode_id = stub.Reset(COFFEE).episode_id
    for request, words in [
        (step_request(episode_id, still(0)), "n from 1 to 600"),
        (step_request(episode_id, still(601)), "n from 1 to 600"),
        (step_request(episode_id, still(1)[0, :21]), "whole rows"),
        (step_request(episode_id, still(1), request_id=""), "request_id"),
        (step_request(episode_id, still(1), expected_step=1), "is at step 0"),
    ]:
        with refused(Code.INVALID_ARGUMENT, words):
            stub.Step(request)


def test_the_base_rules_span_chunks(stub):
    episode_id = stub.Reset(COFFEE).episode_id
    chunk = still(2)
    chunk[:, 20] = -0.006, -0.012
    stub.Step(step_request(episode_id, chunk))
    with refused(Code.INVALID_ARGUMENT, "from -0.012 to 0"):
        stub.Step(step_request(episode_id, still(1), request_id="second", expected_step=2))


def test_a_repeated_request_replays_and_no_other_reuse_is_allowed(stub):
    episode_id = stub.Reset(COFFEE).episode_id
    first = step_request(episode_id, still(20))
    with ThreadPoolExecutor(3) as pool:
        replies = list(pool.map(stub.Step, [first] * 3))
    assert replies == [replies[0]] * 3
    assert observe(stub, episode_id).step == 20
    with refused(Code.INVALID_ARGUMENT, "used before"):
        stub.Step(step_request(episode_id, still(1), expected_step=20))
    stub.Step(step_request(episode_id, still(1), request_id="second", expected_step=20))
    with refused(Code.INVALID_ARGUMENT, "used before"):
        stub.Step(first)


def test_an_episode_answers_only_to_its_id(stub):
    mine, theirs = stub.Reset(COFFEE), stub.Reset(COFFEE)
    stub.Step(step_request(mine.episode_id, still(3)))
    with refused(Code.NOT_FOUND, "no such episode"):
        stub.Step(step_request("", still(1)))
    closed = stub.Close(pb.EpisodeRequest(episode_id=mine.episode_id))
    assert closed.termination_reason == "client_closed"
    with refused(Code.NOT_FOUND, "no such episode"):
        observe(stub, mine.episode_id)
    assert observe(stub, theirs.episode_id) == theirs.state


def test_nothing_keeps_a_closed_episode_alive(stub):
    def episodes():
        gc.collect()
        return sum(type(value) is MujocoEpisode for value in gc.get_objects())

    before = episodes()
    episode_id = stub.Reset(COFFEE).episode_id
    assert episodes() == before + 1
    stub.Close(pb.EpisodeRequest(episode_id=episode_id))
    assert eventually(lambda: episodes() == before, timeout_s=10)


def test_a_full_worker_refuses_until_an_episode_closes():
    with connected(max_episodes=1) as stub:
        first = stub.Reset(COFFEE)
        with refused(Code.RESOURCE_EXHAUSTED, "in use"):
            stub.Reset(COFFEE)
        stub.Close(pb.EpisodeRequest(episode_id=first.episode_id))
        assert stub.Reset(COFFEE).episode_id != first.episode_id


def test_a_full_worker_evicts_only_the_longest_idle_episode():
    with connected(max_episodes=2, idle_s=0) as stub:
        used, idle = stub.Reset(COFFEE), stub.Reset(COFFEE)
        observe(stub, used.episode_id)
        stub.Reset(COFFEE)
        assert observe(stub, used.episode_id) == used.state
        with refused(Code.NOT_FOUND, "lay idle"):
            observe(stub, idle.episode_id)


def test_a_simulators_exception_is_a_fault_that_frees_its_place(monkeypatch):
    def diverge(self, chunk):
        raise ValueError("diverged")

    monkeypatch.setattr(MujocoEpisode, "step", diverge)
    with connected(max_episodes=1) as stub:
        episode_id = stub.Reset(COFFEE).episode_id
        with refused(Code.INTERNAL, "ValueError: diverged"):
            stub.Step(step_request(episode_id, still(1)))
        with refused(Code.NOT_FOUND, "no such episode"):
            stub.Close(pb.EpisodeRequest(episode_id=episode_id))
        assert stub.Reset(COFFEE).episode_id


def test_every_call_but_the_health_check_needs_the_token():
    with connected(token=TOKEN) as stub:
        episode_id = stub.Reset(COFFEE, metadata=[("authorization", f"Bearer {TOKEN}")]).episode_id
        for method, request in [
            (stub.Describe, pb.DescribeRequest()),
            (stub.Reset, COFFEE),
            (stub.Step, step_request(episode_id, still(1))),
            (stub.Observe, pb.EpisodeRequest(episode_id=episode_id)),
            (stub.Close, pb.EpisodeRequest(episode_id=episode_id)),
        ]:
            for metadata in (None, [("authorization", f"Bearer {TOKEN}x")]):
                with refused(Code.UNAUTHENTICATED, "token"):
                    method(request, metadata=metadata)
        for service in ("", "groundgym.simulator.v1.Simulator"):
            reply = stub.Check(health_pb2.HealthCheckRequest(service=service))
            assert reply.status == health_pb2.HealthCheckResponse.SERVING


def test_a_client_that_has_only_the_contract_is_served(stub):
    with grpc.insecure_channel(stub.address, [("grpc.enable_http_proxy", 0)]) as channel:
        reply = channel.unary_unary("/groundgym.simulator.v1.Simulator/Describe")(b"")
    assert pb.Description.FromString(reply).backend == "mujoco"


def test_a_second_worker_cannot_share_a_port(stub):
    second = serving(MujocoBackend(), stub.address, max_episodes=1, idle_s=0)
    with pytest.raises(OSError, match="cannot listen"), second:
        pass


def test_a_batch_is_refused_whole_and_replays_whole(stub):
    first, second = (stub.Reset(COFFEE).episode_id for _ in range(2))

    def batch(other):
        request = step_request(first, still(2))
        request.others.append(other)
        return request

    with refused(Code.INVALID_ARGUMENT, "expected_step is 1"):
        stub.Step(batch(step_request(second, still(3), expected_step=1)))
    with refused(Code.INVALID_ARGUMENT, "a different episode"):
        stub.Step(batch(step_request(first, still(3))))
    for _ in range(2):
        reply = stub.Step(batch(step_request(second, still(3))))
        assert (reply.state.step, reply.others[0].state.step) == (2, 3)
    assert stub.Observe(pb.EpisodeRequest(episode_id=second)).step == 3


def test_a_checkpoint_is_resumed_only_while_it_is_kept_and_its_episode_is_free(stub, monkeypatch):
    monkeypatch.setattr("groundgym.sim_bridge.sessions.MAX_CHECKPOINTS", 1)
    episode_id = stub.Reset(COFFEE).episode_id
    stub.Step(step_request(episode_id, still(2)))
    for name in ("dropped", "kept"):
        stub.Observe(pb.EpisodeRequest(episode_id=episode_id, checkpoint=name))

    def resumed_at(name, episode=1):
        reply = stub.Reset(pb.ResetRequest(task="prepare_coffee", episode=episode, checkpoint=name))
        stub.Close(pb.EpisodeRequest(episode_id=reply.episode_id))
        return reply.state.step

    assert resumed_at("kept") == 0
    stub.Close(pb.EpisodeRequest(episode_id=episode_id))
    assert [resumed_at("kept"), resumed_at("dropped"), resumed_at("kept", episode=2)] == [2, 0, 0]

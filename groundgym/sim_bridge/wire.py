"""The calls of simulator.proto, and the backend's values to and from its messages."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from types import SimpleNamespace
from typing import Any

import grpc
import numpy as np
from numpy.typing import NDArray

from groundgym.sim_bridge import simulator_pb2 as pb
from groundgym.sim_bridge.backend import (
    BASE_VECTORS,
    FEATURES,
    BaseState,
    EpisodeSpec,
    FloorMap,
    Observation,
    Stage,
    TaskScore,
)

_SERVICE = pb.DESCRIPTOR.services_by_name["Simulator"]
SERVICE_NAME = _SERVICE.full_name
TRACEBACK_KEY = "traceback-bin"
MAX_REQUEST_BYTES = 1 << 20  # The longest chunk takes a tenth of this.
# The classes of each call's request and reply.
_CALLS = {
    call.name: (getattr(pb, call.input_type.name), getattr(pb, call.output_type.name))
    for call in _SERVICE.methods
}
_SPEC_FEATURES = [name for name in FEATURES if hasattr(EpisodeSpec, name)]
_NAMED_ARRAYS = ("privileged", "intrinsics", "camera_to_base")


def stub(channel: grpc.Channel) -> SimpleNamespace:
    """The client's end, with an attribute for each call."""
    calls = {
        name: channel.unary_unary(
            f"/{SERVICE_NAME}/{name}", ask.SerializeToString, reply.FromString
        )
        for name, (ask, reply) in _CALLS.items()
    }
    return SimpleNamespace(**calls)


def handler(answer: Callable[[str, Any, grpc.ServicerContext], Any]) -> grpc.GenericRpcHandler:
    """The server's end, which gives `answer` each call's name, request and context."""
    calls = {
        name: grpc.unary_unary_rpc_method_handler(
            partial(answer, name), ask.FromString, reply.SerializeToString
        )
        for name, (ask, reply) in _CALLS.items()
    }
    return grpc.method_handlers_generic_handler(SERVICE_NAME, calls)


def encode_spec(spec: EpisodeSpec) -> pb.ResetRequest:
    request = pb.ResetRequest(task=spec.task, with_map=spec.with_map, privileged=spec.privileged)
    for name, value in spec.features().items():
        setattr(request, name, value)
    if spec.episode is None:
        request.seed = spec.seed
    else:
        request.episode = spec.episode
    for name, (width, height) in spec.cameras.items():
        request.cameras.add(name=name, width=width, height=height)
    return request


def decode_spec(request: pb.ResetRequest) -> EpisodeSpec:
    return EpisodeSpec(
        task=request.task,
        episode=request.episode if request.HasField("episode") else None,
        seed=request.seed,
        cameras={camera.name: (camera.width, camera.height) for camera in request.cameras},
        with_map=request.with_map,
        privileged=request.privileged,
        **{name: getattr(request, name) for name in _SPEC_FEATURES},
    )


# The `write` functions fill a message in place: handing one to its parent would copy its images.


def write_observation(message: pb.Observation, observation: Observation) -> None:
    message.time_s = observation.time_s
    message.instruction = observation.instruction
    message.context = observation.context
    message.joints.extend(observation.joints.tolist())
    message.base.yaw_rad = observation.base.yaw_rad
    for name in BASE_VECTORS:
        getattr(message.base, name).extend(getattr(observation.base, name).tolist())
    for name, image in observation.images.items():
        _write_image(message.images[name], image)
    if floor := observation.map:
        _write_image(message.map.image, floor.image)
        message.map.origin_x_m, message.map.origin_y_m = floor.origin_m
        message.map.metres_per_pixel = floor.metres_per_pixel
        message.map.explored_fraction = floor.explored_fraction
    for name, depth_m in observation.depths_m.items():
        message.images[name].depth_m = depth_m.astype("<f4", copy=False).tobytes()
    for group in _NAMED_ARRAYS:
        for name, values in getattr(observation, group).items():
            array = getattr(message, group)[name]
            array.shape.extend(np.shape(values))
            array.values.extend(np.ravel(values).tolist())
    message.state.extend(observation.state.tolist())
    message.targets.extend(observation.targets.tolist())
    message.potential = observation.potential


def read_observation(message: pb.Observation) -> Observation:
    vectors = {name: np.array(getattr(message.base, name)[:]) for name in BASE_VECTORS}
    return Observation(
        time_s=message.time_s,
        instruction=message.instruction,
        context=message.context,
        joints=np.array(message.joints[:]),
        base=BaseState(**vectors, yaw_rad=message.base.yaw_rad),
        images={name: _read_image(image) for name, image in message.images.items()},
        map=_read_map(message.map) if message.HasField("map") else None,
        depths_m={
            name: np.frombuffer(depth_m, "<f4").reshape(image.height, image.width)
            for name, image in message.images.items()
            if (depth_m := image.depth_m)
        },
        privileged=_read_arrays(message.privileged),
        intrinsics=_read_arrays(message.intrinsics),
        camera_to_base=_read_arrays(message.camera_to_base),
        state=np.array(message.state[:]),
        potential=message.potential,
        targets=np.array(message.targets[:]),
    )


def encode_score(score: TaskScore) -> pb.Score:
    fields: dict[str, Any] = vars(score) | {"stages": [vars(stage) for stage in score.stages]}
    fields["success"] = bool(score.success)
    return pb.Score(**fields)


def read_score(message: pb.Score) -> TaskScore:
    return _score_in(message.SerializeToString())


@lru_cache(maxsize=1024)  # A score has tens of stages, and seldom changes.
def _score_in(data: bytes) -> TaskScore:
    message = pb.Score.FromString(data)
    return TaskScore(
        total=message.total,
        maximum=message.maximum,
        success=message.success,
        termination_reason=message.termination_reason,
        stages=tuple(Stage(stage.name, stage.points, stage.maximum) for stage in message.stages),
    )


def _read_arrays(arrays: Mapping[str, pb.Array]) -> dict[str, NDArray[np.float64]]:
    return {
        name: np.array(array.values[:]).reshape(array.shape[:])
        for name, array in sorted(arrays.items())
    }


def _write_image(message: pb.Image, image: NDArray[np.uint8]) -> None:
    message.height, message.width, _ = image.shape
    message.rgb = image.tobytes()


def _read_image(message: pb.Image) -> NDArray[np.uint8]:
    """A read-only view of the message's bytes."""
    return np.frombuffer(message.rgb, np.uint8).reshape(message.height, message.width, 3)


def _read_map(message: pb.FloorMap) -> FloorMap:
    return FloorMap(
        image=_read_image(message.image),
        origin_m=(message.origin_x_m, message.origin_y_m),
        metres_per_pixel=message.metres_per_pixel,
        explored_fraction=message.explored_fraction,
    )

from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class DescribeRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Description(_message.Message):
    __slots__ = ("backend", "tasks", "action_names", "action_low", "action_high", "joint_names", "control_hz", "max_chunk_rows", "revisions", "episode_bank", "features")
    class RevisionsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    TASKS_FIELD_NUMBER: _ClassVar[int]
    ACTION_NAMES_FIELD_NUMBER: _ClassVar[int]
    ACTION_LOW_FIELD_NUMBER: _ClassVar[int]
    ACTION_HIGH_FIELD_NUMBER: _ClassVar[int]
    JOINT_NAMES_FIELD_NUMBER: _ClassVar[int]
    CONTROL_HZ_FIELD_NUMBER: _ClassVar[int]
    MAX_CHUNK_ROWS_FIELD_NUMBER: _ClassVar[int]
    REVISIONS_FIELD_NUMBER: _ClassVar[int]
    EPISODE_BANK_FIELD_NUMBER: _ClassVar[int]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    backend: str
    tasks: _containers.RepeatedScalarFieldContainer[str]
    action_names: _containers.RepeatedScalarFieldContainer[str]
    action_low: _containers.RepeatedScalarFieldContainer[float]
    action_high: _containers.RepeatedScalarFieldContainer[float]
    joint_names: _containers.RepeatedScalarFieldContainer[str]
    control_hz: int
    max_chunk_rows: int
    revisions: _containers.ScalarMap[str, int]
    episode_bank: str
    features: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, backend: _Optional[str] = ..., tasks: _Optional[_Iterable[str]] = ..., action_names: _Optional[_Iterable[str]] = ..., action_low: _Optional[_Iterable[float]] = ..., action_high: _Optional[_Iterable[float]] = ..., joint_names: _Optional[_Iterable[str]] = ..., control_hz: _Optional[int] = ..., max_chunk_rows: _Optional[int] = ..., revisions: _Optional[_Mapping[str, int]] = ..., episode_bank: _Optional[str] = ..., features: _Optional[_Iterable[str]] = ...) -> None: ...

class Camera(_message.Message):
    __slots__ = ("name", "width", "height")
    NAME_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    name: str
    width: int
    height: int
    def __init__(self, name: _Optional[str] = ..., width: _Optional[int] = ..., height: _Optional[int] = ...) -> None: ...

class ResetRequest(_message.Message):
    __slots__ = ("task", "episode", "seed", "cameras", "with_map", "privileged", "with_depth", "with_calibration", "with_state", "with_potential", "start_stage", "checkpoint")
    TASK_FIELD_NUMBER: _ClassVar[int]
    EPISODE_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    CAMERAS_FIELD_NUMBER: _ClassVar[int]
    WITH_MAP_FIELD_NUMBER: _ClassVar[int]
    PRIVILEGED_FIELD_NUMBER: _ClassVar[int]
    WITH_DEPTH_FIELD_NUMBER: _ClassVar[int]
    WITH_CALIBRATION_FIELD_NUMBER: _ClassVar[int]
    WITH_STATE_FIELD_NUMBER: _ClassVar[int]
    WITH_POTENTIAL_FIELD_NUMBER: _ClassVar[int]
    START_STAGE_FIELD_NUMBER: _ClassVar[int]
    CHECKPOINT_FIELD_NUMBER: _ClassVar[int]
    task: str
    episode: int
    seed: int
    cameras: _containers.RepeatedCompositeFieldContainer[Camera]
    with_map: bool
    privileged: bool
    with_depth: bool
    with_calibration: bool
    with_state: bool
    with_potential: bool
    start_stage: int
    checkpoint: str
    def __init__(self, task: _Optional[str] = ..., episode: _Optional[int] = ..., seed: _Optional[int] = ..., cameras: _Optional[_Iterable[_Union[Camera, _Mapping]]] = ..., with_map: bool = ..., privileged: bool = ..., with_depth: bool = ..., with_calibration: bool = ..., with_state: bool = ..., with_potential: bool = ..., start_stage: _Optional[int] = ..., checkpoint: _Optional[str] = ...) -> None: ...

class ResetReply(_message.Message):
    __slots__ = ("episode_id", "state")
    EPISODE_ID_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    episode_id: str
    state: State
    def __init__(self, episode_id: _Optional[str] = ..., state: _Optional[_Union[State, _Mapping]] = ...) -> None: ...

class StepRequest(_message.Message):
    __slots__ = ("episode_id", "request_id", "expected_step", "actions", "others")
    EPISODE_ID_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_STEP_FIELD_NUMBER: _ClassVar[int]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    OTHERS_FIELD_NUMBER: _ClassVar[int]
    episode_id: str
    request_id: str
    expected_step: int
    actions: _containers.RepeatedScalarFieldContainer[float]
    others: _containers.RepeatedCompositeFieldContainer[StepRequest]
    def __init__(self, episode_id: _Optional[str] = ..., request_id: _Optional[str] = ..., expected_step: _Optional[int] = ..., actions: _Optional[_Iterable[float]] = ..., others: _Optional[_Iterable[_Union[StepRequest, _Mapping]]] = ...) -> None: ...

class StepReply(_message.Message):
    __slots__ = ("actions_executed", "state", "others")
    ACTIONS_EXECUTED_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    OTHERS_FIELD_NUMBER: _ClassVar[int]
    actions_executed: int
    state: State
    others: _containers.RepeatedCompositeFieldContainer[StepReply]
    def __init__(self, actions_executed: _Optional[int] = ..., state: _Optional[_Union[State, _Mapping]] = ..., others: _Optional[_Iterable[_Union[StepReply, _Mapping]]] = ...) -> None: ...

class EpisodeRequest(_message.Message):
    __slots__ = ("episode_id", "checkpoint")
    EPISODE_ID_FIELD_NUMBER: _ClassVar[int]
    CHECKPOINT_FIELD_NUMBER: _ClassVar[int]
    episode_id: str
    checkpoint: str
    def __init__(self, episode_id: _Optional[str] = ..., checkpoint: _Optional[str] = ...) -> None: ...

class State(_message.Message):
    __slots__ = ("step", "observation", "score")
    STEP_FIELD_NUMBER: _ClassVar[int]
    OBSERVATION_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    step: int
    observation: Observation
    score: Score
    def __init__(self, step: _Optional[int] = ..., observation: _Optional[_Union[Observation, _Mapping]] = ..., score: _Optional[_Union[Score, _Mapping]] = ...) -> None: ...

class Observation(_message.Message):
    __slots__ = ("time_s", "instruction", "context", "joints", "base", "images", "map", "privileged", "intrinsics", "camera_to_base", "state", "potential", "targets")
    class ImagesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Image
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Image, _Mapping]] = ...) -> None: ...
    class PrivilegedEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Array
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Array, _Mapping]] = ...) -> None: ...
    class IntrinsicsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Array
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Array, _Mapping]] = ...) -> None: ...
    class CameraToBaseEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Array
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Array, _Mapping]] = ...) -> None: ...
    TIME_S_FIELD_NUMBER: _ClassVar[int]
    INSTRUCTION_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_FIELD_NUMBER: _ClassVar[int]
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    BASE_FIELD_NUMBER: _ClassVar[int]
    IMAGES_FIELD_NUMBER: _ClassVar[int]
    MAP_FIELD_NUMBER: _ClassVar[int]
    PRIVILEGED_FIELD_NUMBER: _ClassVar[int]
    INTRINSICS_FIELD_NUMBER: _ClassVar[int]
    CAMERA_TO_BASE_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    POTENTIAL_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    time_s: float
    instruction: str
    context: str
    joints: _containers.RepeatedScalarFieldContainer[float]
    base: BaseState
    images: _containers.MessageMap[str, Image]
    map: FloorMap
    privileged: _containers.MessageMap[str, Array]
    intrinsics: _containers.MessageMap[str, Array]
    camera_to_base: _containers.MessageMap[str, Array]
    state: _containers.RepeatedScalarFieldContainer[float]
    potential: float
    targets: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, time_s: _Optional[float] = ..., instruction: _Optional[str] = ..., context: _Optional[str] = ..., joints: _Optional[_Iterable[float]] = ..., base: _Optional[_Union[BaseState, _Mapping]] = ..., images: _Optional[_Mapping[str, Image]] = ..., map: _Optional[_Union[FloorMap, _Mapping]] = ..., privileged: _Optional[_Mapping[str, Array]] = ..., intrinsics: _Optional[_Mapping[str, Array]] = ..., camera_to_base: _Optional[_Mapping[str, Array]] = ..., state: _Optional[_Iterable[float]] = ..., potential: _Optional[float] = ..., targets: _Optional[_Iterable[float]] = ...) -> None: ...

class BaseState(_message.Message):
    __slots__ = ("position_m", "orientation_xyzw", "linear_velocity_m_s", "angular_velocity_rad_s", "yaw_rad")
    POSITION_M_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_XYZW_FIELD_NUMBER: _ClassVar[int]
    LINEAR_VELOCITY_M_S_FIELD_NUMBER: _ClassVar[int]
    ANGULAR_VELOCITY_RAD_S_FIELD_NUMBER: _ClassVar[int]
    YAW_RAD_FIELD_NUMBER: _ClassVar[int]
    position_m: _containers.RepeatedScalarFieldContainer[float]
    orientation_xyzw: _containers.RepeatedScalarFieldContainer[float]
    linear_velocity_m_s: _containers.RepeatedScalarFieldContainer[float]
    angular_velocity_rad_s: _containers.RepeatedScalarFieldContainer[float]
    yaw_rad: float
    def __init__(self, position_m: _Optional[_Iterable[float]] = ..., orientation_xyzw: _Optional[_Iterable[float]] = ..., linear_velocity_m_s: _Optional[_Iterable[float]] = ..., angular_velocity_rad_s: _Optional[_Iterable[float]] = ..., yaw_rad: _Optional[float] = ...) -> None: ...

class Image(_message.Message):
    __slots__ = ("width", "height", "rgb", "depth_m")
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    RGB_FIELD_NUMBER: _ClassVar[int]
    DEPTH_M_FIELD_NUMBER: _ClassVar[int]
    width: int
    height: int
    rgb: bytes
    depth_m: bytes
    def __init__(self, width: _Optional[int] = ..., height: _Optional[int] = ..., rgb: _Optional[bytes] = ..., depth_m: _Optional[bytes] = ...) -> None: ...

class FloorMap(_message.Message):
    __slots__ = ("image", "origin_x_m", "origin_y_m", "metres_per_pixel", "explored_fraction")
    IMAGE_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_X_M_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_Y_M_FIELD_NUMBER: _ClassVar[int]
    METRES_PER_PIXEL_FIELD_NUMBER: _ClassVar[int]
    EXPLORED_FRACTION_FIELD_NUMBER: _ClassVar[int]
    image: Image
    origin_x_m: float
    origin_y_m: float
    metres_per_pixel: float
    explored_fraction: float
    def __init__(self, image: _Optional[_Union[Image, _Mapping]] = ..., origin_x_m: _Optional[float] = ..., origin_y_m: _Optional[float] = ..., metres_per_pixel: _Optional[float] = ..., explored_fraction: _Optional[float] = ...) -> None: ...

class Array(_message.Message):
    __slots__ = ("shape", "values")
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    shape: _containers.RepeatedScalarFieldContainer[int]
    values: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, shape: _Optional[_Iterable[int]] = ..., values: _Optional[_Iterable[float]] = ...) -> None: ...

class Score(_message.Message):
    __slots__ = ("total", "maximum", "success", "termination_reason", "stages")
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    MAXIMUM_FIELD_NUMBER: _ClassVar[int]
    SUCCESS_FIELD_NUMBER: _ClassVar[int]
    TERMINATION_REASON_FIELD_NUMBER: _ClassVar[int]
    STAGES_FIELD_NUMBER: _ClassVar[int]
    total: float
    maximum: float
    success: bool
    termination_reason: str
    stages: _containers.RepeatedCompositeFieldContainer[Stage]
    def __init__(self, total: _Optional[float] = ..., maximum: _Optional[float] = ..., success: bool = ..., termination_reason: _Optional[str] = ..., stages: _Optional[_Iterable[_Union[Stage, _Mapping]]] = ...) -> None: ...

class Stage(_message.Message):
    __slots__ = ("name", "points", "maximum")
    NAME_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    MAXIMUM_FIELD_NUMBER: _ClassVar[int]
    name: str
    points: float
    maximum: float
    def __init__(self, name: _Optional[str] = ..., points: _Optional[float] = ..., maximum: _Optional[float] = ...) -> None: ...

"""Hand control, depth, the state vector, shaping, stage starts and saved states, through gRPC."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

from groundgym.envs.household import FlatObservation
from groundgym.envs.words import word_ids
from groundgym.household import make_expert
from groundgym.household.tasks import draw_task
from groundgym.robot import HandControl, point_cloud, vector_to_pose
from groundgym.robot.poses import seen_from, upright
from groundgym.scenes.primitives import Primitives
from groundgym.sim_bridge import STATE_PARTS
from groundgym.sim_bridge.client import WorkerClient
from tests.household.rig import Rig
from tests.sim_bridge.workers import still

SHELF = "Household-failure_recovery_shelf_drink-v0"
SEEING = {"cameras": ["head", "left"], "image_size": 48}
EVERYTHING = dict.fromkeys(
    ["with_hands", "with_depth", "with_calibration", "with_state", "with_map", "full_state"], True
)


def experts_steps(env):
    obs, info = env.reset()
    expert = make_expert(env)
    while not info["termination_reason"]:
        rows = expert.predict(obs)[0]
        obs, reward, *_, info = env.step(rows)
        yield rows[: info["actions_executed"]], obs, reward, info


def on_base(env, name):
    state = env.privileged_state
    x_m, y_m, yaw_rad = state["base"]
    return seen_from(upright((x_m, y_m, 0), yaw_rad), state[f"pose/{name}"])


@pytest.mark.filterwarnings("ignore:.*symmetric and normalized")
@pytest.mark.parametrize("control", ["hand", "hand_delta"])
def test_check_env(make, control):
    check_env(make(SHELF, control=control, reward="shaped", **SEEING, **EVERYTHING))


@pytest.mark.parametrize("control", ["hand", "hand_delta"])
def test_the_experts_motion_as_hand_actions_succeeds(make, control):
    teacher = make(SHELF, episode=1, privileged=True)
    rows = np.concatenate([step[0] for step in experts_steps(teacher)])
    env = make(SHELF, episode=1, control=control, with_hands=True)
    env.reset()
    hands = HandControl(relative=control == "hand_delta")
    for row in [*rows, *[rows[-1]] * 20]:
        obs, _, terminated, _, info = env.step(hands.action(row, env.last_row))
        if terminated:
            break
    assert info["is_success"]
    assert obs["ik_residual"].max() < 0.01


def test_hand_actions_give_the_same_however_they_are_chunked(make):
    actions = np.random.default_rng(0).uniform(-1, 1, (12, 20))
    env = make(control="hand_delta", with_hands=True, full_state=True)
    env.reset()
    whole = env.step(actions)[0]
    env.reset()
    assert data_equivalence([env.step(action)[0] for action in actions][-1], whole, exact=True)


def test_a_hand_action_out_of_range_is_clipped_or_refused(make):
    env, strict = make(control="hand_delta"), make(control="hand_delta", strict=True)
    env.reset(), strict.reset()
    assert not env.step(np.eye(20)[2])[4]["projected"]
    assert env.step(2 * np.eye(20)[2])[4]["projected"]
    with pytest.raises(ValueError, match=r"left_shift_z is 2\.0"):
        strict.step(2 * np.eye(20)[2])
    with pytest.raises(ValueError, match=r"shape \(20,\)"):
        env.step(still(1))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"control": "hands"}, "'hand_delta'"),
        ({"reward": "dense"}, "'shaped'"),
        ({"with_depth": True}, "at least one camera"),
        ({"start_stage": -1}, "start_stage"),
        ({"shaping_discount": 0.9}, "needs reward='shaped'"),
        ({"reward": "shaped", "shaping_discount": 2}, "from 0 to 1"),
    ],
)
def test_bad_options(make, options, words):
    with pytest.raises(ValueError, match=words):
        make(**options)


@pytest.mark.parametrize("size", [224, (200, 90)])  # Bars above, and bars at the sides.
def test_depth_and_calibration_put_the_bag_where_it_is(make, size):
    cameras = ["head", "left", "right"]
    options = {"with_depth": True, "with_calibration": True, "privileged": True}
    env = make(cameras=cameras, image_size=size, start_stage=4, **options)
    obs, _ = env.reset()
    layout = draw_task("prepare_coffee", episode=1).layout
    bag = next(piece for piece in layout.pieces if piece.name == "bag")
    parts, body = Primitives.from_parts([*bag.solid, *bag.trim]), bag.solid[0]
    to_bag, seen_by = np.linalg.inv(on_base(env, "bag")), 0
    for name in cameras:
        depth_m = obs["depth_m"][name]
        assert not obs["pixels"][name][depth_m == 0].any()
        points_m = point_cloud(depth_m, obs["intrinsics"][name], obs["camera_to_base"][name])
        local_m = points_m[depth_m > 0] @ to_bag[:3, :3].T + to_bag[:3, 3]
        # From the surface of each of its boxes: the body, and the labels on that.
        in_parts_m = np.einsum("pni,pij->pnj", local_m - parts.center_m[:, None], parts.rotation)
        gaps_m = abs((abs(in_parts_m) - parts.half_size_m[:, None]).max(axis=2))
        is_level = abs(local_m[:, 2] - body.center_m[2]) < 0.7 * body.half_size_m[2]
        near = is_level & (gaps_m.min(axis=0) < 0.015)
        if near.sum() > 20:
            seen_by += 1
            assert np.quantile(gaps_m.min(axis=0)[near], 0.8) < 5e-5
    assert seen_by >= 2


def test_the_state_holds_the_hands_and_the_thing_of_the_stage_in_hand(make):
    env = make(start_stage=2, with_state=True, with_hands=True, privileged=True)
    obs, _ = env.reset()
    part = {name: obs["state"][columns] for name, columns in STATE_PARTS.items()}
    np.testing.assert_allclose(part["joints"], obs["agent_pos"][:20])
    np.testing.assert_allclose(part["hand_poses"], obs["hand_poses"], atol=5e-3)
    (cup, floor, spout) = (on_base(env, name) for name in ("cup", "cup_floor", "under_spout"))
    thing = vector_to_pose(part["thing_pose"])
    np.testing.assert_allclose(thing[:3, :3], cup[:3, :3], atol=1e-4)  # The base lags a substep.
    assert np.linalg.norm((thing - cup)[:3, 3]) < 0.06  # From its foot to its middle.
    assert np.linalg.norm((spout - floor)[:3, 3]) > 0.15
    assert (
        np.linalg.norm((spout - floor)[:3, 3] - part["thing_to_goal_m"]) < 0.05
    )  # The zone's edge.
    assert part["finger_contacts"].sum() == 2
    assert part["progress"][0] == 8


@pytest.mark.parametrize("discount", [1.0, 0.9])
def test_shaping_adds_the_same_to_every_way_of_ending(make, discount):
    """So it cannot change which is best: here a right touch, or a wrong one."""
    options = {"episode": 1, "privileged": True}
    plain = make("Household-select_drink-v0", **options)
    shaped = make(
        "Household-select_drink-v0", reward="shaped", shaping_discount=discount, **options
    )
    right = [step[0] for step in experts_steps(plain)]
    rig = Rig("select_drink", episode=1)
    task = rig.episode.task
    task.target = next(p.name for p in rig.world.loose.values() if p.name != task.target)
    rig.run(task.expert(rig.robot))
    wrong = np.array_split(np.array(rig.rows), 5)
    added, reasons = [], []
    for chunks in (right, wrong):
        plain.reset(), shaped.reset()
        added.append(0.0)
        for n, chunk in enumerate([*chunks, *[chunks[-1][-1]] * 20]):
            (_, paid, *_, info), step = plain.step(chunk), shaped.step(chunk)
            assert step[4] == info
            added[-1] += discount**n * (step[1] - paid)
            if info["termination_reason"]:
                break
        reasons.append(info["termination_reason"])
    assert reasons == ["success", "wrong_touch"]
    assert added[0] == pytest.approx(added[1], abs=1e-9)
    assert added[0] > 0.3


def test_a_stage_start_keeps_the_grip_and_pays_only_what_follows(make):
    env = make(control="hand_delta", with_state=True)
    _, info = env.reset(options={"start_stage": 2})
    assert [stage.points for stage in env.task_score.stages[:3]] == [1.5, 2, 0]
    assert (info["score"], env.rows_executed) == (3.5, 0)
    obs, reward, *_ = env.step(np.zeros((20, 20)))
    assert reward == 0
    assert obs["state"][STATE_PARTS["finger_contacts"]].sum() == 2
    with pytest.raises(ValueError, match=r"past this episode's stages .*take_coffee"):
        env.reset(options={"start_stage": 12})
    assert env.reset()[1]["score"] == 0


def test_the_expert_refuses_what_it_cannot_play(make):
    with pytest.raises(ValueError, match="control"):
        make_expert(make(control="hand", privileged=True))


def test_the_expert_goes_on_from_a_stage_start(make):
    env = make(SHELF.replace("shelf_drink", "coffee_bag"), privileged=True, start_stage=1)
    *_, (*_, info) = experts_steps(env)
    assert info["is_success"]


def test_a_restored_state_goes_on_bit_for_bit(make, monkeypatch):
    options = {"episode": 2, "reward": "shaped", "privileged": True, **SEEING, **EVERYTHING}
    env = make(SHELF, chunk_size=10, **options)
    steps = [
        (step, None if step[3]["is_success"] else env.save_state()) for step in experts_steps(env)
    ]
    (_, seen, _, _), saved = steps[-4]  # In the middle of the grasp's two seconds.
    assert seen["state"][STATE_PARTS["finger_contacts"]].sum() == 2

    calls, step = [], WorkerClient.step
    monkeypatch.setattr(WorkerClient, "step", lambda *a: calls.append(a) or step(*a))
    other = make(SHELF, **options)
    # The worker has the state for `env`. For `other` it is replayed, but only the first time.
    for restored, replays in ((env, 0), (other, 1), (other, 1), (env, 1)):
        obs = restored.restore_state(pickle.loads(pickle.dumps(saved)))
        assert data_equivalence(obs, seen, exact=True)
        assert len(calls) == replays
        for (rows, *expected), _ in steps[-3:]:
            obs, reward, *_, info = restored.step(rows)
            assert data_equivalence([obs, reward, info], expected, exact=True)
        assert info["is_success"]


def test_a_state_that_cannot_be_restored_is_refused(make):
    env = make()
    env.reset()
    env.step(still(3))
    saved = env.save_state()
    for wrong, state, words in (
        (make(SHELF), saved, "is of prepare_coffee"),
        (env, replace(saved, revision=99), "revision 99"),
        (make(max_rows=3), saved, "max_rows"),
        (env, "state.pkl", "what save_state gave"),
        (make(), replace(saved, joints=saved.joints + 1e-12), "gave another one"),
    ):
        with pytest.raises(ValueError, match=words):
            wrong.restore_state(state)


def test_flat_observations_can_hold_the_words_and_each_cameras_arrays(make):
    env = make("Household-select_drink-v0", with_depth=True, with_calibration=True, **SEEING)
    flat = FlatObservation(env, with_words=True)
    obs, _ = flat.reset(seed=0)
    assert obs in flat.observation_space
    assert {"head", "left_depth_m", "head_intrinsics"} <= obs.keys()
    assert (obs["instruction"] == word_ids(env.task_description, 256)).all()
    context = word_ids(env.reset(seed=0)[0]["context"], len(obs["context"]))
    assert context.any()
    assert (obs["context"] == context).all()
    assert "instruction" not in FlatObservation(env).observation_space.spaces

import json
import math
import re

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from groundgym.envs.household import RobotEpisode
from groundgym.envs.household.agent.senses import colored
from groundgym.robot import Kinematics
from groundgym.sim_bridge.robot import READY_ACTION
from tests.agent.scripted.robot import depth_m

# RobotAgentBench's tools: the arguments that each needs, and then any others.
UPSTREAM = {
    "move_to": (["side", "targets"], ["mode"]),
    "move_base": (["distance_m", "speed_m_s"], []),
    "turn_base": (["angle_rad", "speed_rad_s"], []),
    "look": (["yaw_rad", "pitch_rad", "duration_s"], []),
    "wait": (["duration_s"], []),
    "execute_actions": (["actions"], []),
    "execute_python": (["code"], []),
    "observe": ([], []),
    "done": (["reason"], []),
}
READY = READY_ACTION.tolist()


def call(episode, name, **arguments):
    """What happened, and the state if there is one."""
    lines = episode.call(name, json.dumps(arguments)).text.split("\n")
    return json.loads(lines[0]), json.loads(lines[1]) if lines[1:] else None


def test_the_tools_are_the_benchmarks_nine(with_sandbox, start):
    schemas = {tool.name: tool.schema()["function"]["parameters"] for tool in start().tools}
    needed = {name: schema.get("required", []) for name, schema in schemas.items()}
    others = {n: [p for p in s["properties"] if p not in needed[n]] for n, s in schemas.items()}
    assert {name: (needed[name], others[name]) for name in schemas} == UPSTREAM
    assert "$ref" not in json.dumps(schemas)
    targets = schemas["move_to"]["properties"]["targets"]["properties"]
    assert list(targets) == ["x", "y", "z", "yaw", "pitch", "roll", "gripper"]


def test_raw_mode_has_three_tools_and_no_hands(start):
    episode = start(raw=True)
    assert [tool.name for tool in episode.tools] == ["execute_actions", "observe", "done"]
    assert "move_to" not in episode.opening[0]["content"][0]["text"]
    assert "hands" not in call(episode, "observe")[1]


def test_by_default_the_model_sees_the_robot_and_four_pictures(address):
    episode = RobotEpisode("groundgym:Household-select_drink-v0", address=address)
    *pictures, words = episode.start(0)[1]["content"]
    assert [part["image"].size for part in pictures] == [
        (1280, 800),
        *[(848, 480)] * 2,
        (512, 512),
    ]
    task, state, _ = words["text"].split("\n")
    assert episode.env.task_description in task
    assert len(task) > len(episode.env.task_description) + 30  # The context.
    assert " ".join(json.loads(state)) == "time_s hands base joints targets map_bounds_m"
    episode.close()


@pytest.mark.parametrize("option", ["privileged", "with_state", "control", "reward"])
def test_no_option_shows_the_objects_or_changes_the_rules(option):
    with pytest.raises(ValueError, match="an option must be one of"):
        RobotEpisode("Household-prepare_coffee-v0", **{option: True})


def test_a_hand_goes_to_the_benchmarks_angles_and_the_rest_holds(start):
    episode, kinematics = start(), Kinematics()
    goal = {"x": 0.6, "y": 0.3, "z": 1.1, "yaw": 0.7, "pitch": 0.2, "roll": -0.3, "gripper": 0.5}
    told, state = call(episode, "move_to", side="left", targets=goal)
    assert (told["status"], told["gripper_target_reached"]) == ("finish", True)
    turn = Rotation.from_euler("ZYX", [0.7, -0.2, -0.3]).as_matrix()
    pose = kinematics.forward(state["joints"], "left")
    assert pose[:3, :3] == pytest.approx(turn @ kinematics.forward(READY, "left")[:3, :3], abs=3e-3)
    assert pose[:3, 3] == pytest.approx([0.6, 0.3, 1.1], abs=1e-3)
    assert np.delete(state["targets"], [*range(7), 18]) == pytest.approx(
        np.delete(READY, [*range(7), 18]), abs=1e-4
    )
    hand = call(episode, "move_to", side="left", targets={"z": 1.15})[1]["hands"]["left"]
    assert {name: hand[name] for name in goal} == pytest.approx(goal | {"z": 1.15}, abs=2e-3)


def test_the_briefings_angles_point_a_hand_as_it_says(start):
    episode = start()
    text = episode.opening[0]["content"][0]["text"]
    angles = re.search(r"The right hand's .*?straight down \((.*?)\)", text)[1].split(", ")
    goal = dict(zip(("yaw", "pitch", "roll"), map(float, angles), strict=True))
    state = call(episode, "move_to", side="right", targets=goal | {"x": 0.5, "y": -0.3, "z": 0.8})[
        1
    ]
    assert state["hands"]["right"]["fingers"] == pytest.approx([0, 0, -1], abs=5e-3)


def test_an_unreachable_target_moves_nothing(start):
    told, state = call(start(), "move_to", side="left", targets={"x": 1.5})
    assert (told["status"], told["reason"], state["time_s"]) == ("rejected", "unreachable", 0)


def test_a_blocked_arm_stops_pushing_and_can_continue(start):
    episode = start()
    told, state = call(episode, "move_to", side="left", targets={"x": 0.2, "y": 0.05, "z": 0.95})
    assert (told["status"], told["reason"]) == ("partial", "blocked")  # By its own trunk.
    assert told["remaining_position_m"] == pytest.approx(
        math.dist(told["position"], (0.2, 0.05, 0.95)), abs=1e-3
    )
    assert told["remaining_position_m"] > 0.03
    assert state["joints"][:7] == pytest.approx(state["targets"][:7], abs=0.02)
    again = {"side": "left", "targets": {}, "mode": "continue"}
    assert call(episode, "move_to", **again)[0]["reason"] == "blocked"
    assert call(episode, "move_to", **again | {"side": "right"})[0]["status"] == "rejected"


def test_the_base_says_how_far_it_went(start):
    episode = start()
    before = call(episode, "observe")[1]["base"]
    told, state = call(episode, "turn_base", angle_rad=-0.1, speed_rad_s=0.25)
    assert told["status"] == "finish"
    assert state["base"]["yaw"] - before["yaw"] == pytest.approx(-0.1, abs=2e-3)
    told, state = call(episode, "move_base", distance_m=-5, speed_m_s=0.18)
    gone_m = math.dist(*((base["x"], base["y"]) for base in (before, state["base"])))
    assert (told["status"], told["reason"]) == ("partial", "blocked")
    assert (told["moved_m"], told["remaining_m"]) == pytest.approx((-gone_m, gone_m - 5), abs=0.01)
    assert state["targets"][20:] == [0, 0]
    assert call(episode, "move_base", distance_m=1, speed_m_s=0.01)[0]["reason"] == "too_long"


def test_a_moving_base_is_stopped_by_the_rules_before_another_tool(start):
    episode = start()
    rows = [[*READY[:20], 0.006 * n, 0] for n in range(1, 11)]
    assert call(episode, "execute_actions", actions=rows)[0]["actions_executed"] == 10
    told, state = call(episode, "look", yaw_rad=1.571, pitch_rad=0, duration_s=1)
    assert (told["status"], told["actions_executed"]) == ("finish", 10 + 20 + 5)
    assert state["joints"][16:18] == pytest.approx([math.pi / 2, 0], abs=0.01)
    # Its targets, rounded to just past a limit, can be sent back as they are.
    assert call(episode, "execute_actions", actions=[state["targets"]])[0]["status"] == "finish"


def test_the_base_is_fixed_in_a_cloth_task(start):
    told, _ = call(start("spread_tablecloth"), "move_base", distance_m=0.1, speed_m_s=0.1)
    assert told["reason"] == "fixed_base"


BAD_CALLS = [
    ("fly", "{}", "There is no tool 'fly'"),
    ("wait", '{"duration_s": 1', "Invalid JSON"),
    ("wait", "[" * 100_000, "Invalid JSON"),
    ("wait", '{"duration_s": "\ud800"}', "Bad arguments"),
    ("wait", "{}", "'duration_s' for wait: Field required"),
    ("wait", '{"duration_s": 30.1}', "less than or equal to 30"),
    ("move_to", '{"side": "left", "targets": {"x": NaN}}', "'targets.x' for move_to"),
    ("move_to", '{"side": "left", "targets": {"dx": 1}}', "Extra inputs"),
    ("move_base", '{"distance_m": 1e999, "speed_m_s": 0.1}', "finite number"),
    ("move_base", '{"distance_m": 1e308, "speed_m_s": 0.1}', "more than the 600 rows"),
    ("execute_actions", json.dumps({"actions": [[math.nan] * 22]}), "finite number"),
    ("execute_actions", json.dumps({"actions": [READY] * 601}), "at most 600"),
    ("execute_actions", json.dumps({"actions": [READY, [*READY[:20], 0.1, 0]]}), "row 1: base"),
    ("done", '{"reason": " "}', "at least 1 character"),
]


def test_a_bad_call_is_told_costs_a_response_and_changes_nothing(start):
    episode = start()
    for count, (name, arguments, cause) in enumerate(BAD_CALLS, 1):
        told = json.loads(episode.call(name, arguments).text.partition("\n")[0])
        assert cause in told["detail"]
        assert (told["status"], told["responses_left"]) == ("rejected", 200 - count)
    assert call(episode, "wait", duration_s=0.5)[1]["time_s"] == 0.5


def test_the_budget_done_and_three_silences_each_end_the_episode(start):
    episode = start(max_responses=2)
    call(episode, "observe")
    assert call(episode, "fly")[0]["episode_over"]
    assert (episode.is_over, episode.ending) == (True, "max_responses")
    episode.start(3)
    call(episode, "done", reason="Enough.")
    assert (episode.is_over, episode.ending) == (True, "done")
    episode = start()
    for reply in ("Hm.", "Hm.", None, "Hm.", "Hm.", "Hm."):
        assert not episode.is_over
        episode.say(reply) if reply else call(episode, "observe")
    assert (episode.is_over, episode.ending) == (True, "no_tool_call")


def test_a_depth_picture_reads_back_to_a_quarter_of_a_percent():
    true_m = np.geomspace(0.05, 5, 3000, dtype=np.float32)[None]
    assert depth_m(colored(true_m)) == pytest.approx(true_m, rel=0.0025)
    assert not colored(np.zeros((1, 1), np.float32)).any()

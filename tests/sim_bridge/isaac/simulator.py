"""A double of RobotAgentBench's JSONL worker, strict about its documented protocol.

It shares no code with groundgym. Each row earns 0.5 points, and the eighth ends the episode.
Run as `simulator.py TASK OUTPUT`, with DOUBLE_FAULT naming a way to go wrong.
"""

import base64
import io
import json
import math
import os
import sys
import time
import uuid
from pathlib import Path

from PIL import Image

LAST_STEP = 8
BONUS = 1.5
CHORES = {"wallet": 8, "cap": 10}
COLORS = {"head": (200, 0, 0), "left": (0, 200, 0), "right": (0, 0, 200)}
SIZES = {"head": (1280, 800), "left": (848, 480), "right": (848, 480)}

LIMITS = {
    **{f"idx2{n}_arm_l_joint{n}": (-3.14159, 3.14159) for n in range(1, 8)},
    **{f"idx6{n}_arm_r_joint{n}": (-3.14159, 3.14159) for n in range(1, 8)},
    "idx01_body_joint1": (0, 0.55),
    "idx02_body_joint2": (0, math.pi / 2),
    "idx11_head_joint1": (-1.0, 1.0),  # Tighter than the benchmark's, to provoke a rejection.
    "idx12_head_joint2": (-0.349066, 0.523599),
    "idx41_gripper_l_outer_joint1": (0, math.pi / 4),
    "idx81_gripper_r_outer_joint1": (0, math.pi / 4),
}
FINGERS = [
    f"idx{first + offset}_gripper_{finger}_joint{link}"
    for finger, first in {"l_inner": 31, "l_outer": 41, "r_inner": 71, "r_outer": 81}.items()
    for link, offset in {1: 0, 3: 1, 4: 2, 0: 8}.items()
]


def base_is_legal(rows, before):
    old_v, old_w = before
    for *_, v, w in rows:
        if abs(v) > 0.18 + 2e-7 or abs(w) > 0.25 + 2e-7:
            return False
        if abs(v - old_v) > 0.006 + 2e-7 or abs(w - old_w) > 0.015 + 2e-7:
            return False
        if any(abs(a) > 1e-8 and abs(b) > 1e-8 for a, b in ((v, w), (v, old_w), (old_v, w))):
            return False
        old_v, old_w = v, w
    return True


def row_is_legal(row):
    return (
        len(row) == 22
        and all(type(value) in (int, float) and math.isfinite(value) for value in row)
        and all(low <= x <= high for x, (low, high) in zip(row[:20], LIMITS.values(), strict=True))
    )


def png(size, color):
    buffer = io.BytesIO()
    Image.new("RGB", size, color).save(buffer, "PNG", compress_level=1)
    return base64.b64encode(buffer.getvalue()).decode()


def send(message):
    print(json.dumps(message), flush=True)


class Simulator:
    def __init__(self, task, output, fault):
        self.task, self.output, self.fault = task, output, fault
        self.is_room = task in ("long_task_16", "tidy_room")
        self.episode_id = str(uuid.uuid4())
        self.step, self.row, self.used = 0, [0.0] * 22, set()
        self.images = {name: png(SIZES[name], color) for name, color in COLORS.items()}
        output.mkdir()
        (output / "scoring/coffee").mkdir(parents=True)
        (output / "native_report.json").write_text(
            json.dumps({"maximum": None if self.is_room else 25.5})
        )
        if task == "tidy_room":  # Long tasks have no such file.
            board = {name: {"score": 0, "maximum_score": most} for name, most in CHORES.items()}
            (output / "scoring/contact_initial.json").write_text(json.dumps({"scoreboard": board}))
        (output / "pid").write_text(str(os.getpid()))

    def serve(self):
        print('[Info] Isaac Sim starting\n\n{"level": "info"}\n[1, 2]\n{"op": ', flush=True)
        os.write(1, b"\xff\xfe not UTF-8\n")
        if self.fault == "no_gpu":
            sys.exit("GPU 0 is busy")
        order = [*LIMITS, "base_forward_m_s", "base_yaw_rate_rad_s"]
        hz = 30 if self.fault == "other_robot" else 20
        contract = {"action_order": order, "control_hz": hz, "joint_limits": LIMITS}
        send({"op": "ready", "contract": contract, "observation": self.observation()})
        if self.fault == "hang":
            time.sleep(600)
        for line in sys.stdin:
            if len(line) > 1 << 20:
                sys.exit("request too long")
            print("[Warning] physics is chatty", flush=True)
            request = json.loads(line)
            if request == {"op": "close"}:
                return self.close()
            if request == {"op": "observe"}:
                self.reply(0)
            elif self.accepts(request):
                self.execute(request)
            else:
                self.reply(0, status="rejected", error="Invalid request")
        return None

    def accepts(self, request):
        if set(request) != {"op", "request_id", "episode_id", "expected_step", "actions"}:
            return False
        rows = request["actions"]
        return (
            request["op"] == "execute_actions"
            and str(uuid.UUID(request["request_id"])) not in self.used
            and request["episode_id"] == self.episode_id
            and type(request["expected_step"]) is int
            and request["expected_step"] == self.step < LAST_STEP
            and 1 <= len(rows) <= 600
            and all(map(row_is_legal, rows))
            and base_is_legal(rows, self.row[20:])
            and not ("cloth" in self.task and any(any(row[20:]) for row in rows))
        )

    def execute(self, request):
        if self.fault == "eof":
            print('{"op": "result", "actions_exec', end="", flush=True)
            sys.exit("PhysX error: out of memory")
        self.used.add(request["request_id"])
        rows = request["actions"][: LAST_STEP - self.step]
        for self.row in rows:
            self.step += 1
            self.write_scores()
        self.reply(len(rows))

    def write_scores(self):
        points, scoring = self.step / 2, self.output / "scoring"
        if self.is_room:
            path, record = scoring / "controls.jsonl", {"outcome": {"total_score": points}}
        elif self.task == "prepare_coffee":
            path = scoring / "coffee/selected_facts.jsonl"
            record = {"score": {"scores": {"process": points, "total": points - 1}}}
            if self.step >= 2:
                (scoring / "interaction_progress.json").write_text(json.dumps({"points": BONUS}))
        elif self.task == "bake_bread":
            path = scoring / "fryer/selected_scores.jsonl"
            record = {"score": {"score": points - 1, "phase_results": [{"points_awarded": points}]}}
        elif self.task == "microwave_heat_take":
            path, record = scoring / "microwave/facts.jsonl", {"score": {"score": points}}
        elif self.task in ("long_task_15", "stock_wooden_tray_interference"):
            for product in ("drink", "snack"):
                self.append(scoring / product / "facts.jsonl", {"score": points / 2})
            return
        else:
            return
        self.append(path, record)

    def append(self, path, record):
        path.parent.mkdir(exist_ok=True)
        with path.open("a") as file:
            print("garbled" if self.fault == "bad_files" else json.dumps(record), file=file)

    def reply(self, executed, **extra):
        state = {"episode_finished": self.step == LAST_STEP, "observation": self.observation()}
        send({"op": "result", "actions_executed": executed, **state, **extra})

    def observation(self):
        joints = dict.fromkeys(FINGERS, -0.25) | dict(zip(LIMITS, self.row[:20], strict=True))
        return {
            "episode_id": self.episode_id,
            "step": self.step,
            "image_step": self.step,
            "time_s": 4.017 + self.step / 20,
            "instruction": f"Do {self.task}.",
            "context": "Zoë is home." if self.is_room else "",
            "joints": dict(sorted(joints.items())),
            "base_state": {
                "position_world_m": [1.0, 2.0, 0.0],
                "orientation_world_xyzw": [0.0, 0.0, 0.0, 1.0],
                "linear_velocity_world_m_s": [self.row[20], 0.0, 0.0],
                "angular_velocity_world_rad_s": [0.0, 0.0, self.row[21]],
                "yaw_world_unwrapped_rad": 7.0,
            },
            "images": self.images,
            "navigation": {
                "map_png": png((300, 150), "gray"),
                "origin_m": [-1.0, 0.5],
                "resolution_m": 0.04,
                "shape": [50, 100],
                "explored_fraction": 0.25,
            },
        }

    def close(self):
        if self.fault == "failed_shutdown":
            sys.exit("Isaac did not shut down")
        send({"op": "closed", "result": self.result()})
        sys.exit(3 if self.fault == "bad_exit" else 0)

    def result(self):
        ended, points = self.step == LAST_STEP, self.step / 2
        if self.fault == "scorer_error":
            error = {"kind": "rules", "message": "no evidence"}
            return {"status": "error", "scores": {"total": None}, "error": error}
        if self.is_room:
            wallet = {"score": points - ended, "maximum_score": CHORES["wallet"]}
            cap = {
                "score": 0,
                **({"maximum_score": CHORES["cap"]} if ended else {"started": False}),
            }
            outcome = {"total_score": wallet["score"], "scoreboard": {"wallet": wallet, "cap": cap}}
            return {
                "status": "finished" if ended else "incomplete",
                "evaluation_valid": ended,
                "termination_reason": "no_score_increase_timeout" if ended else None,
                "native_outcome": outcome if ended else None,
                "last_native_frame": {"outcome": outcome} if self.step else None,
            }
        if self.task == "coffee_bag_interference":
            valid = {"status": "completed", "evaluation_valid": True}
            return {**valid, "score": points, "maximum_score": 7, "success": ended}
        stages = [{"task_id": "1-1", "points_awarded": points, "maximum_score": 5}, "note"]
        if self.task == "long_task_15":
            stages = [
                {"instance_id": "drink", "process_complete": True, "process_points": points},
                {"name": "interaction:drink", "score": BONUS, "maximum": BONUS},
            ]
        return {
            "status": "finished",
            "scores": {"total": points + BONUS + 3 * ended, "maximum": 25.5},
            "success": ended,
            "termination_reason": "success" if ended else "client_closed",
            "stages": stages,
        }


if __name__ == "__main__":
    Simulator(sys.argv[1], Path(sys.argv[2]), os.environ.get("DOUBLE_FAULT")).serve()

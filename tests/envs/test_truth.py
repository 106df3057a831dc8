"""Answers worked out again from the exported files alone, with none of the package's geometry."""

import json
import re

import numpy as np
import pytest

from groundgym.envs.questions import SCENE_BENCH_TASKS
from groundgym.export.recipes import SharedScenes, StagedScenes
from groundgym.export.scene_bench import write_dataset

HALF_SIZES_M = {"small": 0.30, "large": 0.55}
SIDE = r"(to the left of|to the right of|in front of|behind)(?: \(.*?\))?"


class Export:
    """The scene, cameras, depth and masks behind one row."""

    def __init__(self, folder, row):
        name = row["scene_id"]
        saved = json.loads((folder / "scenes" / f"{name}.json").read_text())
        if row["view"] is None:
            self.cameras, path = saved["video"], f"video_geometry/{name}.npz"
        else:
            self.cameras, path = (
                [saved["views"][row["view"]]],
                f"geometry/{name}_v{row['view']}.npz",
            )
        with np.load(folder / path) as arrays:
            self.depth, self.masks = (
                arrays[key].reshape(-1, 240, 320) for key in ("depth", "instance")
            )
        self.objects = saved["scene"]["objects"]

    def fitting(self, phrase):
        words = set(phrase.removesuffix("s").split()) - {"object"}
        keys = ("shape", "color", "size", "material")
        return [item for item in self.objects if words <= {item[key] for key in keys}]

    def is_seen(self, item):
        pixels = (self.masks == item["id"]).sum(axis=(1, 2))
        assert not 0 < pixels.max() < 40
        if pixels.max():
            self.check_surface(item, int(pixels.argmax()))
        return pixels.max() > 0

    def check_surface(self, item, frame):
        """The object's pixels, lifted by their depth, lie on the solid that the scene lists."""
        rows, columns = np.nonzero(self.masks[frame] == item["id"])
        pixels = np.stack([columns + 0.5, rows + 0.5, np.ones(len(rows))])
        pose = np.array(self.cameras[frame]["cam_to_world"])
        rays = pose[:3, :3] @ np.linalg.solve(self.cameras[frame]["K"], pixels)
        x, y, z = (
            rays * self.depth[frame, rows, columns] + (pose[:3, 3] - item["position"])[:, None]
        )
        flat = (x + 1j * y) * np.exp(-1j * item["yaw"])
        reach_m = {
            "sphere": np.hypot(abs(flat), z),
            "cylinder": np.maximum(abs(flat), abs(z)),
            "cube": np.abs([flat.real, flat.imag, z]).max(axis=0),
        }[item["shape"]]
        assert np.abs(reach_m - HALF_SIZES_M[item["size"]]).max() < 0.005

    def group(self, phrase):
        return [np.array(item["position"]) for item in self.fitting(phrase) if self.is_seen(item)]

    def one(self, phrase):
        (item,) = self.fitting(phrase)
        assert self.is_seen(item)
        return np.array(item["position"])

    def is_on_side(self, side, subject, anchor):
        camera = self.cameras[0]
        matrix = camera["K"] @ np.linalg.inv(camera["cam_to_world"])[:3]
        (x, _, z), (anchor_x, _, anchor_z) = (matrix @ [*point, 1] for point in (subject, anchor))
        right_px, behind_m = x / z - anchor_x / anchor_z, z - anchor_z
        lead = {
            "to the left of": -right_px / 18,
            "to the right of": right_px / 18,
            "in front of": -behind_m / 0.4,
            "behind": behind_m / 0.4,
        }[side]
        assert abs(lead) >= 1
        return lead > 0


def recompute(text, export):
    options = re.split(r" \([A-D]\) ", text)[1:]
    if found := re.match(rf"How many (.+) are {SIDE} the (.+)\?", text):
        anchor = export.one(found[3])
        others = [point for point in export.group(found[1]) if (point != anchor).any()]
        return str(sum(export.is_on_side(found[2], point, anchor) for point in others))
    if found := re.match(r"How many (.+) are (there|in this scene)\?", text):
        return str(len(export.group(found[1])))
    if found := re.match(rf"Is the (.+?) {SIDE} the (.+)\?", text):
        holds = export.is_on_side(found[2], export.one(found[1]), export.one(found[3]))
        return "yes" if holds else "no"
    if found := re.match(r"Are there more (.+) than (.+)\?", text):
        lead = len(export.group(found[1])) - len(export.group(found[2]))
        assert lead != 0
        return "yes" if lead > 0 else "no"
    if found := re.search(r"closest to the (.+) in 3D space", text):
        spans = [np.linalg.norm(export.one(name) - export.one(found[1])) for name in options]
        assert np.diff(sorted(spans))[0] >= 0.35
        return "ABCD"[np.argmin(spans)]
    if found := re.search(r"1 meter.* center of the (.+) and the center of the (.+), in", text):
        return f"{np.linalg.norm(export.one(found[1]) - export.one(found[2])):.2f}"
    found = re.search(r"at the (.+) and facing the (.+)\. Where is the (.+) relative", text)
    me, ahead, target = (complex(*export.one(name)[:2]) for name in found.groups())
    turned = (target - me) * np.exp(-1j * np.angle(ahead - me))  # Ahead is +x, and left is +y.
    assert min(abs(turned.real), abs(turned.imag)) >= 0.35
    quadrant = f"{'front' if turned.real > 0 else 'back'}-{'left' if turned.imag > 0 else 'right'}"
    return "ABCD"[options.index(quadrant)]


@pytest.mark.parametrize(
    ("recipe", "num_scenes"),
    [
        (StagedScenes(difficulty="easy"), 22),
        (StagedScenes(difficulty="medium"), 55),
        (StagedScenes(difficulty="hard"), 22),
        (SharedScenes(min_objects=10, max_objects=24, views=2, video_frames=6, per_type=4), 4),
    ],
    ids=["easy", "medium", "hard", "shared"],
)
def test_answers_follow_from_the_exported_scene_depth_and_masks(tmp_path, recipe, num_scenes):
    write_dataset(tmp_path, recipe, num_scenes)
    rows = [json.loads(line) for line in (tmp_path / "questions.jsonl").read_text().splitlines()]
    assert {row["type"] for row in rows} == set(SCENE_BENCH_TASKS)
    for row in rows:
        assert recompute(row["question"], Export(tmp_path, row)) == row["answer"], row

"""Does depth order that is learnt in our rooms carry over to photographs?

A logistic regression on the difference between frozen DINOv2-small's features at two points says
which is nearer. It is fitted on the train split of each look, and its penalty is chosen on the
varied look's novel split. Nothing is fitted or chosen on the photographs.

With the `hf` and `audit` extras: python benchmarks/transfer.py --photos questions.jsonl

Each row whose `task` is "closer" needs a `clean_image`, a `scene`, an `answer`, and two `points`
with a `label`, and an `x` and `y` from 0 to 1.
"""

import argparse
import json
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from sklearn.linear_model import LogisticRegression
from transformers import AutoModel

from groundgym.envs import ProblemGenerator
from groundgym.scenes.looks import LOOKS

SEEDS = 3
TASKS = {"configuration": 1, "compatibility": 1, "context": 1, "video_count": 3}
SIZE_PX = (322, 238)  # Whole patches, near the problems' own size.
MEAN, DEVIATION = np.array([(0.485, 0.456, 0.406), (0.229, 0.224, 0.225)])
POINTS = 96
PAIRS_EACH_WAY = 24
MIN_RATIO = 1.3
INVERSE_PENALTIES = (1e-5, 1e-4, 1e-3, 1e-2, 1e-1)


@cache
def backbone():
    return AutoModel.from_pretrained("facebook/dinov2-small", dtype=torch.bfloat16).eval()


@torch.inference_mode()
def features(image, points):
    """The last layer's features (N, 384) at points (N, 2), as (x, y) from 0 to 1."""
    pixels = (np.asarray(image.resize(SIZE_PX, Image.Resampling.BICUBIC)) / 255 - MEAN) / DEVIATION
    tokens = backbone()(torch.tensor(pixels).permute(2, 0, 1)[None].bfloat16()).last_hidden_state
    patches = tokens[0, 1:].T.reshape(1, -1, SIZE_PX[1] // 14, SIZE_PX[0] // 14).float()
    grid = torch.tensor(2 * np.asarray(points) - 1).float()[None, None]
    found = torch.nn.functional.grid_sample(
        patches, grid, padding_mode="border", align_corners=False
    )
    return found[0, :, 0].T.numpy()


def pairs_in(rng, rgb, depth_m):
    """Features of the nearer point less the farther's. The lower is the nearer in exactly half."""
    height, width = depth_m.shape
    x, y = (rng.integers(4, side - 4, POINTS) for side in (width, height))
    around_m = np.array([depth_m[y + j, x + i] for j in (-4, 0, 4) for i in (-4, 0, 4)])
    is_smooth = around_m.max(axis=0) < 1.15 * around_m.min(axis=0)  # Not on an outline.
    x, y = x[is_smooth], y[is_smooth]
    near, far = np.nonzero(MIN_RATIO * depth_m[y, x, None] <= depth_m[y, x])
    groups = np.flatnonzero(y[near] > y[far]), np.flatnonzero(y[near] < y[far])
    if not (count := min(PAIRS_EACH_WAY, *map(len, groups))):
        return []
    kept = np.concatenate([rng.choice(group, count, replace=False) for group in groups])
    at = features(Image.fromarray(rgb), np.stack([(x + 0.5) / width, (y + 0.5) / height], axis=1))
    return list(at[near[kept]] - at[far[kept]])


def room_pairs(split, look, seeds):
    """From one frame of each problem. Both looks get the same points in the same rooms."""
    generator, pairs = ProblemGenerator(TASKS, split=split, look=look, scene="room"), []
    for seed in seeds:
        rng, studied = np.random.default_rng(seed), []
        generator.generate([seed], lambda _, views, keep=studied.append: keep(views))
        view = studied[0][int(rng.integers(len(studied[0].rgb)))]
        pairs += pairs_in(rng, view.rgb, view.depth)
    return np.array(pairs)


def photo_pairs(path):
    """The same differences, each pair's scene, and whether its lower point is the farther."""
    by_image = defaultdict(list)
    for row in map(json.loads, path.read_text().splitlines()):
        if row["task"] == "closer":
            near, far = sorted(row["points"], key=lambda point: point["label"] != row["answer"])
            by_image[row["clean_image"], row["scene"]] += [(p["x"], p["y"]) for p in (near, far)]
    pairs, scenes, is_inverted = [], [], []
    for (name, scene), points in by_image.items():
        at = features(Image.open(path.parent / name).convert("RGB"), points)
        for near in range(0, len(points), 2):
            pairs.append(at[near] - at[near + 1])
            scenes.append(scene)
            is_inverted.append(points[near][1] < points[near + 1][1])
    return np.array(pairs), np.array(scenes), np.array(is_inverted)


def fit(pairs, novel):
    """The weights, and their inverse penalty, that order the most novel pairs."""
    signs = np.resize([1, -1], len(pairs))
    probes = [
        (LogisticRegression(C=c, fit_intercept=False, max_iter=1000), c) for c in INVERSE_PENALTIES
    ]
    fitted = [(probe.fit(pairs * signs[:, None], signs).coef_[0], c) for probe, c in probes]
    return max(fitted, key=lambda each: (novel @ each[0] > 0).mean())


def with_interval(values, scenes):
    """The mean in percent, and its 95% interval from resampling scenes."""
    scene = np.unique(scenes, return_inverse=True)[1]
    totals, counts = np.bincount(scene, values), np.bincount(scene)
    draws = np.random.default_rng(0).integers(len(counts), size=(10_000, len(counts)))
    low, high = np.percentile(
        100 * totals[draws].sum(axis=1) / counts[draws].sum(axis=1), [2.5, 97.5]
    )
    return f"{100 * values.mean():.1f} ({low:.1f} to {high:.1f})"


def score_photographs(path, probes):
    pairs, scenes, is_inverted = photo_pairs(path)
    print(f"\n{len(pairs)} pairs in photographs, percent right")
    means = {}
    for look, weights in probes.items():
        right = np.array(weights) @ pairs.T > 0
        means[look] = right.mean(axis=0)
        print(
            f"{look}: {with_interval(means[look], scenes)};",
            "by seed " + ", ".join(f"{100 * share:.1f}" for share in right.mean(axis=1)) + ";",
            f"where the lower point is the farther {100 * means[look][is_inverted].mean():.1f}",
        )
    print(f"varied less plain: {with_interval(means['varied'] - means['plain'], scenes)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--photos", type=Path, help="without it, only the novel split is scored")
    parser.add_argument("--rooms", type=int, default=300, help="a probe's (default: %(default)s)")
    args = parser.parse_args()
    if args.photos and not args.photos.is_file():
        parser.error(f"{args.photos} is not a file")
    if args.rooms < 10:
        parser.error("--rooms must be at least 10")

    novel = room_pairs("novel", "varied", range(args.rooms // 2))
    print(f"{len(novel)} novel pairs")
    probes = defaultdict(list)
    for seed in range(SEEDS):
        for look in LOOKS:
            pairs = room_pairs("train", look, range(seed * args.rooms, (seed + 1) * args.rooms))
            weights, inverse_penalty = fit(pairs, novel)
            probes[look].append(weights)
            print(
                f"{look}, seed {seed}: {len(pairs)} pairs, C = {inverse_penalty:g},",
                f"{(novel @ weights > 0).mean():.1%} of the novel pairs",
                flush=True,
            )
    if args.photos:
        score_photographs(args.photos, probes)


if __name__ == "__main__":
    main()

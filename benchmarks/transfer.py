"""Does depth order that is learnt in our rooms carry over to photographs?

A ridge regression from frozen DINOv2-small's patch features to log depth says which of two points
is nearer. It is fitted on the train split of each look, and its penalty is chosen on the varied
look's novel split. Nothing is fitted or chosen on the photographs.

With the `hf` extra: python benchmarks/transfer.py --photos questions.jsonl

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
from PIL import Image, ImageOps
from transformers import AutoModel

from groundgym.envs import ProblemGenerator
from groundgym.scenes.looks import LOOKS

SEEDS = 3
WIDTH_PX, HEIGHT_PX, PATCH_PX = 448, 336, 14
LAYERS = (6, 8, 10, 12)
MEAN, DEVIATION = np.array([(0.485, 0.456, 0.406), (0.229, 0.224, 0.225)])
POINTS = 96
PAIRS_EACH_WAY = 48
NOVEL_RATIOS = (1.1, 1.3)  # Closer than the photographs' pairs, on which every probe is near 100%.
PENALTIES = (0.01, 0.03, 0.1, 0.3, 1, 3)  # Of each feature's own variance.


@cache
def backbone():
    return AutoModel.from_pretrained("facebook/dinov2-small").eval()


@torch.inference_mode()
def patches(image):
    """Features (row, column, channel)."""
    image = image.resize((WIDTH_PX, HEIGHT_PX), Image.Resampling.BICUBIC)
    pixels = torch.tensor((np.asarray(image) / 255 - MEAN) / DEVIATION).permute(2, 0, 1).float()
    states = backbone()(pixels[None], output_hidden_states=True).hidden_states
    tokens = torch.cat([backbone().layernorm(states[layer][0, 1:]) for layer in LAYERS], dim=1)
    return tokens.unflatten(0, (HEIGHT_PX // PATCH_PX, -1))


def features(image, points):
    """At points (N, 2), as (x, y) from 0 to 1: the mean of the picture's and its mirror image's."""
    both = (patches(image) + patches(ImageOps.mirror(image)).flip(1)) / 2
    grid = torch.tensor(2 * np.asarray(points) - 1).float()[None, None]
    found = torch.nn.functional.grid_sample(
        both.permute(2, 0, 1)[None], grid, padding_mode="border", align_corners=False
    )
    return found[0, :, 0].T.numpy()


def rooms(split, look, seeds):
    """Pictures without marks, and their depths. Both looks get the same rooms and cameras."""
    size = {"width": WIDTH_PX, "height": HEIGHT_PX}
    generator = ProblemGenerator("depth_order", split=split, look=look, **size)
    for seed in seeds:
        studied = []
        generator.generate([seed], lambda _, views, keep=studied.append: keep(views[0]))
        yield Image.fromarray(studied[0].rgb), studied[0].depth


def novel_pairs(count):
    """Features of the farther point less the nearer's. The lower is the nearer in exactly half."""
    rng, pairs = np.random.default_rng(0), []
    for image, depth_m in rooms("novel", "varied", range(count)):
        x, y = (rng.integers(4, side - 4, POINTS) for side in image.size)
        around_m = np.array([depth_m[y + j, x + i] for j in (-4, 0, 4) for i in (-4, 0, 4)])
        is_smooth = around_m.max(axis=0) < 1.15 * around_m.min(axis=0)  # Not on an outline.
        x, y = x[is_smooth], y[is_smooth]
        ratios = depth_m[y, x] / depth_m[y, x, None]
        near, far = np.nonzero((ratios > NOVEL_RATIOS[0]) & (ratios < NOVEL_RATIOS[1]))
        groups = np.flatnonzero(y[near] > y[far]), np.flatnonzero(y[near] < y[far])
        each_way = min(PAIRS_EACH_WAY, *map(len, groups))
        kept = np.concatenate([rng.choice(group, each_way, replace=False) for group in groups])
        at = features(image, (np.stack([x, y], axis=1) + 0.5) / image.size)
        pairs += list(at[far[kept]] - at[near[kept]])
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
            pairs.append(at[near + 1] - at[near])
            scenes.append(scene)
            is_inverted.append(points[near][1] < points[near + 1][1])
    return np.array(pairs), np.array(scenes), np.array(is_inverted)


def without_layout(values):
    """Patches' values (row, column, ...) less their mean, and less most of their trend downward.

    A probe that is paid for that trend learns that the lower point is the nearer.
    """
    height = torch.linspace(-1, 1, len(values)).repeat_interleave(values.shape[1])[:, None]
    values = values.reshape(len(height), -1)
    return values - values.mean(dim=0) - 0.7 * height * (height.T @ values) / height.square().sum()


def fit(pictures, novel):
    """The weights, and their penalty, that order the most novel pairs."""
    gram, moments = 0, 0
    for image, depth_m in pictures:
        log_depth = torch.nn.functional.avg_pool2d(torch.tensor(depth_m).log()[None], PATCH_PX)[0]
        given = without_layout(patches(image))
        gram, moments = gram + given.T @ given, moments + given.T @ without_layout(log_depth)
    fitted = [
        (torch.linalg.solve(gram + penalty * gram.diag().diag(), moments)[:, 0].numpy(), penalty)
        for penalty in PENALTIES
    ]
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

    novel = novel_pairs(args.rooms // 3)
    print(f"{len(novel)} novel pairs")
    probes = defaultdict(list)
    for seed in range(SEEDS):
        for look in LOOKS:
            seeds = range(seed * args.rooms, (seed + 1) * args.rooms)
            weights, penalty = fit(rooms("train", look, seeds), novel)
            probes[look].append(weights)
            print(
                f"{look}, seed {seed}: penalty {penalty:g},",
                f"{(novel @ weights > 0).mean():.1%} of the novel pairs",
                flush=True,
            )
    if args.photos:
        score_photographs(args.photos, probes)


if __name__ == "__main__":
    main()

"""Questions ask about material, so it has to show on every shape."""

import numpy as np
import pytest
from PIL import Image
from sklearn.neural_network import MLPClassifier

from groundgym.renderers import render_batch
from groundgym.scenes import sample_camera, sample_look, sample_orbit, sample_scene
from groundgym.scenes.looks import LOOKS
from groundgym.scenes.scene import SHAPES

CROP_PX = 16
MIN_VISIBLE_PX = 40  # Questions never mention an object that shows less.


def features(rgb, mask):
    """How brightness varies within an object's crop, whatever its colour and place."""
    rows, columns = np.nonzero(mask)
    window = np.s_[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    crop = Image.fromarray(rgb[window]).resize((CROP_PX, CROP_PX), Image.Resampling.NEAREST)
    inside = Image.fromarray(mask[window]).resize((CROP_PX, CROP_PX), Image.Resampling.NEAREST)
    brightness = np.where(inside, np.log(np.asarray(crop).sum(axis=2) + 1.0), np.nan)
    steps = np.concatenate([abs(np.diff(brightness, axis=axis)).ravel() for axis in (0, 1)])
    levels = np.linspace(0, 1, 11)
    spread = np.nanquantile(brightness, levels) - np.nanmedian(brightness)
    return 10 * np.concatenate([np.nanquantile(steps, levels), spread])


def crops(seed, num_scenes, look, novel):
    rng = np.random.default_rng(seed)
    scenes = [sample_scene(rng) for _ in range(num_scenes)]
    cameras = [sample_camera(rng) if n % 2 else sample_orbit(rng)[0] for n in range(num_scenes)]
    looks = [sample_look(rng, novel=novel) for _ in scenes] if look == "varied" else None
    out = render_batch(scenes, cameras, looks=looks)
    found = {shape: ([], []) for shape in SHAPES}
    for scene, rgb, instance in zip(scenes, out.rgb, out.instance, strict=True):
        for item in scene.objects:
            mask = instance == item.id
            if mask.sum() >= MIN_VISIBLE_PX:
                found[item.shape][0].append(features(rgb, mask))
                found[item.shape][1].append(item.material)
    return found


@pytest.fixture(scope="module", params=LOOKS)
def train_and_test(request):
    return crops(0, 300, request.param, novel=False), crops(1, 200, request.param, novel=True)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("shape", SHAPES)
def test_a_small_classifier_tells_metal_from_rubber(train_and_test, shape):
    train, test = (split[shape] for split in train_and_test)
    accuracy = MLPClassifier((32,), random_state=0).fit(*train).score(*test)
    print(f"{shape}: {accuracy:.1%} of {len(test[1])} crops")
    assert len(test[1]) > 300
    assert accuracy >= 0.95

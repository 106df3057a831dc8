import numpy as np

from groundgym.envs.problems.shooting import Shot, run_together
from groundgym.renderers import render_batch
from groundgym.scenes import sample_camera, sample_look, sample_scene
from tests.envs.test_contract import SIZE


def test_each_job_gets_the_views_that_it_asks_for_however_they_are_batched():
    def job(number):
        rng = np.random.default_rng(number)
        for turn in range(number % 4):
            scene = sample_scene(rng, num_objects=3)
            cameras = [sample_camera(rng, **SIZE) for _ in range(rng.choice([1, 3, 40]))]
            look, shadows = sample_look(rng) if rng.integers(2) else None, turn != 1
            views = yield Shot(scene, cameras, look, shadows)
            looks = look and [look] * len(cameras)
            alone = render_batch([scene] * len(cameras), cameras, looks=looks, shadows=shadows)
            assert all(map(np.array_equal, vars(views).values(), vars(alone).values()))
        return number

    assert run_together([job(number) for number in range(16)]) == list(range(16))
    assert run_together([]) == []

"""The solver on a scene set out by hand: what it takes from a prompt, and what it refuses."""

import pytest

from groundgym.scenes import Camera, Scene, SceneObject
from tests.envs.agreement import world_of
from tests.envs.solver import Refusal, solve

THINGS = (
    ("cube", "red", "rubber", 1.0, -2.0, 0.0),
    ("cube", "blue", "metal", 0.5, 2.0, 0.0),
    ("sphere", "green", "rubber", 0.5, 2.2, 2.0),
    ("sphere", "yellow", "rubber", 0.5, 40.0, 0.0),  # Out of the picture.
    ("cylinder", "cyan", "rubber", 0.05, 0.0, 0.0),  # A few pixels.
)
TILE = "Each floor tile is {} m wide."
SIZES = TILE.format(1) + " Small means under {} m wide, and large means over."
CENTERS = " Distances are straight lines in 3D, between the objects' centers."
SIDES = "Left and right are as the camera sees them."
NUMBER, YES_OR_NO = "\nAnswer with a single number.", "\nAnswer yes or no."
HOW_FAR = "\nHow far is the red cube from the blue cube?\nAnswer with a single number, in meters."


@pytest.fixture(scope="module")
def world():
    objects = [
        SceneObject(
            id=n,
            shape=shape,
            color=color,
            size="large" if width_m > 0.75 else "small",
            material=material,
            width_m=width_m,
            position_m=(x_m, y_m, 0.5),
        )
        for n, (shape, color, material, width_m, x_m, y_m) in enumerate(THINGS)
    ]
    scene = Scene(id="set", objects=objects, light_dir=(0, 0, 1))
    return world_of(scene, [Camera(position_m=(0, -7, 5), look_at_m=(0, 0, 0))])


@pytest.mark.parametrize(
    ("prompt", "reply"),
    [
        (f"How many spheres?{NUMBER}", "1"),
        (f"{SIZES.format(0.75)}\nHow many small cubes?{NUMBER}", "1"),
        (f"{SIZES.format(1.5)}\nHow many small cubes?{NUMBER}", "2"),
        (f"Metal is shiny and rubber is matte.\nHow many metal objects?{NUMBER}", "1"),
        (f"Metal is matte and rubber is shiny.\nHow many metal red objects?{NUMBER}", "1"),
        (TILE.format(1) + CENTERS + HOW_FAR, "4.000"),
        (TILE.format(0.5) + CENTERS + HOW_FAR, "2.000"),
        (f"{SIDES}\nIs the red cube left of the blue cube?{YES_OR_NO}", "yes"),
    ],
)
def test_it_takes_thresholds_and_scales_from_the_prompt(world, prompt, reply):
    assert solve(prompt, world).reply == reply


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("Is the cube left of the green sphere?", "one cube, and found 2"),
        ("Is the gray cube left of the green sphere?", "one gray cube, and found 0"),
        ("Is the yellow sphere left of the red cube?", "out of sight"),
        ("Is the cylinder left of the red cube?", r"shows only \d+ pixels"),
        ("Is the green sphere left of the blue cube?", "too near to call"),
        ("Is the large cube left of the green sphere?", "does not define large"),
        ("Is the metal cube left of the red cube?", "does not define metal"),
        ("Is the green sphere behind the red cube?", "does not define front"),
        ("Is the red cube not left of the blue cube?", "negation"),
        ("Is the striped red cube left of the blue cube?", "further name"),
    ],
)
def test_it_refuses_what_has_no_one_clear_answer(world, question, reason):
    with pytest.raises(Refusal, match=reason):
        solve(f"{SIDES}\n{question}{YES_OR_NO}", world)

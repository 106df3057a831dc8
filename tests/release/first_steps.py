"""What a new user does first. Run it with the Python of an environment that has no extras."""

import sys
from importlib import metadata, util
from pathlib import Path

import gymnasium as gym

import groundgym

assert Path(groundgym.__file__).is_relative_to(sys.prefix), groundgym.__file__
assert not any(map(util.find_spec, ["torch", "pyarrow", "ray", "sklearn"]))
installed = {path.parts[0] for path in metadata.files("groundgym")} - {".."}  # The command.
expected = {"groundgym", "groundgym_verifiers.py", f"groundgym-{groundgym.__version__}.dist-info"}
assert installed == expected, installed

with gym.make("SpatialCount-v0") as env:
    obs, _ = env.reset(seed=7)
    assert obs["image"].std() > 10
    assert env.step(env.unwrapped.problem.answer)[1] == 1

with gym.make("Household-coffee01-v0") as env:
    env.reset()
    obs, _, _, _, info = env.step(env.action_space.sample())
    assert all(image.std() > 10 for image in obs["pixels"].values())
    assert (info["backend"], info["actions_executed"]) == ("mujoco", 1)

print(f"stepped both environments from {Path(groundgym.__file__).parent}")

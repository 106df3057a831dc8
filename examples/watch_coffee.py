"""Film the expert making coffee, from across the kitchen and through the robot's own cameras.

    python examples/watch_coffee.py docs/images/coffee.webp

The simulator runs in this process, since a worker serves only the robot's cameras.
"""

import argparse
import math
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from groundgym.household.backend import MujocoEpisode
from groundgym.household.expert.policy import Routine
from groundgym.household.world.cameras import draw, robot_camera
from groundgym.renderers import render
from groundgym.scenes import Camera
from groundgym.sim_bridge.backend import EpisodeSpec
from groundgym.sim_bridge.robot import CAMERA_SIZES, CONTROL_HZ

TASK = "prepare_coffee"
ROWS_A_FRAME = 6
SPEED_UP = 4
SIDE = 140


def picture(episode: MujocoEpisode, onlooker: Camera) -> Image.Image:
    drawing = draw(episode.world)
    cameras = [robot_camera(episode.world, name, (SIDE, SIDE)) for name in CAMERA_SIZES]
    wide, *own = (render(drawing, camera, antialias=True).rgb for camera in (onlooker, *cameras))
    image = Image.fromarray(np.hstack([wide, np.vstack(own)]))
    score = episode.score()
    latest = [stage.name for stage in score.stages if stage.points][-1:]
    caption = "   ".join([f"{score.total:.1f} / {score.maximum:g}", *latest])
    ImageDraw.Draw(image).text((12, 8), caption, font_size=20, stroke_width=2, stroke_fill="black")
    return image


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("out", type=Path, help="a .webp or .gif file")
    parser.add_argument("--episode", type=int, default=1)
    parser.add_argument("--max-rows", type=int, default=math.inf, help="stop the film early")
    args = parser.parse_args()

    episode = MujocoEpisode(EpisodeSpec(task=TASK, episode=args.episode, privileged=True))
    machine = episode.world["machine"]
    cup_side = np.sign(machine.to_local(episode.world["cup"].center_m)[1])
    onlooker = Camera(
        position_m=machine.to_world(np.array([0.55, -1.3 * cup_side, 0.62])),
        look_at_m=machine.to_world(np.array([0.5, 0, 0.08])),
        width=4 * SIDE,
        height=3 * SIDE,
        fov_y_deg=50,
    )
    plan, frames = Routine(TASK, episode.observe().privileged), []
    while not episode.score().termination_reason and episode.world.rows < args.max_rows:
        state, executed = episode.observe().privileged, episode.world.rows
        episode.step(plan.next_rows(state, executed, ROWS_A_FRAME))
        frames.append(picture(episode, onlooker))
    durations_ms = [1000 * ROWS_A_FRAME // (CONTROL_HZ * SPEED_UP)] * (len(frames) - 1) + [1500]
    frames[0].save(
        args.out,
        save_all=True,
        append_images=frames[1:],
        duration=durations_ms,
        loop=0,
        quality=55,
        minimize_size=True,
    )


if __name__ == "__main__":
    main()

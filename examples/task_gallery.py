"""Draw household tasks from the head camera, as each one's expert is about to take something.

python examples/task_gallery.py docs/images/tasks.webp
"""

import argparse
import math
from collections import deque
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from groundgym.household.backend import MujocoEpisode
from groundgym.household.expert.policy import Routine
from groundgym.household.world.cameras import draw, robot_camera
from groundgym.household.world.simulation import World
from groundgym.renderers import render
from groundgym.scenes import Camera
from groundgym.scenes.primitives import Drawing
from groundgym.sim_bridge import TASKS
from groundgym.sim_bridge.backend import EpisodeSpec

WIDTH, HEIGHT = 400, 280
COLUMNS = 3
ROWS_A_STEP = 6
VIEWS_KEPT = 50
CENTRALITY = np.outer(np.hanning(HEIGHT), np.hanning(WIDTH))


def view(world: World) -> tuple[Drawing, Camera]:
    return draw(world), robot_camera(world, "head", (WIDTH, HEIGHT))


def best_view(task: str, episode: MujocoEpisode) -> tuple[Drawing, Camera]:
    """Follow the expert until it touches a loose thing, and choose the view that had the most
    of such things near its middle, and the least of the robot.

    If there is only a cloth, it is the view at the first points.
    """
    plan, world = Routine(task, episode.observe().privileged), episode.world
    loose = [world[piece.name] for piece in world.layout.pieces if piece.mass_kg]
    views = deque([view(world)], maxlen=VIEWS_KEPT)
    while not (touched := [box for box in loose if world.touching(box) & world.robot_bodies]):
        if episode.score().total and not loose:
            return view(world)
        if episode.score().termination_reason:
            raise RuntimeError(f"the expert touched nothing in {task}")
        views.append(view(world))
        episode.step(plan.next_rows(episode.observe().privileged, world.rows, ROWS_A_STEP))

    def clarity(seen: tuple[Drawing, Camera]) -> float:
        geoms = render(*seen).instance
        bodies = np.where(geoms < 0, 0, world.model.geom_bodyid[geoms])
        shown = sum(math.sqrt(CENTRALITY[bodies == box.body].sum()) for box in loose + touched)
        return shown * math.exp(-12 * np.isin(bodies, list(world.robot_bodies)).mean())

    return max(views, key=clarity)


def frame(task: str, number: int, *, at_reset: bool) -> Image.Image:
    episode = MujocoEpisode(EpisodeSpec(task=task, episode=number, privileged=True))
    seen = view(episode.world) if at_reset else best_view(task, episode)
    image = Image.fromarray(render(*seen, antialias=True).rgb)
    ImageDraw.Draw(image).text((8, 6), task, font_size=17, stroke_width=2, stroke_fill="black")
    return image


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("out", type=Path, help="an image file")
    parser.add_argument("--episode", type=int, default=1)
    parser.add_argument(
        "--tasks", nargs="+", choices=TASKS, metavar="TASK", help="default: the short ones"
    )
    parser.add_argument("--at-reset", action="store_true", help="draw the first frames instead")
    args = parser.parse_args()

    tasks = args.tasks or [task for task, family in TASKS.items() if family == "short"]
    sheet = Image.new("RGB", (COLUMNS * WIDTH, math.ceil(len(tasks) / COLUMNS) * HEIGHT), "white")
    for index, task in enumerate(tasks):
        row, column = divmod(index, COLUMNS)
        sheet.paste(
            frame(task, args.episode, at_reset=args.at_reset), (column * WIDTH, row * HEIGHT)
        )
    sheet.save(args.out, quality=85)


if __name__ == "__main__":
    main()

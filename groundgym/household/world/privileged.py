"""Object state for scripted experts, as named arrays."""

from collections.abc import Mapping

import numpy as np

from groundgym.household.world.cloth.flex import vertices_m
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import Progress
from groundgym.robot.poses import as_pose
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.backend import EpisodeSpec

State = Mapping[str, Floats]

_WORD = 2**32  # A float64 cannot hold a whole 64-bit seed.


def read_privileged(world: World, spec: EpisodeSpec, progress: Progress) -> State:
    """Which episode this is, the robot's state, the mechanisms' readings, and `pose/<name>`.

    A pose is 4x4, for every zone and for every piece that moves or has zones. Each cloth has
    `vertices/<name>`. There is a `due/<name>` for each stage that has yet to be earned, or earned
    again. A piece that both jaws of a hand touch has `held/<name>` if it is loose, and otherwise
    `gripped/<name>`: 0 for the left hand and 1 for the right.
    """
    state = {
        "episode": np.array([spec.episode or 0, *divmod(spec.seed, _WORD)], dtype=np.float64),
        "joints": world.joints(),
        "base": world.base_pose.copy(),
        "rows": np.array([float(world.rows)]),
        "last_row": np.array(world.last_row),
    }
    state |= {f"due/{name}": np.ones(1) for name in progress.due()}
    for index, (side, (outer, inner)) in enumerate(world.fingers.items()):
        tool = world.tools[side]
        state[f"pose/{side}_tool"] = as_pose(tool.center_m, tool.rotation)
        for between in world.touching(outer) & world.touching(inner) - world.robot_bodies:
            how = "held" if between in world.loose else "gripped"
            state[f"{how}/{world.model.body(between).name}"] = np.array([float(index)])
    for root in world.layout.pieces:
        for piece in root.family():
            if piece.mass_kg or piece.zones:
                body = world.data.body(piece.name)
                state[f"pose/{piece.name}"] = as_pose(body.xpos, body.xmat)
            for zone in piece.zones:
                site = world.data.site(zone)
                state[f"pose/{zone}"] = as_pose(site.xpos, site.xmat)
    for cloth in world.layout.cloths:
        state[f"vertices/{cloth.name}"] = vertices_m(world.model, world.data, cloth.name).copy()
    for mechanism in world.mechanisms:
        state.update({name: np.array([float(x)]) for name, x in mechanism.readings().items()})
    return state


def episode_and_seed(state: State) -> tuple[int | None, int]:
    episode, high, low = map(int, state["episode"])
    return episode or None, high * _WORD + low

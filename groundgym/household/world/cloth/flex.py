"""A cloth as a MuJoCo flex, and that flex as triangles for the ray tracer."""

import mujoco
import numpy as np
from numpy.typing import NDArray

from groundgym.household.world.geoms import Group
from groundgym.household.world.layout import Cloth
from groundgym.robot.links import SIDES
from groundgym.scenes.primitives import Floats, Primitives

# With 49 vertices it stays within the 50 contacts that MuJoCo keeps between a flex and a body.
CELLS = 6
RADIUS_M = 0.004  # Half its thickness, for contacts.

_MASS_KG = 0.15
_AIR_PA_S = 0.02  # Stands for the drag on a sheet, which stops a hanging cloth from swinging.
_GRID = np.arange((CELLS + 1) ** 2).reshape(CELLS + 1, CELLS + 1)


def _triangles() -> NDArray[np.intp]:
    """Two to a cell, counterclockwise. The diagonals alternate, so no direction is stiffer."""
    triangles = []
    for row, column in np.ndindex(CELLS, CELLS):
        (a, d), (b, c) = _GRID[row : row + 2, column : column + 2]
        triangles += [(a, b, c), (a, c, d)] if (row + column) % 2 else [(a, b, d), (b, c, d)]
    return np.array(triangles)


TRIANGLES = _triangles()
_STRIPES = (np.indices((CELLS, CELLS)) % 2).sum(axis=0).repeat(2)  # Over each triangle: 0 to 2.


def add_cloth(spec: mujoco.MjSpec, cloth: Cloth) -> None:
    """Add a fixed body and a site of the cloth's name, its vertices, and a pinch for each hand."""
    spec.option.noslip_iterations = 0  # Its cost grows with the square of the contacts.
    spec.option.viscosity = _AIR_PA_S
    root = spec.worldbody.add_body(name=cloth.name)
    root.add_site(name=cloth.name)
    names = [f"{cloth.name}_{index}" for index in range(_GRID.size)]
    mass_kg = _MASS_KG / _GRID.size
    for name, position_m in zip(names, _starting_vertices_m(cloth), strict=True):
        vertex = root.add_body(
            name=name,
            pos=position_m,
            mass=mass_kg,
            ipos=(0, 0, 0),
            inertia=[mass_kg * 0.025**2] * 3,  # Only the air feels this size.
            explicitinertial=True,
        )
        for axis in np.eye(3):
            vertex.add_joint(type=mujoco.mjtJoint.mjJNT_SLIDE, axis=axis)
    spec.add_flex(
        name=cloth.name,
        dim=2,
        vertbody=names,
        vert=[0.0] * (3 * _GRID.size),
        elem=TRIANGLES.ravel().tolist(),
        radius=RADIUS_M,
        rgba=(*cloth.color, 1),
        contype=int(Group.MOVING),
        conaffinity=int(~Group.TRIM),
        priority=2,  # Above the finger pads', so that these settings hold for all its contacts.
        friction=(0.5, 0.005, 0.0001),
        solref=(0.01, 1),
        solimp=spec.default.geom.solimp,
    )
    spec.add_equality(type=mujoco.mjtEq.mjEQ_FLEX, name1=cloth.name, solref=(0.01, 1))
    for side in SIDES:
        spec.add_equality(
            name=f"{side}_pinch_{cloth.name}",
            type=mujoco.mjtEq.mjEQ_CONNECT,
            objtype=mujoco.mjtObj.mjOBJ_BODY,
            name1=names[0],
            name2=f"{side}_hand",
            data=[0.0] * mujoco.mjNEQDATA,
            solref=(0.01, 1),
            active=False,
        )


def vertices_m(model: mujoco.MjModel, data: mujoco.MjData, name: str) -> Floats:
    """A live view (49, 3), row by row. Rows follow one another along the cloth's x."""
    first = model.flex_vertadr[mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_FLEX, name)]
    return data.flexvert_xpos[first : first + _GRID.size]


def gingham(cloth: Cloth, vertices_m: Floats) -> Primitives:
    """Its triangles, in checks that show where it is folded."""
    paleness = 0.7 - 0.35 * _STRIPES[:, None]
    color = paleness + (1 - paleness) * cloth.color
    return Primitives.from_triangles(vertices_m[TRIANGLES], color)


def _starting_vertices_m(cloth: Cloth) -> list[tuple[float, float, float]]:
    depth_m, width_m = cloth.size_m
    vertices = []
    for x_m in np.linspace(-depth_m / 2, depth_m / 2, CELLS + 1):
        along_m = abs(x_m) - depth_m / 4 if cloth.folded else x_m
        z_m = RADIUS_M * (3 if cloth.folded and x_m > RADIUS_M else 1)
        for y_m in np.linspace(-width_m / 2, width_m / 2, CELLS + 1):
            vertices.append(cloth.place.at(along_m, y_m, z_m)[:3])
    return vertices

"""A layout and the robot, compiled to one MuJoCo model."""

import mujoco
import numpy as np

from groundgym.household.world.cloth.flex import add_cloth
from groundgym.household.world.geoms import Geoms, Group, quaternion
from groundgym.household.world.layout import Blueprint, Piece, Zone
from groundgym.household.world.robot.model import add_robot
from groundgym.scenes.primitives import Floats, Primitives
from groundgym.sim_bridge.robot import CONTROL_HZ

SUBSTEPS = 10


def compile_layout(layout: Blueprint) -> tuple[mujoco.MjModel, Primitives]:
    """Each piece becomes a body, with a site of the same name at its middle."""
    spec = _empty_spec()
    geoms = Geoms()
    add_robot(spec, geoms)
    for piece in layout.pieces:
        _add_piece(spec, spec.worldbody, piece, geoms, Group.FIXED)
    for cloth in layout.cloths:
        add_cloth(spec, cloth)
    # For MuJoCo's own renderer. Ours reads the layout's light.
    spec.worldbody.add_light(
        type=mujoco.mjtLightType.mjLIGHT_DIRECTIONAL, dir=np.negative(layout.light.direction)
    )
    return spec.compile(), geoms.appearance()


def bounds_m(primitives: Primitives) -> tuple[Floats, Floats]:
    """The lowest and highest corners (N, 3) of an axis-aligned box around each primitive."""
    reach_m = np.einsum("nij,nj->ni", np.abs(primitives.rotation), primitives.half_size_m)
    return primitives.center_m - reach_m, primitives.center_m + reach_m


def _empty_spec() -> mujoco.MjSpec:
    spec = mujoco.MjSpec()
    spec.compiler.degree = False
    option = spec.option
    option.timestep = 1 / (CONTROL_HZ * SUBSTEPS)
    option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    # With softer friction, held objects creep out of the fingers.
    option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    option.impratio = 10
    option.noslip_iterations = 2
    # On one contact a cup rocks and creeps. Several have been the default since MuJoCo 3.8.
    option.enableflags |= int(getattr(mujoco.mjtEnableBit, "mjENBL_MULTICCD", 0))
    spec.default.geom.solref = (0.01, 1)
    spec.default.geom.solimp = (0.95, 0.99, 0.001, 0.5, 2)
    spec.default.geom.friction = (0.6, 0.005, 0.0001)
    spec.default.site.group = 3  # Hidden in MuJoCo's own viewer.
    return spec


def _add_piece(
    spec: mujoco.MjSpec, parent: mujoco.MjsBody, piece: Piece, geoms: Geoms, group: Group
) -> None:
    *position_m, yaw_rad = piece.place
    body = parent.add_body(name=piece.name, pos=position_m, quat=quaternion((0, 0, yaw_rad)))
    if piece.mass_kg:
        group = Group.MOVING
    solids = geoms.add(body, piece.solid, group, casts_shadow=piece.casts_shadow)
    geoms.add(body, piece.trim, Group.TRIM, casts_shadow=piece.casts_shadow)

    shape = Primitives.from_parts(piece.solid or piece.trim)
    low_m, high_m = bounds_m(shape)
    low_m, high_m = low_m.min(axis=0), high_m.max(axis=0)
    outline = Zone(tuple((high_m + low_m) / 2), tuple((high_m - low_m) / 2))
    for name, zone in {piece.name: outline, **piece.zones}.items():
        size_m = np.maximum(zone.half_size_m, 1e-6)
        body.add_site(name=name, type=mujoco.mjtGeom.mjGEOM_BOX, pos=zone.center_m, size=size_m)

    if piece.mass_kg:
        volumes = shape.half_size_m.prod(axis=1)
        for geom, volume in zip(solids, volumes, strict=True):
            geom.mass = piece.mass_kg * volume / volumes.sum()
            if piece.rolling_friction_m:
                geom.condim, geom.friction[2] = 6, piece.rolling_friction_m
        _add_joint(spec, parent, body, piece)
    for child in piece.children:
        _add_piece(spec, body, child, geoms, group)


def _add_joint(
    spec: mujoco.MjSpec, parent: mujoco.MjsBody, body: mujoco.MjsBody, piece: Piece
) -> None:
    if not (joint := piece.slide or piece.hinge):
        body.add_freejoint(name=piece.name)
        return
    body.add_joint(
        name=piece.name,
        type=mujoco.mjtJoint.mjJNT_SLIDE if piece.slide else mujoco.mjtJoint.mjJNT_HINGE,
        axis=joint.axis,
        range=(0, joint.travel),
        damping=joint.damping,
        stiffness=joint.spring,
        springref=0.0 if piece.slide else -1.0,
        frictionloss=joint.friction,
        solref_limit=(0.01, 1),
        armature=0.5 if piece.slide else 0.01,  # A limit's stiffness grows with the mass it stops.
    )
    spec.add_exclude(bodyname1=parent.name, bodyname2=body.name)

"""Draws our scenes with MuJoCo Warp's ray tracer, which has one thread on a CPU.

One sample a pixel, one shadow ray, no textures or highlights, and RGB alone. Its cylinders are
round, so ours become round ones of the mean radius.
"""

import mujoco
import mujoco_warp as mjw
import numpy as np
import warp as wp

from groundgym.renderers.tables import without_capsules
from groundgym.scenes.primitives import Shape

wp.config.log_level = wp.LOG_ERROR
wp.set_device("cpu")
_GEOM = mujoco.mjtGeom


def _quaternion(rotation):
    quaternion = np.empty(4)
    mujoco.mju_mat2Quat(quaternion, np.ravel(rotation))
    return quaternion


def _geom(shape, half_m):
    if shape == Shape.CYLINDER:
        return {"type": _GEOM.mjGEOM_CYLINDER, "size": (half_m[:2].mean(), half_m[2], 0)}
    kind = _GEOM.mjGEOM_BOX if shape == Shape.BOX else _GEOM.mjGEOM_ELLIPSOID
    return {"type": kind, "size": half_m}


def load(scene, camera, worlds=1):
    """Copies of a scene on the ground, ready to draw. This is not timed."""
    drawing, spec = scene.drawing(), mujoco.MjSpec()
    items, world = without_capsules(drawing.primitives), spec.worldbody
    spec.visual.headlight.active = False
    world.add_geom(type=_GEOM.mjGEOM_PLANE, size=(99, 99, 1))
    sun = mujoco.mjtLightType.mjLIGHT_DIRECTIONAL
    world.add_light(type=sun, dir=np.negative(drawing.light.direction), ambient=(0.3,) * 3)
    turn = _quaternion(camera.cam_to_world[:3, :3] * (1, -1, -1))
    world.add_camera(pos=camera.position_m, quat=turn, fovy=camera.fov_y_deg)
    for n, shape in enumerate(items.shape):
        pose = {"pos": items.center_m[n], "quat": _quaternion(items.rotation[n])}
        world.add_geom(**_geom(shape, items.half_size_m[n]), **pose, rgba=(*items.color[n], 1))
    model = spec.compile()
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    context = mjw.create_render_context(
        model,
        nworld=worlds,
        cam_res=(camera.width, camera.height),
        render_rgb=True,
        render_depth=False,
        render_seg=False,
        use_textures=False,
        use_shadows=True,
        enable_specular=False,
        enable_emission=False,
    )
    return mjw.put_model(model), mjw.put_data(model, data, nworld=worlds), context


def draw(loaded):
    """Packed pixels, a row for each world, on the device."""
    mjw.refit_bvh(*loaded)
    mjw.render(*loaded)
    wp.synchronize()
    return loaded[2].rgb_data

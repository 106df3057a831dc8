"""The questions about marks that are drawn on a picture."""

import re

import numpy as np

from tests.envs.solver.refusal import only, require

_NEAR = r"(?:closer|nearer) to|(?:less (?:distant|far|remote)|at a shorter distance) from"
_FAR = r"(?:farther|further|farther away|more (?:distant|remote)|at a greater distance) from"
_OF_THE_CAMERA = r" (?:you|(?:the|its) (?:camera|viewer|lens|photographer|observer|viewpoint))\b"
_CLEAR_RATIO = 1.2
_SAME_M, _ELSEWHERE_M = 0.08, 0.16


def choice(prompt, world, marks):
    offered = {option: _mark_called(option, marks) for option in prompt.options}
    if len(world.views) > 1:
        source = only((mark for mark in marks if mark["frame"] == 0), "mark in the first frame")
        return _same_place(prompt, world, source, offered)
    return _by_depth(prompt.question, world, offered)


def _mark_called(name, marks):
    return only((mark for mark in marks if name == (mark["label"] or mark["color"])), name)


def _surface_m(view, mark):
    column, row = map(int, mark["center_px"])
    return view.trace((column, row, column + 1, row + 1))[1][0, 0]


def _boxed(world, mark):
    """The thing whose visible part has the box for its outline."""
    (view,), center, half = world.views, np.array(mark["center_px"]), mark["half_size_px"]
    instance, _ = view.trace((0, 0, view.width, view.height))

    def misfit_px(thing):
        pixels = np.argwhere(instance == thing.id)[:, ::-1]
        return np.abs([pixels.min(0) - center + half, pixels.max(0) + 1 - center - half]).sum()

    return min((thing for thing in world.things if thing.id in instance), key=misfit_px)


def _by_depth(question, world, offered):
    near, far = (bool(question.says(f"(?:{way}){_OF_THE_CAMERA}")) for way in (_NEAR, _FAR))
    require(near != far, "cannot tell nearer from farther")
    (view,), ranges_m = world.views, {}
    for name, mark in offered.items():
        require(question.says(rf"\b{re.escape(name.lower())}\b"), f"{name} is not asked about")
        is_boxed = mark["shape"] == "box"
        at_m = view.in_camera_m(
            _boxed(world, mark).center_m if is_boxed else _surface_m(view, mark)
        )
        ranges_m[name] = np.array([np.linalg.norm(at_m), at_m[2]])
    nearer, farther = sorted(ranges_m, key=lambda name: ranges_m[name][0])
    require((ranges_m[farther] > _CLEAR_RATIO * ranges_m[nearer]).all(), "too close to call")
    return nearer if near else farther


def _same_place(prompt, world, source, offered):
    prompt.defined("frames are a video, in order", "what the frames are")
    prompt.defined("mark stands for the surface at its center", "what a mark means")
    name = f"point {source['label']}" if source["label"] else f"{source['color']} {source['shape']}"
    require(prompt.question.says(name.lower()), f"{name} is not asked about")
    require(prompt.question.says(r"\bsecond\b"), "the prompt does not say where to look")
    place_m = _surface_m(world.views[0], source)
    gaps_m = {
        name: np.linalg.norm(_surface_m(world.views[mark["frame"]], mark) - place_m)
        for name, mark in offered.items()
    }
    match = only((name for name in gaps_m if gaps_m[name] < _ELSEWHERE_M), "mark near the place")
    require(gaps_m[match] < _SAME_M, "no mark is on the place")
    return match

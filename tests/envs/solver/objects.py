"""The questions about how many things there are, and where their centres lie."""

import math

from tests.envs.solver import grammar
from tests.envs.solver.refusal import only, require
from tests.envs.solver.words import COLORS, describe

# Inside these margins a person could not tell, so the question is refused.
_SIDEWAYS_PX = 18  # At 320x240.
_DEPTH_M = 0.4
_LEAD_M = 0.35
_OFF_AXIS_M = 0.35
_ON_THE_LINE_M, _OFF_THE_LINE_M = 0.3, 0.9


def count(reader):
    members = reader.group(only(reader.question.groups, "group"))
    if not reader.question.names:
        return len(members)
    side, name = grammar.side_and_anchor(reader.question)
    anchor = reader.one(name)
    return sum(_is_on_side(reader, side, each, anchor) for each in members if each is not anchor)


def compare(reader):
    larger, smaller = map(reader.group, grammar.larger_and_smaller(reader.question))
    return len(larger) > len(smaller)


def relation(reader):
    side, anchor = grammar.side_and_anchor(reader.question)
    subject = grammar.other_than(reader.question, anchor)
    return _is_on_side(reader, side, reader.one(subject), reader.one(anchor))


def distance(reader):
    return reader.meters(_distance(reader, *_two_ends(reader)))


def closest(reader):
    anchor, options = reader.one(only(reader.question.names, "name")), _options(reader)
    return options[_extreme(reader, anchor, options, grammar.wants_the_farthest(reader.question))]


def follow_hops(reader):
    start, hops = grammar.start_and_hops(reader.question)
    here = reader.one(start)
    for group, farthest in hops:
        here = _extreme(reader, here, reader.group(group), farthest)
    return only((text for text in reader.prompt.options if COLORS[text] == here.color), here.color)


def between(reader):
    first, second = (_on_plan(reader, end) for end in _two_ends(reader))
    on_the_line = []
    for thing, text in _options(reader).items():
        place = (_on_plan(reader, thing) - first) / (second - first)
        off_m = abs(place.imag * (second - first)) if 0 < place.real < 1 else math.inf
        require(not _ON_THE_LINE_M < off_m < _OFF_THE_LINE_M, f"the {text} is just off the line")
        if off_m <= _ON_THE_LINE_M:
            on_the_line.append(text)
    return only(on_the_line, "option on the line")


def direction(reader):
    names = grammar.standing_facing_and_target(reader.question)
    me, ahead, target = (_on_plan(reader, reader.one(name)) for name in names)
    turned = (target - me) / (ahead - me) * abs(ahead - me)  # Ahead is +x, and left is +y.
    require(min(abs(turned.real), abs(turned.imag)) >= _OFF_AXIS_M, "the target is on an axis")
    return f"{'front' if turned.real > 0 else 'back'}-{'left' if turned.imag > 0 else 'right'}"


def camera_leads(view, side, subject, anchor):
    """How far a thing is on a side by two fair readings: the picture's, and the scene's."""
    ends_m = subject.center_m, anchor.center_m
    here_m, there_m = map(view.in_camera_m, ends_m)
    if side in ("LEFT", "RIGHT"):
        here_px, there_px = map(view.pixels, ends_m)
        leads = (here_px - there_px)[0] / view.magnification, (here_m - there_m)[0]
    else:
        leads = (here_m - there_m)[2], math.hypot(*here_m) - math.hypot(*there_m)
    return [lead if side in ("RIGHT", "BEHIND", "FARTHER") else -lead for lead in leads]


def _is_on_side(reader, side, subject, anchor):
    require(side not in ("ABOVE", "BELOW"), "above and below need a frame")
    sideways = side in ("LEFT", "RIGHT")
    if sideways:
        reader.prompt.defined("left and right are as the camera sees", "whose left")
    elif side in ("FRONT", "BEHIND"):
        reader.prompt.defined("front means nearer to the camera, and behind means farther", "front")
    lead, other_lead = camera_leads(reader.view, side, subject, anchor)
    clear = abs(lead) >= (_SIDEWAYS_PX if sideways else _DEPTH_M) and lead * other_lead > 0
    require(clear, f"too near to call whether a {subject.kind} is {side.lower()}")
    return bool(lead > 0)


def _options(reader):
    options = {reader.one(describe(text)): text for text in reader.prompt.options}
    require(len(options) == len(reader.prompt.options), "two options name one thing")
    return options


def _two_ends(reader):
    ends = {reader.one(name) for name in reader.question.names}
    require(len(ends) == 2, "expected two things")
    return ends


def _distance(reader, first, second):
    reader.prompt.defined(r"straight lines in 3D, between .* centers", "distance")
    return math.dist(first.center_m, second.center_m)


def _on_plan(reader, thing):
    reader.prompt.defined("floor plan", "what heights count for")
    return complex(*thing.center_m[:2])


def _extreme(reader, origin, things, farthest):
    """The nearest or farthest of some things, which must have a clear lead."""
    spans = {thing: _distance(reader, origin, thing) for thing in things if thing is not origin}
    require(spans, "there is nothing to choose from")
    best, *rest = sorted(spans, key=spans.get, reverse=farthest)
    require(all(abs(spans[best] - spans[each]) >= _LEAD_M for each in rest), "two are as near")
    return best

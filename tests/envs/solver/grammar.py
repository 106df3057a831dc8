"""Which of a question's mentions plays which role, from the words around it."""

import re

from tests.envs.solver.refusal import only, require

SIDE = "LEFT|RIGHT|FRONT|BEHIND|NEARER|FARTHER|ABOVE|BELOW"
_MORE = r"more|greater|higher|outnumber|exceed|beat|left over"
_FEWER = r"fewer|less|lower|rarer|shorter supply|outnumbered by"
_NEAR = r"(?i)\b(?:closest|closer|nearest|shortest|smallest|least|soonest|minimizes)\b"
_FAR = r"(?i)\b(?:farthest|furthest|farther|longest|greatest|maximizes)\b"

_STANDS = (
    r"(?:^|stand |standing |parked |stationed |you are |you're |yourself )at the @",
    r"(?:from|walk to|you are where|pretend to be|position:) the @",
    r"(?:place|spot|location) of the @",
    r"the @ as your position",
)
_FACES = (
    r"(?:face|faced|facing|toward|filming|eyes on|ahead:) the @",
    r"(?:look|looking|looking straight|gazing|aimed|nose) at the @",
    r"the @ (?:straight ahead|as your heading|is directly in front of you)",
    r"from the \S+ to the @",
)
_HOP = re.compile(
    r"(?:the|whichever) ([@#]\d) (?:that is |is )?(CLOSEST|FARTHEST) (?=(it|that|the)\b(?: (@\d))?)"
)


def side_and_anchor(question):
    """The side, and the thing whose side it is. "It" is the thing that was brought up first."""
    side, token = only(re.findall(rf"({SIDE}) (?:it\b|the (@\d))", question.text), "side")
    require(question.names, "nothing is named")
    return side, question.mentions[token] if token else question.names[0]


def other_than(question, *taken):
    return only((name for name in question.names if name not in taken), "further name")


def larger_and_smaller(question):
    """The two groups, in the order in which a yes ranks them."""
    require(len(question.groups) == 2, "expected two groups")
    topic, other = question.groups
    fewer = bool(question.says(rf"\b(?:{_FEWER})\b"))
    require(fewer != bool(question.says(rf"\b(?:{_MORE})s?\b")), "cannot tell more from fewer")
    about_the_second = question.says(r"second count|latter|compared with \w+ #0")
    if about_the_second or question.matching("any # be left") == {other}:
        topic, other = other, topic
    return (other, topic) if fewer else (topic, other)


def wants_the_farthest(question):
    far = bool(question.says(_FAR))
    require(far != bool(question.says(_NEAR)), "cannot tell nearest from farthest")
    return far


def standing_facing_and_target(question):
    standing = only(question.matching(*_STANDS), "place to stand")
    facing = only(question.matching(*_FACES), "thing to face")
    return standing, facing, other_than(question, standing, facing)


def start_and_hops(question):
    """The first thing, and each hop from it as a group and whether to take its farthest."""
    hops = _HOP.findall(question.text)
    require(hops, "found no hop")
    unlinked = set(re.findall(r"the (@\d)", _HOP.sub("", question.text)))
    start = here = question.mentions[only(unlinked, "start")]
    # "The a closest to the b closest to the c" is walked from its end.
    nested = all(determiner == "the" for _, _, determiner, _ in hops)
    route = []
    for group, link, _, origin in reversed(hops) if nested else hops:
        # After a hop, "it" could be either of its ends.
        refers_back = question.mentions[origin] == here if origin else not route
        require(refers_back, "a hop does not plainly start where the last one ended")
        here = question.mentions[group]
        route.append((here, link == "FARTHEST"))
    return start, route

import math
from collections import Counter

import gymnasium as gym
import numpy as np
import pytest

from groundgym.envs import ProblemGenerator
from groundgym.envs.problems.audit import audit
from groundgym.renderers import render_batch
from groundgym.scenes.rooms import Room

OPTIONS = {"scene": "room", "width": 160, "height": 120}


class Walk:
    """A problem's exported room, and the ids that each of its frames shows."""

    def __init__(self, problem):
        self.room = Room.from_dict(problem.scene.to_dict())
        frames = render_batch([self.room] * 8, problem.cameras)
        assert np.array_equal(frames.rgb, problem.images)
        self.pixels = frames.visible_pixels()
        assert all(self.pixels[n].keys() & self.pixels[n + 1].keys() for n in range(7))

    def all_named(self, name):
        things = [thing for thing in self.room.objects if name in thing.name]
        assert all(max(frame.get(t.id, 0) for frame in self.pixels) >= 50 for t in things)
        return things

    def named(self, *names):
        found = [self.all_named(name["shape"]) for name in names]
        assert all(len(things) == 1 for things in found)
        return [things[0] for things in found]

    def one_frame_shows(self, things):
        return any(all(thing.id in frame for thing in things) for frame in self.pixels)


def walks(task, count=10):
    return [
        (p, Walk(p)) for p in ProblemGenerator(task, look="plain", **OPTIONS).generate(range(count))
    ]


def test_counts_are_of_the_whole_room_and_no_frame_gives_them():
    for problem, walk in walks("video_count"):
        things = walk.all_named(problem.query.group["shape"])
        assert problem.answer == str(len(things))
        assert len(things) < 2 or not walk.one_frame_shows(things)


def test_distances_are_between_centres_and_the_tiles_give_the_scale():
    for problem, walk in walks("video_distance"):
        first, second = walk.named(problem.query.first, problem.query.second)
        assert math.dist(first.center_m, second.center_m) == pytest.approx(float(problem.answer))
        primitives = walk.room.drawing().primitives
        (floor,) = np.flatnonzero(primitives.center_m[:, 2] <= 0)
        assert f"tile is {primitives.pattern_size_m[floor]:g} m wide" in problem.question


def test_the_closest_object_leads_by_a_margin():
    for problem, walk in walks("video_closest"):
        anchor, *others = walk.named(problem.query.anchor, *problem.query.candidates)
        distances_m = [math.dist(anchor.center_m, thing.center_m) for thing in others]
        assert problem.answer == "ABCD"[np.argmin(distances_m)]
        assert np.diff(sorted(distances_m))[0] > 0.6
        assert not walk.one_frame_shows([anchor, *others])


def test_ego_directions_are_clear_of_the_axes():
    for problem, walk in walks("video_ego_direction"):
        things = walk.named(*vars(problem.query).values())
        standing, facing, target = (complex(*thing.center_m[:2]) for thing in things)
        turn = (target - standing) / (facing - standing)
        side = f"{'front' if turn.real > 0 else 'back'}-{'left' if turn.imag > 0 else 'right'}"
        assert problem.options["ABCD".index(problem.answer)] == side
        assert min(abs(turn.real), abs(turn.imag)) / abs(turn) > math.sin(math.radians(15))
        assert not walk.one_frame_shows(things)


def test_an_environment_takes_the_option_and_refuses_a_bad_one():
    env = gym.make("SpatialVideoCount-v0", **OPTIONS)
    obs, _ = env.reset(seed=0)
    assert obs in env.observation_space
    assert isinstance(env.unwrapped.problem.scene, Room)
    assert env.step(env.unwrapped.problem.answer)[1] == 1
    with pytest.raises(ValueError, match="scene must be one of 'tabletop', 'room'"):
        gym.make("SpatialVideoCount-v0", scene="garden")


def test_a_count_has_a_rival_group_that_mirrors_it():
    for problem, walk in walks("video_count"):
        tally = Counter(thing.name for thing in walk.room.objects)
        del tally[problem.query.group["shape"]]
        assert 11 - int(problem.answer) in tally.values()


def test_the_audit_takes_walks_and_finds_that_the_anchor_matters():
    (result,) = audit(ProblemGenerator("video_closest", look="plain", **OPTIONS), 60)
    assert result.left_out["anchor"] < 0.6

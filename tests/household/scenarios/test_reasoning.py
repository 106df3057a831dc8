"""Choosing one thing takes both the text and the picture."""

import math
import re
from collections import Counter, defaultdict
from functools import cache

import gymnasium as gym
import pytest

from groundgym.household.expert.policy import Routine
from groundgym.household.home.rooms import seen
from groundgym.household.tasks import draw_task
from groundgym.household.tasks.reasoning import TOPICS
from groundgym.household.world.cameras import draw, robot_camera
from groundgym.household.world.simulation import World
from groundgym.renderers import render
from tests.household.rig import Rig
from tests.household.scenarios.rig import press_on_fingers

CHANCE = 0.25
every_topic = pytest.mark.parametrize("name", TOPICS)


@cache
def training_episodes(name):
    return [draw_task(name, episode=None, seed=seed) for seed in range(300)]


def on_show(task):
    """Each thing's place, as the robot sees it at the start."""
    layout = task.layout
    return {piece.name: seen(layout.robot, piece.place) for piece in layout.pieces if piece.mass_kg}


def blind_scores(name):
    tasks = training_episodes(name)
    shown = Counter(thing for task in tasks for thing in on_show(task))
    answers = [Counter(task.target for task in tasks[half::2]) for half in (0, 1)]
    preferences = {
        "nearest": lambda n, thing, place: -math.hypot(place.x_m, place.y_m),
        "leftmost": lambda n, thing, place: place.y_m,
        "commonest on show": lambda n, thing, place: shown[thing],
        "commonest answer": lambda n, thing, place: answers[1 - n % 2][thing],  # In the other half.
    }
    return {
        rule: sum(
            max(on_show(task).items(), key=lambda item: prefer(n, *item))[0] == task.target
            for n, task in enumerate(tasks)
        )
        / len(tasks)
        for rule, prefer in preferences.items()
    }


@every_topic
def test_choosing_without_the_text_scores_chance(name):
    assert all(len(on_show(task)) == 1 / CHANCE for task in training_episodes(name))
    scores = blind_scores(name)
    assert scores == pytest.approx(dict.fromkeys(scores, CHANCE), abs=0.1)


@every_topic
def test_the_text_fits_several_kinds_and_only_one_on_show(name):
    topic = TOPICS[name]
    needs = [need for trait in topic.traits for need in trait.needs(topic.kinds)]
    answers = defaultdict(set)
    for task in training_episodes(name):
        first, second = (n for n in needs if any(words in task.context for words in n.wordings))
        shown = {thing.replace("_", " ") for thing in on_show(task)}
        answer = task.target.replace("_", " ")
        assert shown - first.failed_by - second.failed_by == {answer}
        assert first.met_by & second.met_by > {answer}
        assert min(len(shown & first.met_by), len(shown & second.met_by)) > 1
        answers[first.wordings[0], second.wordings[0]].add(answer)
    assert set().union(*answers.values()) == set(topic.kinds)
    assert len(answers) >= 30


@every_topic
def test_traits_are_of_known_kinds_and_name_none(name):
    topic = TOPICS[name]
    text = " ".join(words for t in topic.traits for words in (*t.wanted, *t.unwanted))
    words = set(re.findall("[a-z]+", f"{topic.instruction} {text}".lower()))
    names = {word.removesuffix("s") for kind in topic.kinds for word in kind.split()}
    assert names.isdisjoint(word.removesuffix("s") for word in words)
    for trait in topic.traits:
        assert trait.of | trait.unclear <= set(topic.kinds)
        assert trait.of.isdisjoint(trait.unclear)


@every_topic
def test_the_first_head_image_shows_every_choice(name):
    for task in training_episodes(name)[:5]:
        world = World(task.layout)
        geoms = render(draw(world), robot_camera(world, "head", (224, 224))).instance
        pixels = Counter(world.model.geom_bodyid[geoms[geoms >= 0]].tolist())
        assert min(pixels[world[thing].body] for thing in on_show(task)) >= 60


def test_a_wrong_touch_terminates_with_no_score():
    with gym.make("Household-select_drink-v0", episode=1, cameras=(), privileged=True) as env:
        env.reset()
        household = env.unwrapped
        plan = Routine("select_drink", household.privileged_state)
        plan.task.target = plan.task.choice.others[0]
        terminated = truncated = False
        while not (terminated or truncated):
            rows = plan.next_rows(household.privileged_state, household.rows_executed, 50)
            _, _, terminated, truncated, info = env.step(rows)
    assert (terminated, truncated) == (True, False)
    assert (info["score"], info["is_success"]) == (0, False)
    assert info["termination_reason"] == "wrong_touch"


@pytest.mark.parametrize(("with_another", "score"), [(False, 1), (True, 0)])
def test_touching_the_answer_and_another_at_once_scores_nothing(with_another, score):
    rig = Rig("select_trash", episode=1)
    target = rig.episode.task.target
    other = max(on_show(rig.episode.task).keys() - {target})
    press_on_fingers(rig, left=target, **({"right": other} if with_another else {}))
    assert rig.total == score
    assert rig.episode.score().termination_reason == ("wrong_touch" if with_another else "success")

"""Every type's wordings, the definitions in its prompts, and the forms of its choices."""

import re
from dataclasses import replace
from functools import cache
from random import Random
from string import Formatter

import gymnasium as gym
import numpy as np
import pytest

from groundgym.envs import QUESTION_TYPES, ProblemGenerator, Question
from groundgym.envs.questions.base import LETTERS
from groundgym.envs.questions.tabletop import TabletopQuestion
from groundgym.envs.questions.wordings import lexicon
from groundgym.envs.questions.wordings.plain import plainly
from groundgym.envs.questions.wordings.voice import Voice, Wordings, is_open, leaves
from groundgym.envs.wrappers import DiscreteAnswers
from groundgym.rewards import score
from groundgym.training.policies.base import Prompt
from groundgym.training.policies.random import RandomPolicy

CHOICES = [name for name, task in QUESTION_TYPES.items() if task.answer_type == "choice"]
TABLETOP = [name for name, task in QUESTION_TYPES.items() if isinstance(task, TabletopQuestion)]


@cache
def problems(name, difficulty="medium"):
    return ProblemGenerator(name, difficulty=difficulty, look="plain").generate(range(4))


def voiced(name, count=300, novel=(False, True)):
    """A few problems, each in many voices."""
    task = QUESTION_TYPES[name]
    for n in range(count):
        problem, voice = problems(name)[n % 4], Voice(Random(n), novel=novel[n // 4 % len(novel)])
        yield task.reword(problem, voice, problem.scene, furnished=True)


def slots(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name} - {"view", "object"}


@pytest.mark.parametrize("name", QUESTION_TYPES)
def test_a_type_has_twenty_wordings_and_five_novel_ones_that_all_name_every_part(name):
    book = QUESTION_TYPES[name].phrasebook
    assert len(set(book.familiar)) >= 20
    assert len(set(book.novel) - set(book.familiar)) == len(book.novel) >= 5
    for template in (*book.familiar, *book.novel):
        assert slots(template) == slots(book.familiar[0]), template


@pytest.mark.parametrize("name", QUESTION_TYPES)
def test_the_splits_share_no_sentence_and_only_novel_has_its_synonyms(name):
    familiar, novel = ({q.question for q in voiced(name, 200, [n])} for n in (False, True))
    assert len(familiar) > 50
    assert not familiar & novel
    tables = (lexicon.TABLETOP, lexicon.HOUSEHOLD, lexicon.RELATIONS, lexicon.HOPS, lexicon.VIEWS)
    kept = "|".join(word for table in tables for _, words in table.values() for word in words)
    for text in familiar:
        assert not re.search(rf"\b(?<!cardboard )(?<!shipping )(?<!gift )({kept})(e?s)?\b", text)


@pytest.mark.parametrize("name", QUESTION_TYPES)
def test_the_answer_scores_one_in_every_wording(name):
    for question in voiced(name, 120):
        assert not re.search(r"[{}]|  | [.,?]", question.question.partition("Answer with")[0])
        if question.answer_type != "points":
            assert question.score(question.answer).is_success


@pytest.mark.parametrize("name", CHOICES)
def test_a_choice_is_lettered_or_open_and_a_reply_in_words_is_scored(name):
    questions = list(voiced(name))
    assert 0.25 < np.mean([is_open(q.question, q.options) for q in questions]) < 0.55
    for question in questions:
        lettered = not is_open(question.question, question.options)
        assert ("(A)" in question.prompt) == ("letter" in question.prompt) == lettered
        for letter, option in zip(LETTERS, question.options, strict=False):
            for reply in (option, f"It is the {option}."):
                earned = score(reply, **question.truth()).accuracy
                assert earned == (letter == question.answer), (question.question, reply)
        # As a stored dataset rebuilds it.
        stored = {key: getattr(question, key) for key in ("task", "modality", "question", "answer")}
        assert (
            Question(**stored, answer_type="choice", options=question.options).prompt
            == question.prompt
        )


@pytest.mark.parametrize("with_sizes", [False, True])
def test_a_worked_chain_is_paid_in_every_wording_and_only_when_it_is_whole(with_sizes):
    for question in voiced("multi_hop"):
        right = question.options[LETTERS.index(question.answer)]
        wrong = next(option for option in question.options if option != right)
        *_, before, last = question.query.hops
        needs_sizes = with_sizes or before.group["shape"] == last.group["shape"]
        said = ("size", "shape") if needs_sizes else ("shape",)
        steps = [
            f"The {'farthest' if hop.farthest else 'closest'} "
            f"{' '.join(hop.group[key] for key in said if key in hop.group)} is {color}."
            for hop, color in [(before, wrong), (last, right)]
        ]
        assert question.score(" ".join(steps)).is_success, question.question
        if before != last:
            assert not question.score(steps[0]).parsed, question.question


def test_an_option_may_be_named_by_its_color_alone_in_every_wording():
    for question in voiced("closest"):
        colors = [name.get("color") for name in (*question.query.options, question.query.anchor)]
        color = colors[LETTERS.index(question.answer)]
        if color and colors.count(color) == 1:
            assert question.score(f"It's the {color} one.").is_success, question.question


@pytest.mark.parametrize("name", QUESTION_TYPES)
def test_the_random_policy_gives_an_answer_of_the_right_kind_to_every_wording(name):
    questions = list(voiced(name, 120))
    replies = RandomPolicy().reply([Prompt(q.prompt, []) for q in questions], deterministic=False)
    for question, reply in zip(questions, replies, strict=True):
        assert question.score(reply).parsed, question.prompt
        assert ("." in reply) == (question.answer_type in ("numeric", "points"))


@pytest.mark.parametrize("name", TABLETOP)
def test_a_prompt_defines_just_what_its_question_uses(name):
    task = QUESTION_TYPES[name]
    for question in voiced(name, 120):
        used = {key for leaf in leaves(question.query) if isinstance(leaf, dict) for key in leaf}
        relation, text = getattr(question.query, "relation", None), question.question
        assert ("under 0.75 m wide" in text) == ("size" in used)
        assert ("tile is 1 m" in text) == ("size" in used or task.answer_type == "numeric")
        assert ("Metal is shiny" in text) == bool(re.search(r"metal|rubber", text.split("\n")[-1]))
        assert ("as the camera sees them" in text) == (relation in ("left", "right"))
        assert ("In front means nearer" in text) == (relation in ("front", "behind"))
        assert ("a video, in order" in text) == (task.modality == "video")


def test_an_easy_count_needs_no_definitions_and_a_medium_one_rules_out_the_stands():
    assert all("\n" not in problem.question for problem in problems("count", "easy"))
    cubes = replace(problems("count")[0].query, group={"shape": "cube"})
    problem = replace(problems("count")[0], query=cubes)
    asked = QUESTION_TYPES["count"].reword(problem, Voice(), problem.scene, furnished=True)
    assert asked.question == (
        "Stands, tables, steps and shelves are not counted as objects.\nHow many cubes are there?"
    )


def test_a_walk_gives_the_size_of_its_own_tiles():
    (problem,) = ProblemGenerator("video_distance", scene="room", look="plain").generate([0])
    assert "Each floor tile is 0.5 m wide." in problem.question


def test_other_wordings_move_no_scene(monkeypatch):
    before = problems("closest")
    monkeypatch.setattr(QUESTION_TYPES["closest"], "wordings", ("Nearest the {anchor}?",))
    for old, new in zip(
        before, ProblemGenerator("closest", look="plain").generate(range(4)), strict=True
    ):
        assert "Nearest the" in new.question
        assert (new.scene, new.query, new.answer) == (old.scene, old.query, old.answer)


@pytest.mark.parametrize("name", [name for name in TABLETOP if name != "multi_hop"])
def test_every_wording_reads_back_as_the_plainest(name):
    task = QUESTION_TYPES[name]
    for question in voiced(name):
        plain, _ = Voice().say(task.phrasebook, question.query, task.modality)
        assert plainly(task.phrasebook, question.question.split("\n")[-1]) == plain
    assert plainly(Wordings(familiar=["Where is the {anchor}?"]), "Who is there?") is None


def test_a_small_network_sees_one_sentence_for_one_query():
    env = DiscreteAnswers(gym.make("SpatialCount-v0", width=64, height=48))
    images = [np.zeros((48, 64, 3), np.uint8)]
    seen = {
        (repr(question.query), env.encode(question.prompt, images)["question"].tobytes())
        for question in voiced("count")
    }
    queries = {repr(problem.query) for problem in problems("count")}
    assert len(seen) == len({ids for _, ids in seen}) == len(queries)

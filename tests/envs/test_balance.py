"""Why blind policies score chance. `check_question_type` audits plans in place of problems."""

import re

import numpy as np
import pytest

from groundgym.envs import DIFFICULTIES, QUESTION_TYPES, ProblemGenerator
from groundgym.envs.questions import SCENE_BENCH_TASKS
from groundgym.envs.questions.base import Settings
from groundgym.envs.questions.tabletop import TabletopQuestion
from groundgym.renderers import render_batch
from groundgym.scenes.samplers import dice_from
from groundgym.scenes.scene import COLORS
from tests.envs.test_contract import SIZE

MEDIUM = DIFFICULTIES["medium"]
PLANNED = [name for name, task in QUESTION_TYPES.items() if isinstance(task, TabletopQuestion)]


def but_for_colors(query):
    """A split repaints what it holds out."""
    return re.sub("|".join(COLORS), "", repr(query))


@pytest.mark.parametrize("name", PLANNED)
def test_a_problem_keeps_its_plans_words_and_answer(name):
    task = QUESTION_TYPES[name]
    options = {option: choices[0] for option, choices in task.options.items()}
    settings = Settings(scene_id="s", difficulty=MEDIUM, options=options, **SIZE)
    for seed in range(5):
        plan = task.plan(dice_from(np.random.default_rng(seed)), MEDIUM)
        confirmed = (
            draft.confirm(render_batch([draft.scene] * len(draft.cameras), draft.cameras))
            for draft in task.drafts(np.random.default_rng(seed), settings)
        )
        question = next(filter(None, confirmed))
        assert plan.query is None or but_for_colors(question.query) == but_for_colors(plan.query)
        if name == "distance":  # Its plan fixes a band, and the layout the figure.
            assert abs(np.log(float(question.answer) / float(plan.answer))) < np.log(1.3)
        else:
            assert question.answer == plan.answer


@pytest.mark.parametrize("name", ["count", "count_relation"])
def test_the_number_of_objects_says_nothing_about_a_count(name):
    problems = ProblemGenerator(name, look="plain", **SIZE).generate(range(400))
    totals = [len(problem.scene.objects) for problem in problems]
    assert len(set(totals)) > 1
    assert abs(np.corrcoef(totals, [int(problem.answer) for problem in problems])[0, 1]) < 0.15


@pytest.mark.parametrize("name", [name for name in SCENE_BENCH_TASKS if "video" in name])
def test_video_frames_overlap_and_none_is_enough_alone(name):
    several = 0
    for problem in ProblemGenerator(name, look="plain", **SIZE).generate(range(16)):
        views = render_batch([problem.scene] * 8, problem.cameras)
        shown = [set(np.unique(frame[frame >= 0]).tolist()) for frame in views.instance]
        assert all(shown[n] & shown[n + 1] for n in range(7))
        if len(needed := set(problem.metadata["objects"])) > 1:
            several += 1
            assert not any(needed <= frame for frame in shown)
    assert several >= 8

"""The audit's table in the manual holds. GROUNDGYM_AUDIT_PROBLEMS=2000 measures all of it again."""

import math
import os
import re
from dataclasses import replace
from pathlib import Path

import pytest

from groundgym.envs import QUESTION_TYPES, ProblemGenerator
from groundgym.envs.problems.audit import audit

PAGE = Path(__file__).parents[2] / "docs" / "questions.md"
PUBLISHED_PROBLEMS = 2000
PROBLEMS = int(os.environ.get("GROUNDGYM_AUDIT_PROBLEMS", "120"))
LEVELS = ["medium", "hard"]


def published():
    """For each task, its columns after chance. A cell holds a share for each level, or none."""
    section = PAGE.read_text(encoding="utf-8").partition("## The audit")[2]
    rows = re.findall(r"^\| `(\w+)` \|[^|]*\|(.*)\|$", section, re.MULTILINE)
    return {
        task: [[float(n) / 100 for n in re.findall(r"[\d.]+", cell)] for cell in cells.split("|")]
        for task, cells in rows
    }


def luck(share, count):
    """Three standard errors of a sample, or rounding where the problems are the published ones."""
    return 0.005 if PROBLEMS == PUBLISHED_PROBLEMS else 3 * math.sqrt(share * (1 - share) / count)


def test_the_table_has_every_type():
    assert set(published()) == set(QUESTION_TYPES)


@pytest.mark.parametrize("difficulty", LEVELS if PROBLEMS == PUBLISHED_PROBLEMS else LEVELS[:1])
@pytest.mark.parametrize("task", QUESTION_TYPES)
def test_no_shortcut_scores_more_than_the_table_says(task, difficulty):
    (result,) = audit(
        ProblemGenerator(task, split="test", difficulty=difficulty, look="plain"), PROBLEMS
    )
    if PROBLEMS < PUBLISHED_PROBLEMS:  # A fixed point is chosen on the few that it is scored on.
        result = replace(result, fixed_points={})
    plane = result.plane_in_depth[0] if result.plane_in_depth else result.plane
    part = max(result.left_out.values(), default=None)
    scores = result.best, part, plane, result.best_frame, result.sightings
    # Only a third of the questions name a wall, and fewer than half ask for front or behind.
    counts = PROBLEMS, PROBLEMS / (3 if "wall" in result.left_out else 1), PROBLEMS / 3
    columns = zip(scores, published()[task], (*counts, PROBLEMS, PROBLEMS), strict=True)
    for score, cell, count in columns:
        assert (score is None) == (not cell)
        if cell:
            share = cell[LEVELS.index(difficulty)]
            assert score <= share + luck(share, count), (scores, cell)

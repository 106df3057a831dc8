"""Room problems as a RoboSpatial-Home folder."""

from pathlib import Path

from groundgym._executor import Executor
from groundgym.envs import Problem
from groundgym.envs.robospatial_writer import RoboSpatialRecord, write_robospatial
from groundgym.export.files import rows_of
from groundgym.renderers import render
from groundgym.rewards.points import decode_truth
from groundgym.rewards.robospatial import CATEGORIES
from groundgym.training.evaluation.problem_set import ProblemSet


def write_rooms(problems: ProblemSet, folder: Path, split: str, executor: Executor) -> None:
    """`annotations.json`, with pictures, depth maps and masks."""
    write_robospatial(folder, rows_of(problems, _record, split, executor))


def _record(problem: Problem) -> RoboSpatialRecord:
    if problem.task not in CATEGORIES or problem.scene is None:
        raise ValueError(
            f"the robospatial format takes generated {', '.join(CATEGORIES)} problems, "
            f"and {problem.id} is not one"
        )
    if problem.convention != "unit":
        raise ValueError(
            f"the robospatial format writes points from 0 to 1, not as {problem.convention!r}: "
            "remove the convention option"
        )
    is_pointing = problem.answer_type == "points"
    return RoboSpatialRecord(
        category=problem.task,
        question=problem.prompt,
        image=problem.images[0],
        answer=None if is_pointing else problem.answer,
        mask=decode_truth(problem.answer).mask if is_pointing else None,
        depth_m=render(problem.scene, problem.cameras[0], shadows=False).depth,
        split=problem.split,
        revision=problem.revision,
    )

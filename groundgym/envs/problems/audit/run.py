"""Every shortcut's score on a task."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace

import numpy as np

from groundgym._checks import check_int, import_extra
from groundgym.envs.problems.audit import blind, flat
from groundgym.envs.problems.audit.cases import Case, case_of
from groundgym.envs.problems.audit.left_out import score_without
from groundgym.envs.problems.generator import ProblemGenerator
from groundgym.envs.problems.problem import Problem
from groundgym.envs.questions import QUESTION_TYPES
from groundgym.envs.questions.base import Question, QuestionType
from groundgym.envs.questions.difficulty import DIFFICULTIES
from groundgym.envs.questions.parts import Name
from groundgym.renderers import Render

MIN_QUESTIONS = 20  # For a learner to be worth training.
MAX_PROBLEMS = 100_000
_CHUNK = 32


@dataclass(frozen=True, kw_only=True)
class Audit:
    """The shortcuts' scores on one task, from 0 to 1. None stands for what does not apply.

    Attributes:
        chance: one over the number of answers, or else what the best constant earns.
        constant: the best reply to give every time, which earns `constant_score`.
        learner_score: the best of three learners on the text alone.
        fixed_points: for pointing, the best fixed point for each direction word.
        left_out: for each part of the question, a solver that knows all else, on the questions
            that have the part.
        floors: for a part that is one of k words, 1/k, which guessing the word earns.
        plane: a learner on the named things' positions in the picture.
        plane_with_sizes: the same with their apparent sizes, or a group's total area.
        plane_in_depth: those two, on the questions that ask for front or behind.
        best_frame: a learner on the best single frame of a video.
        sightings: a learner on the number and order of sightings, and on the zoom.
        single_frame: the share of video counts of 2 or more that one frame gives.
    """

    task: str
    answer_type: str
    num_problems: int
    chance: float
    constant: str
    constant_score: float
    learner_score: float | None
    fixed_points: dict[str, float]
    left_out: dict[str, float] = field(default_factory=dict)
    floors: dict[str, float] = field(default_factory=dict)
    plane: float | None = None
    plane_with_sizes: float | None = None
    plane_in_depth: tuple[float, float] | None = None
    best_frame: float | None = None
    sightings: float | None = None
    single_frame: float | None

    @property
    def best(self) -> float:
        """The best blind score."""
        return max(self.constant_score, self.learner_score or 0.0, *self.fixed_points.values())


def audit(
    generator: ProblemGenerator,
    num_problems: int = 2000,
    *,
    progress: Callable[[int], object] = lambda count: None,
) -> list[Audit]:
    """Audit the problems of seeds 0 to `num_problems - 1`. `progress` gets each batch's size."""
    check_int("num_problems", num_problems, 1, MAX_PROBLEMS)
    import_extra("sklearn", "audit")  # Before the long part.
    generator = generator.plain()
    questions: list[Question] = []
    cases: dict[str, list[Case]] = defaultdict(list)

    def study(problem: Problem, views: Render) -> None:
        if (task := QUESTION_TYPES[problem.task]).parts and problem.query:
            cases[task.name].append(case_of(task, problem, views))

    for start in range(0, num_problems, _CHUNK):
        problems = generator.generate(range(start, min(start + _CHUNK, num_problems)), study)
        # Without their pictures, so that memory holds only text.
        questions += [
            Question(**{f.name: getattr(p, f.name) for f in fields(Question)}) for p in problems
        ]
        progress(len(problems))
    return [
        _seeing(result, QUESTION_TYPES[result.task], cases[result.task], generator.difficulty)
        for result in audit_questions(questions)
    ]


def audit_questions(questions: Sequence[Question]) -> list[Audit]:
    """The blind scores of each task among the questions, which need no scenes."""
    audits = []
    for task, answer_type in dict.fromkeys((q.task, q.answer_type) for q in questions):
        own = [q for q in questions if (q.task, q.answer_type) == (task, answer_type)]
        guesses, payoffs = blind.payoffs_of([question.answer for question in own], answer_type)
        means, is_enough = payoffs.mean(axis=0), len(own) >= MIN_QUESTIONS
        audits.append(
            Audit(
                task=task,
                answer_type=answer_type,
                num_problems=len(own),
                chance=float(means.max()),
                constant=guesses[int(means.argmax())],
                constant_score=float(means.max()),
                learner_score=blind.learner_score(own, payoffs) if is_enough else None,
                single_frame=blind.single_frame_share(own),
                fixed_points=blind.best_fixed_points(own),
            )
        )
    return audits


def _seeing(result: Audit, task: QuestionType, cases: Sequence[Case], difficulty: str) -> Audit:
    if answers := task.answers(DIFFICULTIES[difficulty]):
        result = replace(result, chance=1 / len(answers))
    if len(cases) < MIN_QUESTIONS:
        return result
    having = {name: [case for case in cases if case.has(name)] for name in cases[0].variants}
    result = replace(
        result,
        left_out={
            n: score_without(n, own) for n, own in having.items() if len(own) >= MIN_QUESTIONS
        },
        floors={name: 1 / part.choices for name, part in task.parts.items() if part.choices},
    )
    if task.modality == "video":
        sightings = flat.score_from_sightings(cases)
        return replace(result, best_frame=flat.best_single_frame(cases), sightings=sightings)
    plain, sized = (flat.earned_in_the_plane(cases, with_sizes=flag) for flag in (False, True))
    in_depth = np.array([case.is_about_depth for case in cases])
    if in_depth.any():
        scores = float(plain[in_depth].mean()), float(sized[in_depth].mean())
        result = replace(result, plane_in_depth=scores)
    plane = float(plain.mean()) if cases[0].of_kind(Name) else None
    return replace(result, plane=plane, plane_with_sizes=float(sized.mean()))

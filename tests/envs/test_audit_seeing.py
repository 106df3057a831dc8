"""The audit finds shortcuts that were planted for it, and none where the answer is a coin."""

from dataclasses import dataclass

import numpy as np
import pytest

from groundgym.envs import QUESTION_TYPES, ProblemGenerator
from groundgym.envs.problems.audit import audit, flat
from groundgym.envs.problems.audit.cases import Case
from groundgym.envs.questions.tabletop import (
    Group,
    Name,
    OneOf,
    Plan,
    Solution,
    TabletopQuestion,
    draw_cast,
)
from groundgym.scenes.camera import Camera


@dataclass(frozen=True)
class HigherQuery:
    subject: dict
    anchor: dict
    word: str

    def solve(self, sight):
        if not (pair := sight.named(self.subject, self.anchor)):
            return None
        lead_m = pair[0].position_m[2] - pair[1].position_m[2]
        holds = (lead_m > 0) == (self.word == "higher")
        return Solution("yes" if holds else "no", pair) if abs(lead_m) > 0.3 else None


class Higher(TabletopQuestion):
    """The anchor is always at a middling height, so only the subject and the word matter."""

    name, answer_type, summary = "higher", "yesno", "which is higher"
    parts = {"subject": Name(), "anchor": Name(), "word": OneOf("higher", "lower")}  # noqa: RUF012
    wordings = ("Is the {subject} {word} than the {anchor}?",)

    def plan(self, dice, level):
        looks, names = draw_cast(dice, level, 3, 3)
        word, subject = dice.choice(["higher", "lower"]), dice.choice([0, 2])

        def arrange(layout):
            for look, height_m in zip(looks, (0.0, 0.9, 1.8), strict=True):
                layout.place(look, height_m=height_m)

        answer = "yes" if (subject == 2) == (word == "higher") else "no"
        return Plan(HigherQuery(names[subject], names[1], word), answer, arrange, [])

    def propose(self, dice, sight):
        return None


def test_a_part_that_does_not_matter_is_found_from_the_declaration_alone(monkeypatch):
    for table in (QUESTION_TYPES._own, QUESTION_TYPES._loaded):
        monkeypatch.setitem(table, "higher", Higher())
    (result,) = audit(ProblemGenerator("higher", width=96, height=72, look="plain"), 240)
    assert result.left_out["anchor"] > 0.97
    assert max(result.left_out["subject"], result.left_out["word"], result.best) < 0.62
    assert (result.chance, result.floors) == (0.5, {"word": 0.5})


def test_a_flat_floor_gives_depth_away():
    generator = ProblemGenerator("relation", difficulty="easy", width=96, height=72, look="plain")
    (result,) = audit(generator, 400)
    assert result.plane_in_depth[0] > 0.85


def filmed(seen):
    """Videos of a group to count, from a table of which object shows in which frame."""
    cameras = tuple(
        Camera(position_m=(x, -5, 3), look_at_m=(x, 0, 0), width=64, height=48) for x in range(8)
    )
    count = seen.shape[1]
    return Case(
        parts={"group": Group()},
        values={"group": {}},
        things={"group": tuple(range(count))},
        variants={},
        payoffs=np.eye(5, dtype=np.float32)[count],
        payoffs_beside=None,
        world_m=np.zeros((count, 3)),
        camera_m=np.zeros((count, 3)),
        picture=np.where(seen[..., None], 0.5, np.full((8, count, 3), np.nan)),
        cameras=cameras,
        is_about_depth=False,
    )


def in_turn(count):
    """One object a frame, whatever their number."""
    return np.eye(count, dtype=bool)[np.arange(8) % count]


def once_each(count):
    return np.eye(8, count, dtype=bool)


def together_once(count):
    seen = np.zeros((8, count), bool)
    seen[3] = True
    return seen


@pytest.mark.parametrize(
    ("shown", "by_sightings", "by_a_frame"),
    [(in_turn, 0.25, 0.25), (once_each, 1, 0.5), (together_once, 1, 1)],
)
def test_what_sightings_and_one_frame_give_away(shown, by_sightings, by_a_frame):
    cases = [filmed(shown(count)) for count in np.random.default_rng(0).integers(1, 5, 300)]
    assert flat.score_from_sightings(cases) == pytest.approx(by_sightings, abs=0.08)
    assert flat.best_single_frame(cases) == pytest.approx(by_a_frame, abs=0.08)

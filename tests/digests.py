"""What each task's seeds give, as digests. `python -m tests.digests` pins a new revision.

Pixels are left out, since they may differ slightly between processors.
"""

import dataclasses
import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from groundgym.envs import DIFFICULTIES, QUESTION_TYPES, ProblemGenerator
from groundgym.envs.interactive.generator import PREFIX, ExploreGenerator
from groundgym.envs.interactive.tasks import TASKS as EXPLORE_TASKS
from groundgym.envs.problems.generator import SPLITS
from groundgym.household.tasks import draw_task
from groundgym.sim_bridge.tasks import SAVED_EPISODES, TASKS, revision_of

PINNED = Path(__file__).with_name("digests.json")
MIX = "SpatialMix-v0"
EXPLORE = {PREFIX + name: task for name, task in EXPLORE_TASKS.items()}
NAMES = [*QUESTION_TYPES, MIX, *EXPLORE, *TASKS]


def plain(value):
    """The numbers and words alone, so that renaming a class or a field changes nothing."""
    if isinstance(value, float | np.floating):
        return round(float(value), 5) + 0.0
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if dataclasses.is_dataclass(value):
        return [plain(getattr(value, field.name)) for field in dataclasses.fields(value)]
    return plain(value.tolist()) if hasattr(value, "tolist") else [plain(item) for item in value]


def digest(value):
    return hashlib.sha256(json.dumps(plain(value), sort_keys=True).encode()).hexdigest()[:16]


def episodes_digest(name):
    tasks = [draw_task(name, episode=number) for number in range(1, SAVED_EPISODES + 1)]
    return digest([(t.instruction, getattr(t, "context", ""), t.layout) for t in tasks])


def problems_digest(tasks=None):
    forms = [{"difficulty": level, "split": split} for level in DIFFICULTIES for split in SPLITS]
    if tasks and "scene" in QUESTION_TYPES[tasks].options:
        forms += [{"scene": "room", "difficulty": level} for level in DIFFICULTIES]
    problems = [
        p
        for form in forms
        for p in ProblemGenerator(tasks, look="plain", **form).generate(range(3))
    ]
    return digest(
        [
            (p.prompt, p.answer, p.scene.to_dict(), [c.to_dict() for c in p.cameras])
            for p in problems
        ]
    )


def homes_digest(task):
    """Routes are left out, since they follow pixels."""
    forms = zip(DIFFICULTIES, SPLITS, strict=True)
    sources = [ExploreGenerator(task, difficulty=d, split=s, look="plain") for d, s in forms]
    problems = [p for source in sources for p in source.generate(range(2))]
    return digest([(p.prompt, p.answer, p.scene.to_dict(), p.start) for p in problems])


def revision(name):
    if name in EXPLORE:
        return EXPLORE[name].revision
    if name == MIX:
        return sum(QUESTION_TYPES[task].revision - 1 for task in ProblemGenerator().tasks) + 1
    return QUESTION_TYPES[name].revision if name in QUESTION_TYPES else revision_of(name)


def measured(name):
    if name in EXPLORE:
        return homes_digest(EXPLORE[name].name)
    if name == MIX:
        return problems_digest()
    return problems_digest(name) if name in QUESTION_TYPES else episodes_digest(name)


if __name__ == "__main__":
    pinned = json.loads(PINNED.read_text())
    for name in NAMES:
        if str(revision(name)) not in pinned.setdefault(name, {}):
            pinned[name][str(revision(name))] = measured(name)
    PINNED.write_text(json.dumps(pinned, indent=1) + "\n")

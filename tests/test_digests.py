import json
import os
import platform
import subprocess
import sys

import pytest

from groundgym.envs import QUESTION_TYPES
from tests.digests import NAMES, PINNED, measured, revision


@pytest.mark.parametrize("name", NAMES)
def test_a_revision_always_gives_the_same_problems_or_episodes(name):
    pinned = json.loads(PINNED.read_text()).get(name, {}).get(str(revision(name)))
    advice = "if the change is meant, raise the revision and run python -m tests.digests"
    assert measured(name) == pinned, advice


@pytest.mark.skipif(platform.machine() != "x86_64", reason="it names x86 instruction sets")
def test_an_older_processor_gives_the_same_problems():
    older = {"NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4", "OPENBLAS_CORETYPE": "Nehalem"}
    code = "import sys, tests.digests as d; print(*map(d.measured, sys.argv[1:]))"
    printed = subprocess.check_output(
        [sys.executable, "-c", code, *QUESTION_TYPES],
        env=os.environ | older,
        cwd=PINNED.parents[1],
        text=True,
    )
    pinned = json.loads(PINNED.read_text())
    expected = {name: pinned[name][str(revision(name))] for name in QUESTION_TYPES}
    assert dict(zip(QUESTION_TYPES, printed.split(), strict=True)) == expected

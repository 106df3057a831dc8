import json

import pytest

from tests.digests import NAMES, PINNED, measured, revision


@pytest.mark.parametrize("name", NAMES)
def test_a_revision_always_gives_the_same_problems_or_episodes(name):
    pinned = json.loads(PINNED.read_text()).get(name, {}).get(str(revision(name)))
    advice = "if the change is meant, raise the revision and run python -m tests.digests"
    assert measured(name) == pinned, advice

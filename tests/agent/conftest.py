import os

import pytest

from groundgym.envs.household import RobotEpisode
from groundgym.envs.household.agent import sandbox
from tests.sim_bridge.workers import running_worker


@pytest.fixture(scope="package")
def address():
    with running_worker() as (_, address):
        yield address


@pytest.fixture
def with_sandbox():
    """CI installs Bubblewrap, so there its absence is a failure."""
    if cause := sandbox.why_unavailable():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(cause)


@pytest.fixture
def start(address):
    """Give a started episode, with small pictures."""
    episodes = []

    def start(task="prepare_coffee", **options):
        options = {"address": address, "image_size": 64, "with_map": False} | options
        episodes.append(episode := RobotEpisode(f"Household-{task}-v0", **options))
        episode.opening = episode.start(3)
        return episode

    yield start
    for episode in episodes:
        episode.close()

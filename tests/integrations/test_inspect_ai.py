import re
from statistics import fmean

import inspect_ai
import pytest

from groundgym.integrations.inspect_ai import spatial
from tests.integrations.exam import TYPES
from tests.integrations.plays import LAMP, lamp_plays

MODEL = "openai-api/local/test"


@pytest.fixture(autouse=True)
def local_model(server, monkeypatch):
    monkeypatch.setenv("LOCAL_BASE_URL", server.url)
    monkeypatch.setenv("LOCAL_API_KEY", "none")


def evaluate(task, **options):
    model = inspect_ai.model.get_model(MODEL, memoize=False)  # Each test has its own server.
    (log,) = inspect_ai.eval(task, model=model, display="none", max_retries=0, **options)
    return log


def scores(log):
    assert log.status == "success", log.error
    return {s.id: score.value for s in log.samples for score in s.scores.values()}


def test_fifty_replies_score_as_in_eval(exam):
    exam = exam(cuts=True)
    log = evaluate(spatial("SpatialMix-v0", types=TYPES, limit=50))
    assert scores(log) == exam.scores
    table = {name: metric.value for name, metric in log.results.scores[0].metrics.items()}
    assert table == pytest.approx(exam.table)


def test_episodes_show_every_picture_and_pay_their_reward(plays):
    log = evaluate(spatial(plays.env, limit=len(plays.calls), **plays.options))
    assert scores(log) == plays.rewards
    table = {
        task: fmean(plays.rewards[seed] for seed in plays.tasks if plays.tasks[seed] == task)
        for task in plays.tasks.values()
    }
    metrics = {name: metric.value for name, metric in log.results.scores[0].metrics.items()}
    assert metrics == pytest.approx(table | {"overall": fmean(table.values())})


def test_a_message_limit_keeps_the_reward_so_far(server):
    server.plays = lamp_plays()
    assert scores(evaluate(spatial(LAMP, limit=1), message_limit=4)) == {0: 1 / 16}


def test_a_simulators_fault_is_an_error(server):
    server.plays = lamp_plays()
    assert "the simulator is down" in evaluate(spatial(LAMP, limit=1, is_broken=True)).error.message


def test_the_command_line_finds_the_task(run):
    options = "-T env=count -T limit=2 -T difficulty=easy -T strict=true --display none"
    run("inspect", "eval", "groundgym/spatial", "--model", MODEL, *options.split())
    (log,) = map(inspect_ai.log.read_eval_log, inspect_ai.log.list_eval_logs("logs"))
    assert scores(log) == {"count-easy-test-0": 0, "count-easy-test-1": 0}
    assert "<answer>" in log.samples[0].input[0].text


def test_the_example(run, server):
    printed = run("with_inspect.py", server.url, "test")
    assert len(re.findall(r"^Spatial\w+-v0: [01]\.\d\d$", printed, re.MULTILINE)) == 2

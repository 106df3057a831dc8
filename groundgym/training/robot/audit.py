"""What policies that lack the skill earn on a household task, and what its expert does.

Episodes run in this process, with no cameras.
"""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from groundgym._checks import brief, check_choice, check_int, check_number, import_extra
from groundgym._executor import IN_PROCESS, Executor
from groundgym._files import read_records
from groundgym._output import Output, append_lines, drop_torn_line
from groundgym.household.backend import MujocoEpisode
from groundgym.household.expert.policy import Routine
from groundgym.household.guessing import guess_without_text
from groundgym.robot import HandControl
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.actions import project_chunk
from groundgym.sim_bridge.backend import EpisodeSpec
from groundgym.sim_bridge.robot import ACTION_HIGH, ACTION_LOW, BASE, CONTROL_HZ, LIFT
from groundgym.sim_bridge.tasks import CLOTH_TASKS, SAVED_EPISODES, check_task, revision_of

NOISE_RAD = 0.03
_CHUNK_ROWS = 5
_FLAILING_ROWS = 2 * CONTROL_HZ
_HELD_ROWS = 10  # For which a random action lasts. A new one each row would only tremble.
_CALMING_ROWS = CONTROL_HZ // 2
_SETTLE_ROWS = 2 * CONTROL_HZ
_TEXT = "no_text"
_FIRST_EPISODES: dict[str, Floats] = {}  # The expert's rows, so that a process plays them once.


class Trial(NamedTuple):
    task: str
    policy: str
    episode: int  # A saved one. For the policy without text, the number of training draws.


@dataclass(frozen=True)
class HouseholdAudit:
    """By policy: how many episodes it played, its mean share of the maximum score, and its share
    of successes. `random_pick` and `no_text` are shares of the things asked for."""

    task: str
    revision: int
    episodes: dict[str, int]
    scores: dict[str, float]
    successes: dict[str, float]
    random_pick: float | None = None
    no_text: float | None = None


def _run(episode: MujocoEpisode, rows: Floats) -> None:
    fixed_base = episode.spec.task in CLOTH_TASKS
    episode.step(project_chunk(rows, episode.world.last_row[BASE], fixed_base=fixed_base))


def _idle(episode: MujocoEpisode, rng: np.random.Generator) -> None:
    while not episode.reason:
        episode.step(np.tile(episode.world.last_row, (100, 1)))


def _random(episode: MujocoEpisode, rng: np.random.Generator) -> None:
    while not episode.reason:
        _run(episode, rng.uniform(ACTION_LOW, ACTION_HIGH, (1, 22)).repeat(_HELD_ROWS, axis=0))


def replay(episode: MujocoEpisode, rows: Floats) -> None:
    """Run another episode's rows, and then pause for things to settle."""
    episode.step(rows)
    if not episode.reason:
        _run(episode, np.tile([*episode.world.targets, 0, 0], (_SETTLE_ROWS, 1)))


def _replay_first(episode: MujocoEpisode, rng: np.random.Generator) -> None:
    replay(episode, _experts_rows(episode.spec.task))


def _experts_rows(task: str) -> Floats:
    if task not in _FIRST_EPISODES:
        _expert(MujocoEpisode(EpisodeSpec(task=task, episode=1)), None)
    return _FIRST_EPISODES[task]


def follow_expert(episode: MujocoEpisode, run: Callable[[Floats], object]) -> list[Floats]:
    routine, chunks = Routine(episode.spec.task, episode.privileged()), []
    while not episode.reason:
        chunks.append(routine.next_rows(episode.privileged(), episode.world.rows, _CHUNK_ROWS))
        run(chunks[-1])
    return chunks


def _expert(episode: MujocoEpisode, rng: np.random.Generator | None) -> None:
    chunks = follow_expert(episode, episode.step)
    if episode.spec.episode == 1:
        _FIRST_EPISODES[episode.spec.task] = np.concatenate(chunks)


def _noisy(episode: MujocoEpisode, rng: np.random.Generator) -> None:
    """New noise on each arm joint in each row, until the expert has held still for half a second.

    Some stages need a held thing to be steady within 2 mm, which no policy could otherwise earn.
    """
    last, still_rows = np.array(episode.world.last_row), 0

    def shake(rows: Floats) -> None:
        nonlocal last, still_rows
        shaken = rows.copy()
        for row, noisy in zip(rows, shaken, strict=True):
            is_moving = np.abs(row - last).max() > 1e-4 or row[BASE].any()
            last, still_rows = row, 0 if is_moving else still_rows + 1
            if still_rows <= _CALMING_ROWS:
                noisy[:LIFT] += rng.normal(0, NOISE_RAD, LIFT)
        episode.step(shaken.clip(ACTION_LOW, ACTION_HIGH))

    follow_expert(episode, shake)


def _takeover(episode: MujocoEpisode, rng: np.random.Generator) -> None:
    """After 2 s of random actions from the whole space of relative hand control."""
    control = HandControl(relative=True)
    actions = rng.uniform(control.low, control.high, (_FLAILING_ROWS, len(control.names)))
    _run(episode, control.motion(actions, episode.world.last_row).rows)
    follow_expert(episode, episode.step)


_PLAYERS = {
    "idle": _idle,
    "random": _random,
    "replay": _replay_first,
    "expert": _expert,
    "noisy": _noisy,
    "takeover": _takeover,
}
POLICIES = (*_PLAYERS, _TEXT)


def play(trial: Trial) -> dict[str, Any]:
    """One line of an audit's log."""
    record = {**trial._asdict(), "revision": revision_of(trial.task)}
    if trial.policy == _TEXT:
        return record | guess_without_text(trial.task, trial.episode)
    episode = MujocoEpisode(EpisodeSpec(task=trial.task, episode=trial.episode))
    _PLAYERS[trial.policy](episode, np.random.default_rng(zlib.crc32(repr(tuple(trial)).encode())))
    score = episode.close()
    return record | {
        "share": score.total / score.maximum,
        "is_success": score.success,
        "termination_reason": score.termination_reason,
        "simulated_s": episode.world.rows / CONTROL_HZ,
    }


class _Log(Output):
    """A folder whose trials are kept as they end. Any audit of the same revisions may add to it."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, path / "audit.json", {"format_version": 1, "noise_rad": NOISE_RAD})
        self._lines = path / "trials.jsonl"
        self.records: dict[Trial, dict[str, Any]] = {}

    def _take_over(self) -> None:
        if self.record.exists():
            self.require_same_run()
        elif not self.is_empty:
            raise ValueError(f"{self.path} holds other files: choose a new or empty folder")
        if self._lines.exists():
            drop_torn_line(self._lines)
            for place, record in read_records(self._lines):
                try:
                    self.records[_trial_of(record)] = record
                except ValueError as error:
                    raise ValueError(f"{place}: {error}") from None

    def add(self, record: dict[str, Any]) -> None:
        self.record_settings()
        append_lines(self._lines, [record])


def _trial_of(record: dict[str, Any]) -> Trial:
    task, policy = check_task(record.get("task")), record.get("policy")
    check_choice("policy", policy, POLICIES)
    if (revision := record.get("revision")) != revision_of(task):
        raise ValueError(
            f"it has revision {brief(revision)} of {task}, not {revision_of(task)}, and revisions "
            "are not mixed: choose another --out"
        )
    if policy != _TEXT:
        check_number("share", record.get("share"))
        check_choice("is_success", record.get("is_success"), (False, True))
    elif "random_pick" in record or _TEXT in record:
        for key in ("random_pick", _TEXT):
            check_number(key, record.get(key))
    return Trial(task, str(policy), check_int("episode", record.get("episode"), 1))


def audit_household(
    tasks: Sequence[str],
    *,
    episodes: int = SAVED_EPISODES,
    policies: Sequence[str] = POLICIES,
    draws: int = 300,
    out: Path | None = None,
    executor: Executor = IN_PROCESS,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Iterator[HouseholdAudit]:
    """Play each policy on so many saved episodes of each task, from the first.

    The replay plays as many from the second. With `out`, trials that it holds are not played again.
    """
    check_int("the number of episodes", episodes, 1, SAVED_EPISODES)
    check_int("the number of draws", draws, 10, 100_000)
    for policy in policies:
        check_choice("a policy", policy, POLICIES)
    wanted = {check_task(task): list(_trials(task, policies, episodes, draws)) for task in tasks}
    if _TEXT in policies:
        import_extra("sklearn", "audit")  # Before hours are spent on the others.
    with ExitStack() as stack:
        log = stack.enter_context(_Log(out)) if out else None
        records = dict(log.records) if log else {}
        pending = [trial for trials in wanted.values() for trial in trials if trial not in records]
        played = stack.enter_context(closing(executor.map(play, pending)))
        done = 0
        for task, trials in wanted.items():
            for trial in trials:
                if trial not in records:
                    records[trial], done = next(played), done + 1
                    if log:
                        log.add(records[trial])
                    progress(done, len(pending))
            yield _summary(task, [records[trial] for trial in trials])


def _trials(task: str, policies: Sequence[str], episodes: int, draws: int) -> Iterator[Trial]:
    for policy in dict.fromkeys(policies):
        first = 2 if policy == "replay" else 1
        numbers = range(first, min(first + episodes, SAVED_EPISODES + 1))
        if task not in CLOTH_TASKS or policy not in ("noisy", "takeover"):
            yield from (Trial(task, policy, n) for n in ([draws] if policy == _TEXT else numbers))


def _summary(task: str, records: Sequence[dict[str, Any]]) -> HouseholdAudit:
    by_policy = defaultdict(list)
    for record in records:
        by_policy[record["policy"]].append(record)
    (guessed,) = by_policy.pop(_TEXT, [{}])

    def means(key: str) -> dict[str, float]:
        return {policy: fmean(each[key] for each in own) for policy, own in by_policy.items()}

    return HouseholdAudit(
        task=task,
        revision=revision_of(task),
        episodes={policy: len(own) for policy, own in by_policy.items()},
        scores=means("share"),
        successes=means("is_success"),
        random_pick=guessed.get("random_pick"),
        no_text=guessed.get(_TEXT),
    )

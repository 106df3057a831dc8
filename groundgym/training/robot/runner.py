"""Running a policy on household trials, and writing down what happened."""

from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from groundgym._executor import IN_PROCESS, Executor
from groundgym.training.robot.page import PAGE, write_page
from groundgym.training.robot.player import Attempt, Player
from groundgym.training.robot.results import RolloutFolder, Trial
from groundgym.training.robot.settings import RolloutSettings

Report = Callable[[Trial, dict[str, Any]], None]

# After this many in one task, the cause is unlikely to be one episode's.
MAX_ERRORS_IN_A_ROW = 3


def rollout(
    settings: RolloutSettings,
    *,
    executor: Executor = IN_PROCESS,
    report: Report = lambda trial, record: None,
) -> dict[str, Any]:
    """Play the trials that have no result yet, report each trial, and return the summary."""
    trials, model = settings.trials(), settings.chat_model()
    if settings.report:
        PAGE.check_path(Path(settings.report), results=(), overwrite=False)
    with RolloutFolder(Path(settings.out), settings.identity()) as folder:
        pending = [trial for trial in trials if trial not in folder.results]
        try:
            folder.settings["server_metadata"] = settings.server_metadata()
            folder.settings["model"] = model and model.identity()
        except ConnectionError:
            if pending:  # A finished rollout can be read without its server.
                raise
        folder.resume(pending)
        for trial in trials:
            if trial in folder.results:
                report(trial, folder.results[trial])
        # Retries go last, or three episodes that always fail would bar the rest of their task.
        pending.sort(key=lambda trial: trial in folder.errors)
        player = Player(settings, folder.settings.get("server_metadata"))
        _play(player, pending, folder, executor, report)
        summary = folder.write_summary(trials)
        if settings.report:
            write_page(Path(settings.report), folder, summary)
        return summary


def _play(
    player: Player, trials: list[Trial], folder: RolloutFolder, executor: Executor, report: Report
) -> None:
    errors_in_a_row: Counter[str] = Counter()
    arrived: dict[Trial, Attempt] = {}

    def is_wanted(trial: Trial) -> bool:
        return errors_in_a_row[trial.task] < MAX_ERRORS_IN_A_ROW

    def receive(attempt: Attempt) -> None:
        arrived[attempt.trial] = attempt

    def lose(trial: Trial, error: Exception) -> Trial:
        receive(Attempt.failed(trial, error, phase="runtime", source="worker"))
        return trial

    play: Callable[[Trial], Any] = player
    turns = executor.map(play, filter(is_wanted, trials), if_lost=lose, on_part=receive)
    try:
        with closing(turns):
            for trial in turns:
                record = arrived[trial].record
                # Workers run ahead, but what is kept must not depend on how many there are.
                if is_wanted(trial):
                    errors_in_a_row[trial.task] += 1
                    if "error" not in record:
                        del errors_in_a_row[trial.task]
                    folder.write(trial, record, arrived[trial].files)
                    report(trial, record)
                del arrived[trial]
    except KeyboardInterrupt:
        for trial, attempt in arrived.items():
            if "error" not in attempt.record:
                folder.write(trial, attempt.record, attempt.files)
        raise

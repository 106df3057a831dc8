"""PPO from a household task's state, between two tests on episodes that it never trains on."""

from contextlib import closing
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, Field

from groundgym._checks import check_choice, import_extra
from groundgym._config import Count, Name, Number, Section, Text, Version1, Whole
from groundgym._files import as_path, read_object, write_json
from groundgym._output import Output
from groundgym._stopwatch import Stopwatch
from groundgym.envs.household import HouseholdVectorEnv
from groundgym.robot.control import DELTA_PARTS
from groundgym.sim_bridge.robot import MAX_CHUNK_ROWS
from groundgym.sim_bridge.tasks import check_task, revision_of
from groundgym.training.evaluation.problem_set import first_seed
from groundgym.training.evaluation.statistics import estimate, paired_test
from groundgym.training.ppo.run import Trainer, learn, sb3
from groundgym.training.runs.run import require_unfinished

robot_envs = import_extra("groundgym.training.robot_ppo.envs", "sb3")
vec_env = sb3.common.vec_env
_FIRST_TEST_SEED = 1 << 80  # Above every run's training seeds.

_Part = Annotated[str, AfterValidator(lambda part: check_choice("a part", part, DELTA_PARTS))]


class Config(Section):
    """The keys of a household PPO config."""

    format_version: Version1 = 1
    algorithm: str
    output_dir: Annotated[Name, AfterValidator(lambda text: str(as_path(text)))]
    seed: Whole = 0
    task: Annotated[Text, AfterValidator(check_task)]
    start_stage: Annotated[Whole, Field(ge=0)] = 0
    max_rows: Count
    rows_per_action: Annotated[Count, Field(le=MAX_CHUNK_ROWS)] = 4
    moves: Annotated[dict[_Part, Annotated[Number, Field(gt=0, le=1)]], Field(min_length=1)]
    one_hand: bool = False
    test_episodes: Count = 100
    total_steps: Count
    num_envs: Count = 16
    save_steps: Count = 20_480
    layers: list[Count] = Field(default_factory=lambda: [256, 256])
    log_std_init: Number = -0.5
    trainer: Trainer = Field(default_factory=dict)


def check(config: Config) -> None:
    """Have Stable-Baselines3 validate its section."""
    try:
        _make_model(config, _make_envs(config, Stopwatch()))
    except AssertionError as error:  # Which is how it reports a bad option.
        raise ValueError(f"trainer: {error}") from None


def train(config: Config, *, resume: bool) -> dict[str, Any]:
    """Test, train, and test again."""
    whole, environment = Stopwatch(), Stopwatch()
    with _Run(config, resume=resume) as run, closing(_make_envs(config, environment)) as envs:
        with whole:
            run.record_settings()
            before, after = _train(config, run, envs)
        outcome = {
            "format_version": 1,
            "revisions": run.settings["revisions"],
            "episodes": {"before": _summary(before), "after": _summary(after)},
            "gain": paired_test(before["is_success"], after["is_success"])._asdict(),
            "time": {"wall_s": whole.wall_s, "environment_wall_s": environment.wall_s},
        }
        write_json(run.path / "results.json", outcome)
    return outcome


class _Run(Output):
    def __init__(self, config: Config, *, resume: bool) -> None:
        settings = config.model_dump(exclude={"output_dir"})
        settings["revisions"] = {config.task: revision_of(config.task)}
        settings["moves"] = list(config.moves.items())  # Their order is that of the columns.
        folder, self._resume = Path(config.output_dir), resume
        super().__init__(folder, folder / "run.json", settings)

    def _take_over(self) -> None:
        if not self.is_empty:
            require_unfinished(self.path, self.record, resume=self._resume)
            self.require_same_run(advice="repeat its config, or choose another --out")


def _train(config: Config, run: _Run, envs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    model, saved = _make_model(config, envs), run.path / "model.zip"
    before = _test(config, run.path / "test" / "before.json", model)
    if saved.exists():
        model = sb3.PPO.load(saved, envs, device=model.device, tensorboard_log=config.output_dir)
        envs.obs_rms, envs.ret_rms = model.state_statistics, model.return_statistics
    # Kept on the model, so that one file holds all that a checkpoint needs.
    model.state_statistics, model.return_statistics = envs.obs_rms, envs.ret_rms
    envs.seed(first_seed(config.seed) + model.num_timesteps)  # A resumed run sees new episodes.
    learn(model, saved, config.total_steps, config.save_steps)
    return before, _test(config, run.path / "test" / "after.json", model)


def _test(config: Config, path: Path, model: Any) -> dict[str, Any]:
    """Each test episode's score, shaped return and success under the policy's mean actions."""
    if path.exists():
        return read_object(path)
    normalized, ends = model.get_vec_normalize_env(), []
    envs = normalized.venv
    for first in range(0, config.test_episodes, envs.num_envs):
        envs.seed(_FIRST_TEST_SEED + first)
        states = envs.reset()
        batch: dict[int, Any] = {}
        while len(batch) < envs.num_envs:
            actions, _ = model.predict(normalized.normalize_obs(states), deterministic=True)
            states, _, ended, infos = envs.step(actions)
            batch = {int(n): infos[n] for n in np.flatnonzero(ended)} | batch
        ends += [batch[n] for n in range(min(envs.num_envs, config.test_episodes - first))]
    results = {key: [end[key] for end in ends] for key in ("is_success", "score")}
    results["shaped_return"] = [float(end["episode"]["r"]) for end in ends]
    write_json(path, results)
    return results


def _summary(results: dict[str, Any]) -> dict[str, Any]:
    return {
        "count": len(results["score"]),
        "success": estimate([list(map(float, results["is_success"]))])._asdict(),
        "score": fmean(results["score"]),
        "shaped_return": fmean(results["shaped_return"]),
    }


def _make_envs(config: Config, stopwatch: Stopwatch) -> Any:
    envs = HouseholdVectorEnv(
        config.num_envs,
        task=config.task,
        start_stage=config.start_stage,
        max_rows=config.max_rows,
        chunk_size=config.rows_per_action,
        control="hand_delta",
        reward="shaped",
        with_state=True,
        cameras=(),
    )
    states = robot_envs.BatchedStates(envs, config.moves, stopwatch, one_hand=config.one_hand)
    monitored = vec_env.VecMonitor(states)
    return vec_env.VecNormalize(monitored, gamma=config.trainer.get("gamma", 0.99))


def _make_model(config: Config, envs: Any) -> Any:
    return sb3.PPO(
        "MlpPolicy",
        envs,
        seed=config.seed,
        tensorboard_log=config.output_dir,
        policy_kwargs={"net_arch": config.layers, "log_std_init": config.log_std_init},
        **{"device": "cpu", **config.trainer},
    )

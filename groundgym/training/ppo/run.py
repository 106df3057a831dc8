"""PPO on Stable-Baselines3 with a small network, between two tests on held-out problems."""

import inspect
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import Field
from tqdm import tqdm

from groundgym._checks import import_extra
from groundgym._config import Count, library_section
from groundgym._files import written_whole
from groundgym._stopwatch import Stopwatch
from groundgym.envs.wrappers import DiscreteAnswers
from groundgym.training.evaluation.problem_set import first_seed
from groundgym.training.policies import Policy, Prompt, RequestError
from groundgym.training.runs.config import RunConfig
from groundgym.training.runs.run import Run

sb3 = import_extra("stable_baselines3", "sb3")
import_extra("tensorboard", "sb3")
ppo_envs = import_extra("groundgym.training.ppo.envs", "sb3")
ppo_network = import_extra("groundgym.training.ppo_network", "sb3")
_TEST_BATCH_SIZE = 64
Trainer: Any = library_section(
    {n: p.annotation for n, p in inspect.signature(sb3.PPO).parameters.items() if n[0] != "_"},
    managed=["policy", "env", "seed", "tensorboard_log", "policy_kwargs"],
)


class Config(RunConfig):
    """The keys of a PPO config."""

    total_steps: Count
    num_envs: Count = 64
    save_steps: Count = 25_600
    trainer: Trainer = Field(default_factory=dict)


def check(config: Config) -> None:
    """Have Stable-Baselines3 validate its section."""
    try:
        _make_model(config, _make_envs(config, Stopwatch()))
    except AssertionError as error:  # Which is how it reports a bad option.
        raise ValueError(f"trainer: {error}") from None


def train(config: Config, *, resume: bool) -> dict[str, Any]:
    """Test, train, and test again."""
    with Run(config, resume=resume) as run:
        run.start()
        return _train(config, run)


def _train(config: Config, run: Run) -> dict[str, Any]:
    envs, problems = _make_envs(config, run.environment), run.test_problems
    model, wrapper = _make_model(config, envs), envs.unwrapped.single
    before = run.test("before", _Answerer(model, wrapper), problems, _TEST_BATCH_SIZE)
    saved = run.path / "model.zip"
    if saved.exists():
        model = sb3.PPO.load(saved, envs, device=model.device, tensorboard_log=config.output_dir)
    envs.seed(first_seed(config.seed) + model.num_timesteps)  # A resumed run sees new problems.
    learn(model, saved, config.total_steps, config.save_steps)
    policy = _Answerer(model, wrapper)
    after = {
        "after": run.test("after", policy, problems, _TEST_BATCH_SIZE),
        "after-blank": run.test("after-blank", policy, problems.blanked(), _TEST_BATCH_SIZE),
    }
    return run.finish({"before": before}, after)


def learn(model: Any, saved: Path, total_steps: int, save_steps: int) -> None:
    """Train until the model has had `total_steps` in all, and save it on the way."""
    with tqdm(total=total_steps, initial=model.num_timesteps, unit="step", delay=1) as bar:
        while (left := total_steps - model.num_timesteps) > 0:
            model.learn(min(left, save_steps), reset_num_timesteps=False)
            with written_whole(saved) as scratch, scratch.open("wb") as file:
                model.save(file)
            bar.update(model.num_timesteps - bar.n)


def _make_envs(config: Config, stopwatch: Stopwatch) -> Any:
    envs = ppo_envs.BatchedAnswers(config.num_envs, config.problems.arguments("train"), stopwatch)
    return sb3.common.vec_env.VecMonitor(envs)


def _make_model(config: Config, envs: Any) -> Any:
    return sb3.PPO(
        "MultiInputPolicy",
        envs,
        seed=config.seed,
        tensorboard_log=config.output_dir,
        policy_kwargs={
            "features_extractor_class": ppo_network.QuestionedImage,
            "net_arch": [],
            "ortho_init": False,
        },
        **config.trainer,
    )


class _Answerer(Policy):
    """A PPO model that replies in text."""

    def __init__(self, model: Any, wrapper: DiscreteAnswers) -> None:
        self._model = model
        self._wrapper = wrapper

    def reply(
        self, prompts: Sequence[Prompt], *, deterministic: bool = True
    ) -> list[str | RequestError]:
        rows = [self._wrapper.encode(prompt.text, prompt.images) for prompt in prompts]
        actions, _ = self._model.predict(ppo_envs.stacked(rows), deterministic=deterministic)
        return [self._wrapper.answers[action] for action in actions]

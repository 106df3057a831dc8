"""A spatial environment without text, for PPO and other methods that need numbers."""

import math
from collections.abc import Sequence
from typing import Any, SupportsFloat

import gymnasium as gym
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from groundgym._checks import check_choice
from groundgym.envs.problems.generator import ProblemGenerator
from groundgym.envs.questions import QUESTION_TYPES
from groundgym.envs.questions.base import INSTRUCTIONS
from groundgym.envs.questions.difficulty import DIFFICULTIES
from groundgym.envs.questions.tabletop import TabletopQuestion
from groundgym.envs.questions.wordings.plain import plainly
from groundgym.envs.words import word_ids, word_space

__all__ = ["DiscreteAnswers"]

MAX_WORDS = 128
# Steps of 8% put one within 5% of any numeric answer from 0.2 up, which earns the full reward.
_LEAST, _STEP = 0.2, 1.08


class DiscreteAnswers(gym.Wrapper[dict[str, Any], Any, dict[str, Any], str]):
    """Actions that index `answers`, and questions as numbers.

    Observation: `image`, uint8 (H, W, 3T), with a video's frames stacked as channels, and
    `question`, 128 word ids from 1 to 8191 followed by 0s. A word's id is its hash, so it is
    the same in every task and process. A tabletop question is first put into its plainest wording,
    without its definitions, since a small network learns to see long before it learns English.
    """

    def __init__(self, env: gym.Env[dict[str, Any], str]) -> None:
        super().__init__(env)
        source = getattr(env.unwrapped, "source", None)
        if not isinstance(source, ProblemGenerator):
            raise ValueError("DiscreteAnswers needs an environment that generates its problems")
        self.answers = _answers(source, source.difficulty)
        self._source, self._strict = source, env.get_wrapper_attr("rules").strict
        self._frames = source.picture_format.frames
        self.action_space = spaces.Discrete(len(self.answers))
        shape = (source.height, source.width, 3 * self._frames)
        self.observation_space = spaces.Dict(
            image=spaces.Box(0, 255, shape, np.uint8),
            question=word_space(MAX_WORDS),
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        if options and "difficulty" in options:
            level = check_choice("difficulty", options["difficulty"], DIFFICULTIES)
            if not set(_answers(self._source, level)) <= set(self.answers):
                raise ValueError(
                    f"some answers at {level} have no action: make the environment with "
                    f"difficulty={level!r}, and lower it in reset"
                )
        observation, info = self.env.reset(seed=seed, options=options)
        return self._convert(observation), info

    def step(self, action: Any) -> tuple[dict[str, Any], SupportsFloat, bool, bool, dict[str, Any]]:
        if not self.action_space.contains(action):
            raise ValueError(
                f"an action is an int from 0 to {len(self.answers) - 1}, not {action!r}"
            )
        observation, reward, terminated, truncated, info = self.env.step(self.reply(action))
        return self._convert(observation), reward, terminated, truncated, info

    def reply(self, action: Any) -> str:
        """The text for an action, in an answer block if nothing else is read."""
        answer = self.answers[int(action)]
        return f"<answer>{answer}</answer>" if self._strict else answer

    def encode(self, question: str, images: Sequence[NDArray[np.uint8]]) -> dict[str, Any]:
        """The observation for a question and its pictures."""
        ids = word_ids(self._plain(question), MAX_WORDS)
        padding = [np.zeros_like(images[0])] * (self._frames - len(images))
        return {"image": np.concatenate([*images, *padding], axis=2), "question": ids}

    def _plain(self, prompt: str) -> str:
        for task in map(QUESTION_TYPES.__getitem__, self._source.tasks):
            # The question is on the first line, or on the second if it has definitions.
            for line in prompt.split("\n")[:2] if isinstance(task, TabletopQuestion) else ():
                if text := plainly(task.phrasebook, line):
                    return f"{text}\n{INSTRUCTIONS[task.answer_type]}"
        return prompt

    def _convert(self, observation: dict[str, Any]) -> dict[str, Any]:
        images = observation["frames"] if "frames" in observation else [observation["image"]]
        return self.encode(observation["question"], images)


def _answers(source: ProblemGenerator, difficulty: str) -> tuple[str, ...]:
    """Those of the easier levels too, so that a curriculum can start low."""
    levels = list(DIFFICULTIES)[: list(DIFFICULTIES).index(difficulty) + 1]
    answers: list[str] = []
    for name in source.tasks:
        task = QUESTION_TYPES[name]
        own = [answer for level in levels for answer in task.answers(DIFFICULTIES[level])]
        if not own and task.answer_type != "numeric":
            raise ValueError(
                f"the answers of {name} are {task.answer_type}, which are not discrete"
            )
        steps = math.ceil(math.log(task.largest_answer / _LEAST, _STEP))
        answers += own or [f"{_LEAST * _STEP**step:.3f}" for step in range(steps + 1)]
    return tuple(dict.fromkeys(answers))

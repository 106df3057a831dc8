"""The spaces of the spatial environments, and problems as members of them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from groundgym.envs.problems.problem import PictureFormat, Problem
from groundgym.envs.spaces import FreeText, Pixels

MAX_PROMPT_LENGTH = 4096
MAX_REPLY_LENGTH = 1 << 20


def observation_space(pictures: PictureFormat, question: FreeText) -> spaces.Dict:
    """`question`, and `image` or `frames`; `num_frames` too where the frames are padded."""
    shape = (pictures.height, pictures.width, 3)
    members: dict[str, spaces.Space[Any]] = {"question": question}
    if pictures.frames == 1:
        members["image"] = Pixels(255, shape, np.uint8)
    else:
        members["frames"] = Pixels(255, (pictures.frames, *shape), np.uint8)
    if pictures.padded:
        members["num_frames"] = spaces.Discrete(pictures.frames + 1)
    if pictures.depth:
        members["depth"] = Pixels(np.finfo(np.float32).max, shape[:2], np.float32)
    return spaces.Dict(members)


def observe_batch(problems: Sequence[Problem], pictures: PictureFormat) -> dict[str, Any]:
    """A batched observation that shares no memory with the problems."""
    shape = (pictures.height, pictures.width, 3)
    frames = np.empty((len(problems), pictures.frames, *shape), np.uint8)
    for row, problem in zip(frames, problems, strict=True):
        if problem.images.shape[1:] != shape:
            _, height, width, _ = problem.images.shape
            raise ValueError(
                f"{problem.id} is {width}x{height}, but the pictures of one environment "
                f"must all be {pictures.width}x{pictures.height}"
            )
        row[: len(problem.images)] = problem.images
        row[len(problem.images) :] = 0
    batch: dict[str, Any] = {"image": frames[:, 0]} if pictures.frames == 1 else {"frames": frames}
    if pictures.padded:
        batch["num_frames"] = np.array([len(problem.images) for problem in problems], np.int64)
    if pictures.depth:
        batch["depth"] = np.array([problem.depth for problem in problems], np.float32)
    batch["question"] = tuple(problem.prompt for problem in problems)
    return batch


def unbatch(batch: dict[str, Any], index: int) -> dict[str, Any]:
    """One observation of a batch."""
    return {key: values[index] for key, values in batch.items()}

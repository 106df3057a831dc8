"""Household episodes as Stable-Baselines3's own kind of vector environment."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from groundgym._stopwatch import Stopwatch
from groundgym.envs.household import HouseholdVectorEnv
from groundgym.robot.control import DELTA_PARTS
from groundgym.robot.links import GRIPPER_COLUMN, SIDES
from groundgym.sim_bridge.state import STATE_PARTS, STATE_SIZE
from groundgym.training.ppo.envs import Batch

_PAIRED_MOVES = ("shift", "turn", "grippers")
_PAIRED_STATES = ("hand_poses", "finger_contacts", "hands_to_thing_m", "thing_in_hands_m")


def _state_columns(side: int | None) -> Any:
    """All of the state, or what concerns one hand and the thing."""
    columns = np.arange(STATE_SIZE)
    if side is None:
        return columns
    parts = {name: columns[part] for name, part in STATE_PARTS.items()}
    return np.hstack(
        [
            *(parts[name][GRIPPER_COLUMN[SIDES[side]]] for name in ("joints", "target_leads")),
            *(np.split(parts[name], len(SIDES))[side] for name in _PAIRED_STATES),
            parts["thing_pose"][-3:],  # Its z axis.
            *(parts[name] for name in ("thing_half_size_m", "thing_to_goal_m", "progress")),
        ]
    )


def _action_columns(part: str, side: int | None) -> Any:
    columns = np.array(DELTA_PARTS[part])
    is_halved = side is not None and part in _PAIRED_MOVES
    return columns.reshape(len(SIDES), -1)[side] if is_halved else columns


class BatchedStates(Batch):
    """The state vector in, and out the `hand_delta` columns of some parts, held for some rows.

    `moves` gives each part's top speed, as a share of the control's own. With `one_hand`, states
    and actions are those of whichever hand starts an episode nearer to the thing.
    """

    def __init__(
        self,
        envs: HouseholdVectorEnv,
        moves: Mapping[str, float],
        stopwatch: Stopwatch,
        *,
        one_hand: bool,
    ) -> None:
        self._envs, self._stopwatch = envs, stopwatch
        sides = [0, 1] if one_hand else [None, None]
        self._seen = np.array([_state_columns(side) for side in sides])
        self._moved = np.array([np.hstack([_action_columns(p, s) for p in moves]) for s in sides])
        self._scales = np.array([moves[p] for p in moves for _ in _action_columns(p, sides[0])])
        self._sides = np.zeros(envs.num_envs, np.intp)
        states = spaces.Box(-np.inf, np.inf, self._seen.shape[1:])
        super().__init__(envs.num_envs, states, spaces.Box(-1, 1, self._scales.shape))

    def reset(self) -> Any:
        with self._stopwatch:
            observations, _ = self._envs.reset(seed=self._seeds)
        self._reset_seeds()
        return self._view(observations, new=True)

    def step_async(self, actions: Any) -> None:
        self._chunks = np.zeros(self._envs.action_space.shape)
        columns = self._moved[self._sides, None]
        np.put_along_axis(self._chunks, columns, (actions * self._scales)[:, None], axis=2)

    def step_wait(self) -> tuple[Any, Any, Any, list[dict[str, Any]]]:
        with self._stopwatch:
            observations, rewards, terminated, truncated, info = self._envs.step(self._chunks)
            states, ended = self._view(observations, new=False), terminated | truncated
            infos: list[dict[str, Any]] = [{} for _ in rewards]
            for n in np.flatnonzero(ended):
                infos[n] = {
                    "terminal_observation": states[n],
                    "TimeLimit.truncated": truncated[n],
                    "is_success": bool(info["is_success"][n]),
                    "score": float(info["score"][n]),
                }
            if ended.any():
                observations, _ = self._envs.reset(options={"reset_mask": ended})
                states = self._view(observations, new=ended)
        return states, rewards, ended, infos

    def _view(self, observations: Mapping[str, Any], *, new: Any) -> Any:
        """What the policy sees, once a hand is chosen in the episodes that are `new`."""
        states = observations["state"]
        gaps_m = states[:, STATE_PARTS["hands_to_thing_m"]].reshape(-1, len(SIDES), 3)
        self._sides = np.where(new, np.linalg.norm(gaps_m, axis=2).argmin(axis=1), self._sides)
        return np.take_along_axis(states, self._seen[self._sides], axis=1)

"""Small networks for PPO that take words.

Saved models name this module, so it stays here.
"""

from typing import Any

import torch
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor, CombinedExtractor
from torch import nn

from groundgym.envs.words import VOCABULARY_SIZE

_CHANNELS = 32
_WORD_WIDTH = 32
_MEASURES = 4
_FEATURES = 64


class QuestionedImage(BaseFeaturesExtractor):
    """Feature maps summed over the picture, then mixed with weights that the question gives.

    It suits counting. It knows neither where things are nor the order of the words.
    """

    def __init__(self, observation_space: Any) -> None:
        super().__init__(observation_space, _FEATURES)
        vocabulary_size = int(observation_space["question"].high.max()) + 1
        # Most of every picture and question is the same. Without the last norm of each branch,
        # that drowns what differs, and the policy settles on one answer.
        self.amounts = nn.Sequential(
            nn.Conv2d(observation_space["image"].shape[0], _CHANNELS, 4, stride=4),
            nn.BatchNorm2d(_CHANNELS),
            nn.ReLU(),
            nn.Conv2d(_CHANNELS, _CHANNELS, 3, stride=2, padding=1),
            nn.BatchNorm2d(_CHANNELS),
            nn.ReLU(),
            nn.AdaptiveAvgPool2d(1),
            nn.Flatten(),
            nn.BatchNorm1d(_CHANNELS, affine=False),
        )
        self.weights = nn.Sequential(
            nn.EmbeddingBag(vocabulary_size, _WORD_WIDTH, mode="sum", padding_idx=0),
            nn.BatchNorm1d(_WORD_WIDTH, affine=False),
            nn.Linear(_WORD_WIDTH, _MEASURES * _CHANNELS),
            nn.Unflatten(1, (_MEASURES, _CHANNELS)),
        )
        self.head = nn.Sequential(nn.Linear(_MEASURES, _FEATURES), nn.Tanh())

    def forward(self, observation: dict[str, torch.Tensor]) -> torch.Tensor:
        amounts = self.amounts(observation["image"] - 0.5)
        weights = self.weights(observation["question"].long())
        return self.head(torch.einsum("bmc,bc->bm", weights, amounts) / _CHANNELS**0.5)


class InstructedRobot(CombinedExtractor):
    """SB3's own extractor, but with `instruction` and `context` each as the mean of its words'
    learnt vectors. It would otherwise take the word ids for amounts."""

    def __init__(self, observation_space: Any) -> None:
        super().__init__(observation_space)
        for key in ("instruction", "context"):
            if key in self.extractors:
                self.extractors[key] = _Words(VOCABULARY_SIZE, _WORD_WIDTH, padding_idx=0)
                self._features_dim += _WORD_WIDTH - observation_space[key].shape[0]


class _Words(nn.EmbeddingBag):
    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return super().forward(ids.long())  # SB3 has made them floats.

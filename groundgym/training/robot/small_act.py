"""LeRobot's ACT with a picture encoder that one processor can train: `--policy.type=small_act`.

LeRobot finds the config, the policy and the processors by their names.
"""

from dataclasses import dataclass
from typing import Any

import torch
from lerobot.configs import PreTrainedConfig
from lerobot.optim.schedulers import CosineAnnealingWithWarmupSchedulerConfig
from lerobot.policies.act.configuration_act import ACTConfig
from lerobot.policies.act.modeling_act import ACT, ACTPolicy
from lerobot.policies.act.processor_act import make_act_pre_post_processors
from lerobot.utils.constants import ACTION, OBS_IMAGES, OBS_STATE
from torch import Tensor, nn

from groundgym.envs.household.frames import BASE_POSE

make_small_act_pre_post_processors = make_act_pre_post_processors
_KEYPOINTS = 32
_COLOUR_JITTER = 0.15
_FADE = 0.7  # Each action of a chunk counts this much of the last, as only the first few run.


@PreTrainedConfig.register_subclass("small_act")
@dataclass
class SmallACTConfig(ACTConfig):
    """ACT's options, with defaults for a few hundred demonstrations at 5 frames a second."""

    chunk_size: int = 8
    n_action_steps: int = 2
    pretrained_backbone_weights: str | None = None
    use_vae: bool = False  # The experts have one way of doing each thing.
    pre_norm: bool = True
    dim_model: int = 128
    n_heads: int = 4
    dim_feedforward: int = 512
    n_encoder_layers: int = 2
    dropout: float = 0.0
    optimizer_lr: float = 1e-3
    optimizer_lr_backbone: float = 2e-3
    optimizer_fused: bool | None = True
    push_to_hub: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.use_vae:
            raise ValueError("small_act has no VAE: use --policy.type=act")

    def get_scheduler_preset(self) -> Any:
        return CosineAnnealingWithWarmupSchedulerConfig(num_warmup_steps=100)


class Keypoints(nn.Module):
    """Each picture as where, and how strongly, a few learned features show in it.

    That is a feature map with one cell for each camera, which ACT's position code tells apart.
    """

    def __init__(self, cameras: int) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        for inputs, outputs, side, stride in ((3, 16, 4, 2), (16, 32, 4, 2), (32, 32, 3, 1)):
            conv = nn.Conv2d(inputs, outputs, side, stride, padding=1, bias=False)
            layers += [conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]
        self.features = nn.Sequential(*layers, nn.Conv2d(32, _KEYPOINTS, 3, padding=2, dilation=2))
        self.norm = nn.BatchNorm1d(3 * _KEYPOINTS * cameras)

    def forward(self, pictures: Tensor) -> dict[str, Tensor]:
        """From (batch, cameras, 3, height, width)."""
        count, cameras = pictures.shape[:2]
        pictures = _recoloured(pictures) if self.training else pictures
        maps = self.features(pictures.flatten(0, 1).contiguous(memory_format=torch.channels_last))
        with torch.autocast(maps.device.type, enabled=False):  # bf16 would blur the places.
            axes = [torch.linspace(-1, 1, n, device=maps.device) for n in maps.shape[2:]]
            scores = maps.float().flatten(2)
            places = scores.softmax(2) @ torch.cartesian_prod(*axes)
            cells = torch.cat([places.flatten(1), scores.logsumexp(2)], dim=1).view(count, -1)
            # An epoch's last batch may hold one sample, which has no spread to normalise by.
            cells = self.norm.train(self.training and count > 1)(cells).view(count, 1, cameras, -1)
        return {"feature_map": cells.permute(0, 3, 1, 2)}


def _recoloured(pictures: Tensor) -> Tensor:
    """Mix each sample's channels at random, so that a few hundred rooms stand for many more."""
    count, device = len(pictures), pictures.device
    shuffle = torch.eye(3, device=device)[torch.rand(count, 3, device=device).argsort()]
    mix = shuffle + _COLOUR_JITTER * torch.randn(count, 3, 3, device=device)
    return (mix[:, None] @ pictures.flatten(3)).view(pictures.shape)


class SmallACT(ACT):
    def __init__(self, config: SmallACTConfig) -> None:
        super().__init__(config)
        self.backbone = Keypoints(len(config.image_features))
        self.encoder_img_feat_input_proj = nn.Conv2d(3 * _KEYPOINTS, config.dim_model, 1)

    def forward(self, batch: dict[str, Any]) -> Any:
        state = batch[OBS_STATE].clone()
        state[:, BASE_POSE] = 0  # It would tell the training episodes apart, to be learnt by heart.
        pictures = [torch.stack(batch[OBS_IMAGES], dim=1)]
        return super().forward(batch | {OBS_STATE: state, OBS_IMAGES: pictures})


class SmallACTPolicy(ACTPolicy):
    config_class = SmallACTConfig
    name = "small_act"

    def __init__(self, config: SmallACTConfig, **options: Any) -> None:
        super().__init__(config, **options)
        self.model = SmallACT(config)

    def forward(self, batch: dict[str, Any]) -> tuple[Tensor, dict[str, float]]:
        """Squared error. Under ACT's absolute error, a brief move of the jaws is never learnt."""
        pictures = [batch[key] for key in self.config.image_features]
        actions, _ = self.model(batch | {OBS_IMAGES: pictures})
        errors = (actions.float() - batch[ACTION]).square().mean(dim=2)
        turns = torch.arange(errors.shape[1], device=errors.device)
        weights = ~batch["action_is_pad"] * _FADE**turns
        loss = (errors * weights).sum() / weights.sum()
        return loss, {"l2_loss": loss.item()}

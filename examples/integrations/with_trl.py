"""Multi-turn GRPO in your own TRL script: python with_trl.py MODEL STEPS FOLDER"""

import sys

import torch
from datasets import Dataset
from peft import LoraConfig
from transformers import AutoProcessor
from trl import GRPOConfig

from groundgym.envs.interactive import ExploreEpisode
from groundgym.integrations.trl import EpisodeTrainer

model, steps, folder = sys.argv[1:]
on_gpu = torch.cuda.is_available()
sizes = {"per_device_train_batch_size": 4, "num_generations": 4, "max_completion_length": 64}
trainer = EpisodeTrainer(
    model,
    episode_factory=lambda: ExploreEpisode(tasks="count", difficulty="easy"),
    train_dataset=Dataset.from_dict({"seed": range(10_000)}),
    # SmolVLM would otherwise cut each picture into seventeen tiles.
    processing_class=AutoProcessor.from_pretrained(model, do_image_splitting=False),
    peft_config=LoraConfig(target_modules=r".*(text|language)_model.*\.(q|v)_proj"),
    args=GRPOConfig(folder, max_steps=int(steps), use_cpu=not on_gpu, bf16=on_gpu, **sizes),
)
trainer.train()
trainer.save_model()

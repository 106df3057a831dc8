"""Write data for verl, and print the GRPO command: python with_verl.py MODEL ID FOLDER"""

import shlex
import sys

from groundgym.integrations.verl import prepare
from groundgym.training.evaluation import Selection

model, env, folder = sys.argv[1:]
overrides = prepare(Selection(env, limit=32), Selection(env, limit=8), folder, model=model)
overrides += [
    "algorithm.adv_estimator=grpo",
    "data.train_batch_size=16",
    "actor_rollout_ref.actor.ppo_mini_batch_size=16",
    "actor_rollout_ref.actor.use_dynamic_bsz=true",
    "actor_rollout_ref.rollout.name=vllm",
    "actor_rollout_ref.rollout.n=8",
    "actor_rollout_ref.rollout.tensor_model_parallel_size=1",
    "trainer.n_gpus_per_node=1",
]
print(shlex.join(["python", "-m", "verl.trainer.main_ppo", *overrides]))

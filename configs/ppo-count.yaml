# A small convolutional network learns to count with PPO. docs/training.md has the measured run.
algorithm: ppo
output_dir: runs/ppo-count

problems:
  tasks: count
  difficulty: easy
  look: plain
  width: 64
  height: 48
test_per_type: 2000

total_steps: 153600
num_envs: 64

trainer:
  gamma: 0.0  # An episode is one step.
  n_steps: 4
  batch_size: 128
  n_epochs: 2
  learning_rate: 4e-3
  ent_coef: 0.2  # With much less, it stops trying other answers before it has learnt to see.
  vf_coef: 0.1

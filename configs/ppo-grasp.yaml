# A small network learns from state to take a drink from a shelf. See docs/robot-learning.md.
algorithm: robot_ppo
output_dir: runs/ppo-grasp

task: failure_recovery_shelf_drink  # It starts at the shelf, and succeeds once the drink is lifted.
max_rows: 160
rows_per_action: 4
moves: {shift: 0.3, grippers: 1.0}  # Shares of the top speeds. Other parts hold still.
one_hand: true  # The policy sees and moves only the hand that starts nearer.
test_episodes: 100

total_steps: 122880
num_envs: 16
layers: [128, 128]

trainer:
  gamma: 0.95
  gae_lambda: 0.9
  n_steps: 64
  batch_size: 128
  n_epochs: 10
  learning_rate: 3e-4

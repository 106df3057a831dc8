# The model of sft-spatial-cpu.yaml learns to count in rooms, and keeps its other skills.
# It is launched in the same way.
algorithm: sft
output_dir: runs/sft-counts-cpu
model: runs/sft-spatial-cpu/model

problems:
  tasks: {depth_order: 10, locate: 9, context: 1}
  difficulty: medium
rehearsal: {tasks: room_count, difficulty: easy, share: 0.65}
follow_ups: true
seed: 1  # For problems that the first run did not have.

test_per_type: 1
test_batch_size: 16
test_max_new_tokens: 64

depth_start: 96  # Keeps the first run's two layers as they are.
muon: true

trainer:
  max_steps: 110
  per_device_train_batch_size: 1
  gradient_accumulation_steps: 4  # Make it 8 for one rank.
  learning_rate: 4e-4
  warmup_steps: 4
  activation_checkpointing: false
  ddp_find_unused_parameters: false
  save_steps: 15
  save_total_limit: 2

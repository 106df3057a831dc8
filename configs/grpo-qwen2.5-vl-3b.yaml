# Qwen2.5-VL-3B on all eleven tasks, for one GPU or several:
#   accelerate launch -m groundgym train configs/grpo-qwen2.5-vl-3b.yaml
# This config is validated, but has never been run.
algorithm: grpo
output_dir: runs/grpo-qwen2.5-vl-3b
model: Qwen/Qwen2.5-VL-3B-Instruct

problems:
  tasks:  # A video costs eight pictures, so videos are drawn less often.
    count: 2
    count_relation: 2
    relation: 2
    compare_count: 2
    closest: 2
    distance: 2
    ego_direction: 2
    video_count: 1
    video_distance: 1
    video_closest: 1
    video_ego_direction: 1
  difficulty: medium
  width: 448  # Multiples of 28, which Qwen does not resize.
  height: 336
prompt_suffix: Think briefly, then give only the final answer inside <answer></answer> tags.
format_weight: 0.1
curriculum:
  start: easy
  promote_at: 0.6
  window: 20

test_per_type: 100
test_max_new_tokens: 256
test_batch_size: 32
baseline_suffixes:
  - Reply with the answer only.
  - Think step by step, then give the final answer.

lora:
  r: 16
  lora_alpha: 32
  target_modules: .*language_model.*\.(q|k|v|o|gate|up|down)_proj

trainer:
  max_steps: 1000
  per_device_train_batch_size: 8
  gradient_accumulation_steps: 8
  num_generations: 8
  max_completion_length: 256
  learning_rate: 2e-5
  warmup_steps: 20
  bf16: true
  save_steps: 50
  save_total_limit: 3
  ddp_timeout: 14400  # The other ranks wait while the first tests the untrained model.

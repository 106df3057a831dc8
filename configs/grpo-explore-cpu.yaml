# Multi-turn GRPO in a home. This config is untuned. Untrained, SmolVLM-256M answers without
# moving, so set `model` to one that was tuned on `groundgym export SpatialExplore-v0 --format sft`.
algorithm: grpo
env: SpatialExplore-v0
output_dir: runs/grpo-explore-cpu
model: HuggingFaceTB/SmolVLM-256M-Instruct
processor_options:  # One 512 px tile a picture, where the default is seventeen.
  do_image_splitting: false
  size: {longest_edge: 512}

problems:
  tasks: [count, closest, direction]
  difficulty: medium
curriculum:
  start: easy

test_per_type: 20
test_difficulties: [easy]
test_max_new_tokens: 24

lora:
  r: 8
  lora_alpha: 16
  target_modules: .*text_model.*\.(q_proj|v_proj)

trainer:
  max_steps: 60
  per_device_train_batch_size: 2  # An episode of 16 pictures is about 2,000 tokens.
  gradient_accumulation_steps: 4
  num_generations: 8
  max_completion_length: 24  # For each turn.
  learning_rate: 2e-4
  save_steps: 10
  save_total_limit: 2

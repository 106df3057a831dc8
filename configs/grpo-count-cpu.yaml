# SmolVLM-256M learns to count, in 40 minutes on one CPU core. docs/training.md has the measured run.
algorithm: grpo
output_dir: runs/grpo-count-cpu
model: HuggingFaceTB/SmolVLM-256M-Instruct
processor_options:  # One 512 px tile a picture, where the default is seventeen.
  do_image_splitting: false
  size: {longest_edge: 512}

problems:
  tasks: count
  difficulty: easy
  look: plain

test_per_type: 300
test_batch_size: 16
test_max_new_tokens: 24
baseline_suffixes:  # The baseline is the best of these and the environment's own prompt.
  - Count them carefully. Reply with the number only.
  - ""

lora:
  r: 8
  lora_alpha: 16
  target_modules: .*text_model.*\.(q_proj|v_proj)

trainer:
  max_steps: 60
  per_device_train_batch_size: 16
  num_generations: 8
  temperature: 1.2
  max_completion_length: 4
  learning_rate: 5e-4
  activation_checkpointing: false
  save_steps: 10
  save_total_limit: 2

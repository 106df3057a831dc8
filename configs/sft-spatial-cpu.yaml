# SmolVLM-256M learns worked solutions of four tasks, on a CPU. The settings are untuned.
algorithm: sft
output_dir: runs/sft-spatial-cpu
model: HuggingFaceTB/SmolVLM-256M-Instruct
processor_options:  # One 512 px tile a picture, where the default is seventeen.
  do_image_splitting: false
  size: {longest_edge: 512}

problems:
  tasks: [count, relation, closest, configuration]
  difficulty: medium
prompt_suffix: Work it out in a few short steps, then give the answer.

test_per_type: 50
test_batch_size: 16
test_max_new_tokens: 192
baseline_suffixes:  # The baseline is the better of this and the prompt above.
  - Reply with the answer only.

lora:
  r: 16
  lora_alpha: 32
  target_modules: .*text_model.*\.(q|k|v|o|gate|up|down)_proj

trainer:
  max_steps: 250
  per_device_train_batch_size: 8
  learning_rate: 5e-4
  warmup_steps: 10
  activation_checkpointing: false
  save_steps: 25
  save_total_limit: 2

# SmolVLM-256M learns where things are, how far off, and which way they face, on a CPU.
algorithm: sft
output_dir: runs/sft-spatial-cpu
model: HuggingFaceTB/SmolVLM-256M-Instruct
processor_options:  # One 512 px tile a picture, where the default is seventeen.
  do_image_splitting: false
  size: {longest_edge: 512}

problems:
  tasks: {locate: 9, depth_order: 8, facing: 3}
  difficulty: medium
follow_ups: true

test_per_type: 1  # The figures in docs/training.md come from `groundgym eval`.
test_batch_size: 16
test_max_new_tokens: 128

lora:
  r: 16
  lora_alpha: 32
  target_modules: .*(vision_model.*(_proj|fc[12]|position_embedding)|projection\.proj|text_model.*\.(1[2-9]|2\d)\..*_proj)
  rank_pattern: {'text_model\.layers\.12\.self_attn\.._proj': 192}
start: {problems: 160, chats: 400, layer: 12}

trainer:
  max_steps: 800
  per_device_train_batch_size: 1
  learning_rate: 1e-3
  adam_beta2: 0.98
  lr_scheduler_type: warmup_stable_decay
  lr_scheduler_kwargs: {num_decay_steps: 600, decay_type: linear}
  warmup_steps: 10
  activation_checkpointing: false
  save_steps: 50
  save_total_limit: 2

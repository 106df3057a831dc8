# SmolVLM-256M learns where things are, how far off and how many, on one GPU with 16 cores.
algorithm: sft
output_dir: runs/sft-spatial-gpu
model: HuggingFaceTB/SmolVLM-256M-Instruct
processor_options:  # One 512 px tile a picture, where the default is seventeen.
  do_image_splitting: false
  size: {longest_edge: 512}

problems:
  tasks: {depth_order: 8, locate: 6, count: 3, facing: 2, relation: 1}
  difficulty: medium
follow_ups: true

test_per_type: 2  # The figures in docs/training.md come from `groundgym eval`.
test_batch_size: 16
test_max_new_tokens: 96

lora:
  r: 16
  lora_alpha: 32
  target_modules: .*(_proj|fc[12]|modality_projection\.proj)
depth_start: 160
muon: true

trainer:
  max_steps: 1000
  per_device_train_batch_size: 32
  learning_rate: 1e-3
  lr_scheduler_type: warmup_stable_decay
  lr_scheduler_kwargs: {num_decay_steps: 400, decay_type: linear}
  warmup_steps: 10
  activation_checkpointing: false
  dataloader_num_workers: 14
  logging_steps: 10
  save_steps: 100
  save_total_limit: 2

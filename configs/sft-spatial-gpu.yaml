# SmolVLM-256M learns where things are and which is nearer, on one GPU.
algorithm: sft
output_dir: runs/sft-spatial-gpu
model: HuggingFaceTB/SmolVLM-256M-Instruct
processor_options:  # One 512 px tile a picture, where the default is seventeen.
  do_image_splitting: false
  size: {longest_edge: 512}

problems:
  tasks: {depth_order: 9, locate: 7, context: 4}
  difficulty: medium
rehearsal: {tasks: count, difficulty: easy, share: 0.1}
follow_ups: true

test_per_type: 1  # The figures in docs/training.md come from `groundgym eval`.
test_batch_size: 16
test_max_new_tokens: 64

lora:
  r: 32
  lora_alpha: 32
  target_modules: .*(_proj|fc[12]|modality_projection\.proj)
depth_start: 96
muon: true

trainer:
  max_steps: 720
  per_device_train_batch_size: 24
  learning_rate: 1e-3
  lr_scheduler_type: warmup_stable_decay
  lr_scheduler_kwargs: {num_decay_steps: 300, decay_type: linear}
  warmup_steps: 4
  activation_checkpointing: false
  dataloader_num_workers: 6
  logging_steps: 10
  save_steps: 240
  save_total_limit: 2

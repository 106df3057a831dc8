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
  target_modules: .*(_proj|\.fc[12]|position_embedding|modality_projection\.proj)
geometry_start: 160
# As [layer, head]. Untrained, these already look most at a thing that is named.
guided_heads: [[15, 6], [15, 7], [17, 0], [21, 2], [21, 8], [22, 7]]

trainer:
  max_steps: 1000
  per_device_train_batch_size: 1
  learning_rate: 1e-3
  adam_beta2: 0.98
  lr_scheduler_type: warmup_stable_decay
  lr_scheduler_kwargs: {num_decay_steps: 700, decay_type: linear}
  warmup_steps: 10
  activation_checkpointing: false
  save_steps: 50
  save_total_limit: 2

# SmolVLM-256M learns which marked point is nearer, on a CPU.
algorithm: sft
output_dir: runs/sft-spatial-cpu
model: HuggingFaceTB/SmolVLM-256M-Instruct
processor_options:  # One 512 px tile a picture, where the default is seventeen.
  do_image_splitting: false
  size: {longest_edge: 512}

problems:
  tasks: {depth_order: 6, locate: 2, count: 1, configuration: 1}
  difficulty: medium
steps: [depth_order]
num_problems: 1800  # The encoder is frozen, so a picture costs little the second time.

test_per_type: 2  # The figures in docs/training.md come from `groundgym eval`.
test_batch_size: 16
test_max_new_tokens: 64

lora:
  r: 16
  lora_alpha: 32
  target_modules: .*(text_model.*_proj|vision_model.*layers\.5\.mlp\.fc2|modality_projection\.proj)
depth_start: 160
muon: true

trainer:
  max_steps: 1000
  per_device_train_batch_size: 2
  gradient_accumulation_steps: 2
  learning_rate: 1e-3
  lr_scheduler_type: warmup_stable_decay
  lr_scheduler_kwargs: {num_decay_steps: 400, decay_type: linear}
  warmup_steps: 4
  activation_checkpointing: false
  save_steps: 50
  save_total_limit: 2

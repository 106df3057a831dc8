# SmolVLM-256M learns where things are and which is nearer, on two CPU cores, a rank on each:
#   OMP_NUM_THREADS=1 accelerate launch --multi_gpu --num_processes 2 -m groundgym train CONFIG
# On Linux, GLIBC_TUNABLES=glibc.malloc.hugetlb=1 saves about 7% of a step.
algorithm: sft
output_dir: runs/sft-spatial-cpu
model: HuggingFaceTB/SmolVLM-256M-Instruct
processor_options:  # One 512 px tile a picture, where the default is seventeen.
  do_image_splitting: false
  size: {longest_edge: 512}

problems:
  tasks: {depth_order: 10, locate: 9, context: 1}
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
  max_steps: 480
  per_device_train_batch_size: 1
  gradient_accumulation_steps: 4  # Make it 8 for one rank.
  learning_rate: 7e-4  # At about twice this, trial runs stayed at chance.
  lr_scheduler_type: warmup_stable_decay
  lr_scheduler_kwargs: {num_decay_steps: 140, decay_type: linear}
  warmup_steps: 4
  activation_checkpointing: false
  ddp_find_unused_parameters: false
  save_steps: 15
  save_total_limit: 2

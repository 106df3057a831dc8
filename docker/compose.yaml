# A trainer and an embedded worker that share a socket. See docs/scale.md.
name: groundgym

services:
  worker:
    build:
      context: ..
      dockerfile: docker/worker.Dockerfile
    network_mode: none
    volumes:
      - socket:/run/groundgym

  trainer:
    build:
      context: ..
      dockerfile: docker/trainer.Dockerfile
    init: true
    depends_on:
      worker:
        condition: service_healthy
    shm_size: 2gb  # PyTorch's loaders and Ray outgrow the default of 64 MB.
    volumes:
      - socket:/run/groundgym
      - runs:/home/groundgym/runs
      - cache:/home/groundgym/.cache
    command: >-
      groundgym rollout Household-coffee01-v0 --policy expert
      --address unix:/run/groundgym/socket --out runs/coffee

volumes:
  socket:
  runs:
  cache:

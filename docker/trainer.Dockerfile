# Training, evaluation and rollouts. Build from the repository's root.
# PyTorch's wheels bring their own CUDA libraries, so the base image needs none.
FROM python:3.11-slim

ARG EXTRAS=audit,grpo,openai,openpi,ray,sb3
WORKDIR /opt/groundgym
COPY LICENSE README.md constraints.txt pyproject.toml ./
COPY groundgym groundgym
RUN --mount=type=cache,target=/root/.cache/pip \
    pip install --constraint constraints.txt ".[${EXTRAS}]"

RUN useradd --create-home --uid 1000 groundgym && install -d -o 1000 /run/groundgym
USER 1000
WORKDIR /home/groundgym
# A new volume takes the owner of the folder that it covers.
RUN mkdir runs .cache
COPY configs configs
COPY examples examples

CMD ["groundgym", "--help"]

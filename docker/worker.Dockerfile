# The embedded simulator as a shared worker. Build from the repository's root.
FROM python:3.11-slim

WORKDIR /opt/groundgym
COPY LICENSE README.md constraints.txt pyproject.toml docker/healthcheck.py ./
COPY groundgym groundgym
RUN --mount=type=cache,target=/root/.cache/pip \
    pip install --constraint constraints.txt .

# A new volume takes the owner of the folder that it covers.
RUN useradd --create-home --uid 1000 groundgym && install -d -o 1000 /run/groundgym
USER 1000
WORKDIR /home/groundgym

HEALTHCHECK --interval=10s --start-period=60s \
    CMD ["python", "/opt/groundgym/healthcheck.py", "unix:/run/groundgym/socket"]
CMD ["groundgym", "worker", "--address", "unix:/run/groundgym/socket"]

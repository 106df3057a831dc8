PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

# A few seconds each, from every layer. None needs a download, a trainer or a worker process.
QUICK := tests/files tests/rewards tests/robot tests/scenes tests/household/test_robot.py \
	$(patsubst %,tests/envs/test_%.py,asking generator robospatial scene_bench spatial wrappers) \
	$(patsubst %,tests/sim_bridge/test_%.py,actions server) \
	$(patsubst %,tests/training/test_%.py,curriculum policies statistics) \
	tests/cli/test_list_and_show.py

# The harnesses' pins conflict, so each gets an environment of its own in this folder.
HARNESS_ENVS ?= .harnesses
LIGHT_HARNESSES := inspect_ai openenv verifiers
HARNESSES := $(LIGHT_HARNESSES) lerobot lmms_eval verl vlmevalkit
UV := $(HARNESS_ENVS)/uv/bin/uv

.PHONY: demo quick test lint bench release-check integrations integrations-light

demo: .venv/.core
	rm -rf out/demo
	$(BIN)/python examples/rl_loop.py out/demo/problems.png
	$(BIN)/groundgym rollout Household-coffee01-v0 --policy expert --video --out out/demo/coffee

quick: .venv/.dev
	$(PYTEST) $(QUICK)

test: lint
	$(PYTEST) --durations 10
	$(MAKE) integrations-light

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.bench
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/memory.py
	$(BIN)/python benchmarks/scaling.py

integrations: $(HARNESSES:%=integration-%)

# Those that need no PyTorch.
integrations-light: $(LIGHT_HARNESSES:%=integration-%)

# uv compiles nothing, and the tests start many processes, so let the first keep its bytecode.
.PHONY: $(HARNESSES:%=integration-%)
$(HARNESSES:%=integration-%): integration-%: $(HARNESS_ENVS)/%/.installed
	OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= \
		$(HARNESS_ENVS)/$*/bin/python -m pytest tests/integrations/test_$*.py $(ALSO)

# The one environment on Python 3.12.
integration-lerobot: ALSO := $(QUICK)

# Installs a wheel of the working tree, and the last commit by its git URL, as a user would:
# each into an empty environment outside the checkout, with no extras and no constraints.
release-check:
	set -e; scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; cd "$$scratch"; \
	export GROUNDGYM_CACHE_DIR="$$scratch/cache"; \
	$(PYTHON) -m venv wheel; \
	$(PYTHON) -m venv git; \
	wheel/bin/pip wheel --quiet --no-deps --wheel-dir dist "$(CURDIR)"; \
	wheel/bin/pip install --quiet --no-compile dist/*.whl; \
	git/bin/pip install --quiet --no-compile "git+file://$(CURDIR)"; \
	for venv in wheel git; do \
		$$venv/bin/groundgym --version; \
		$$venv/bin/python -I "$(CURDIR)/tests/release/first_steps.py"; \
	done

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.core: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable .
	@touch $@

.venv/.dev .venv/.bench: .venv/.%: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[$*]' $(BESIDE)
	@touch $@

# In no extra, as it brings mujoco-core, which would write over a user's MuJoCo 3.
.venv/.bench: BESIDE := mujoco-warp

$(UV):
	$(PYTHON) -m venv $(HARNESS_ENVS)/uv
	$(HARNESS_ENVS)/uv/bin/pip install --quiet uv

# LeRobot does not install on Python 3.11. uv finds this version, or fetches it.
LEROBOT_PYTHON ?= 3.12
$(HARNESS_ENVS)/lerobot/.installed: private override PYTHON := $(LEROBOT_PYTHON)

# The environments share their files with uv's cache, so PyTorch is on disk once.
$(HARNESS_ENVS)/%/.installed: tests/integrations/requirements/%.txt pyproject.toml | $(UV)
	$(UV) venv --quiet --clear --python $(PYTHON) $(@D)
	$(UV) pip install --quiet --python $(@D) --requirement $< \
		--editable '.[openai]' --editable examples/plugin pytest pytest-timeout
	@touch $@

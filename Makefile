# `make demo` to see it, `make test` to check it. Nothing here needs root.

BIN := .venv/bin
UV := .tools/bin/uv
# An exact sync would delete rclpy, whose wheels carry stray metadata, and torch.
SYNC := $(UV) sync --quiet --locked --inexact
TORCH_VERSION := 2.16.0
# `make setup TORCH=default` takes PyPI's torch, which can use a GPU.
TORCH ?= cpu
# The ROS wheels exist only here; elsewhere the nodes use the machine's own ROS.
ROS_GROUP := $(if $(filter Linux-x86_64,$(shell uname -s)-$(shell uname -m)),--group ros)
# Many tests wait on devices and nodes, so two cores keep three workers busy.
WORKERS ?= 3
COMPILED := .tools/compiled.stamp
# PyBullet is built from source, much sooner without debugging symbols.
export CPPFLAGS += -g0

.PHONY: demo setup test lint check-wheel check-versions check-jazzy-nodes bench torch-cpu torch-default

demo: $(UV) $(COMPILED)
	@echo "Installing what the demo needs..."
	@$(SYNC) --no-dev --extra sim
	@$(BIN)/taskgaze run walk

setup: $(UV) $(COMPILED)
	$(SYNC) --compile-bytecode --all-extras --group torch $(ROS_GROUP)
	rm -rf .venv/lib/python3*/site-packages/*.egg-info
	$(BIN)/python -m compileall -q src
	$(MAKE) --no-print-directory torch-$(TORCH)

test: setup lint check-wheel
	command -v chromium || command -v chromium-browser || $(BIN)/playwright install chromium
	$(BIN)/python scripts/fetch_test_models.py
	OMP_NUM_THREADS=1 scripts/confined $(BIN)/pytest -n $(WORKERS) --dist worksteal

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

check-wheel: setup
	scripts/check-wheel $(UV)

# The core's tests on other Pythons, numpys and OpenCVs. ONLY picks oldest, jazzy or newest.
check-versions: $(UV)
	scripts/check-versions $(UV) $(ONLY)

check-jazzy-nodes: $(UV)
	scripts/check-jazzy-nodes $(UV)

# DATA is the folder of public data; ONLY picks scripts, as in ONLY='walk_*'.
bench: setup
	$(BIN)/python -m benchmarks $(if $(DATA),--data "$(DATA)") $(if $(ONLY),--only "$(ONLY)")

# Where PyTorch's own index is out of reach, PyPI's build does the same work in far more disk.
torch-cpu:
	$(UV) pip install --quiet --no-config torch==$(TORCH_VERSION) \
		--index-url https://download.pytorch.org/whl/cpu || $(MAKE) --no-print-directory torch-default

torch-default:
	$(UV) pip install --quiet --no-config torch===$(TORCH_VERSION)

# numba's cache does not notice a change to a function that another file's function calls.
$(COMPILED): $(shell grep -rl --include='*.py' taskgaze.jit src) | $(UV)
	@find src -name '*.nb[ic]' -delete && touch $@

$(UV):
	python3 -m venv .tools
	.tools/bin/pip install --quiet uv==0.14.1

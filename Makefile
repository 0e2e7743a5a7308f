PYTHON ?= python3
VENV ?= .venv
SEATS ?= 100
QUICK = tests/nn tests/live tests/model tests/shell/test_page.py
# Three workers fill two cores, since a test in a browser often waits. tests/conftest.py orders the files.
PARALLEL = -n 3 --dist loadfile --no-loadscope-reorder
BIN = $(VENV)/bin
LOCKED = .venv-locked
IMAGE_PYTHON = $(shell sed -n 's/^ARG BASE=python:\([0-9.]*\).*/\1/p' Dockerfile)

.PHONY: run test quick test-locked locked-environment image-python test-container test-engines lock lint benchmark classroom

run: $(VENV)/installed
	$(BIN)/geoapp serve $(ARGS)

test: $(VENV)/browser
	$(BIN)/pytest $(PARALLEL) $(ARGS)

# No browser and no server: about a minute.
quick: $(VENV)/developing
	$(BIN)/pytest -n 2 $(QUICK) $(ARGS)

# The tests that lean most on Panel and Bokeh, with the image's versions. PYTHON must be the image's.
# Only their files are collected, since others need PyTorch.
test-locked: locked-environment
	$(LOCKED)/bin/pytest $(PARALLEL) -m locked \
		$$(grep -rl --include='test_*.py' mark.locked tests) $(ARGS)

locked-environment:
	$(PYTHON) -m venv --clear $(LOCKED)
	$(LOCKED)/bin/python -m pip install --quiet --requirement requirements.lock --editable '.[dev]'

image-python:
	@echo $(IMAGE_PYTHON)

test-container: $(VENV)/browser
	$(BIN)/pytest -m container tests/deploy $(ARGS)

# Firefox and WebKit. docs/running.md lists the programs that this needs.
test-engines: $(VENV)/developing
	xvfb-run -a -s '-screen 0 1600x1200x24' $(BIN)/pytest -m engines tests/engines $(ARGS)

# Pins the newest versions that the image's Python can have.
lock: $(VENV)/installed
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --quiet --upgrade --no-annotate \
		--python-version $(IMAGE_PYTHON) \
		--python-platform linux --custom-compile-command 'make lock' --output-file requirements.lock

lint: $(VENV)/developing node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

benchmark: $(VENV)/browser
	$(BIN)/python -m benchmarks.pages $(ARGS)

classroom: $(VENV)/browser
	@$(BIN)/python -m benchmarks.classroom --seats $(SEATS) $(ARGS)

$(VENV)/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "geoapp needs Python 3.11 or newer. Name one with: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/developing: $(VENV)/installed
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

node_modules/installed: package.json
	@command -v npm >/dev/null || { echo "Checking the JavaScript needs Node 20 or newer, with npm." >&2; exit 1; }
	npm install --no-package-lock --no-audit --no-fund
	touch $@

.PHONY: $(VENV)/browser
$(VENV)/browser: $(VENV)/developing
	$(BIN)/python -m tests.support.chromium

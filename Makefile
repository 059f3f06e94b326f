PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
# A file stays in one process, so that its shared fixtures are built once.
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist loadfile

# A checkout keeps its data to itself, away from any real installation.
export ANCHORLINE_DATA_DIR ?= $(CURDIR)/.data

# The tests start many processes, each of which would compile the sources again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-slow bench lint format schema install

run: $(READY)
	@echo "Preparing the database and the demo."
	@$(BIN)/anchorline serve --demo $(ARGS)

test: $(READY)
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: $(READY)
	$(PYTEST) -m slow $(ARGS)

bench: $(READY)
	$(BIN)/uv sync --quiet --frozen --inexact --group bench --python $(BIN)/python
	.ci/bench $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/python manage.py check --fail-level WARNING
	$(BIN)/python manage.py makemigrations --check --dry-run
	$(BIN)/python manage.py openapi --check

format: $(READY)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

schema: $(READY)
	$(BIN)/python manage.py openapi

install: $(READY)

$(READY): pyproject.toml uv.lock | $(BIN)/uv
	@echo "Installing the dependencies into .venv, which takes about a minute the first time."
	$(BIN)/uv sync --quiet --frozen --inexact --compile-bytecode --python $(BIN)/python
	@touch $@

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit("Anchorline needs Python 3.11 or later: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

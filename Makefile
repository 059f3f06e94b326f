PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

# A checkout keeps its data to itself, away from any real installation.
export ANCHORLINE_DATA_DIR ?= $(CURDIR)/.data

.PHONY: run test bench lint format schema install

run: $(READY)
	@$(BIN)/anchorline serve --demo $(ARGS)

test: $(READY)
	$(BIN)/pytest $(ARGS)

bench: $(READY)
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
	$(BIN)/uv sync --quiet --frozen --inexact --compile-bytecode --python $(BIN)/python
	@touch $@

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit("Anchorline needs Python 3.11 or later: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

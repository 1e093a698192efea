PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder

.PHONY: serve test test-installs lint bench faults lock openapi messages

serve: .venv/installed
	$(BIN)/huit serve $(ARGS)

test: .venv/installed-dev
	$(PYTEST) -m "not installs" $(ARGS)

test-installs: .venv/installed-dev
	$(PYTEST) -m installs $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m tests.benchmarks $(ARGS)

faults: .venv/installed-dev
	HUIT_FAULTS=long $(BIN)/pytest tests/faults --timeout 7200 -s $(ARGS)

openapi: .venv/installed
	$(BIN)/huit openapi > openapi.yaml

messages: .venv/installed
	$(BIN)/python -m huit.locales.update $(ARGS)

lock: .venv/installed-dev
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --all-extras pyproject.toml -o constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Huit needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@ .venv/installed

PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: run test test-slow lint setup clean

run: setup
	$(BIN)/verify-claims check locus-parity --exit-zero

test: $(VENV)/.dev
	$(BIN)/pytest -n auto $(ARGS)

test-slow: $(VENV)/.dev
	$(BIN)/pytest -n auto -m slow $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: $(VENV)/.ready

$(BIN)/uv:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

$(VENV)/.ready: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(VENV) --compile-bytecode --editable .
	@touch $@

$(VENV)/.dev: $(VENV)/.ready
	$(BIN)/uv pip install --quiet --python $(VENV) --compile-bytecode --group dev
	@touch $@

clean:
	rm -rf $(VENV) reports/latest

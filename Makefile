PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
CHROMIUM ?= chromium
# Chromium refuses to start its sandbox as root.
AS_ROOT := $(if $(filter 0,$(shell id -u)),--no-sandbox)

.PHONY: run reports test test-slow lint setup clean

run: setup
	$(BIN)/verify-claims check locus-parity --exit-zero

test: $(VENV)/.dev setup
	$(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder $(ARGS)

test-slow: $(VENV)/.dev setup
	$(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder -m slow $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The issue lists, the matrix and the picture that visitors read. The rest of each run stays in reports/latest.
reports: setup
	$(BIN)/verify-claims check locus-parity --exit-zero
	cp reports/latest/issues.md reports/locus-parity.md
	$(BIN)/verify-claims check behaviours --exit-zero
	cp reports/latest/issues.md reports/behaviours.md
	$(BIN)/verify-claims check durability --exit-zero
	cp reports/latest/issues.md reports/durability.md
	$(BIN)/verify-claims check agents --exit-zero
	cp reports/latest/issues.md reports/agents.md
	$(BIN)/verify-claims matrix --exit-zero
	cp reports/latest/matrix.md reports/matrix.md
	$(CHROMIUM) --headless $(AS_ROOT) --hide-scrollbars --window-size=1440,1500 \
		--screenshot=docs/matrix.png "file://$(CURDIR)/reports/latest/index.html"

# An editable install compiles none of our own modules, and a worker may not write bytecode.
setup: $(VENV)/.ready
	@$(BIN)/python -m compileall -q harness adapters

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

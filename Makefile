PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench generate

demo: .venv/.dev
	$(BIN)/python -m tests.demo

test: .venv/.dev
	$(BIN)/python -m pytest -n 2 --dist loadfile $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict hooktypes

bench: .venv/.bench
	$(BIN)/python -m tests.benchmarks $(ARGS)

# With TYPES=<the engine's declarations>, the catalogue is imported afresh first (needs Node).
generate: .venv/.dev
	$(BIN)/python -m hooktypes.stubgen $(TYPES)

.venv/.dev: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

.venv/.bench: .venv/.dev
	$(BIN)/python -m pip install --quiet --editable ".[bench]"
	touch $@

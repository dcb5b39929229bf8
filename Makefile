PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-newest lint bench generate picture

demo: .venv/.dev
	$(BIN)/python -m tests.demo

test: .venv/.dev
	$(BIN)/python -m pytest -n 2 --dist loadfile $(ARGS)

# The tests that need neither the engine nor a type checker, on the newest Python to be had.
FAST_TESTS := tests/chain tests/events tests/matching tests/state tests/analysis tests/testing \
	tests/hosts/test_command.py tests/hosts/test_resident.py
test-newest: .venv/newest/.dev
	.venv/newest/bin/python -m pytest -n 2 $(FAST_TESTS) $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy --strict hooktypes

bench: .venv/.bench
	$(BIN)/python -m tests.benchmarks $(ARGS)

# Draws the manual's picture of the band from the real engine's screen.
picture: .venv/.dev
	$(BIN)/python -m tests.engine.picture

# With TYPES=<the engine's declarations>, the catalogue is imported afresh first (needs Node).
generate: .venv/.dev
	$(BIN)/python -m hooktypes.stubgen $(TYPES)
	$(BIN)/python -m hooktypes.checking.reference

.venv/.dev: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

.venv/newest/.dev: pyproject.toml .venv/.dev
	"$$(.ci/newest-python "$(CURDIR)/.venv/conda")" -m venv --clear .venv/newest
	.venv/newest/bin/python -m pip install --quiet --editable ".[dev]"
	touch $@

.venv/.bench: .venv/.dev
	$(BIN)/python -m pip install --quiet --editable ".[bench]"
	touch $@

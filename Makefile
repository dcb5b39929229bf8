PYTHON ?= python3
BIN := .venv/bin
PACKAGES_FOLDER := import sysconfig; print(sysconfig.get_path('purelib'))

.PHONY: demo test test-newest test-oldest lint bench generate picture

demo: .venv/.dev
	$(BIN)/python -m tests.demo

test: .venv/.dev
	$(BIN)/python -m pytest -n 2 --dist loadfile $(ARGS)

# Quick tests, which between them reach every dependency.
FAST_TESTS := tests/chain tests/events tests/matching tests/state tests/analysis tests/testing \
	tests/settings tests/replay tests/shell/test_conformance.py tests/guards/test_touches.py \
	tests/hosts/test_command.py tests/hosts/test_resident.py \
	tests/checking/test_check_silencing.py tests/hosts/test_http.py::test_what_the_server_admits \
	tests/installing/mods/test_sharing.py::test_watch_builds_after_each_change_and_outlives_a_mistake \
	tests/installing/mods/test_rebuilding.py

# On the newest Python to be had, and with each dependency at its floor.
test-newest test-oldest: test-%: .venv/%/.dev
	.venv/$*/bin/python -m pytest -n 2 $(FAST_TESTS) $(ARGS)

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

# The tests' own tools come from the usual environment, and need its newer typing_extensions.
# The package never imports that one: only its stubs name it.
.venv/oldest/.dev: pyproject.toml .venv/.dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/oldest
	$(BIN)/uv pip install --quiet --python .venv/oldest --resolution lowest-direct \
		--only-binary PyYAML --editable ".[serve,watch]"
	$(BIN)/uv pip uninstall --quiet --python .venv/oldest typing_extensions
	$(BIN)/python -c "$(PACKAGES_FOLDER)" > "$$(.venv/oldest/bin/python -c "$(PACKAGES_FOLDER)")/tools.pth"
	touch $@

.venv/.bench: .venv/.dev
	$(BIN)/python -m pip install --quiet --editable ".[bench]"
	touch $@

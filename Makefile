PYTHON ?= python3
BIN := .venv/bin
LOWEST := build/lowest
QUICK := not (outside or browser or slow)
TWO_AT_ONCE := -n 2 --dist loadfile

.PHONY: compiled run room quick test outside lowest lint bench load corners

run: .venv/installed
	$(BIN)/python -m ui.host.launcher $(OPTIONS)

room: .venv/installed
	$(BIN)/python -m ui.host.launcher --room $(OPTIONS)

test: compiled
	$(BIN)/pytest $(TWO_AT_ONCE) -m "not outside" $(OPTIONS)

quick: compiled
	$(BIN)/pytest $(TWO_AT_ONCE) -m "$(QUICK)" $(OPTIONS)

outside: compiled
	$(BIN)/pytest -m outside $(OPTIONS)

# The quick tests, with each dependency at the lower end of its range in pyproject.toml.
lowest: .venv/installed-dev
	$(BIN)/uv venv --quiet --clear --seed --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile --quiet --python $(LOWEST) --all-extras --resolution lowest-direct \
		pyproject.toml -o $(LOWEST)/pins.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) -r $(LOWEST)/pins.txt -r requirements-test.txt
	NUMBA_CACHE_DIR=$(CURDIR)/$(LOWEST)/compiled $(LOWEST)/bin/pytest -m "$(QUICK)" $(OPTIONS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ONLY)

load: .venv/installed-dev
	$(BIN)/python -m benchmarks.classroom $(ONLY)

corners: .venv/installed-dev
	$(BIN)/python -m benchmarks.corners

# Once, and not in each process that the tests start.
compiled: .venv/installed-dev
	$(BIN)/python -c "from core.warm_up import compile_kernels; compile_kernels()"

.venv/installed: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt requirements-dask.txt requirements-test.txt
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@

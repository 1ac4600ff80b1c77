PYTHON ?= python3
BIN := .venv/bin

.PHONY: run room quick test outside lint bench load corners

run: .venv/installed
	$(BIN)/python -m ui.host.launcher $(OPTIONS)

room: .venv/installed
	$(BIN)/python -m ui.host.launcher --room $(OPTIONS)

test: .venv/installed-dev
	$(BIN)/pytest -m "not outside" $(OPTIONS)

quick: .venv/installed-dev
	$(BIN)/pytest -m "not (outside or browser or slow)" $(OPTIONS)

outside: .venv/installed-dev
	$(BIN)/pytest -m outside $(OPTIONS)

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

.venv/installed: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt requirements-dask.txt
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@

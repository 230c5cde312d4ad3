# Each target first sets up its own virtual environment in .venv.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench

demo: .venv/.base
	$(BIN)/gpagents demo

test: .venv/.test
	$(BIN)/python -m pytest -q -n auto --dist loadfile

lint: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	.ci/typecheck

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.base: setup.cfg | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	touch $@

.venv/.test: setup.cfg | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[test,gym,cluster]"
	touch $@

.venv/.bench: setup.cfg | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[bench,gym]"
	touch $@

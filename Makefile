# `make run` and `make test` set up everything that they need, in .venv.
# Pass arguments with ARGS, as in: make run ARGS="solve my.yaml"      Choose a Python with PYTHON=python3.13

VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check

NEW_ENOUGH := import main, sys; sys.exit(bool(main.too_old()))
CANDIDATES := python3 python python3.13 python3.12 python3.11 python3.14
PYTHON ?= $(shell for python in $(CANDIDATES); do \
	$$python -B -c '$(NEW_ENOUGH)' 2>/dev/null && echo $$python && break; done)

.PHONY: run test quick lint bench clean

run: $(VENV)/runnable
	$(BIN)/python main.py $(ARGS)

test: $(VENV)/installed
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist worksteal $(ARGS)

quick: $(VENV)/installed
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist worksteal --quick $(ARGS)

lint: $(VENV)/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/installed-peers
	$(BIN)/python -m benchmarks $(ARGS)

clean:
	rm -rf $(VENV) .pytest_cache .mypy_cache .ruff_cache .import_linter_cache .hypothesis

$(VENV)/created:
	@python="$(PYTHON)"; \
	if [ -z "$$python" ] || ! "$$python" -B -c '$(NEW_ENOUGH)' 2>/dev/null; then \
		echo "Wayscope needs Python 3.11 or newer. Get one from https://www.python.org/downloads/ or your package" >&2; \
		echo "manager (brew install python, sudo apt install python3.11-venv), then run make again." >&2; \
		echo "If you have one already, name it: make run PYTHON=/path/to/python" >&2; \
		exit 2; \
	fi; \
	echo "$$python -m venv $(VENV)"; \
	if ! "$$python" -m venv --clear $(VENV); then \
		echo "This Python cannot make a virtual environment. On Debian or Ubuntu, run this and then make again:" >&2; \
		"$$python" -c 'import sys; print("    sudo apt install python%d.%d-venv" % sys.version_info[:2])' >&2; \
		exit 2; \
	fi
	@touch $@

$(VENV)/runnable: $(VENV)/created pyproject.toml
	$(INSTALL) -e .
	@touch $@

$(VENV)/installed: $(VENV)/created pyproject.toml requirements.txt
	$(INSTALL) -r requirements.txt
	@touch $@ $(VENV)/runnable

$(VENV)/installed-%: $(VENV)/installed
	$(INSTALL) -e ".[$*]"
	@touch $@

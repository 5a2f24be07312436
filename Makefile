PYTHON ?= python3
BIN := .venv/bin

.PHONY: course test

course: .venv/installed
	@sh tools/system-packages.sh pango
	$(BIN)/reportgen build scenarios -o output

test: .venv/installed
	@sh tools/system-packages.sh pango poppler
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n auto

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

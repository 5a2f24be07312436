PYTHON ?= python3
BIN := .venv/bin

.PHONY: course test test-browsers bench

course: .venv/installed
	@sh tools/system-packages.sh pango
	$(BIN)/reportgen build scenarios -o output

test: .venv/installed
	@sh tools/system-packages.sh git pango poppler chromium actionlint verapdf mathjax r
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	PATH="$$PATH:$(CURDIR)/.venv/tools/bin:$(CURDIR)/.venv/verapdf/bin" $(BIN)/pytest -n auto

test-browsers: .venv/installed
	@sh tools/system-packages.sh pango firefox webkit
	$(BIN)/pytest tests/other_browsers

bench: .venv/installed
	$(BIN)/python benchmarks/run.py
	$(BIN)/python benchmarks/against_release.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

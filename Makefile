PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
READY := .venv/.ready
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: book lab pdf pack test test-slow test-oldest test-site lint bench clean

book: $(READY)
	$(BIN)/jupyter-book build . --warningiserror --keep-going

lab: $(READY)
	$(BIN)/python -m publishing lab --allow-root

pdf: book
	$(BIN)/python -m publishing pdf

pack: book
	$(BIN)/python -m publishing pack

test: $(READY)
	$(BIN)/pytest -q --numprocesses 2 --dist loadfile

test-slow: $(READY)
	$(BIN)/pytest -q -m slow --numprocesses 2

# The library's tests, with the oldest Python and dependencies that pyproject.toml allows.
test-oldest: $(READY)
	$(BIN)/uv venv --quiet --clear --python 3.13 _build/oldest
	$(BIN)/uv pip install --quiet --python _build/oldest --resolution lowest-direct \
		--editable ".[notebooks]" "pytest>=8.3" "pytest-xdist>=3.6" "hypothesis>=6.100" \
		"nbclient>=0.10"
	_build/oldest/bin/pytest -q --numprocesses 2 --dist loadfile \
		--ignore tests/publishing --ignore tests/site --ignore tests/test_project.py

test-site: $(READY)
	$(BIN)/pytest -q -m site tests/site --numprocesses 2

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

bench: $(READY)
	$(BIN)/python benchmarks/run.py

clean:
	rm -rf _build

$(READY): requirements.txt pyproject.toml .python-version
	$(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install --quiet --no-deps --requirement requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	touch $@

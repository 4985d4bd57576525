PYTHON ?= python3
BIN := .venv/bin
# A strict editable install lets mypy see flows/ and tasks/ inside the package. It links each file,
# so the install is redone whenever a folder gains or loses one.
FOLDERS := $(shell find src/turnmill flows tasks prompts expectations -type d -not -name __pycache__)

.PHONY: corpus test lint benchmark
corpus: .venv/installed
	$(BIN)/turnmill build

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p turnmill
	$(BIN)/lint-imports

benchmark: .venv/installed-dev
	$(BIN)/python -m benchmarks

.venv/installed-dev: EXTRAS := [dev]
.venv/installed .venv/installed-dev: pyproject.toml constraints.txt $(FOLDERS)
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -c constraints.txt -e '.$(EXTRAS)' --config-settings editable_mode=strict
	touch $@

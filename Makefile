PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
unexport PYTHONDONTWRITEBYTECODE  # the tests start many processes

.PHONY: demo test lint generate reader bench clean

demo: $(VENV)/.has-core  ## Answer the fireworks question, offline, into out/
	GEOAGENT_OFFLINE=1 $(BIN)/geoagent ask "August fireworks near Tokyo" --out out

test: $(VENV)/.has-test  ## The tests that need no browser, server or model
	$(BIN)/pytest -q -n auto --dist loadfile

lint: $(VENV)/.has-ci
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

generate: $(VENV)/.has-test  ## Write the files that are made from the code
	$(BIN)/python -m scripts.generate

reader: $(VENV)/.has-core  ## Train the reader's tagger on its sentences
	GEOAGENT_OFFLINE=1 $(BIN)/python -m scripts.reader.train

bench: $(VENV)/.has-bench  ## DATA names the folder of evaluation data
	$(BIN)/python -m benchmarks $(DATA)

clean:
	rm -rf $(VENV) out .index_cache

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet $(PIP_OPTIONS) --constraint constraints.txt --editable ".$(if $(filter core,$*),,[$*])"
	@touch $@

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test lint neo4j bench constraints clean

demo: $(VENV)/.core  ## Build a knowledge base from examples/, and show it
	$(BIN)/ontokb build examples/corpus.jsonl --lang pt --name demo --reference examples/reference.txt
	$(BIN)/ontokb show doença
	$(BIN)/ontokb compare demo reference

test: lint  ## Lint, type-check and test
	$(BIN)/pytest

lint: $(VENV)/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

neo4j: $(VENV)/.dev  ## Run a Neo4j server until Ctrl-C
	$(BIN)/python -m tests.support.neo4j_server

bench: $(VENV)/.bench  ## Time every feature beside its peers: make bench DATA=folder
	$(BIN)/python -m benchmarks $(or $(DATA),$(error Name the data's folder: make bench DATA=...))

constraints:  ## Pin the newest versions that pyproject.toml allows
	uv pip compile --quiet --upgrade --no-header --no-annotate --extra bench pyproject.toml \
		--output-file constraints.txt

clean:
	rm -rf $(VENV) dist

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

$(VENV)/.dev $(VENV)/.bench: $(VENV)/.%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[$*]'
	touch $@

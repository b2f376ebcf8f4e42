PYTHON ?= python3
BIN := .venv/bin
FOLDERS := evals graph models nodes packs stores

.PHONY: install demo studio test lint types

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable '.[local,studio,ollama,server,postgres,mcp,eval,peers,dev]'
	touch $@

demo: install
	$(BIN)/najimi demo

studio: install
	LANGGRAPH_CLI_NO_ANALYTICS=1 LANGGRAPH_NO_VERSION_CHECK=true $(BIN)/langgraph dev $(ARGS)

test: install
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: install types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy does not follow setuptools' package-dir, so it reads the installed layout as a tree of links.
types: install
	mkdir -p build/types/najimi
	find -L build/types/najimi -maxdepth 1 -type l -exec rm {} +
	ln -sf $(abspath $(wildcard najimi/*.py) $(addprefix najimi/,agents cli server transfer) $(FOLDERS)) build/types/najimi/
	cd build/types && ../../$(BIN)/mypy --config-file ../../pyproject.toml -p najimi

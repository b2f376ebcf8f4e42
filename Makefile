PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --constraint constraints.txt --editable
# Editors and mypy do not follow setuptools' package-dir, so each folder gets a link under najimi/.
LINKS := $(addprefix najimi/,evals graph models nodes packs stores)

.PHONY: install demo studio test lint types

install: .venv/installed | $(LINKS)

.venv:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | .venv
	$(PIP) '.[local,studio,ollama,server,postgres,traces,mcp,eval,peers,dev]'
	touch $@ .venv/with-local .venv/with-studio

.venv/with-%: pyproject.toml constraints.txt | .venv
	$(PIP) '.[local,$*]'
	touch $@

$(LINKS):
	ln -s ../$(@F) $@

demo: .venv/with-local
	$(BIN)/najimi demo

studio: .venv/with-studio
	LANGGRAPH_CLI_NO_ANALYTICS=1 LANGGRAPH_NO_VERSION_CHECK=true $(BIN)/langgraph dev $(ARGS)

# Three workers keep two cores busy while browsers and servers wait. Slow files must not come last.
# The tests start many processes, and without bytecode each would compile Najimi again.
test: install
	OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/pytest \
		--numprocesses 3 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: install types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports

types: install
	$(BIN)/mypy -p najimi

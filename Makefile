PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test test-slow lint peers test-peers bench results

install: .venv/installed

demo: install
	$(BIN)/qe-rank train -m sweep=demo

test: install
	$(BIN)/pytest -q -n 2

test-slow: install
	$(BIN)/pytest -q -n 2 -m slow

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

peers: .venv-peers/installed

# FULL=1 compares 200 COMET segments and 100 sentences' paraphrases.
test-peers: install peers
	$(BIN)/pytest -q -m peers -rP --show-capture=stdout tests/peers

# CASES="encode comet" runs only those.
bench: install peers
	$(BIN)/python -m benchmarks $(CASES)

results: install
	$(BIN)/python docs/results.py .

# Prints a dependency group of pyproject.toml, which pip before 25.1 cannot install by name.
group = $(PYTHON) -c "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))['dependency-groups']['$(1)'], sep='\n')"

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c "import sys; sys.exit(None if (3, 11) <= sys.version_info < (3, 14) else 'qe_rank needs Python 3.11 to 3.13. Try: make PYTHON=python3.12')"
	$(PYTHON) -m venv .venv
	@$(call group,dev) > .venv/dev.txt
	$(BIN)/pip install --quiet -c constraints.txt -e ".[dashboard,optuna,tensorboard]" -r .venv/dev.txt
	@touch $@

.venv-peers/installed: pyproject.toml
	$(PYTHON) -m venv .venv-peers
	@$(call group,peers) > .venv-peers/peers.txt
	.venv-peers/bin/pip install --quiet -r .venv-peers/peers.txt
	@touch $@

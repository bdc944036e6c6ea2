PYTHON ?= python3
BIN := .venv/bin
# pip follows a user's own pip.conf. CI gives UV=yes, which installs many times faster.
install = $(if $(UV),$(BIN)/uv pip install -q --python $(1)/bin/python,$(1)/bin/pip install -q)

.PHONY: demo test test-e2e lint e2e-tools

demo: .venv/installed
	$(BIN)/seedloft demo

test: .venv/installed
	$(BIN)/pytest -q -rfEs -n auto --dist loadfile

# Three workers keep two cores busy, since these tests often wait for a server.
test-e2e: .venv/installed e2e-tools
	$(BIN)/pytest -q -rfEs -n 3 --dist loadfile --durations 20 tests/e2e

lint: .venv/installed
	$(call install,.venv) -e ".[lint]"
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Seedloft needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	@echo "Installing Seedloft into .venv; the first time takes a few minutes."
	$(PYTHON) -m venv .venv
	$(if $(UV),$(BIN)/pip install -q uv)
	$(call install,.venv) -e ".[test]"
	@touch $@

e2e-tools: .venv/node_modules/axe-core .venv/replay-tools/installed .venv/replay-tools/replaywebpage

# For the report's accessibility test, which is skipped without it, except in CI.
.venv/node_modules/axe-core: | .venv/installed
	-npm install --prefix .venv --no-save --no-package-lock --ignore-scripts --no-audit --no-fund axe-core@4

# For the replay tests. pywb's pins clash with Seedloft's, so it has an environment of its own.
.venv/replay-tools/installed: | .venv/installed
	$(BIN)/python -m venv $(@D)
	$(call install,$(@D)) "pywb>=2.10,<3" "wacz>=0.6,<0.7"
	@touch $@

# Only its two built scripts are wanted, not the packages that it is built from.
.venv/replay-tools/replaywebpage: | .venv/replay-tools/installed
	-cd .venv/replay-tools && tar -xzf "$$(npm pack --silent replaywebpage@2.4.6)" && mv package replaywebpage

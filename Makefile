# Each target sets up what it needs in .venv. ARGS goes to the server or to pytest.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
UV ?= $(BIN)/uv
LOCK := $(UV) pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--annotation-style line --custom-compile-command "make lock"
# Tests often wait, for a commit or another process, so there are more workers than cores.
WORKERS ?= $(shell $(BIN)/python -c 'import os; print(min(2 * os.cpu_count(), 8))')
PARALLEL = --numprocesses $(WORKERS) --dist worksteal -rs
TEST_TOOLS := --constraint requirements-dev.txt \
	hypothesis jsonschema-rs pytest pytest-asyncio pytest-timeout pytest-xdist
NEWEST := $(abspath $(VENV))/newest
LOWEST := $(abspath $(VENV))/lowest
# Between them these use every dependency, on SQLite, on PostgreSQL and in a cluster.
LOWEST_TESTS := tests/server/race tests/server/common tests/server/rooms/cluster/test_routing.py \
	tests/client \
	$(patsubst %,tests/server/cli/test_%.py,logs platforms) \
	$(patsubst %,tests/server/db/test_%.py,copying schema) \
	$(patsubst %,tests/server/web/test_%.py,addresses metrics openapi) \
	$(patsubst %,tests/server/web/http/test_%.py,adapter connections) \
	$(patsubst %,tests/server/web/ws/test_%.py,frames handshake socket) \
	tests/server/features/accounts/test_accounts.py \
	tests/server/features/leaderboards tests/server/features/races/test_qr_code.py \
	tests/server/features/ratings/test_ratings.py

# Without bytecode, each of the tests' processes would compile the server again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-slow test-newest test-lowest faults bench types lint format lock

run: $(VENV)/runtime-installed
	$(BIN)/samedeal-server serve $(ARGS)

test: $(VENV)/dev-installed $(if $(shell command -v npm),node_modules/.package-lock.json)
	$(BIN)/pytest $(PARALLEL) $(ARGS)

# Tests that build, fuzz, or wait for many seconds on real time or on other programs.
test-slow: $(VENV)/dev-installed
	$(BIN)/pytest -m slow -rs $(ARGS)

# The server and the client on conda-forge's newest Python. The pattern leaves out free-threaded
# builds, whose names end in "t".
test-newest: $(VENV)/dev-installed
	rm -rf $(NEWEST)
	micromamba create --yes --quiet --prefix $(NEWEST) --channel conda-forge \
		"python[build='^.*_cp[0-9]+$$']"
	$(NEWEST)/bin/python -c 'import sys; print(sys.version); sys.exit(sys.version_info.releaselevel != "final")'
	$(UV) pip install --quiet --python $(NEWEST)/bin/python --editable . $(TEST_TOOLS)
	$(NEWEST)/bin/pytest $(PARALLEL) $(addprefix --ignore=tests/,browser deploy web) $(ARGS)

# The lowest version of each dependency that pyproject.toml allows.
test-lowest: $(VENV)/dev-installed
	$(UV) venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(UV) pip install --python $(LOWEST) --resolution lowest-direct --editable .
	$(UV) pip install --quiet --python $(LOWEST) $(TEST_TOOLS)
	$(LOWEST)/bin/pytest $(PARALLEL) $(or $(ARGS),$(LOWEST_TESTS))

# Breaks a cluster on loopback 100 times while bots race on it.
faults: $(VENV)/dev-installed
	$(BIN)/python -m tests.server.rooms.cluster.faults $(ARGS)

# ARGS names other scenarios, such as "soak" or "--database URL compare".
bench: $(VENV)/dev-installed bench/colyseus/node_modules/.package-lock.json
	$(BIN)/python -m bench.load $(or $(ARGS),compare crowd capacity stadium boards knockout rush)

# The browser client's wire types, for tsc and editors. Git ignores them, so they cannot go stale there.
types: $(VENV)/dev-installed node_modules/.package-lock.json
	$(BIN)/python tools/make_wire_types.py

lint: types
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run check

format: $(VENV)/dev-installed node_modules/.package-lock.json
	$(BIN)/ruff format
	npm run format

# Keeps the locked versions that still fit. ARGS=--upgrade moves them all to the newest.
lock: | $(UV)
	$(LOCK) --output-file requirements.txt $(ARGS)
	$(LOCK) --output-file requirements-dev.txt --extra dev --constraint requirements.txt $(ARGS)

$(BIN)/pip:
	$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Samedeal needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(BIN)/uv: | $(BIN)/pip
	$(BIN)/pip install --quiet uv

$(VENV)/runtime-installed: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --requirement requirements.txt --editable .
	touch $@

$(VENV)/dev-installed: $(VENV)/runtime-installed requirements-dev.txt
	$(BIN)/pip install --quiet --requirement requirements-dev.txt
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci

bench/colyseus/node_modules/.package-lock.json: bench/colyseus/package-lock.json
	cd bench/colyseus && npm ci

# Every target sets up what it needs. doc/install.md describes them.
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
OLDEST := .venv-oldest
MYSQL := .venv-mysql

# Compiling once beforehand saves each test process from doing so.
WARM_UP := -m orangecontrib.c45.precompile
PYTEST := -m pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal

# Qt's browser, which shows help and reports, refuses to start its sandbox as root.
ifeq ($(shell id -u),0)
export QTWEBENGINE_DISABLE_SANDBOX := 1
endif

.PHONY: run test test-slow lint doc screenshots test-bounds coverage test-install test-oldest test-windows qt-libraries mysql
.DELETE_ON_ERROR:
test test-slow test-bounds coverage test-install test-oldest: export QT_QPA_PLATFORM := offscreen

ifeq ($(shell uname -s)$(DISPLAY)$(WAYLAND_DISPLAY),Linux)
run: $(VENV)/has-pyqt6
	$(BIN)/python -m orangecontrib.c45.demo
else
run: qt-libraries $(VENV)/has-pyqt6
	$(BIN)/python -m Orange.canvas --no-welcome orangecontrib/c45/workflows/01-c45-beside-tree.ows
endif

test: qt-libraries $(VENV)/has-test
	$(BIN)/python $(WARM_UP)
	$(BIN)/python $(PYTEST) -m "not slow"

test-slow: qt-libraries $(VENV)/has-test
	$(BIN)/python $(WARM_UP)
	$(BIN)/python $(PYTEST) -m slow

lint: $(VENV)/has-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

doc: $(VENV)/has-dev
	$(BIN)/sphinx-build -M html doc doc/_build --fresh-env --fail-on-warning --quiet

screenshots: qt-libraries $(VENV)/has-test
	$(BIN)/python doc/screenshots

# Numba's cache does not tell checked code from unchecked, so this pass has its own.
test-bounds: export NUMBA_BOUNDSCHECK := 1
test-bounds: export NUMBA_CACHE_DIR := $(abspath $(VENV))/bounds-cache
test-bounds: $(VENV)/has-test
	$(BIN)/python $(WARM_UP)
	$(BIN)/python -m pytest tests/core -m "not slow"

coverage: $(VENV)/has-dev
	NUMBA_DISABLE_JIT=1 $(BIN)/coverage run -m pytest tests/core -m "quick and not slow"
	$(BIN)/coverage report

# These two install the add-on in the same environment, so run them one after the other.
test-install: qt-libraries $(VENV)/has-dev $(OLDEST)/ready
	$(BIN)/python -m pytest tests/install

test-oldest: export NUMBA_CACHE_DIR := $(abspath $(OLDEST))/numba-cache
test-oldest: export PYTHONPATH := $(abspath $(OLDEST))/qt
test-oldest: qt-libraries $(OLDEST)/ready
	$(OLDEST)/bin/pip install --quiet --constraint $(OLDEST)/oldest.txt --editable ".[test]"
	$(OLDEST)/bin/python $(WARM_UP)
	$(OLDEST)/bin/python $(PYTEST) -m "not slow"

test-windows: $(VENV)/has-dev
	scripts/test-windows

qt-libraries:
	@scripts/qt-libraries

# Debian has only MariaDB, which differs. The tests of SQL look for MySQL in this folder.
mysql: $(MYSQL)/ready

$(MYSQL)/ready:
	@command -v micromamba >/dev/null || { echo "This needs micromamba, to fetch MySQL." >&2; exit 1; }
	rm -rf $(MYSQL)
	micromamba create --quiet -y -p "$(abspath $(MYSQL))" -c conda-forge mysql-server
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Orange needs Python 3.11 or newer: \
	name one, as in make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

# has-EXTRA says that the add-on is installed with that extra. Installing also refreshes the icons and the F1 help.
$(VENV)/has-pyqt6: EXTRAS := pyqt6
$(VENV)/has-test: EXTRAS := pyqt6,test
$(VENV)/has-dev: EXTRAS := pyqt6,dev
$(VENV)/has-pyqt6 $(VENV)/has-test $(VENV)/has-dev: setup.py pyproject.toml $(wildcard icons/* doc/widgets/*.md) | $(BIN)/pip
	@echo "Installing into $(VENV). The first time, this takes a few minutes."
	$(BIN)/pip install --quiet --editable ".[$(EXTRAS)]"
	@touch $@ $(VENV)/has-pyqt6 $(if $(findstring dev,$(EXTRAS)),$(VENV)/has-test)

# The oldest libraries that setup.py allows. PyQt5 lies in a folder apart, so that scripts can be tried without Qt.
$(OLDEST)/ready: setup.py
	$(PYTHON) -m venv --clear $(OLDEST)
	$(PYTHON) scripts/oldest_requirements.py > $(OLDEST)/oldest.txt
	$(PYTHON) scripts/oldest_requirements.py pyqt5 > $(OLDEST)/oldest-qt.txt
	$(OLDEST)/bin/pip install --quiet --requirement $(OLDEST)/oldest.txt
	$(OLDEST)/bin/pip install --quiet --requirement $(OLDEST)/oldest-qt.txt --target $(OLDEST)/qt
	@touch $@

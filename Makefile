PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
BUILT := _build/.built
PORT ?= 8000
# Kernels and helper programs are looked up by name.
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: help book serve test lab refresh pdf test-browser test-install bench clean

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-13s %s\n", $$1, $$2}' Makefile

book: $(READY) ## Run every notebook and build the book in _build/html
	$(BIN)/jupyter-book build . --all --warningiserror --keep-going
	@touch $(BUILT)
	@echo "Open file://$(CURDIR)/_build/html/index.html, or make serve to run Python in the pages"

serve: $(BUILT) ## Build the book if need be, and serve it on 127.0.0.1 (PORT=8000)
	@$(BIN)/python -m book._tools.serve $(PORT)

test: $(READY) ## Run ruff, mypy, the tests and every notebook against its stored outputs
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --nbval

# The settings file stops JupyterLab from fetching news, updates and extensions.
lab: $(READY) ## Open your own copies of the notebooks, kept in work/, in JupyterLab
	$(BIN)/python -m book._tools.work_copies
	$(BIN)/jupyter lab work --config=$(CURDIR)/book/_tools/jupyter_lab_config.json $(LAB_FLAGS)

refresh: $(READY) ## Re-execute the stored notebooks and rewrite their equations (all, or NOTEBOOKS=...)
	$(BIN)/python -m book._tools.refresh $(NOTEBOOKS)

pdf: chromium book ## Print the book to _build/kernel-methods-checked.pdf (needs Chromium)
	$(BIN)/python -m book._tools.pdf

test-browser: chromium book ## Test the built book, its PDF and JupyterLab in Chromium
	$(BIN)/pytest -m browser tests/browser

test-install: $(READY) ## Install the package in clean environments and run the chapters there
	$(BIN)/pytest -m packaging tests/test_packaging.py tests/released

bench: $(READY) ## Time the estimators beside scikit-learn and scikit-fuzzy
	$(BIN)/pip install --quiet -r requirements.txt -r requirements-bench.txt
	$(BIN)/python -m tests.benchmarks $(JOBS)

clean: ## Delete the built book
	rm -rf _build

# Fail before the long build, not after it.
.PHONY: chromium
chromium: $(READY)
	@$(BIN)/python -m book._tools.chromium

$(BUILT): $(READY) _config.yml _toc.yml $(shell find book kernel_lib -type f ! -name '* *' ! -name '*.pyc' ! -path '*/.*')
	$(MAKE) book

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed. Name one, as in: make book PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

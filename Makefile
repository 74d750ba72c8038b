PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: demo test lint requirements shopify-schema

demo: .venv/.runtime
	@exec $(BIN)/python manage.py demo --port $(PORT)

test: .venv/.dev shopify-schema
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	DATA=$$(mktemp -d) && trap 'rm -r "$$DATA"' EXIT && \
	  STYLIST_DATA_DIR=$$DATA $(BIN)/python manage.py makemigrations --check --dry-run

# Pin what pyproject.toml asks for. Add ARGS=--upgrade to move to newer releases.
COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--no-annotate --custom-compile-command "make requirements" $(ARGS)
requirements: .venv/.dev
	$(COMPILE) --output-file requirements.txt
	$(COMPILE) --extra dev --constraint requirements.txt --output-file requirements-dev.txt

# Tests run every Shopify query against Shopify's own schema. Without npm, they are skipped.
SHOPIFY_PACKAGE := 1.16.0
shopify-schema: .venv/shopify/shopify-dev-mcp-$(SHOPIFY_PACKAGE).tgz
.venv/shopify/shopify-dev-mcp-%.tgz: | $(BIN)/python
	@rm -rf $(@D) && mkdir $(@D)
	-cd $(@D) && npm pack --silent @shopify/dev-mcp@$*

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Stylist needs Python 3.11 or later.")'
	$(PYTHON) -m venv .venv

.venv/.runtime: requirements.txt | $(BIN)/python
	@echo "Installing what Stylist needs. This takes a minute or two, once." >&2
	$(BIN)/python -m pip install --quiet --requirement $<
	@touch $@

.venv/.dev: requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --requirement $<
	@touch $@

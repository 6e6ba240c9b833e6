PYTHON ?= python3
RUN ?= results/latest
# More options for `pdagbench bench`, such as ARGS="--jobs 2".
ARGS ?=

BIN := .venv/bin
INSTALLED := .venv/installed
# mypy cannot follow an editable install, so it reads the package from a folder of links.
LINKS := build/typing/pdagbench
LAYERS := algorithms generators datasets harness plots

.PHONY: install peers dataset bench figures test lint regress baseline speed

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

peers: install
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[peers]"

dataset: install
	$(BIN)/pdagbench generate --suite thesis --out datasets/generated

bench: install
	$(BIN)/pdagbench bench --suite thesis --out $(RUN) $(ARGS)

figures: install
	$(BIN)/pdagbench bench --suite figures --out $(RUN) $(ARGS)
	$(BIN)/pdagbench figures $(RUN) --out plots/out

test: install
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@rm -rf $(LINKS) && mkdir -p $(LINKS)
	@ln -sf $(addprefix ../../../,$(wildcard api/*) $(LAYERS)) $(LINKS)
	cd $(dir $(LINKS)) && ../../$(BIN)/mypy --config-file ../../pyproject.toml -p pdagbench

regress: install
	$(BIN)/pdagbench regress $(if $(BASE),--base "$(BASE)")

baseline: install
	$(BIN)/pdagbench regress --accept

speed: install
	$(BIN)/python tests/speed/table.py

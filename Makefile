PYTHON ?= python3
RUN ?= results/latest
# More options for `pdagbench bench`, such as ARGS="--jobs 2".
ARGS ?=

BIN := .venv/bin
INSTALLED := .venv/installed
# mypy, editors and import-linter cannot follow setuptools' editable hook, so `make install` also
# puts a folder of links on the path, in the shape of the installed package.
LINKS := .venv/src/pdagbench
LINKED := $(filter-out %/__pycache__,$(wildcard api/*)) algorithms generators datasets harness plots
IS_RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 13))' 2>/dev/null
# Making bytecode for all modules takes two thirds of the time. Python makes it for those in use.
PIP_INSTALL := $(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable

.PHONY: install peers dataset bench figures test lint regress baseline speed

# Links that are right stay untouched, since another command may be importing through them.
install: $(INSTALLED)
	@mkdir -p $(LINKS) && cd $(LINKS) && \
	for link in *; do test -e "$$link" || rm -f "$$link"; done && \
	for path in $(LINKED); do test -e "$${path##*/}" || ln -s "../../../$$path" .; done
	@for site in .venv/lib/python*/site-packages; do \
	test -s $$site/pdagbench-links.pth || echo ../../../src > $$site/pdagbench-links.pth; done

# A new environment that cannot be filled is removed, or it would defeat the next PYTHON=.
$(INSTALLED): pyproject.toml constraints.txt
	@echo "Installing into .venv"
	@if test -x $(BIN)/pip && $(BIN)/python $(IS_RECENT); then \
		$(PIP_INSTALL) ".[dev]"; \
	elif $(PYTHON) $(IS_RECENT); then \
		trap 'rm -rf .venv' EXIT; trap 'exit 130' INT TERM; \
		$(PYTHON) -m venv --clear .venv && $(PIP_INSTALL) ".[dev]" && trap - EXIT; \
	else \
		echo "pdagbench needs Python 3.13 or newer, and $(PYTHON) is" \
			"$$(command -v $(PYTHON) >/dev/null && $(PYTHON) --version 2>&1 || echo missing)." >&2; \
		echo "Install one and name it, as in: make $(MAKECMDGOALS) PYTHON=python3.15" >&2; \
		exit 2; \
	fi
	@$(BIN)/python -c "import click, numpy" # or the first answer would wait for their bytecode
	@touch $@

peers: install
	$(PIP_INSTALL) ".[peers]"

dataset: install
	$(BIN)/pdagbench generate --suite thesis --out datasets/generated

bench: install
	$(BIN)/pdagbench bench --suite thesis --out $(RUN) $(ARGS)

figures: install
	$(BIN)/pdagbench bench --suite figures --out $(RUN) $(ARGS)
	$(BIN)/pdagbench figures $(RUN) --out plots/out

test: install
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	cd $(dir $(LINKS)) && ../bin/mypy --config-file ../../pyproject.toml -p pdagbench

regress: install
	$(BIN)/pdagbench regress $(if $(BASE),--base "$(BASE)")

baseline: install
	$(BIN)/pdagbench regress --accept

speed: install
	$(BIN)/python tests/speed/table.py $(ONLY)

# The container has the thesis's limits: 8 GB, no swap, and 6 CPUs if the engine has that many.
DOCKER ?= docker
IMAGE ?= pdagbench
CPUS ?= $(shell $(DOCKER) info --format '{{.NCPU}}' | awk '{ print ($$1 < 6 ? $$1 : 6) }')
DOCKER_USER ?= $(shell id -u):$(shell id -g)
CONTAINED = $(DOCKER) run --rm --init $$(test -t 2 && echo --tty) \
	--memory 8g --memory-swap 8g --cpus $(CPUS) --user $(DOCKER_USER) \
	--volume "$$PWD:/work" $(IMAGE)

.PHONY: docker-image docker-bench docker-figures
docker-bench docker-figures: RUN = results/docker

docker-image:
	$(DOCKER) build $(if $(BASE_IMAGE),--build-arg BASE_IMAGE=$(BASE_IMAGE)) --tag $(IMAGE) .

docker-bench: docker-image
	$(CONTAINED) bench --suite thesis --out $(RUN) $(ARGS)

docker-figures: docker-image
	$(CONTAINED) bench --suite figures --out $(RUN) $(ARGS)
	$(CONTAINED) figures $(RUN) --out plots/out

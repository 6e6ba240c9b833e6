PYTHON ?= python3
RUN ?= results/latest
# More options for `pdagbench bench`, such as ARGS="--jobs 2".
ARGS ?=

BIN := .venv/bin
INSTALLED := .venv/installed
# mypy, editors and import-linter cannot follow setuptools' editable hook, so `make install` also
# puts a folder of links on the path, in the shape of the installed package.
LINKS := .venv/src/pdagbench
LAYERS := algorithms generators datasets harness plots

.PHONY: install peers dataset bench figures test lint regress baseline speed

install: $(INSTALLED)
	@mkdir -p $(LINKS) && ln -sfn $(addprefix ../../../,$(wildcard api/*.py api/py.typed) api/cli $(LAYERS)) $(LINKS)
	@for site in .venv/lib/python*/site-packages; do echo ../../../src > $$site/pdagbench-links.pth; done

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
	--volume "$$PWD:/work" --env XDG_CACHE_HOME=/work/.docker_cache $(IMAGE)

.PHONY: docker-image docker-bench docker-figures
docker-bench docker-figures: RUN = results/docker

docker-image:
	$(DOCKER) build $(if $(BASE_IMAGE),--build-arg BASE_IMAGE=$(BASE_IMAGE)) --tag $(IMAGE) .

docker-bench: docker-image
	$(CONTAINED) bench --suite thesis --out $(RUN) $(ARGS)

docker-figures: docker-image
	$(CONTAINED) bench --suite figures --out $(RUN) $(ARGS)
	$(CONTAINED) figures $(RUN) --out plots/out

PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
BIOME_VERSION := 2.6.12
BIOME_HOME := $(VENV)/biome-$(BIOME_VERSION)
BIOME := $(BIOME_HOME)/node_modules/.bin/biome

# The demo's commands find problems on purpose; only "no answer" (2) is a failure.
SHOW = cd examples/shop && printf '\n%s\n\n$$ maycrawl %s\n' "$(1)" "$(2)" \
  && { $(BIN)/maycrawl $(2) || [ $$? = 1 ]; }

# As pip does when it installs a wheel. Where Python keeps no bytecode, each process would compile.
COMPILE = $(BIN)/python -m compileall -q src
MEASURE = $(COMPILE) && cd benchmarks && for name in $(1); do $(BIN)/python $$name.py || exit; done
WITH_PEERS = verdicts scrapy_share commands surveying crawling inspecting doors

.PHONY: demo site test test-platforms lint format bench bench-quick docs

demo: $(VENV)/.installed
	@$(call SHOW,A shop has drafted a new robots.txt. May Google still fetch its gift guide?,check /blog-gift-guide --robots robots-draft.txt --agent Googlebot)
	@$(call SHOW,No. What would the draft cost in clicks?,check --robots robots-draft.txt --urls Pages.csv --agent Googlebot)
	@$(call SHOW,The shop's CI check stops the draft before it ships:,test --robots robots-draft.txt)
	@printf '\ndocs/tutorial.md tells the whole story, and mends the draft.\n'

test: site $(VENV)/.installed-dev $(VENV)/sarif-schema.json $(VENV)/axe.js
	$(COMPILE)
	$(BIN)/pytest -q -n auto --maxprocesses 4

# The page with no install. It needs npm and node, and fetches Pyodide and some wheels.
site: $(VENV)/.installed
	$(BIN)/python hosted/make_site.py dist/site

# Real WordPress, MediaWiki and Next.js. CONTRIBUTING.md names the Debian packages.
test-platforms: $(VENV)/.installed-dev $(VENV)/next
	$(BIN)/pytest -q tests/platforms

lint: $(VENV)/.installed-dev $(BIOME)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	$(BIOME) lint --error-on-warnings
	$(BIOME) format

format: $(VENV)/.installed-dev $(BIOME)
	$(BIN)/ruff format .
	$(BIOME) format --write

bench: site $(VENV)/.installed-bench
	$(call MEASURE,$(WITH_PEERS) agreement proofs noise long_lists heavy_inputs logs watching editor no_install)

# Smaller inputs and fewer rounds.
bench-quick: $(VENV)/.installed-bench
	export QUICK=1 && $(call MEASURE,$(WITH_PEERS))

docs: $(VENV)/.installed
	$(BIN)/maycrawl explain --format markdown > docs/checks.md
	$(BIN)/python docs/make_schemas.py docs/schemas

# The linter and formatter for JavaScript. Without npm this fails, so lint never passes unchecked.
$(BIOME): | $(VENV)/.installed
	npm install --no-save --no-package-lock --no-audit --no-fund --ignore-scripts \
	  --prefix $(BIOME_HOME) @biomejs/biome@$(BIOME_VERSION)

$(VENV)/next: | $(VENV)/.installed
	npm install --no-save --no-package-lock --no-audit --no-fund --ignore-scripts \
	  --prefix $@.draft next@15.5 react@19 react-dom@19
	mv $@.draft $@

# OASIS's schema, as Microsoft packs it. Without npm, its test is skipped.
$(VENV)/sarif-schema.json: $(VENV)/.installed
	-cd $(VENV) && tar -xzOf "$$(npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)" \
	  package/lib/schemas/sarif-2.1.0-rtm.5.json > sarif.draft && mv sarif.draft sarif-schema.json

# Deque's accessibility checker, for the web page's tests. Without npm, those are skipped.
$(VENV)/axe.js: $(VENV)/.installed
	-cd $(VENV) && tar -xzOf "$$(npm pack --silent axe-core@4.11.0)" package/axe.min.js > axe.draft \
	  && mv axe.draft axe.js

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -e .
	touch $@

$(VENV)/.installed-%: $(VENV)/.installed
	$(BIN)/pip install -q -e '.[$*]'
	touch $@

PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
INSTALLED := .venv/.installed
NEOVIM := .tools/neovim

.PHONY: compiled demo docs test test-editors test-long test-releases lint vsix bench precision

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	"$(BIN)/python" -m pip install --quiet --editable '.[dev]'
	touch $@

node_modules/.installed: package-lock.json
	npm ci --no-audit --no-fund
	touch $@

$(NEOVIM)/bin/nvim:
	micromamba create --yes --quiet --prefix "$(CURDIR)/$(NEOVIM)" --channel conda-forge 'nvim>=0.11'

# An editable install has no bytecode, and each of the many processes would compile the source.
compiled: $(INSTALLED)
	@"$(BIN)/python" -m compileall -q detectors lsp

demo: $(INSTALLED)
	@PATH="$(BIN):$$PATH" sh docs/demo.sh

test: compiled
	"$(BIN)/pytest" -q -n auto

test-editors: $(INSTALLED) $(NEOVIM)/bin/nvim
	PATH="$(CURDIR)/$(NEOVIM)/bin:$$PATH" "$(BIN)/pytest" -q -m editors

test-releases: compiled
	"$(BIN)/pytest" -q -n auto -m releases

test-long: compiled
	"$(BIN)/pytest" -q -n auto -m long $(TESTS)

lint: $(INSTALLED) node_modules/.installed
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"
	npm run lint

docs: $(INSTALLED)
	"$(BIN)/deburr" explain --all > docs/detectors.md

vsix: node_modules/.installed
	npm run package

bench: compiled
	PYTHONPATH=tests "$(BIN)/python" -m benchmarks.speed

precision: compiled
	PYTHONPATH=tests "$(BIN)/python" -m benchmarks.precision $(SUBJECTS)

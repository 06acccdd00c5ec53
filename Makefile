PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
INSTALLED := .venv/.installed
TOOLS := $(CURDIR)/.tools
CONDA := micromamba create --yes --quiet --channel conda-forge --prefix
WINDOWS := $(TOOLS)/windows
WINE := WINEPREFIX="$(WINDOWS)/prefix" WINEDEBUG=-all wine
# Under Wine, Python starts only if its standard streams are pipes.
windows_python = bash -o pipefail -c 'echo | $(WINE) "$(WINDOWS)/python/python.exe" $(1) 2>&1 | cat'
BENCHMARK := PYTHONPATH=tests PATH="$(BIN):$$PATH" "$(BIN)/python" -m benchmarks

.PHONY: chromium compiled demo docs lint tools vsix test test-editors test-long test-releases
.PHONY: test-wine wine
.PHONY: behaviour bench corpora eval jobs llama precision recall safety

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	"$(BIN)/python" -m pip install --quiet --editable '.[dev]'
	touch $@

node_modules/.installed: package-lock.json
	npm ci --no-audit --no-fund
	touch $@

.tools/neovim/bin/nvim:
	$(CONDA) "$(TOOLS)/neovim" 'nvim>=0.11'

.tools/code-server/bin/code-server:
	$(CONDA) "$(TOOLS)/code-server" code-server

.tools/linters/bin/actionlint:
	$(CONDA) "$(TOOLS)/linters" actionlint shellcheck jq

.tools/helix/bin/hx:
	$(CONDA) "$(TOOLS)/helix" helix tmux

.tools/emacs/bin/emacs:
	$(CONDA) "$(TOOLS)/emacs" emacs

.tools/python3.14/bin/python:
	$(CONDA) "$(TOOLS)/python3.14" python=3.14

# pip takes environment markers from the host, so the wheels that only Windows needs are named.
.tools/windows/.installed: $(INSTALLED) | wine
	rm -rf "$(WINDOWS)"
	$(CONDA) "$(WINDOWS)/python" --platform win-64 python=3.11
	"$(BIN)/python" -m pip download --quiet --dest "$(WINDOWS)/wheels" --only-binary :all: \
		--platform win_amd64 --python-version 3.11 '.[dev]' hatchling editables colorama pywin32 tzdata
	x86_64-w64-mingw32-ld --shared --entry 0 -o "$(WINDOWS)/python/bcryptprimitives.dll" \
		tests/support/wine/bcryptprimitives.def
	cp tests/support/wine/sitecustomize.py "$(WINDOWS)/python/Lib/site-packages"
	$(WINE) winecfg -v win10
	$(call windows_python,-m ensurepip)
	$(call windows_python,-m pip install -q --no-index -f .tools/windows/wheels -e ".[dev]")
	touch $@

wine:
	command -v wine >/dev/null && command -v x86_64-w64-mingw32-ld >/dev/null || \
		{ apt-get update -qq && apt-get install -y -qq wine wine64 binutils-mingw-w64-x86-64; }

tools: chromium .tools/neovim/bin/nvim .tools/code-server/bin/code-server .tools/linters/bin/actionlint

chromium:
	command -v chromium >/dev/null || { apt-get update -qq && apt-get install -y -qq chromium; }

# An editable install has no bytecode, and each of the many processes would compile the source.
compiled: $(INSTALLED)
	@"$(BIN)/python" -m compileall -q detectors lsp

demo: $(INSTALLED)
	@PATH="$(BIN):$$PATH" sh docs/demo.sh

test: compiled
	"$(BIN)/pytest" -q -n auto

# code-server comes last on the path, since it has a node of its own.
test-editors: compiled vsix tools
	PATH="$(TOOLS)/neovim/bin:$$PATH:$(TOOLS)/code-server/bin" "$(BIN)/pytest" -q -n 2 -m 'editors or browser'

test-releases: compiled
	"$(BIN)/pytest" -q -n auto -m releases

test-wine: compiled .tools/windows/.installed
	$(call windows_python,-X utf8 -m pytest -q -rs $(or $(TESTS),@tests/windows.txt))

test-long: compiled .tools/python3.14/bin/python .tools/helix/bin/hx .tools/emacs/bin/emacs
	"$(BIN)/pytest" -q -n auto -m long $(TESTS)

lint: $(INSTALLED) node_modules/.installed
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"
	npm run lint

docs: $(INSTALLED)
	"$(BIN)/deburr" explain --all > docs/detectors.md
	"$(BIN)/python" -m deburr.cli.reference > docs/commands.md

vsix: $(INSTALLED) node_modules/.installed
	rm -f vscode-client/dist/*.whl
	"$(BIN)/python" -m pip wheel --quiet --no-deps --wheel-dir vscode-client/dist .
	npm run package

bench: compiled
	$(BENCHMARK).speed $(PARTS)

behaviour: compiled
	$(BENCHMARK).behaviour $(SUBJECTS)

recall: compiled
	$(BENCHMARK).recall $(SUBJECTS)

precision: compiled
	$(BENCHMARK).precision $(SUBJECTS)

safety: compiled
	$(BENCHMARK).safety $(SUBJECTS)

eval: compiled
	$(BENCHMARK).evaluation $(SUBJECTS)

corpora: compiled
	$(BENCHMARK).bad_fixes
	$(BENCHMARK).evaluation --honest $(SUBJECTS)

jobs: compiled
	$(BENCHMARK).jobs

llama: compiled
	$(BENCHMARK).llama $(GGUF)

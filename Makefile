PYTHON ?= python3
BIN := .venv/bin
LESSONS ?= lessons
# Modules whose code Windows never runs.
POSIX_ONLY := run/terminal.py|proving/session.py
# The starter lessons' Debian packages are pinned for Debian 12. Elsewhere some lessons cannot run.
PROVING := --check --fetch --timeout 120 $(shell grep -qs bookworm /etc/os-release && echo --require-all)
# Debian has no actionlint. Unless it is on PATH, it comes from Homebrew, or from conda-forge into this folder.
ACTIONLINT := $(CURDIR)/.cache/actionlint
GECKODRIVER := $(CURDIR)/.cache/geckodriver
WORKFLOWS := .github/workflows/*.yml plugins/hardwon/cli/scaffold/dot-github/workflows/*.yml
QUICK := text safety lessons history curate/importing logs/test_rules.py \
	search/test_causes.py search/test_logs.py cli/test_answers.py docs/test_pages.py test_structure.py
export NO_MKDOCS_2_WARNING := 1

.PHONY: serve site reference quick test test-clients test-builders test-browsers test-wine lint prove prove-sample bench tools lesson-tools

serve: .venv/ready
	$(BIN)/mkdocs serve

site: .venv/ready
	$(BIN)/mkdocs build --strict

reference: .venv/ready
	$(BIN)/python -m scripts.reference

# The fastest tests of the core. None needs a browser, a server or a sandbox.
quick: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/pytest -n auto --quiet $(addprefix tests/,$(QUICK)) --ignore-glob '*/test_limits.py' $(ARGS)

# worksteal gives each worker a long run of files, so few browsers, sites and wheels are set up twice.
test: lint tools
	$(BIN)/hardwon check --strict lessons
	$(BIN)/pytest -n auto --dist worksteal

# MaterialX shares Material's package folder, so these are installed apart and put first on the path.
test-builders: .cache/builders/ready node_modules/.ready tools
	PYTHONPATH="$(CURDIR)/.cache/builders" SITE_BUILDER=properdocs SITE_THEME=materialx \
		$(BIN)/pytest tests/site/test_*.py tests/site/portability/test_builders.py $(ARGS)

test-browsers: .venv/browsers-ready
	@scripts/ensure-tool firefox-esr "" firefox-esr firefox
	@scripts/ensure-tool webkit2gtk-driver "" WebKitWebDriver
	@scripts/ensure-tool xvfb "" xvfb-run
	@scripts/ensure-tool xauth "" xauth
	@CONDA_PREFIX_DIR="$(GECKODRIVER)" scripts/ensure-tool "" geckodriver geckodriver "$(GECKODRIVER)/bin/geckodriver"
	PATH="$$PATH:$(GECKODRIVER)/bin" xvfb-run -a $(BIN)/pytest tests/site/portability/test_browsers.py $(ARGS)

# Real assistants against a scripted model, in a network that has only loopback.
test-clients: .venv/ready .cache/clients/ready
	@scripts/ensure-tool bubblewrap "" bwrap
	@scripts/ensure-tool build-essential "" gcc
	bwrap --dev-bind / / --unshare-net --unshare-pid --proc /proc --die-with-parent $(BIN)/pytest checks/clients $(ARGS)

test-wine: .venv/ready
	@scripts/ensure-tool wine64 "" /usr/lib/wine/wine64 wine64
	@scripts/ensure-tool wine "" wine
	@scripts/ensure-tool "" micromamba micromamba
	$(BIN)/pytest checks/wine $(ARGS)

lint: .venv/ready node_modules/.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32 --follow-imports silent --exclude '$(POSIX_ONLY)'
	$(BIN)/lint-imports
	node_modules/.bin/tsc
	@CONDA_PREFIX_DIR="$(ACTIONLINT)" scripts/ensure-tool "" actionlint actionlint "$(ACTIONLINT)/bin/actionlint"
	PATH="$$PATH:$(ACTIONLINT)/bin" actionlint -shellcheck= -pyflakes= $(WORKFLOWS)

prove: .venv/ready lesson-tools
	$(BIN)/hardwon prove $(PROVING)

prove-sample: .venv/ready lesson-tools
	$(BIN)/python -m scripts.prove_sample $(PROVING)

bench: .venv/bench-ready
	@scripts/ensure-tool chromium chromium "$${CHROMIUM:-chromium}" google-chrome chromium-browser
	@$(BIN)/python -m benchmarks "$(LESSONS)" $(ARGS)

# What the starter lessons' reproductions run, besides the packages that they pin.
lesson-tools:
	@scripts/ensure-tool bubblewrap "" bwrap
	@scripts/ensure-tool git git git
	@scripts/ensure-tool "" micromamba micromamba
	@scripts/ensure-tool redis-server redis redis-server
	@scripts/ensure-tool build-essential "" gcc
	@scripts/ensure-tool bzip2 bzip2 bzip2
	@scripts/ensure-tool cmake cmake cmake
	@scripts/ensure-tool curl curl curl
	@scripts/ensure-tool default-jdk-headless openjdk javac
	@scripts/ensure-tool dpkg-dev dpkg dpkg-scanpackages
	@scripts/ensure-tool file "" file
	@scripts/ensure-tool gnupg gnupg gpg-agent
	@scripts/ensure-tool npm node npm
	@scripts/ensure-tool openssh-server "" /usr/sbin/sshd
	@scripts/ensure-tool openssl openssl openssl
	@scripts/ensure-tool postgresql "" /usr/lib/postgresql/*/bin/initdb
	@scripts/ensure-tool python3-pip "" /usr/bin/pip3
	@scripts/ensure-tool python3-venv "" /usr/share/doc/python3-venv
	@scripts/ensure-tool sqlite3 sqlite sqlite3
	@scripts/ensure-tool yamllint yamllint yamllint
	@scripts/ensure-tool zsh zsh zsh

tools:
	@scripts/ensure-tool git git git
	@scripts/ensure-tool bubblewrap "" bwrap
	@scripts/ensure-tool chromium chromium "$${CHROMIUM:-chromium}" google-chrome chromium-browser
	@scripts/ensure-tool redis-server redis redis-server
	@scripts/ensure-tool fish fish fish
	@scripts/ensure-tool tmux tmux tmux
	@scripts/ensure-tool zsh zsh zsh

.venv/ready: pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements-dev.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

.venv/bench-ready: .venv/ready benchmarks/requirements.txt
	$(BIN)/python -m pip install --quiet --requirement benchmarks/requirements.txt
	touch $@

.venv/browsers-ready: .venv/ready tests/site/portability/browsers.txt
	$(BIN)/python -m pip install --quiet --constraint requirements-dev.txt --requirement tests/site/portability/browsers.txt
	touch $@

.cache/builders/ready: .venv/ready tests/site/portability/builders.txt
	rm -rf $(@D)
	$(BIN)/python -m pip install --quiet --no-deps --target $(@D) --requirement tests/site/portability/builders.txt
	touch $@

.cache/clients/ready: checks/clients/package.json
	@scripts/ensure-tool npm node npm
	mkdir -p $(@D)
	cp $< $(@D)
	npm install --prefix $(@D) --no-audit --no-fund
	touch $@

node_modules/.ready: package.json
	@scripts/ensure-tool npm node npm
	npm install --no-audit --no-fund
	touch $@

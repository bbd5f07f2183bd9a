# Build and check the book. Every target first installs what it needs into .venv.
PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

# A stamp is written only when its step has finished, so an interrupted install resumes.
ENVIRONMENT := .venv/.created
PACKAGES := .venv/.packages
TOOLCHAIN := .venv/.toolchain
COMMAND := .venv/.command
INSTALL_PROJECT := $(BIN)/python -m pip install -qq --no-deps --no-build-isolation --editable .
# tests/conftest.py groups and orders the tests. Idle threads of BLAS would spin on the other cores.
SIDE_BY_SIDE := OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --dist loadgroup --no-loadscope-reorder

.NOTPARALLEL:
.PHONY: bench book page shots preview pdf publish test test-site test-pdf lint setup lock clean

book: $(TOOLCHAIN)
	@echo "==> Running every experiment and rendering the book"
	@rm -rf _book.next generated
	@BOOK_WITH_PDF=$(IS_PUBLISHING) $(BIN)/quarto render --to html --output-dir _book.next
	@rm -rf _book && mv _book.next _book
	@echo "==> Done: open _book/index.html"

# The site and the PDF that it links to, from one run of the experiments.
IS_PUBLISHING := $(filter publish,$(MAKECMDGOALS))
publish: book pdf
	@cp _book.pdf/*.pdf _book/

pdf: $(TOOLCHAIN)
	@echo "==> Typesetting the PDF"
	@BOOK_REUSE=$(IS_PUBLISHING) $(BIN)/quarto render --profile pdf --to typst --output-dir _book.pdf

page: $(TOOLCHAIN)
	@test -f "$(PAGE)" || { echo "Name a page: make page PAGE=chapters/03-bagging.qmd"; exit 2; }
	@BOOK_REUSE=1 $(BIN)/quarto render $(PAGE) --to html --output-dir _book.page

shots: $(TOOLCHAIN)
	@$(BIN)/python -m tools.checking.screenshots $(PAGE) $(if $(VIEWS),--views $(VIEWS))

preview: $(TOOLCHAIN)
	@BOOK_REUSE=1 $(BIN)/quarto preview --to html --output-dir _book.page

# EVERYTHING=1 adds the tests of the built site and PDF, which then share each experiment's run.
test: $(TOOLCHAIN)
	@echo "==> Running the tests"
	@$(SIDE_BY_SIDE) $(if $(EVERYTHING),-m "")

# The ledger and the figures' data. EXPERIMENTS narrows these, test-installed, test-portable
# and test-versions.
.PHONY: check check-wider accept mutate test-installed test-portable test-rebuild test-versions

check: $(COMMAND)
	@$(BIN)/ensembles check $(EXPERIMENTS)

check-wider: $(COMMAND)
	@$(BIN)/ensembles check --wider $(EXPERIMENTS)

accept: $(COMMAND)
	@$(BIN)/ensembles accept $(EXPERIMENTS)
	@$(BIN)/python -m tools.checking.figure_data $(EXPERIMENTS)
	@$(if $(EXPERIMENTS),,$(BIN)/python -m tools.rendering.example_report --accept)

mutate: $(TOOLCHAIN)
	@$(BIN)/pytest -v --tb=short tests/sweeps/test_mutations.py

test-installed test-portable test-rebuild test-versions: test-%: $(TOOLCHAIN)
	@$(BIN)/pytest -v --tb=short tests/sweeps/test_$*.py

.PHONY: test-shap
test-shap: $(TOOLCHAIN)
	@$(BIN)/pytest -v --tb=short tests/sweeps/test_shap.py

test-site: book
	@echo "==> Testing the build and the built site"
	@$(SIDE_BY_SIDE) -m site

test-pdf: pdf _book
	@echo "==> Comparing the PDF with the site in _book"
	@$(BIN)/pytest -m pdf tests/site

_book:
	@$(MAKE) book

lint: $(TOOLCHAIN)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/python -m tools.checking.lint_cells
	$(BIN)/python -m tools.checking.typed_numbers
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	.venv/conda/bin/actionlint .github/workflows/*.yml

# The peers get an environment of their own, on top of the same locked packages.
# Those with no build for our Python get another.
OLDER_PYTHON ?= 3.12
bench: .venv-bench/.packages .venv-older-peers/.packages $(TOOLCHAIN)
	.venv-bench/bin/python -m benchmarks.peers
	.venv-bench/bin/python -m benchmarks.scaling
	.venv-bench/bin/python -m benchmarks.inputs
	.venv-bench/bin/python -m benchmarks.functions
	.venv-bench/bin/python -m benchmarks.shapley
	.venv-bench/bin/python -m benchmarks.categories
	.venv-bench/bin/python -m benchmarks.effects
	.venv-bench/bin/python -m benchmarks.selecting
	.venv-bench/bin/python -m benchmarks.believable
	$(BIN)/python -m benchmarks.reports

.venv-bench/.packages: benchmarks/peers.txt requirements.lock
	@echo "==> Installing the peers into .venv-bench"
	@$(PYTHON) -m venv --clear .venv-bench
	@.venv-bench/bin/python -m pip install -qq --require-hashes -r requirements.lock
	@.venv-bench/bin/python -m pip install -qq -r benchmarks/peers.txt
	@touch $@

.venv-older-peers/.packages: benchmarks/older-peers.txt | $(PACKAGES)
	@echo "==> Installing the peers that need Python $(OLDER_PYTHON) into .venv-older-peers"
	@$(BIN)/uv venv --quiet --clear --python $(OLDER_PYTHON) .venv-older-peers
	@$(BIN)/uv pip install --quiet --python .venv-older-peers -r benchmarks/older-peers.txt
	@touch $@

setup: $(TOOLCHAIN) $(COMMAND)

lock: $(PACKAGES)
	$(BIN)/uv pip compile pyproject.toml --all-extras --group site --group site-checks --quiet \
		--universal --upgrade --generate-hashes --no-header -o requirements.lock

clean:
	rm -rf _book _book.* .quarto generated

$(ENVIRONMENT):
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 15) or sys.exit("Python 3.15 or later is needed: make PYTHON=python3.15")'
	@echo "==> Creating .venv"
	@$(PYTHON) -m venv --clear .venv
	@touch $@

$(PACKAGES): requirements.lock $(ENVIRONMENT)
	@echo "==> Installing the locked Python packages"
	@$(BIN)/python -m pip install -qq --require-hashes -r requirements.lock
	@$(INSTALL_PROJECT)
	@touch $@ $(COMMAND)

# The installed `ensembles` script names its entry point, so it must follow pyproject.toml.
$(COMMAND): pyproject.toml | $(PACKAGES)
	@$(INSTALL_PROJECT)
	@touch $@

$(TOOLCHAIN): tools/install.py ensembles/publishing/toolchain.py $(PACKAGES)
	@echo "==> Installing Quarto, KaTeX and actionlint from conda-forge, and MiniSearch from npm"
	@$(BIN)/python -m tools.install
	@touch $@

PYTHON ?= python3
BIN := .venv/bin
SKSURV := scikit-survival==0.28.0

.PHONY: run test lint requirements wheels

run: .venv/base-installed
	$(BIN)/oncurve serve

test: .venv/all-installed
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: .venv/all-installed node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/oxlint --deny-warnings assets

requirements: .venv/all-installed
	$(BIN)/uv pip compile pyproject.toml --extra train --universal --python-version 3.11 \
		--no-annotate --custom-compile-command "make requirements" --output-file requirements.txt
	# Which GPU libraries torch needs, if any, depends on its build.
	sed -i -E '/^(nvidia-|cuda-|triton)/d' requirements.txt

# Whether each system can install without a compiler. Packages in PURE_PYTHON have no wheel but need none.
PURE_PYTHON := autograd-gamma feather-format
RESOLVE = MACOSX_DEPLOYMENT_TARGET=14.0 $(BIN)/uv pip compile --quiet --only-binary :all: \
	$(PURE_PYTHON:%=--no-binary %) --python-platform $$system --python-version $$python
wheels: .venv/all-installed
	for system in x86_64-manylinux_2_28 aarch64-apple-darwin x86_64-pc-windows-msvc; do \
		for python in 3.11 3.12 3.13; do \
			echo "$$system, Python $$python"; \
			echo $(SKSURV) | $(RESOLVE) --no-deps - >/dev/null || exit 1; \
			$(RESOLVE) requirements.txt pyproject.toml \
				--extra train --extra postgres --extra cluster >/dev/null || exit 1; \
		done; \
	done

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/base-installed: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --constraint requirements.txt --editable .
	touch $@

.venv/all-installed: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --constraint requirements.txt --editable ".[train,postgres,cluster,dev]"
	# On some systems the train extra leaves this out. docs/training.md says why.
	$(BIN)/python -m pip install --no-deps $(SKSURV)
	touch $@ .venv/base-installed

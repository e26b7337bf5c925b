# Every target sets up what it needs in .venv.
PYTHON ?= python3
DATA ?= ../shared/data
BIN := .venv/bin
KERNELS := $(wildcard graphcut_cli/kernels/*.py graphcut_cli/kernels/*.pxd)
BENCHMARKS ?= photos segmenters objects held_out steadiness pretrained cuts shapes flows formats contraction clusters spectral weak_points points groups batches matting crowds likeness instances data_sets tables page everything

.PHONY: demo test test-checked test-lowest test-pretrained test-page test-data lint docs bench fit clean

demo: .venv/built
	$(BIN)/graphcut ncut images/astronaut.jpg --overlay out/segments.png -o out/labels.png
	@echo "Open out/segments.png. The command is $(BIN)/graphcut."

test: .venv/built .venv/with-test
	$(BIN)/pytest -q

# A wheel that is built from the sdist, with kernels that check every index.
build/wheel: .venv/with-test setup.py $(shell find graphcut_cli -name '*.py' -o -name '*.pxd' -o -name '*.json' -o -path '*/static/*')
	rm -rf $@ && mkdir -p build
	GRAPHCUT_CHECKED=1 $(BIN)/python -m build --outdir $@ >$@.log 2>&1 || { cat $@.log; rm -rf $@; exit 1; }

# The tests again, on that wheel, in a new environment outside the checkout, as a user's would be.
test-checked test-lowest: build/wheel
	set -e; place=$$(mktemp -d); trap 'rm -rf "$$place"' EXIT; \
	$(PYTHON) -m venv "$$place/env"; \
	"$$place/env/bin/pip" install -q --disable-pip-version-check "$$(ls build/wheel/*.whl)[test]" $(PINS); \
	cd "$$place"; env/bin/pytest -q "$(CURDIR)/tests"

# With each dependency at the lowest version that pyproject.toml allows.
test-lowest: PINS = $$($(BIN)/python -c 'import tomllib; project = tomllib.load(open("pyproject.toml", "rb"))["project"]; \
	print(*project["dependencies"], *project["optional-dependencies"]["test"])' | sed 's/>=/==/g')

# The tests that need the real networks, which the first run downloads.
test-pretrained: .venv/built .venv/with-test .venv/with-pretrained .venv/with-oracle
	$(BIN)/pytest -q tests/pretrained/check_*.py

# The marking page in a real browser, which must be on the PATH as chromium.
test-page: .venv/built .venv/with-test .venv/with-browser
	$(BIN)/pytest -q tests/page/check_*.py

# The tests on public graphs and images, which the repository does not hold.
test-data: .venv/built .venv/with-test
	$(BIN)/pytest -q tests/public_data.py tests/public_quality.py --data "$(DATA)"

lint: .venv/with-lint .venv/with-test .venv/with-pretrained
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/built .venv/with-pretrained .venv/with-browser
	$(BIN)/python -m docs.write_commands
	$(BIN)/python -m docs.write_pictures

bench: .venv/built .venv/with-bench .venv/with-pretrained .venv/with-oracle .venv/with-browser
	$(BIN)/python -m benchmarks "$(DATA)" $(BENCHMARKS)

fit: .venv/built .venv/with-bench .venv/with-pretrained
	$(BIN)/python -m training.fit_affinities "$(DATA)"
	$(BIN)/python -m training.fit_objects "$(DATA)"
	$(BIN)/python -m training.fit_confidence "$(DATA)"
	$(BIN)/python -m training.fit_instances "$(DATA)"
	$(BIN)/python -m training.fit_shapes "$(DATA)"
	$(BIN)/python -m training.fit_affinities "$(DATA)" --pretrained
	$(BIN)/python -m training.fit_matting "$(DATA)"
	$(BIN)/python -m training.fit_gaps

clean:
	rm -rf .venv build out *.egg-info graphcut_cli/kernels/*.so

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "graphcut needs Python 3.11 or newer: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/built: pyproject.toml setup.py $(KERNELS) | $(BIN)/pip
	$(BIN)/pip install -q --disable-pip-version-check -e .
	$(BIN)/python -m compileall -q graphcut_cli
	touch $@

# An extra's packages, without building the kernels again.
.venv/with-%: pyproject.toml | .venv/built
	$(BIN)/python -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["optional-dependencies"]["$*"], sep="\n")' > $@.txt
	$(BIN)/pip install -q --disable-pip-version-check -r $@.txt
	touch $@

PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed

ifneq ($(wildcard ../shared/data),)
export ECB_DATA ?= $(abspath ../shared/data)
endif

.PHONY: run test lint pytest tables figures report bench api

run: $(READY)
	$(BIN)/ecb-bench experiment=inductive algo=ecb $(ARGS)

test: $(READY)
	$(MAKE) --no-print-directory -j2 lint pytest

lint: $(READY)
	$(BIN)/ruff check ecb tests scripts
	$(BIN)/ruff format --check ecb tests scripts
	$(BIN)/mypy

# Two test processes fill two cores, so their libraries get one thread unless a test asks for more.
# Many tests start a command, which finds its modules compiled even where Python may not write them.
pytest: $(READY)
	$(BIN)/python -m compileall -q ecb
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist worksteal

# The package ships a copy of the records. A link would not survive a clone on Windows.
tables figures report: $(READY)
	$(BIN)/ecb-bench experiment=$@ output=results/local/paper publish=results $(ARGS)
	cp results/records.csv.gz ecb/reference/records.csv.gz

report: tables figures

bench: $(READY)
	$(BIN)/uv pip install --quiet --python $(BIN)/python --editable ".[peers]"
	$(BIN)/python -m scripts.benchmark $(ARGS)

api: $(READY)
	$(BIN)/python -m scripts.api

$(READY): pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable ".[dev]"
	touch $@

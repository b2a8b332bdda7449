PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed

ifneq ($(wildcard ../shared/data),)
export ECB_DATA ?= $(abspath ../shared/data)
endif

.PHONY: run test tables figures report bench api

run: $(READY)
	$(BIN)/ecb-bench experiment=inductive algo=ecb $(ARGS)

# Two test processes fill two cores, so their libraries get one thread unless a test asks for more.
test: $(READY)
	$(BIN)/ruff check ecb tests scripts
	$(BIN)/ruff format --check ecb tests scripts
	$(BIN)/mypy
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

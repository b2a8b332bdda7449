import pytest

from ecb.bench.experiments import load_experiments
from ecb.bench.plan import Planner, Request
from ecb.methods.specs import read_spec


@pytest.fixture
def plan():
    """Plans a shipped experiment, narrowed to one method, on a small set that packages supply."""

    def planned(algo, experiment="inductive", dataset="haberman", tuning=None, seed=0, **changes):
        algo = algo if isinstance(algo, dict) else {"source": algo}
        planner = Planner(Request({"source": dataset}, algo, tuning, seed=seed))
        changes = {"splits": 2} | ({"labels": 0.2} if experiment == "inductive" else {}) | changes
        return planner.plan(load_experiments(read_spec("experiment", experiment) | changes)[0])

    return planned

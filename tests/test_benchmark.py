import numpy as np
import pandas as pd
from numpy.testing import assert_array_equal

from ecb import ECBClassifier
from ecb.errors import MissingDataError
from scripts import benchmark
from scripts import benchmark_cases as cases


def test_a_peer_gets_the_very_rows_that_ecb_draws():
    X, truth = cases.mixture(4000, 18)
    y = cases.hide_labels(truth, 20)
    model = ECBClassifier(n_estimators=2, random_state=cases.SEED).fit(X, y)

    class Peer:
        def fit(self, rows, labels):
            self.rows = rows
            return self

        def predict(self, rows):
            return model.frame_.lift(self.rows)

    sample = cases.from_sample(Peer(), X, y)
    assert len(sample) == 3020
    assert_array_equal(np.isin(model.ensemble_.centers[:, 0], sample[:, 0]), True)


def test_a_run_keeps_other_rows_and_names_a_missing_set(tmp_path, monkeypatch, capsys):
    def missing():
        raise MissingDataError("it is not here")

    monkeypatch.setitem(benchmark.EVERY_CASE, "100k", cases.generated(500, 18, *cases.QUICK))
    monkeypatch.setitem(benchmark.EVERY_CASE, "covtype", cases.Case("Covtype", missing, cases.QUICK))
    earlier = {"case": "100k", "fitted on": cases.LABELS, "note": "stopped at 60 s"}
    benchmark.merge([earlier | {"method": name} for name in ("SVM", "forest")], tmp_path / "runs.csv")
    benchmark.main(["covtype", "100k", "--method", "SVM", "--output", str(tmp_path)])

    runs = pd.read_csv(tmp_path / "runs.csv", index_col="method")
    assert list(runs.index) == ["SVM", "forest"]
    assert 0 < runs.loc["SVM", "error %"] < 45
    assert "| forest | stopped at 60 s |" in (tmp_path / "tables.md").read_text(encoding="utf-8")
    assert (tmp_path / "error_against_time.png").exists()
    assert "Skipped covtype: it is not here" in capsys.readouterr().out

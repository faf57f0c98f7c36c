"""The examples, as scripts with a shorter fit. All three are the same model."""

import pyomo.environ as pyo
import pytest

from commitment_pyomo import commitment
from helpers import PROJECT


@pytest.mark.parametrize("layer", ["pyomo", "pulp", "linopy"])
def test_an_example_records_fits_and_solves(layer, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    code = (PROJECT / f"examples/commitment_{layer}.py").read_text()
    code = code.replace('"1m"', '"10s", cores=1').replace("range(20)", "range(12)")
    exec(code, {"__name__": "__main__"})
    status, objective = capsys.readouterr().out.split()[-2:]
    pyo.SolverFactory("highs").solve(reference := commitment(20))
    assert (status, float(objective)) == ("optimal", pytest.approx(pyo.value(reference.cost), 1e-3))
    assert len(list(tmp_path.glob("past/*.sol"))) == 12

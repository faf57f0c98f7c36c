import json

import pytest

from helpers import SHARED, shared_table
from mipguide.cli import main
from mipguide.solvers import registry
from mipguide.solvers.files import read_problem

EXPECTED = [
    pytest.param(SHARED / folder / row["file"], row, id=row["file"])
    for folder in ("formats", "dialects")
    for row in shared_table(f"{folder}/expected.csv")
]


@pytest.mark.parametrize("solver", registry.names())
@pytest.mark.parametrize(("path", "row"), EXPECTED)
def test_other_tools_files_are_solved_rightly_or_refused(path, row, solver, capfd):
    code = main(["solve", str(path), "--solver", solver, "--json"])
    out, err = capfd.readouterr()
    if code == 2:
        assert row["rule"] in ("refuse", "or_refuse") or "licence that is too small" in err
        assert row["file"] in err
        return
    result = json.loads(out)
    if (row["rule"], result["status"]) == ("or_error", "error"):
        return
    assert result["status"] == row["status"]
    if row["objective"]:
        close = {"abs": 5e-3} if row["rule"] == "or_error" else {"rel": 1e-6, "abs": 1e-5}
        assert result["objective"] == pytest.approx(float(row["objective"]), **close)


@pytest.mark.parametrize("row", shared_table("instances/index.csv"), ids=lambda row: row["file"])
def test_every_real_instance_is_read_at_its_listed_size(row):
    problem = read_problem(SHARED / "instances" / row["file"])
    size = problem.rows, problem.columns, problem.matrix.nnz
    assert size == (int(row["rows"]), int(row["cols"]), int(row["nnz"]))


@pytest.mark.parametrize("past", sorted(SHARED.glob("series/*/past")), ids=lambda p: p.parent.name)
def test_a_past_solution_fits_its_instance_as_read(past):
    path = min(past.glob("*.sol"))
    problem = read_problem(path.with_suffix(".mps.gz"))
    x = problem.cost * 0
    for name, value, *_ in map(str.split, path.read_text().splitlines()):
        if name in problem.position:
            x[problem.position[name]] = float(value)
    assert problem.violation(x) < 1e-5

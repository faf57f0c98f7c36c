import gzip
import json

import numpy as np
import pyscipopt
import pytest

from helpers import SHARED, make_problem, shared_table
from mipguide.cli import main
from mipguide.errors import InputError
from mipguide.solvers import files, registry, solve
from mipguide.solvers.files import read_problem, write_problem

MPS = """NAME demo
OBJSENSE
    MAX
ROWS
 N obj
 L cap
COLUMNS
    MARKER 'MARKER' 'INTORG'
    n obj 3 cap 2
    MARKER 'MARKER' 'INTEND'
    f obj -1 cap 1
RHS
    rhs cap 9 obj -10
RANGES
    rng cap 4
BOUNDS
 UP bnd n 7
 FR bnd f
ENDATA
"""
LP = """Maximize
 obj: 3 n - f + 10
Subject To
 cap: 2 n + f <= 9
 low: 2 n + f >= 5
Bounds
 n <= 7
 f free
General
 n
End
"""


@pytest.mark.parametrize("name", ["a.mps", "a.lp", "a.mps.gz", "a.lp.gz", "é {b}.v2.MPS.GZ"])
@pytest.mark.parametrize(("newline", "mark"), [("\n", ""), ("\r\n", "\ufeff")])
def test_sense_offset_range_free_and_general_integer_survive(tmp_path, name, newline, mark):
    text = (mark + (LP if ".lp" in name else MPS).replace("\n", newline)).encode()
    (tmp_path / name).write_bytes(gzip.compress(text) if "gz" in name.lower() else text)
    problem = read_problem(tmp_path / name)
    run = solve(problem)
    assert dict(zip(problem.names, run.solution, strict=True)) == pytest.approx({"n": 7, "f": -9})
    assert run.objective == pytest.approx(40)


def mps_with(section):
    return MPS.replace("ENDATA", f"{section}\nENDATA")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.mps", mps_with("SOS\n S1 SOS s1 1\n    n 1\n    f 2"), "SOS"),
        ("a.lp", LP.replace("End", "SOS\n s: S1:: n:1 f:2\nEnd"), "SOS"),
        ("a.mps", mps_with("INDICATORS\n IF cap n 1"), "INDICATOR|indicator"),
        ("a.lp", LP.replace("low:", "low: b = 1 ->"), "indicator"),
        ("a.mps", mps_with("QUADOBJ\n    f f -2"), "quadratic"),
        ("a.mps", mps_with("QCMATRIX cap\n    f f 2"), "Quadratic"),
        ("a.lp", LP.replace("low: 2 n", "low: [ n ^ 2 ]"), "quadratic"),
        ("a.mps", MPS.replace(" FR bnd f", " SC bnd f 4"), "semi-continuous"),
        ("a.mps", MPS.replace("RHS\n", "    f obj 1\nRHS\n"), "duplicate"),
        ("a.mps", MPS + MPS, "after ENDATA"),
        ("a.mps", MPS + "NAME demo\nQUADOBJ\n    f f -2\nENDATA\n", "after ENDATA"),
        ("a.mps", MPS + "BOUNDS\r\n UP bnd f 1\r\n", "after ENDATA"),
        ("a.mps", MPS.replace("rhs cap", "rhs cup"), "cup"),
        ("a.mps", MPS[: MPS.index("BOUNDS")], "cut off"),
        ("a.lp", LP[: LP.index("General")], "cut off"),
        ("a.mps", "", "empty"),
        ("a.mps.gz", MPS, "gzip"),
        ("a.txt", MPS, "not an .mps"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_what_cannot_be_carried_is_refused_by_name(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=f"{name}: .*({cause})") as error:
        read_problem(tmp_path / name)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    "tail", ["IMPORTANCES\nn 2\nrhs1 1\n", "* a comment\n", "\n\nSaved on Monday\n"]
)
def test_text_after_endata_that_is_no_part_of_a_model_changes_nothing(tmp_path, tail):
    (tmp_path / "a.mps").write_text(MPS)
    (tmp_path / "b.mps").write_text(MPS + tail)
    assert read_problem(tmp_path / "b.mps").digest == read_problem(tmp_path / "a.mps").digest


def test_a_cut_off_or_oversized_archive_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "a.mps.gz"
    path.write_bytes(gzip.compress(MPS.encode())[:-12])
    with pytest.raises(InputError, match="ended before"):
        read_problem(path)
    path.write_bytes(gzip.compress(MPS.encode()))
    monkeypatch.setattr(files, "MAX_BYTES", 100)
    monkeypatch.setattr(files, "CHUNKS_BEFORE_MEASURING", 0)
    with pytest.raises(InputError, match="over the limit"):
        read_problem(path)


def test_scips_own_reader_agrees_with_what_is_written(tmp_path):
    problem = make_problem(
        [3, -1, 2],
        [[2, 1, 1], [1, 0, 1]],
        [5, -np.inf],
        [9, 30],
        lower=[0, -np.inf, 0],
        upper=[np.inf, np.inf, 1],
        integer=[True, False, True],
        maximise=True,
        offset=10,
    )
    write_problem(problem, tmp_path / "a.mps")
    model = pyscipopt.Model()
    model.hideOutput()
    model.readProblem(str(tmp_path / "a.mps"))
    model.optimize()
    assert model.getObjVal() == pytest.approx(155)
    assert read_problem(tmp_path / "a.mps").digest == problem.digest


def test_repeated_coefficients_add_up(tmp_path):
    (tmp_path / "a.mps").write_text(MPS.replace("RHS\n", "    f cap 0.25\nRHS\n"))
    assert read_problem(tmp_path / "a.mps").matrix.toarray().tolist() == [[2, 1.25]]


@pytest.mark.parametrize("solver", registry.names())
@pytest.mark.parametrize("row", shared_table("formats/expected.csv"), ids=lambda row: row["file"])
def test_other_tools_files_are_solved_rightly_or_refused(row, solver, capfd):
    code = main(["solve", str(SHARED / "formats" / row["file"]), "--solver", solver, "--json"])
    out, err = capfd.readouterr()
    if code == 2:
        assert row["rule"] == "or_refuse" or "licence that is too small" in err
        assert row["file"] in err
        return
    result = json.loads(out)
    assert result["status"] == row["status"]
    if row["objective"]:
        assert result["objective"] == pytest.approx(float(row["objective"]), rel=1e-6, abs=1e-5)


@pytest.mark.parametrize("row", shared_table("instances/index.csv"), ids=lambda row: row["file"])
def test_every_real_instance_is_read_at_its_listed_size(row):
    problem = read_problem(SHARED / "instances" / row["file"])
    size = problem.rows, problem.columns, problem.matrix.nnz
    assert size == (int(row["rows"]), int(row["cols"]), int(row["nnz"]))

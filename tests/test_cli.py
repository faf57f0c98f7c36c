import json

import numpy as np
import pytest

from helpers import brute_force
from mipguide.cli import main
from mipguide.solvers.files import read_problem


def generate(folder, *arguments):
    return main(["generate", "mis", "--out", str(folder), *arguments])


@pytest.mark.parametrize("solver", ["SCIP", "highs", "gurobi", "cbc"])
def test_generated_files_solve_to_json_and_named_solutions(tmp_path, capfd, solver):
    assert generate(tmp_path, "--count", "2", "--set", "nodes=12", "--set", "degree=2") == 0
    files = sorted(tmp_path.glob("*.mps"))
    capfd.readouterr()
    options = ["--json", "--solver", solver, "--solutions", str(tmp_path / "out")]
    assert main(["solve", *map(str, files), *options]) == 0
    for path, line in zip(files, capfd.readouterr().out.splitlines(), strict=True):
        problem, result = read_problem(path), json.loads(line)
        keys = "instance status objective bound nodes seconds overhead_seconds guided"
        keys += " solver gap incumbents"
        assert list(result) == keys.split()
        assert result["objective"] == pytest.approx(brute_force(problem))
        text = (tmp_path / "out" / f"{path.stem}.sol").read_text()
        values = dict(line.split() for line in text.splitlines())
        x = np.array([float(values[name]) for name in problem.names])
        assert x.sum() == pytest.approx(result["objective"])


def test_several_files_end_with_their_total_time(tmp_path, capsys):
    generate(tmp_path, "--count", "3", "--set", "nodes=40")
    capsys.readouterr()
    assert main(["solve", *map(str, tmp_path.iterdir())]) == 0
    out, err = capsys.readouterr()
    assert err.startswith("3 files in ")
    each = [float(line.split()[-2]) for line in out.splitlines()]
    assert float(err.split()[-2]) == pytest.approx(sum(each), abs=0.021)


def test_other_parameters_overwrite_no_earlier_instance(tmp_path):
    for nodes in (10, 11, 11):
        generate(tmp_path, "--set", f"nodes={nodes}")
    assert len(list(tmp_path.iterdir())) == 2


def test_a_bad_file_is_named_and_the_rest_are_solved(tmp_path, capsys):
    (tmp_path / "a.lp").write_text("min\n x\nst\n x >= 2\nend\n")
    assert main(["solve", str(tmp_path / "absent.lp"), str(tmp_path / "a.lp")]) == 2
    out, err = capsys.readouterr()
    assert "optimal, objective 2" in out
    assert err == f"mipguide: {tmp_path / 'absent.lp'}: No such file or directory\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("generate tsp --out x", "unknown family 'tsp'"),
        ("generate mis --out x --set node=4", "did you mean 'nodes'"),
        ("generate mis --out x --set nodes", "KEY=VALUE"),
        ("generate mis --out x --set nodes=many", "valid integer"),
        ("generate mis --out file/x", "cannot write"),
        ("solve a/x.mps b/x.lp.gz --solutions out", "would both be solved into"),
    ],
)
def test_bad_arguments_exit_2(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    assert main(arguments.split()) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("today", ["min\n x\nst\n x >= 2\n x <= 1\nend\n", "cut off"])
def test_yesterdays_solution_never_stands_for_today(tmp_path, today):
    command = ["solve", str(tmp_path / "a.lp"), "--solutions", str(tmp_path)]
    (tmp_path / "a.lp").write_text("min\n x\nst\n x >= 2\nend\n")
    main(command)
    yesterday = (tmp_path / "a.sol").read_text()
    (tmp_path / "a.lp").write_text(today)
    main(command)
    assert not (tmp_path / "a.sol").exists()
    assert (tmp_path / "a.sol.old").read_text() == yesterday

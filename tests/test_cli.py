import json
import os
import re
import subprocess
import sys
import termios
from contextlib import suppress

import numpy as np
import pytest

from helpers import PROJECT, brute_force
from mipguide.cli import main
from mipguide.cli.arguments import parser
from mipguide.solvers.files import read_problem
from mipguide.solvers.solution_formats import read_solution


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


def test_a_folder_is_solved_side_by_side_in_order_and_recorded(tmp_path, capsys):
    generate(today := tmp_path / "today", "--count", "3", "--set", "nodes=12", "--set", "degree=2")
    (today / "broken.lp").write_text("min")
    capsys.readouterr()
    arguments = ["solve", str(today), "--jobs", "2", "--json", "--record", str(today / "past")]
    for _ in range(2):
        assert main(arguments) == 2
        out, err = capsys.readouterr()
        results = list(map(json.loads, out.splitlines()))
        assert [result["instance"] for result in results] == sorted(map(str, today.glob("*.mps")))
        assert "broken.lp" in err and len(list((today / "past").iterdir())) == 6
    for path in today.glob("past/*.gz"):
        solution = read_solution(path.with_name(path.name.replace("mps.gz", "sol")))
        assert solution.objective == pytest.approx(brute_force(read_problem(path)))


def test_show_explains_a_released_policy(capsys):
    assert main(["show", str(PROJECT / "policies/mis.policy")]) == 0
    text = capsys.readouterr().out
    for line in ("a policy for SCIP", "Faster than default SCIP", "Restarts: ", "Priorities. The"):
        assert line in text


def test_every_argument_has_help_and_every_example_parses():
    [commands] = [action for action in parser()._actions if action.dest == "command"]
    for name, command in commands.choices.items():
        assert all(action.help for action in command._actions)
        assert f"mipguide {name}" in command.format_help()
        assert name == "run" or parser().parse_args(command.epilog.split()[2:]).command == name


def on_a_terminal(*arguments):
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    command = [sys.executable, "-c", "from mipguide.cli import main; main()", *map(str, arguments)]
    with subprocess.Popen(command, stdout=theirs, stderr=theirs):
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # once the command has closed its end
            while True:
                shown += os.read(ours, 4096)
    os.close(ours)
    return shown.decode()


def test_a_terminal_gets_progress_bars(tmp_path):
    generate(past := tmp_path / "past", "--count", "12", "--set", "nodes=30")
    assert re.search(r"\r\d+/12 \|.*\| [\d:]+ left", on_a_terminal("solve", past))
    shown = on_a_terminal("fit", past, "--out", tmp_path / "p", "--budget", "10s", "--cores", "1")
    assert re.search(r"%\|.*\| \d+s left, best so far about [\d.]+×", shown)
    assert "left] searching" not in shown

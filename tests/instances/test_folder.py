import gzip
from dataclasses import replace

import pytest

from helpers import config, knapsacks
from mipguide.errors import InputError
from mipguide.experiments.stages.plan import Plan
from mipguide.instances import folder
from mipguide.instances.folder import list_files
from mipguide.solvers.files import read_problem, write_problem


def text(number):
    return f"min\n x\nst\n x >= {number}\nend\n"


def fill(path, numbers):
    for number in numbers:
        (path / f"{number}.lp").write_text(text(number))


@pytest.fixture(autouse=True)
def results_go_to_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def splits(path):
    plan = Plan(config({"families": {"mine": {"path": path}}}))
    return {instance.name: instance.split for instance in plan.instances["mine"].values()}


def test_adding_files_moves_no_other_file(tmp_path):
    fill(tmp_path, range(30))
    before = splits(tmp_path)
    fill(tmp_path, range(30, 400))
    after = splits(tmp_path)
    assert before.items() <= after.items()
    assert list(after.values()).count("test") / 400 == pytest.approx(0.3, abs=0.06)


def test_copies_count_once_and_stray_files_not_at_all(tmp_path):
    fill(tmp_path, [1, 2])
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "1.lp").write_text(text(3))
    (tmp_path / "sub" / "copy.LP.gz").write_bytes(gzip.compress(text(1).encode()))
    (tmp_path / "windows.lp").write_bytes(text(2).replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "._1.lp").write_bytes(b"\0")
    (tmp_path / "notes.txt").write_text("hello")
    assert sorted(file.name for file in list_files(tmp_path)) == ["1.lp", "2.lp", "sub/1.lp"]


def test_one_model_counts_once_under_any_title_format_or_order(tmp_path):
    problem = knapsacks(0, cover=True)
    backwards = {f: getattr(problem, f)[::-1] for f in ("cost", "names", "row_lower", "row_upper")}
    for name in ("monday.mps", "tuesday.mps", "monday.lp"):
        write_problem(problem, tmp_path / name)
    write_problem(
        replace(problem, matrix=problem.matrix[::-1, ::-1], **backwards), tmp_path / "b.mps"
    )
    assert len(list_files(tmp_path)) == 1
    write_problem(replace(problem, row_lower=problem.row_lower + 0.01), tmp_path / "other.mps")
    assert len(list_files(tmp_path)) == 2


def test_only_new_and_changed_files_are_read_again(tmp_path, monkeypatch):
    fill(tmp_path, [1, 2, 3])
    list_files(tmp_path, index := tmp_path / "index.json")
    (tmp_path / "2.lp").write_text(text(20))
    read = []
    monkeypatch.setattr(folder, "read_problem", lambda p: read.append(p.name) or read_problem(p))
    assert list_files(tmp_path, index) == list_files(tmp_path, index)
    assert read == ["2.lp"]


def test_a_folder_that_cannot_be_split_says_why(tmp_path):
    with pytest.raises(InputError, match="no such folder"):
        splits(tmp_path / "absent")
    with pytest.raises(InputError, match="holds no"):
        splits(tmp_path)
    fill(tmp_path, [1])
    with pytest.raises(InputError, match="add files"):
        splits(tmp_path)


def test_generated_splits_have_seeds_of_their_own():
    plan = Plan(config())
    seeds = [plan.generation("sc", key)["seed"] for key in plan.instances["sc"]]
    assert len(set(seeds)) == len(seeds)

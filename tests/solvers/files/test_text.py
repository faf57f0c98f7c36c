import bz2
import gzip
import json
import lzma

import pytest

from mipguide.cli import main
from mipguide.errors import InputError
from mipguide.solvers import files, registry
from mipguide.solvers.files import read_problem, text
from model_files import LP, MODEL, MPS, contents, read_text

PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress}


@pytest.mark.parametrize("name", ["a.rew", "a.rlp", "a.mps.bz2", "a.lp.xz", "é {b}.v2.MPS.GZ"])
@pytest.mark.parametrize(
    ("start", "newline", "end"), [("", "\n", ""), ("\ufeff", "\r\n", "\x1a"), ("", "\r", "")]
)
def test_any_extension_and_line_ending_give_the_same_model(tmp_path, name, start, newline, end):
    data = (start + (LP if "lp" in name else MPS).replace("\n", newline) + end).encode()
    (tmp_path / name).write_bytes(PACKERS.get(name.lower().split(".")[-1], bytes)(data))
    assert contents(read_problem(tmp_path / name)) == MODEL


@pytest.mark.parametrize("solver", registry.names())
def test_names_that_are_not_utf8_stay_apart_up_to_the_solution_file(tmp_path, capfd, solver):
    path = tmp_path / "a.lp"
    path.write_bytes(LP.replace(" n", " ö").replace(" f ", " ä ").encode("latin-1"))
    options = ["--solver", solver, "--json", "--solutions", str(tmp_path)]
    assert main(["solve", str(path), *options]) == 0
    assert json.loads(capfd.readouterr().out)["objective"] == pytest.approx(40)
    values = dict(line.split() for line in (tmp_path / "a.sol").read_text().splitlines())
    assert (float(values[r"\xf6"]), float(values[r"\xe4"])) == pytest.approx((7, -9))


@pytest.mark.parametrize(
    ("extension", "data", "cause"),
    [
        ("mps", b"", "empty"),
        ("mps", LP, "another format"),
        ("lp", LP.encode("utf-16"), "UTF-16"),
        ("txt", MPS, "not an .mps"),
        ("mps.gz", MPS, "gzip"),
        ("mps.xz", MPS, "format not supported"),
        ("mps.bz2", MPS, "Invalid data"),
        *(
            (f"mps.{kind}", pack(MPS.encode())[:-12], "ended before")
            for kind, pack in PACKERS.items()
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_file_that_holds_no_whole_text_says_why(tmp_path, extension, data, cause):
    with pytest.raises(InputError, match=f"a.{extension}: .*{cause}"):
        read_text(tmp_path, extension, data)


def test_an_oversized_archive_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "MAX_BYTES", 100)
    monkeypatch.setattr(text, "CHUNKS_BEFORE_MEASURING", 0)
    with pytest.raises(InputError, match="over the limit"):
        read_text(tmp_path, "mps.gz", gzip.compress(MPS.encode()))


def test_running_out_of_memory_is_the_files_fault(tmp_path, monkeypatch):
    monkeypatch.setitem(files.PARSERS, "lp", lambda _: bytes(2**60))
    with pytest.raises(InputError, match=r"a\.lp: not enough memory"):
        read_text(tmp_path, "lp", LP)

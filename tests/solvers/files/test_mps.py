import pytest
from numpy import inf

from mipguide.errors import InputError
from mipguide.solvers.files import lines
from model_files import MODEL, MPS, contents, edited, read_text

SENSE = "OBJSENSE\n    MAX\n"
N_BOUND = " UP bnd n 7\n"
FIXED = """NAME          two words
OBJSENSE
    MAX
ROWS
 N  net gain
 L  cap 1
COLUMNS
    MARK 1    'MARKER'                 'INTORG'
    big box   net gain            3.   cap 1               2.
    MARK 2    'MARKER'                 'INTEND'
    big       net gain           -1.   $ a remark
    big       cap 1               1.
RHS
              cap 1               9.   net gain          -10.
RANGES
    my range  cap 1               4.
BOUNDS
 UI my set    big box             7.
 FR my set    big
ENDATA
"""

SAME = {
    "sense on one line": {SENSE: "OBJSENSE MAXIMIZE\n"},
    "sense before the name": {SENSE: "", "NAME": "OBJSENSE\nmaximise\nNAME"},
    "sense at the end": {SENSE: "", "ENDATA": f"{SENSE}ENDATA"},
    "sense in a comment": {
        SENSE: "",
        "NAME": "*SENSE:Maximize\nNAME",
        " 3 ": " 3.000000000000e+00 ",
    },
    "objective by name": {
        "ROWS\n": "OBJNAME\n obj\nROWS\n N other\n",
        "f obj -1": "f other 8\n f obj -1",
    },
    "second free row": {" L cap": " N other\n L cap", "rng cap 4": "rng cap 4 other 1"},
    "no name": {"NAME demo\n": ""},
    "column called name": {" f ": " name ", " f\n": " name\n"},
    "column called RHS": {"    f ": "RHS ", " f\n": " RHS\n"},
    "row called ENDATA": {"cap": "ENDATA"},
    "names with dollars": {"cap": "$cap", " n ": " $n "},
    "comments": {"cap 1\n": "cap 1 $ a b\n* c\n  * d\n", "L cap": "L cap *e", "bnd f": "bnd f $f"},
    "comments on headers": {"BOUNDS": "BOUNDS $ all", "    MAX": "    MAX $ profit"},
    "lazy rows": {" L cap": "LAZYCONS 2\n L cap"},
    "user cuts": {" L cap": "USERCUTS\n L cap"},
    "no set names": {"rhs ": "", "rng ": "", "bnd ": ""},
    "a set for each bound": {"FR bnd": "FR other"},
    "value on a free bound": {"bnd f": "bnd f 0"},
    "tabs": {" ": "\t"},
    "no margins": {"\n    ": "\n", "\n ": "\n"},
    "indented throughout": {"\n": "\n  ", "NAME": "  NAME"},
    "lower case": {"ROWS": "rows", " L ": " l ", " UP": " up", "ENDATA": "endata"},
    "Fortran exponent": {"n 7": "n 0.7D1"},
    "large for infinite": {" FR bnd f": " LO bnd f -1e30\n UP bnd f 10E20"},
    "repeated entries": {"f obj -1 cap 1": "f obj -3 cap 0.25\n f obj 2 cap 0.75"},
    "range on a G row": {"L cap": "G cap", "cap 9": "cap 5", "cap 4": "cap -4"},
    "range above an E row": {"L cap": "E cap", "cap 9": "cap 5"},
    "range below an E row": {"L cap": "E cap", "cap 4": "cap -4"},
    "empty SOS section": {"ENDATA": "SOS\nENDATA"},
    "other text at the end": {"ENDATA\n": "ENDATA\nIMPORTANCES\nn 2\n\nSaved on Monday"},
}


@pytest.fixture(params=[2**18, 1], ids=["one block", "a block a line"], autouse=True)
def blocks(request, monkeypatch):
    monkeypatch.setattr(lines, "BLOCK_BYTES", request.param)


@pytest.mark.parametrize("edits", SAME.values(), ids=SAME)
def test_each_spelling_gives_the_same_model(tmp_path, edits):
    assert contents(read_text(tmp_path, "mps", edited(MPS, edits))) == MODEL


def test_fixed_format_names_keep_their_spaces(tmp_path):
    problem = read_text(tmp_path, "mps", FIXED)
    assert contents(problem) == MODEL
    assert (problem.names, problem.row_names) == (("big box", "big"), ("cap 1",))
    binary = read_text(tmp_path, "mps", edited(FIXED, {" FR my": " BV my"}))
    assert binary.binary.tolist() == [False, True]
    with pytest.raises(InputError, match="line 16: row `cap 2` is not in ROWS"):
        read_text(tmp_path, "mps", edited(FIXED, {"range  cap 1": "range  cap 2"}))


def test_pulp_4_has_negated_the_costs_under_its_comment(tmp_path):
    edits = {SENSE: "", "NAME": "*SENSE:Maximize\nNAME", " 3 ": " -3.000000000000e0 "}
    problem = read_text(tmp_path, "mps", edited(MPS, edits))
    assert (problem.maximise, problem.cost[0]) == (False, -3)


@pytest.mark.parametrize(
    ("bounds", "expected"),
    [
        ([], (0, 1)),
        (["LO bnd n 0"], (0, inf)),
        (["PL bnd n"], (0, inf)),
        (["MI bnd n"], (-inf, inf)),
        (["UP bnd n 4", "MI bnd n"], (-inf, 4)),
        (["BV bnd n", "FX bnd n 0"], (0, 0)),
        (["BV bnd n 1", "LO bnd n 1"], (1, 1)),
        (["UP bnd n -2"], (-inf, -2)),
        (["UP bnd n -2", "LO bnd n 0"], (0, -2)),
        (["LI bnd n -5", "UI bnd n -2"], (-5, -2)),
    ],
    ids=str,
)
def test_bounds_of_a_marked_column(tmp_path, bounds, expected):
    text = edited(MPS, {N_BOUND: "".join(f" {line}\n" for line in bounds)})
    assert contents(read_text(tmp_path, "mps", text))["bounds"][0] == expected


def test_tiny_coefficients_are_kept_and_zeros_are_not(tmp_path):
    problem = read_text(tmp_path, "mps", edited(MPS, {"cap 2": "cap 3e-14", "cap 1": "cap 0"}))
    assert problem.matrix.data.tolist() == [3e-14]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("ENDATA", "SOS\n S1 SOS s 1\n  m 1\nENDATA", "line 21: expected S1, S2, or"),
        ("'INTEND'", "'SOSORG'", "line 10: SOS markers"),
        ("ENDATA", "INDICATORS\n IF cap n 1\nENDATA", "the indicator variable 'n' is not binary"),
        ("ENDATA", "QUADOBJ\n f f -2\nENDATA", "line 19: quadratic objectives"),
        ("ENDATA", "QCMATRIX cap\n f f 2\nENDATA", "line 19: quadratic constraints"),
        ("ENDATA", "GENCONS\n ABS g\n  f\n  n\nENDATA", "line 19: general constraints"),
        ("ENDATA", "PWLOBJ\n f 0 0\nENDATA", "line 19: piecewise-linear objectives"),
        (" N obj", " N obj 2 1 0 0", "line 5: multiple objectives"),
        (" FR bnd f", " SC bnd f 0", "line 18: expected an upper bound other than 0"),
        ("cap 9", "cap 9,5", "line 13: the number `9,5` has a comma"),
        ("cap 9", "cap nine", "line 13: expected a number, found `nine`"),
        ("cap 9", "cap nan", "line 13: expected a number"),
        ("cap 9", "cap 9_0", "line 13: expected a number"),
        ("cap 2", "cap 1e16", "line 9: the coefficient 1e.16 is too large"),
        ("rhs cap", "rhs cup", "line 13: row `cup` is not in ROWS"),
        ("-1 cap 1", "-1 cap", "line 11: expected a column's name"),
        ("UP bnd n 7", "UP bnd n", "line 17: expected a number"),
        ("UP bnd", "XX bnd", "line 17: expected a type of bound"),
        ("RANGES", "RANGE", "line 14: expected a row's name"),
        ("    MAX", "    BIG", "line 3: expected MAX or MIN"),
        (" L cap", " L cap\n G cap", "line 7: a second row named `cap`"),
        ("RHS\n", "    n obj 1\nRHS\n", "line 12: a duplicate of column `n`"),
        ("RANGES", "    other cap 8\nRANGES", "line 14: a second right-hand side for row `cap`"),
        ("ENDATA", " UP other n 6\nENDATA", "line 19: a second set of bounds for column `n`"),
        ("ROWS", "OBJNAME cap\nROWS", "OBJNAME gives `cap`"),
        ("UP bnd n 7", "LO bnd n 1e30", "variable `n` has a lower limit of .infinity"),
        ("ENDATA\n", "ENDATA\n" + MPS, "line 20: goes on after ENDATA"),
        ("ENDATA\n", "ENDATA\nBOUNDS\n UP bnd f 1\n", "line 20: goes on after ENDATA"),
        ("f\nENDATA\n", "", "empty, cut off"),
    ],
    ids=lambda value: value[:24],
)
def test_a_refusal_gives_the_line_and_cause(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"a.mps: {message}"):
        read_text(tmp_path, "mps", edited(MPS, {old: new}))

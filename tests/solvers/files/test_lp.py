import pytest
from numpy import inf

from mipguide.errors import InputError
from model_files import LP, MODEL, contents, edited, read_text

GUROBI = "\\ LP format - for model browsing. Use MPS format to capture full model detail.\n"
ROW = " cap: 5 <= 2 n + f <= 9\n"

SAME = {
    "British": {"Maximize": "MAXIMISE", "Subject To": "such that", "General": "Integers"},
    "short": {"Maximize\n": "max", "Subject To\n": "s.t.", "Bounds\n": "bound", "General\n": "gen"},
    "no blanks": {"3 n - f + 10": "3n-f+10", "5 <= 2 n + f <= 9": "5<=.2e1n+f<=9"},
    "a word a line": {"5 <= 2 n + f <= 9": "\n5\n<=\n2\nn\n+\nf\n<=\n9"},
    "no labels": {"obj:": "", "cap:": ""},
    "labels like keywords": {"obj:": "max:", "cap:": "end:"},
    "a number for a label": {"cap:": "17:"},
    "other senses": {"5 <= 2 n + f <= 9": "9 > 2 n + f => 5", "n <= 7": "7 >= n"},
    "repeated terms": {"3 n": "4 + 5 n - 2 n", "+ 10": "+ 6", "2 n +": "n + n +"},
    "signs in a row": {"- f": "+ - f", "2 n +": "- -2 n +"},
    "a constant in a row": {"5 <= 2 n + f <= 9": "6 <= 2 n + 1 + f <= 10"},
    "lazy rows": {ROW: f"Lazy Constraints\n{ROW}"},
    "user cuts": {ROW: f"User Cuts\n{ROW}"},
    "infinities": {"f free": "-Infinity <= f <= +INF"},
    "large for infinite": {"f free": "f >= -1e30"},
    "comments": {"Maximize": "\\* End *\\\nMaximize \\ Bounds", "<= 9": "<= 9 \\ x [ y"},
    "empty sections": {"End": "bin\nsemi\nsos\nEnd"},
    "other text at the end": {"End\n": "End\nSaved on Monday"},
}


def renamed(name, text=LP):
    return text.replace(" n ", f" {name} ").replace(" n\n", f" {name}\n")


@pytest.mark.parametrize("edits", SAME.values(), ids=SAME)
def test_each_spelling_gives_the_same_model(tmp_path, edits):
    assert contents(read_text(tmp_path, "lp", edited(LP, edits))) == MODEL


@pytest.mark.parametrize(
    "name",
    [
        *("x[0,1]", "x[New-York,-1]", "x[a b]", "x[1][2]", "x(a,b)#3", "~r_2", "a.b/c", "Köln"),
        *("e1", "inflow", "inf", "nan", "free", "st", "max", "bounds", "bin", "gen", "end", "sos"),
    ],
)
def test_a_variable_may_have_any_such_name(tmp_path, name):
    problem = read_text(tmp_path, "lp", renamed(name))
    assert (contents(problem), problem.names) == (MODEL, (name, "f"))


@pytest.mark.parametrize("name", ["a-b", "2nd", "a*b", "[a]", "a<b"])
def test_in_gurobis_files_only_blanks_end_a_name(tmp_path, name):
    problem = read_text(tmp_path, "lp", GUROBI + renamed(name))
    assert (contents(problem), problem.names) == (MODEL, (name, "f"))


def test_a_keyword_at_the_margin_of_a_list_is_told_apart_or_refused(tmp_path):
    def flush(name):
        return renamed(name).replace("\n ", "\n")

    assert contents(read_text(tmp_path, "lp", flush("end"))) == MODEL
    with pytest.raises(InputError, match="line 9: `bin` may be the variable or a section's header"):
        read_text(tmp_path, "lp", flush("bin"))
    text = "min\n gen + a + b\nst\n gen + a >= 1\nbin\n a\ngen\n b\nend\n"
    assert read_text(tmp_path, "lp", text).kinds == ["C", "B", "I"]


@pytest.mark.parametrize(
    ("bounds", "section", "expected"),
    [
        ("-3 <= n <= 5", "Binary", (0, 1)),
        ("n free", "Binary", (0, 1)),
        ("n = 1", "Binary", (1, 1)),
        ("", "General", (0, inf)),
        ("n <= 2\n n Free", "General", (-inf, 2)),
        ("-4 <= n\n n <= -2", "General", (-4, -2)),
        ("n <= -2", "General", (0, -2)),
    ],
)
def test_bounds(tmp_path, bounds, section, expected):
    text = edited(LP, {"n <= 7": bounds, "General": section})
    assert contents(read_text(tmp_path, "lp", text))["bounds"][0] == expected


def test_objective_and_rows_may_be_empty_and_rows_may_share_a_name(tmp_path):
    problem = read_text(tmp_path, "lp", "min\n obj:\nst\n a: <= 5\n a: x >= 1 b: x <= 2\nend")
    assert problem.row_names == ("a", "a", "b")
    assert contents(problem)["rows"] == [(-inf, 5), (1, inf), (-inf, 2)]
    assert (problem.cost.tolist(), problem.matrix.toarray().tolist()) == ([0], [[0], [1], [1]])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("End", "SOS\n s: S1:: n:1 n:2\nEnd", "variable 'n' is twice in one SOS"),
        ("Bounds", " if: b = 1 <-> f <= 2\nBounds", "line 5: indicators other than"),
        ("2 n + f", "[ n ^ 2 ]", "line 4: quadratic terms"),
        ("2 n + f", "n * f", "line 4: quadratic terms"),
        ("+ 10", "+ [ 2 f * n ] / 2", "line 2: quadratic terms"),
        ("End", "SOS\n n:1 f:2\nEnd", "line 11: expected S1::"),
        ("End", "General Constraints\n g: f = ABS ( n )\nEnd", "line 10: general constraints"),
        ("End", "PWLObj\n f: (0, 0) (1, 2)\nEnd", "line 10: piecewise-linear objectives"),
        ("Maximize", "Maximize multi-objectives", "line 1: multiple objectives"),
        ("Subject To", "Minimize\n f\nSubject To", "line 3: multiple objectives"),
        ("2 n", "2,5 n", "line 4: the number `2,5` has a comma"),
        ("<= 9", "<= 9,5", "line 4: the number `9,5` has a comma"),
        ("<= 7", "<= 7,5", "line 6: the number `7,5` has a comma"),
        ("<= 9", "<= 9 000", "line 4: expected"),
        ("<= 9", "<= 9 f\n + n >= 0", "line 4: expected"),
        ("3 n", "3 oak table", "line 2: .* cannot hold a space"),
        ("3 n", "3\u00a0n", "line 2: the character '.xa0'"),
        ("3 n - f", "3 n\u2212f", "line 2: the character '.u2212'"),
        ("2 n", "1e16 n", "line 4: the coefficient 1e.16 is too large"),
        ("5 <=", "5 >=", "line 4: a range needs"),
        ("n <= 7", "n", "line 6: expected a bound"),
        ("Bounds", "Bounds:", "line 5: `Bounds:` may be a header"),
        ("End", "Binarys\n f\nEnd", "line 10: expected a variable's name, found `Binarys`"),
        ("Maximize", "Title\nMaximize", "line 1: expected Minimize or Maximize"),
        ("End\n", "End\n" + LP, "line 11: goes on after End"),
        ("End\n", "", "empty, cut off"),
    ],
    ids=lambda value: value[:24],
)
def test_a_refusal_gives_the_line_and_cause(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"a.lp: {message}"):
        read_text(tmp_path, "lp", edited(LP, {old: new}))

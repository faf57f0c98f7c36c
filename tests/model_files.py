"""One model in both formats, and the means to read texts as files."""

import numpy as np

from mipguide.solvers.files import read_problem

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
 cap: 5 <= 2 n + f <= 9
Bounds
 n <= 7
 f free
General
 n
End
"""
MODEL = {
    "maximise": True,
    "offset": 10,
    "cost": [3, -1],
    "matrix": [[2, 1]],
    "rows": [(5, 9)],
    "bounds": [(0, 7), (-np.inf, np.inf)],
    "integer": [True, False],
}
"""What both say. Its optimum is 40, at n = 7 and f = -9."""


def read_text(folder, extension, text):
    path = folder / f"a.{extension}"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_problem(path)


def edited(text, edits):
    for old, new in edits.items():
        assert old in text
        text = text.replace(old, new)
    return text


def contents(problem):
    """In the form of `MODEL`."""
    return {
        "maximise": problem.maximise,
        "offset": problem.offset,
        "cost": problem.cost.tolist(),
        "matrix": problem.matrix.toarray().tolist(),
        "rows": list(zip(problem.row_lower, problem.row_upper, strict=True)),
        "bounds": list(zip(problem.lower, problem.upper, strict=True)),
        "integer": problem.integer.tolist(),
    }

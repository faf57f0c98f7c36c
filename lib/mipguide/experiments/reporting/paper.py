"""What the papers report, at their sizes. Shown only as theirs."""

import pandas as pd

from mipguide.experiments.reporting.tables import CUT_PAPER_METHODS
from mipguide.experiments.table_kinds import TABLES

# Cai, Huang and Dilkina, on Gurobi 10.
FAMILIES = ["gisp", "sc", "ca", "mis"]

# For each method and family: mean seconds, and wins/ties/losses against default Gurobi.
_SMALL = {
    "default": [(633, ""), (171, ""), (177, ""), (218, "")],
    "scorer": [(544, "74/0/26"), (244, "27/0/73"), (224, "17/0/83"), (236, "36/0/64")],
    "scorer_cls": [(578, "43/32/25"), (203, "15/57/28"), (194, "14/52/34"), (219, "24/46/30")],
    "cl": [(533, "84/0/16"), (149, "77/0/23"), (156, "68/0/32"), (184, "69/0/31")],
    "cl_cls": [(560, "59/27/14"), (153, "52/27/21"), (170, "46/28/26"), (190, "44/35/21")],
    "scorer_sampling": [(601, "49/0/51"), (287, "3/0/97")],
    "cl_sampling": [(565, "67/0/33"), (186, "43/0/57")],
}
_LARGE = {
    "default": [(3363, ""), (1195, ""), (1213, ""), (759, "")],
    "cl": [(2879, "77/0/23"), (1003, "78/0/22"), (1096, "69/0/31"), (550, "75/0/25")],
}
# Table 1, by split: variables, constraints, default seconds.
_SIZES = {
    "test": [(988, 3253, 633), (1000, 1200, 171), (750, 282, 177), (1250, 3946, 218)],
    "large": [(1316, 4571, 3363), (1000, 1500, 1195), (1000, 377, 1213), (1500, 5941, 759)],
}
# Section 4.3: faster candidates of 10,000, and instances of 200 that have one.
_QUALITY = [(7269, 200), (3933, 169), (850, 94), (2527, 124)]

# Sun and Choudhury's Table 2, on CBC: normalised times in the order of CUT_PAPER_METHODS.
_CUTS = {
    "setpart": [0.764, 0.515, 0.476, 0.372, 0.351, 0.676],
    "setpart (large)": [0.749, 0.621, 0.579, 0.475, 0.397, 0.612],
    "knapsack": [0.991, 0.998, 0.974, 0.762, 0.764, 0.975],
    "lotsizing": [0.795, 0.698, 0.667, 0.197, 0.740, 0.596],
    "general": [0.695, 0.729, 0.562, 0.424, 0.392, 0.612],
}


def beside(name: str, table: pd.DataFrame) -> pd.DataFrame:
    """The paper's figures for each row of one of our tables; blank where it has none."""
    cells = [_figures(name, row) for _, row in table.iterrows()]
    return pd.DataFrame(cells, index=table.index).fillna("")


def _figures(name: str, row: pd.Series) -> dict[str, str]:
    kind = TABLES.get(name)
    if kind and kind.normalised:
        scores = dict(zip(CUT_PAPER_METHODS, _CUTS.get(row["family"], []), strict=False))
        return (
            {"normalised time": f"{scores[row['method']]:.3f}"} if row["method"] in scores else {}
        )
    if (kind and not kind.papers_solver) or row["family"] not in FAMILIES:
        return {}
    family = FAMILIES.index(row["family"])
    if name == "instances":
        sizes = (f"{value:,}" for value in _SIZES[row["split"]][family])
        return dict(zip(["variables", "constraints", "default seconds"], sizes, strict=True))
    if name == "labels":
        if not row["source"].startswith("mcts"):
            return {}
        faster, instances = _QUALITY[family]
        return {"faster": f"{faster:,} of 10,000", "instances with one": f"{instances} of 200"}
    results = _LARGE if name == "generalisation" else _SMALL
    if family >= len(results.get(row["method"], [])):
        return {}
    mean, record = results[row["method"]][family]
    gain = f" ({1 - mean / results['default'][family][0]:z.0%})" if record else ""
    return {"mean s": f"{mean:,}{gain}", "W/T/L": record}

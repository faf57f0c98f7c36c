"""The series table: methods on several solvers, against each family's better default."""

from collections.abc import Sequence

import pandas as pd

from mipguide.experiments.reporting import metrics, tables

NOTE = (
    "The row 'default' is each family's faster default solver, and 'speed-up' is over it. "
    "A column 'over SOLVER' is the speed-up over that solver's default. "
    "Where the goal is the best solution in a time, each figure in seconds is a primal integral."
)


def labelled(runs: pd.DataFrame, shift: float) -> pd.DataFrame:
    """A method that ran on several solvers becomes `METHOD (SOLVER)` on each of them.

    The runs of each family's better default then stand once more, as `default`.
    """
    better = []
    for _, family in runs[runs["method"] == "default"].groupby("family", sort=False):
        each = [own for _, own in family.groupby("solver")]
        better.append(min(each, key=lambda own: metrics.per_instance(own, shift)["log"].mean()))
    solvers = runs.groupby(["family", "method"])["solver"].transform("nunique")
    labels = runs["method"].mask(solvers > 1, runs["method"] + " (" + runs["solver"] + ")")
    return pd.concat([*better, runs.assign(method=labels)], ignore_index=True)


def labels_of(methods: Sequence[str], runs: pd.DataFrame) -> list[str]:
    """What the methods are called among the `labelled` runs."""
    labels = sorted(runs["method"].unique())
    return [label for method in methods for label in labels if label.partition(" ")[0] == method]


def comparison(runs: pd.DataFrame, labels: Sequence[str], shift: float) -> pd.DataFrame:
    """Of `labelled` runs: over the better default, and as `over_SOLVER` over each."""
    table = tables.comparison(runs, labels, shift)
    for label in labels_of(["default"], runs)[1:]:
        solver = runs.loc[runs["method"] == label, "solver"].iloc[0]
        table = table.merge(tables.over(label, runs, labels, shift, solver), how="left")
    return table

"""The papers' tables, from runs, and their form for reading."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from mipguide.experiments.reporting import metrics
from mipguide.goal import percentage
from mipguide.measuring.speedups import overall, speedup

OVERALL = "(geometric mean)"
CUT_PAPER_METHODS = [
    "tabnet",
    "cut_ranking",
    "violation",
    "distance",
    "parallelism",
    "tabnet_no_pretraining",
]


def comparison(
    runs: pd.DataFrame, methods: Sequence[str], shift: float, against: str = "default"
) -> pd.DataFrame:
    """Each method against `default`, for each family of one split: Tables 2, 3 and 4.

    A row counts the instances that both have run. Only a method with a row in every family gets a
    mean over families, since one over some of them could not be compared with the others.
    """
    rows = []
    speedups = defaultdict(list)
    for seed, (family, group) in enumerate(runs.groupby("family", sort=False)):
        for method in methods:
            default, own = _paired(group, against, method)
            if own.empty:
                continue
            baseline, times = (metrics.per_instance(part, shift) for part in (default, own))
            logs = baseline["log"].to_numpy(), times["log"].to_numpy()
            speedups[method].append(speedup(*logs, shift, seed))
            seconds = times["seconds"]
            rows.append(
                {
                    "family": family,
                    "method": method,
                    "instances": len(times),
                    "runs": len(own),
                    "mean": seconds.mean(),
                    "std": seconds.std(),
                    "q25": seconds.quantile(0.25),
                    "median": seconds.median(),
                    "q75": seconds.quantile(0.75),
                    "mean_improvement": 1 - seconds.mean() / baseline["seconds"].mean(),
                    "median_improvement": 1 - seconds.median() / baseline["seconds"].median(),
                    **metrics.win_tie_loss(default, own, shift),
                    "shifted_geometric_mean": np.exp(times["log"].mean()) - shift,
                    **speedups[method][-1].columns,
                    "mean_overhead": own["overhead_seconds"].mean(),
                    "at_limit": (own["status"] == "time_limit").sum(),
                    "errors": (own["status"] == "error").sum(),
                }
            )
    table = pd.DataFrame(rows)
    if table.empty or (families := table["family"].nunique()) == 1:
        return table
    counts = ["instances", "runs", "wins", "ties", "losses", "at_limit", "errors"]
    totals = table.groupby("method")[counts].sum()
    rows += [
        {"family": OVERALL, "method": m, **totals.loc[m], **overall(speedups[m]).columns}
        for m in methods
        if len(speedups[m]) == families
    ]
    return pd.DataFrame(rows)


def _paired(runs: pd.DataFrame, *methods: str) -> list[pd.DataFrame]:
    """Each method's runs, on the instances that all of them have."""
    parts = [runs[runs["method"] == method] for method in methods]
    shared = set.intersection(*(set(part["instance"]) for part in parts))
    return [part[part["instance"].isin(shared)] for part in parts]


def conditions(runs: pd.DataFrame) -> pd.DataFrame:
    """The solver and the goal behind each family's row for each method."""
    keys, limited = ["family", "method"], runs[metrics.has_time_limit(runs)]
    table = runs.groupby(keys, sort=False)[["solver", "goal_gap", "threads"]].first()
    table = table.join(runs.groupby(keys)[_base_column(runs)].first())
    if len(limited):
        ends = {"goal_time_limit": ("time_limit", "first"), "primal_gap": ("primal_gap", "mean")}
        table = table.join(limited.groupby(keys).agg(**ends))
    return table.reset_index()


def _base_column(runs: pd.DataFrame) -> list[str]:
    """Its name, if any run has base settings."""
    return ["base_settings"] if np.any(runs.get("base_settings", 0)) else []


def over(
    rival: str, runs: pd.DataFrame, methods: Sequence[str], shift: float, title: str = ""
) -> pd.DataFrame:
    """Each method's speed-up over another than the default, as `over_` its title or name."""
    table = comparison(runs, methods, shift, rival).filter(regex="^(family|method|speedup)")
    return table.rename(columns=lambda name: name.replace("speedup", f"over_{title or rival}"))


def normalised_times(runs: pd.DataFrame) -> pd.DataFrame:
    """The cut paper's score: on each instance, 1 for the fastest of its methods, 0 for the slowest.

    It counts the solve alone. Other methods are placed on that scale, and clipped to it.
    """
    seconds = metrics.charged_seconds(runs.assign(overhead_seconds=0))
    times = seconds.groupby([runs["family"], runs["instance"], runs["method"]]).mean().unstack()
    scale = times[[method for method in CUT_PAPER_METHODS if method in times] or times.columns]
    fastest = scale.min(axis=1)
    spread = (scale.max(axis=1) - fastest).clip(lower=1e-9)  # methods that all tie get 1
    scores = (1 - times.sub(fastest, axis=0).div(spread, axis=0)).clip(0, 1)
    return scores.groupby("family").mean().stack().rename("normalised_time").reset_index()


def instance_statistics(runs: pd.DataFrame) -> pd.DataFrame:
    """Table 1: the size of the test instances, and the default solver's time."""
    keys = ["family", "split", "solver", *_base_column(runs)]
    groups = runs[runs["method"] == "default"].groupby(keys, sort=False)
    return groups.agg(
        instances=("instance", "nunique"),
        variables=("variables", "mean"),
        constraints=("constraints", "mean"),
        default_seconds=("seconds", "mean"),
        default_nodes=("nodes", "mean"),
    ).reset_index()


def label_quality(candidates: pd.DataFrame) -> pd.DataFrame:
    """Section 4.3: how many timed candidates beat the default solver, and on how many instances."""
    keys = ["family", "source"]
    judged = candidates.assign(faster=candidates["speedup"] > 1)
    instances = judged.groupby([*keys, "instance"], sort=False)
    each = instances.agg(n=("faster", "size"), wins=("faster", "sum"), best=("speedup", "max"))
    table = each.groupby(keys, sort=False).agg(
        candidates=("n", "sum"),
        faster_than_default=("wins", "sum"),
        instances=("n", "size"),
        instances_with_a_faster_one=("wins", np.count_nonzero),
        median_best_speedup=("best", "median"),
    )
    if "ceiling" in judged and len(ceilings := instances["ceiling"].first().dropna()):
        for key, own in np.log(ceilings).groupby(keys, sort=False):
            for name, value in speedup(own.to_numpy(), np.zeros(len(own)), 0).columns.items():
                table.loc[key, name.replace("speedup", "ceiling")] = value
    return table.reset_index()


def number(value: float) -> str:
    return "" if pd.isna(value) else f"{value:,.0f}" if value >= 100 else f"{value:.2f}"


def interval(row: pd.Series, of: str = "speedup") -> str:
    if pd.isna(row[f"{of}_low"]):
        return "too few instances"
    return f"{row[f'{of}_low']:.2f}–{row[f'{of}_high']:.2f}"


def goal(row: pd.Series) -> str:
    """Blank for a mean over families."""
    if pd.isna(row["goal_gap"]):
        return ""
    gap = f"{percentage(row['goal_gap'])} gap" if row["goal_gap"] else "optimum"
    if pd.notna(limit := row.get("goal_time_limit")):
        gap = f"best in {limit:g} s" + f", or {gap}" * bool(row["goal_gap"])
    gap += f", {row['threads']:.0f} threads" * bool(row["threads"] > 1)
    return gap + ", on base settings" * bool(row.get("base_settings", 0) > 0)


def shown(table: pd.DataFrame) -> pd.DataFrame:
    """Any of the tables above, rounded and titled for reading."""
    if "speedup" not in table:
        cells = table.map(lambda cell: number(cell) if isinstance(cell, float) else str(cell))
        return cells.rename(columns=lambda name: name.replace("_", " "))

    rivals = [name for name in table if name.startswith("over_") and f"{name}_low" in table]
    # What is the same as usual in every row takes no column.
    has_goals = "threads" in table and ((table["goal_gap"] > 0) | (table["threads"] > 1)).any()
    has_goals |= (has_limits := "primal_gap" in table) or "base_settings" in table
    has_solvers = "solver" in table and table["solver"].nunique() > 1

    def cells_of(row: pd.Series) -> dict[str, str]:
        is_default = row["method"] == "default"

        def with_gain(column: str) -> str:
            gain = row[f"{column}_improvement"]
            return number(row[column]) + ("" if is_default or pd.isna(gain) else f" ({gain:z.0%})")

        score = (
            {"normalised time": number(row["normalised_time"])} if "normalised_time" in row else {}
        )
        if has_limits:
            score["primal gap"] = "" if pd.isna(row["primal_gap"]) else f"{row['primal_gap']:.3%}"
        return {
            "family": row["family"],
            **({"goal": goal(row)} if has_goals else {}),
            "method": row["method"],
            **({"solver": "" if pd.isna(row["solver"]) else row["solver"]} if has_solvers else {}),
            **score,
            "speed-up": f"{row['speedup']:.2f}×",
            "95% interval": "" if is_default else interval(row),
            **{
                of.replace("_", " ", 1): ""
                if pd.isna(row[of])
                else f"{row[of]:.2f}× ({interval(row, of)})"
                for of in rivals
            },
            "mean s": with_gain("mean"),
            "std": number(row["std"]),
            "25%": number(row["q25"]),
            "median": with_gain("median"),
            "75%": number(row["q75"]),
            "W/T/L": "" if is_default else f"{row['wins']}/{row['ties']}/{row['losses']}",
            "at limit": str(row["at_limit"]),
            "errors": str(row["errors"]),
        }

    return pd.DataFrame([cells_of(row) for _, row in table.iterrows()])

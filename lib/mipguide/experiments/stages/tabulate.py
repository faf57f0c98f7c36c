"""Stages from evaluations and labels to runs.csv and the tables."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from mipguide.experiments.config import Config
from mipguide.experiments.reporting import metrics, series, tables
from mipguide.experiments.reporting.formats import read_csv, write_csv, write_table
from mipguide.experiments.stages.learn import load_labels
from mipguide.experiments.stages.plan import Plan
from mipguide.experiments.table_kinds import TABLES
from mipguide.learning.timings import Timings

USUAL = {"goal_gap": 0.0, "threads": 1, "base_settings": 0}

# These stages see the whole experiment, so they take its config and work out their own files:
# thousands of names would not fit on a command line.


def gather_runs(config: Config, requested: list[str], output: Path) -> None:
    """The runs of the tables asked for, and of any others that an earlier call finished."""
    plan = Plan(config)
    others = plan.evaluations(table for table in config.tables if table not in requested)
    frames = [
        read_csv(path, escaped=False).assign(tables=path.parent.parent.name, key=path.stem)
        for path in map(Path, plan.evaluations(requested) + [p for p in others if Path(p).exists()])
    ]
    # Stored files may lack these columns, and then have the usual values.
    runs = pd.concat(frames, ignore_index=True)
    runs = runs.reindex(columns=runs.columns.union(["bound", "gap", *USUAL], sort=False))
    runs = runs.fillna(USUAL).astype({"threads": int, "base_settings": int})
    # Tables share their controls, so a run stands once and names all that it is in.
    same = ["family", "key", "method", "solver", "base_settings", "seed"]
    runs["tables"] = runs.groupby(same)["tables"].transform(
        lambda names: " ".join(sorted(names, key=list(TABLES).index))
    )
    write_csv(runs.drop_duplicates(same).drop(columns="key"), output)


def compare(config: Config, runs: Path, output: Path) -> None:
    name, section = output.stem, config.tables[output.stem]
    own = runs_of(config, name, read_csv(runs))
    # Large instances, and primal integrals, each get a mean of their own.
    splits = own["split"] if section.on_large else pd.Series("test", own.index)
    results = []
    for (split, limited), part in own.groupby([splits, metrics.has_time_limit(own)], sort=False):
        methods = config.table_methods(name, split)
        if TABLES[name].every_default:
            methods = series.labels_of(methods, part)
            table = series.comparison(part, methods, config.shift)
        else:
            table = tables.comparison(part, methods, config.shift)
        if section.rival in methods:
            table = table.merge(tables.over(section.rival, part, methods, config.shift), how="left")
        mean = tables.OVERALL + " (large)" * (split == "large") + " (time limit)" * bool(limited)
        results.append(table.replace({"family": {tables.OVERALL: mean}}))
    table = pd.concat(results, ignore_index=True).merge(tables.conditions(own), how="left")
    if TABLES[name].normalised:
        table = table.merge(tables.normalised_times(own), how="left")
    _write(table, output)


def runs_of(config: Config, table: str, runs: pd.DataFrame) -> pd.DataFrame:
    """Where a table has both splits, a family's large instances count as a set of their own."""
    section = config.tables[table]
    own = runs["tables"].map(lambda names: table in names.split())
    listed = [(s, m) for s in section.splits for m in config.table_methods(table, s)]
    own &= pd.MultiIndex.from_frame(runs[["split", "method"]]).isin(listed)
    runs = runs[own]
    apart = (runs["split"] == "large") & (len(section.splits) > 1)
    runs = runs.assign(family=runs["family"].mask(apart, runs["family"] + " (large)"))
    return series.labelled(runs, config.shift) if TABLES[table].every_default else runs


def describe(config: Config, requested: list[str], runs: Path, folder: Path) -> None:
    """The tables about instances and labels, and a remark on each unusual instance."""
    solves = read_csv(runs)
    candidates, remarks = read_labels(Plan(config), requested)
    remarks = pd.concat([remarks, solves[remarks.columns]]).drop_duplicates()
    _write(tables.instance_statistics(solves), folder / "instances.csv")
    _write(tables.label_quality(candidates), folder / "labels.csv")
    write_csv(remarks[remarks["remark"] != ""], folder / "remarks.csv")


def read_labels(plan: Plan, used_in: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each timed candidate backdoor's speed-up, and each labelled instance's remark."""
    candidates, remarks = [], []
    for path in map(Path, plan.used_labels(used_in)):
        labels, source = load_labels(path), path.parent.name
        identity = plan.identity(path.parent.parent.name, path.stem)
        remarks.append({**identity, "remark": labels.remark})
        if isinstance(labels, Timings) and not source.startswith("trials"):
            speedups = labels.default_seconds / labels.seconds
            own = {**identity, "source": source, "ceiling": labels.ceiling}
            candidates += [{**own, "speedup": speedup} for speedup in speedups]
    return (
        pd.DataFrame(candidates, columns=["family", "instance", "source", "speedup", "ceiling"]),
        pd.DataFrame(remarks, columns=["family", "split", "instance", "remark"]),
    )


def summary(root: Path, names: Sequence[str]) -> str:
    """What a run prints at its end."""
    parts = []
    if (path := root / "tables" / "remarks.csv").exists() and len(remarks := read_csv(path)):
        counts = remarks.groupby(["family", "remark"]).size().rename("instances").reset_index()
        parts.append(f"Unusual instances: {path}\n{counts.to_string(index=False)}")
    for path in (root / "tables" / f"{name}.csv" for name in reversed(names)):
        if path.exists():
            note = f"\n{series.NOTE}" if TABLES[path.stem].every_default else ""
            parts.append(f"{path}\n{tables.shown(read_csv(path)).to_string(index=False)}{note}")
    if (path := root / "report.html").exists():
        parts.append(f"Report: {path}")
    return "\n" + "\n\n".join(parts)


def _write(table: pd.DataFrame, path: Path) -> None:
    write_table(table, tables.shown(table), path)

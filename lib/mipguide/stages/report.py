"""The stage that writes report.html, and its figures as files of their own."""

import platform
from importlib.metadata import version
from pathlib import Path

import pandas as pd
import yaml
from matplotlib.figure import Figure

from mipguide.config import Config
from mipguide.cuts.features import FEATURES
from mipguide.evaluation import plots, series
from mipguide.evaluation.formats import read_csv
from mipguide.evaluation.report import render
from mipguide.model import Model
from mipguide.policy import Policy
from mipguide.solvers import registry
from mipguide.stages.plan import Plan
from mipguide.stages.tabulate import read_labels, runs_of
from mipguide.version import __version__
from mipguide.writing import atomic, write_text

PACKAGES = ["pyscipopt", "mip", "torch", "torch-geometric", "onnxruntime", "smac"]


def report(config: Config, runs: Path, output: Path) -> None:
    plan = Plan(config)
    solves = read_csv(runs)
    losses, choices, shares = _training(plan)
    results = {Path(path).stem: read_csv(Path(path)) for path in plan.table_files()}
    solvers = {}
    candidates, _ = read_labels(plan, plan.tables())
    figures: dict[str, list[tuple[str, Figure]]] = {}

    (output.parent / "plots").mkdir(exist_ok=True)

    def add(section: str, name: str, caption: str, figure: Figure) -> None:
        figures.setdefault(section, []).append((caption, figure))
        with atomic(output.parent / "plots" / f"{name}.svg") as scratch:
            figure.savefig(scratch)

    for table in plan.tables():
        own = runs_of(config, table, solves)
        methods = config.table_methods(table)[1:]
        solvers[table] = {
            name: f"{registry.entry(name).title} {number}"
            for name, number in own[["solver", "solver_version"]].drop_duplicates().values
        }
        if table == "cuts":
            caption = "Real speed-up, pool generation included. Normalised time cannot show a loss."
            add(table, "cuts_speedup", caption, plots.speedups(results[table]))
        elif table == "series":
            caption = "Over each family's better default solver. Overhead included."
            add(table, "series_speedup", caption, plots.speedups(results[table]))
            labels = series.labels_of(["default", *methods], own)[1:]
            caption = "The share of runs that have reached the goal by each time."
            add(table, "series_finish_rate", caption, plots.finish_rate(own, labels))
        elif table == "policy":
            add(table, "policy_speedup", "Overhead included.", plots.speedups(results[table]))
            methods = [m for m in methods if m in (*config.verdicts, config.tables[table].rival)]
            caption = "The share of runs finished by each time."
            add(table, "policy_finish_rate", caption, plots.finish_rate(own, methods))
        elif table != "ablation" and methods:
            methods = [m for m in methods if m in (*config.verdicts, "reseeded")] or methods
            caption = "Time saved on each instance; above the line is faster (Figure 2, left)."
            add(table, f"{table}_improvement", caption, plots.improvement(own, methods))
            caption = "The share of runs finished by each time (Figure 2, right)."
            add(table, f"{table}_finish_rate", caption, plots.finish_rate(own, methods))
    if len(shares):
        add("cuts", "cut_features", "TabNet's feature importances.", plots.importances(shares))
    if len(candidates):
        caption = (
            "Each timed candidate or bag. Clear losers are stopped early, and pile up at the left."
        )
        add("labels", "label_quality", caption, plots.label_quality(candidates))
    if len(losses):
        caption = (
            "Training (solid) and validation (dashed) loss. The best validation epoch is kept."
        )
        add("training", "training_curves", caption, plots.training_curves(losses))

    versions = {
        "solvers": "; ".join(dict.fromkeys(s for own in solvers.values() for s in own.values())),
        "CPU": "; ".join(map(str, solves["cpu"].unique())),
        "python": platform.python_version(),
        "mipguide": __version__,
        **{package: version(package) for package in PACKAGES},
    }
    page = render(
        results,
        figures,
        [m for m in config.verdicts if m in set(solves["method"])]
        or list(solves["method"].unique()),
        solvers,
        name=config.name,
        shift=config.shift,
        choices=choices,
        remarks=read_csv(output.parent / "tables" / "remarks.csv"),
        versions=pd.DataFrame(versions.items(), columns=["part", "version"]),
        config=yaml.safe_dump(config.model_dump(mode="json"), sort_keys=False, allow_unicode=True),
    )
    write_text(output, page)


def _training(plan: Plan) -> tuple[pd.DataFrame, ...]:
    """Each model's losses by epoch, what there is to say about it, and its importances."""
    losses, choices, shares = [], [], []
    for path in map(Path, plan.used_models(plan.tables())):
        identity = {"family": plan.families[path.parent.name], "method": path.stem}
        if path.suffix == ".policy":
            if lines := Policy.load(path).verdict():
                choices.append({**identity, "outcome": ";".join(lines[:-1] or lines)})
            continue
        model = Model.load(path)
        epochs = pd.DataFrame(model.history).to_dict("records")
        losses += [{**identity, "epoch": n, **epoch} for n, epoch in enumerate(epochs, start=1)]
        if model.summary:
            choices.append({**identity, "outcome": model.summary})
        for feature, share in zip(FEATURES, model.details.get("importances", []), strict=False):
            shares.append({**identity, "feature": feature, "share": share})
    return pd.DataFrame(losses), pd.DataFrame(choices), pd.DataFrame(shares)

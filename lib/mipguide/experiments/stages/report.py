"""The stage that writes report.html, and its figures as files of their own."""

import platform
from functools import partial
from importlib.metadata import version
from pathlib import Path

import pandas as pd
import yaml
from matplotlib.figure import Figure

from mipguide.experiments.config import Config
from mipguide.experiments.reporting import metrics, plots, series
from mipguide.experiments.reporting.formats import read_csv
from mipguide.experiments.reporting.report import render
from mipguide.experiments.stages.plan import Plan
from mipguide.experiments.stages.tabulate import read_labels, runs_of
from mipguide.experiments.table_kinds import TABLES
from mipguide.learning.cuts.features import FEATURES
from mipguide.learning.model import Model
from mipguide.policy import Policy
from mipguide.runtime.writing import atomic, write_text
from mipguide.solvers import registry
from mipguide.version import __version__

PACKAGES = ["pyscipopt", "mip", "torch", "torch-geometric", "onnxruntime", "smac"]
CAPTIONS = {
    "speedup": "Real speed-up over the row 'default', overhead included.",
    "improvement": "Time saved on each instance; above the line is faster (Figure 2, left).",
    "finish_rate": "The share of runs that have reached their goal by each time.",
}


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
        kind = TABLES[table]
        if kind.every_default:
            methods = series.labels_of(["default", *methods], own)[1:]
        else:
            leading = *config.verdicts, config.tables[table].rival, "reseeded"
            methods = [method for method in methods if method in leading] or methods
        proofs = own[~metrics.has_time_limit(own)]
        draw = {
            "speedup": partial(plots.speedups, results[table]),
            "improvement": partial(plots.improvement, own, methods),
            "finish_rate": partial(plots.finish_rate, proofs, methods),
        }
        for plot in kind.plots:
            if (methods and len(proofs)) or plot == "speedup":
                add(table, f"{table}_{plot}", CAPTIONS[plot], draw[plot]())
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
        if path.suffix == ".policy" and (lines := Policy.load(path).verdict()):
            choices.append({**identity, "outcome": " ".join(lines)})
        if path.suffix != ".h5":
            continue
        model = Model.load(path)
        epochs = pd.DataFrame(model.history).to_dict("records")
        losses += [{**identity, "epoch": n, **epoch} for n, epoch in enumerate(epochs, start=1)]
        if model.summary:
            choices.append({**identity, "outcome": model.summary})
        for feature, share in zip(FEATURES, model.details.get("importances", []), strict=False):
            shares.append({**identity, "feature": feature, "share": share})
    return pd.DataFrame(losses), pd.DataFrame(choices), pd.DataFrame(shares)

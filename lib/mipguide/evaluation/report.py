"""The report: one self-contained page, verdict first."""

import base64
import io
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from mipguide.evaluation import metrics, paper, tables

TITLES = {
    "backdoors": "Unseen instances of the training size (Table 2)",
    "generalisation": "Trained on small, tested on large (Table 3)",
    "ablation": "MCTS against sampling, contrastive against ranking loss (Table 4)",
    "instances": "Test instances (Table 1)",
    "labels": "Quality of the collected backdoors (section 4.3)",
}
COMPARISONS = ["backdoors", "generalisation", "ablation"]


def verdicts(results: Mapping[str, pd.DataFrame], methods: Sequence[str]) -> list[dict[str, Any]]:
    """From the first comparison there is. `methods` is fixed beforehand, never picked by result."""
    table = next(results[name] for name in COMPARISONS if name in results)
    return [
        {
            "family": row["family"],
            "method": row["method"],
            "verdict": metrics.verdict(row["speedup_low"], row["speedup_high"]),
            "speedup": f"{row['speedup']:.2f}×",
            "interval": tables.interval(row),
            "instances": row["instances"],
        }
        for _, row in table[table["method"].isin(methods)].iterrows()
    ]


def render(
    results: Mapping[str, pd.DataFrame],
    figures: Mapping[str, Sequence[tuple[str, Figure]]],
    methods: Sequence[str],
    **context: Any,
) -> str:
    """`figures` gives, by section, each figure with its caption."""
    images = {
        section: [(caption, _data_url(figure)) for caption, figure in captioned]
        for section, captioned in figures.items()
    }
    sections = [
        {
            "name": name,
            "title": TITLES[name],
            "ours": tables.shown(table),
            "paper": paper.beside(name, table),
        }
        for name, table in results.items()
        if len(table)
    ]
    loader = PackageLoader("mipguide.evaluation", "")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    return environment.get_template("report.html").render(
        verdicts=verdicts(results, methods), sections=sections, images=images, **context
    )


def _data_url(figure: Figure) -> str:
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=130)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()

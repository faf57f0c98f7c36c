"""The report: one self-contained page, verdict first."""

import base64
import io
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from mipguide.experiments.reporting import metrics, paper, series, tables
from mipguide.experiments.table_kinds import TABLES
from mipguide.runtime.pages import page

DATA_TITLES = {
    "instances": "Test instances (Table 1)",
    "labels": "Quality of the timed backdoors (section 4.3) and bags of cuts",
}
Solvers = Mapping[str, Mapping[str, str]]
"""For each table, the title and version of each of its solvers."""


def verdicts(
    results: Mapping[str, pd.DataFrame], methods: Sequence[str], solvers: Solvers
) -> list[dict[str, Any]]:
    """From the policy's tables and each paper's first. `methods` is never picked by result."""
    made = [name for name in TABLES if name in results]
    firsts = {TABLES[name].section: name for name in reversed(made) if TABLES[name].papers_solver}
    names = [name for name in reversed(made) if not TABLES[name].papers_solver]
    names += [name for name in made if name in firsts.values()]
    table = pd.concat(results[name].assign(table=name) for name in names)

    def solver(row: pd.Series) -> str:
        """With its version. A mean over families has all of its table's."""
        own = solvers[row["table"]]
        return ", ".join(own.values()) if pd.isna(row["solver"]) else own[row["solver"]]

    return [
        {
            "family": row["family"],
            "method": row["method"],
            "goal": tables.goal(row),
            "solver": solver(row),
            "against": "the better default"
            if TABLES[row["table"]].every_default
            else "its base settings"
            if row.get("base_settings", 0) > 0
            else "its default",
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
    solvers: Solvers,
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
            "title": DATA_TITLES.get(name) or TABLES[name].title,
            "solver": ", ".join(solvers.get(name, {}).values()),
            "note": series.NOTE if name in TABLES and TABLES[name].every_default else "",
            "papers_solver": TABLES.get(name, TABLES["backdoors"]).papers_solver,
            "ours": tables.shown(table),
            "paper": paper.beside(name, table),
        }
        for name, table in results.items()
        if len(table)
    ]
    return page(
        "mipguide.experiments.reporting",
        "report.html",
        verdicts=verdicts(results, methods, solvers),
        sections=sections,
        images=images,
        **context,
    )


def _data_url(figure: Figure) -> str:
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=130)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()

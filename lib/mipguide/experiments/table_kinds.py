"""The tables that an experiment can make, and what sets each apart."""

from dataclasses import dataclass
from typing import Literal

Section = Literal["backdoors", "cuts", "policy"]
Plot = Literal["speedup", "improvement", "finish_rate"]


@dataclass(frozen=True)
class TableKind:
    """What is fixed about a table. The config gives its methods and families."""

    title: str
    section: Section
    """Of the config, which gives its solver. A report's verdict takes one table for each paper."""
    plots: tuple[Plot, ...] = ()
    papers_solver: str = ""
    """If it is a paper's table."""
    has_backdoors: bool = False
    """Whether an instance with too few fractional variables gets a remark."""
    normalised: bool = False
    """Whether it has the cut paper's normalised time."""
    every_default: bool = False
    """Whether methods run on each solver of `auto`, against the better default."""


def _backdoor_table(title: str, *plots: Plot) -> TableKind:
    return TableKind(title, "backdoors", plots, "Gurobi", has_backdoors=True)


TABLES = {
    "backdoors": _backdoor_table(
        "Unseen instances of the training size (Table 2)", "improvement", "finish_rate"
    ),
    "generalisation": _backdoor_table(
        "Trained on small, tested on large (Table 3)", "improvement", "finish_rate"
    ),
    "ablation": _backdoor_table(
        "MCTS against sampling, contrastive against ranking loss (Table 4)"
    ),
    "cuts": TableKind(
        "Cut selection (Table 2 of Sun and Choudhury)", "cuts", ("speedup",), "CBC", normalised=True
    ),
    "policy": TableKind(
        "Settings, priorities and cuts fitted together", "policy", ("speedup", "finish_rate")
    ),
    "series": TableKind(
        "Recurring families, each to its goal, against the better default solver",
        "policy",
        ("speedup", "finish_rate"),
        every_default=True,
    ),
}

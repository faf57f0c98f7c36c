"""The report's figures, with one panel for each family."""

from collections.abc import Iterator, Sequence

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mipguide.experiments.reporting import metrics

COLOURS = matplotlib.color_sequences["tab10"] + matplotlib.color_sequences["Set2"]
COLUMNS = 4


def improvement(runs: pd.DataFrame, methods: Sequence[str]) -> Figure:
    """Figure 2, left: each instance's saving against the default solver's time."""
    figure = Figure()
    for axes, group in _panels(figure, runs, "default solver's seconds", "time saved (%)"):
        means = metrics.charged_seconds(group).groupby([group["method"], group["instance"]]).mean()
        axes.axhline(0, color="black", linewidth=0.8)
        for colour, method in _coloured(methods):
            if method not in means:
                continue
            saved = 100 * (1 - means[method] / means["default"])
            axes.scatter(means["default"], saved, s=16, alpha=0.75, color=colour, label=method)
    return _with_legend(figure)


def finish_rate(runs: pd.DataFrame, methods: Sequence[str]) -> Figure:
    """Figure 2, right: the share of runs that have finished by each time."""
    figure = Figure()
    for axes, group in _panels(figure, runs, "seconds", "finish rate"):
        for colour, method in [("black", "default"), *_coloured(methods)]:
            if (own := group[group["method"] == method]).empty:
                continue
            finished = own[~own["status"].isin(metrics.UNFINISHED)]
            seconds = np.sort([0, *metrics.charged_seconds(finished)])
            rate = np.arange(len(seconds)) / len(own)
            axes.step(seconds, rate, where="post", color=colour, label=method)
    return _with_legend(figure)


def label_quality(candidates: pd.DataFrame) -> Figure:
    """How the timed candidates compare with the default solver."""
    figure = Figure()
    colours = {source: colour for colour, source in _coloured(candidates["source"].unique())}
    for axes, group in _panels(figure, candidates, "speed-up over default", "candidates"):
        bins = np.histogram_bin_edges(group["speedup"], 20)
        axes.axvline(1, color="black", linewidth=0.8)
        for source, own in group.groupby("source"):
            axes.hist(
                own["speedup"], bins.tolist(), alpha=0.55, color=colours[source], label=source
            )
    return _with_legend(figure)


def training_curves(losses: pd.DataFrame) -> Figure:
    """Training (solid) and validation (dashed) loss, relative to the first epoch's."""
    figure = Figure()
    colours = {method: colour for colour, method in _coloured(losses["method"].unique())}
    for axes, group in _panels(figure, losses, "epoch", "loss / first epoch's"):
        for method, own in group.groupby("method"):
            for column, style, label in (("train", "-", method), ("validation", "--", None)):
                relative = own[column] / max(own[column].iloc[0], 1e-9)
                axes.plot(own["epoch"], relative, style, color=colours[method], label=label)
        axes.set_ylim(0, 2)
    return _with_legend(figure)


def speedups(table: pd.DataFrame) -> Figure:
    """Each method's speed-up over the default solver, with its interval."""
    figure = Figure()
    for axes, group in _panels(figure, table, "speed-up over default", ""):
        axes.axvline(1, color="black", linewidth=0.8)
        axes.scatter(group["speedup"], group["method"], s=14)
        axes.hlines(group["method"], group["speedup_low"], group["speedup_high"])
        axes.invert_yaxis()
        axes.tick_params(labelsize=8)
    return figure


def importances(shares: pd.DataFrame) -> Figure:
    """How much of TabNet's attention each feature gets."""
    figure = Figure()
    for axes, group in _panels(figure, shares, "share of attention", ""):
        group.pivot(index="feature", columns="method", values="share").plot.barh(ax=axes, ylabel="")
        axes.legend(frameon=False, fontsize=8)
        axes.tick_params(labelsize=8)
    return figure


def _coloured(names: Sequence[str]) -> list:
    return [(COLOURS[index % len(COLOURS)], name) for index, name in enumerate(names)]


def _panels(
    figure: Figure, data: pd.DataFrame, x: str, y: str
) -> Iterator[tuple[Axes, pd.DataFrame]]:
    groups = data.groupby("family", sort=False)
    rows, columns = -(-len(groups) // COLUMNS), min(len(groups), COLUMNS)
    figure.set_size_inches(max(3 * columns, 6), 2.7 * rows + 0.5)
    figure.set_layout_engine("constrained")
    for index, (family, group) in enumerate(groups):
        axes = figure.add_subplot(rows, columns, index + 1)
        axes.set_title(family, parse_math=False)
        axes.set(xlabel=x, ylabel=y if index % COLUMNS == 0 else "")
        axes.spines[["top", "right"]].set_visible(False)
        yield axes, group


def _with_legend(figure: Figure) -> Figure:
    handles = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(handles.values(), handles, loc="outside lower center", ncols=7, frameon=False)
    return figure

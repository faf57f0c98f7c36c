import numpy as np
import pandas as pd
import pytest
from scipy.stats import bootstrap, gmean

from mipguide.experiments.reporting import formats, metrics, paper, series, tables


def runs(family="f", **methods):
    """Each method's seconds for each instance, as a number or as the run's other columns."""
    usual = {"seed": 1, "status": "optimal", "overhead_seconds": 0.0, "time_limit": 100}
    usual |= {"solver": "scip", "goal_gap": 0.0, "threads": 1}
    return pd.DataFrame(
        {"family": family, "instance": f"i{i}", "method": method, "guided": method != "default"}
        | usual
        | (run if isinstance(run, dict) else {"seconds": run})
        for method, times in methods.items()
        for i, run in enumerate(times)
    )


def row_of(frame, method="m", shift=1.0):
    return tables.comparison(frame, ["default", method], shift).iloc[-1]


def test_statistics_of_a_worked_example():
    row = row_of(runs(default=[3, 7, 15], m=[1, 3, {"seconds": 30, "overhead_seconds": 1.0}]))
    assert row[["mean", "q25", "median", "q75"]].tolist() == pytest.approx([35 / 3, 2, 3, 17])
    assert row["std"] == pytest.approx(np.std([1, 3, 31], ddof=1))
    assert row["speedup"] == pytest.approx(7 / (256 ** (1 / 3) - 1))
    assert row[["wins", "ties", "losses"]].tolist() == [2, 0, 1]
    assert np.isnan(row["speedup_low"])  # three instances are too few


def test_the_interval_is_scipys_paired_bootstrap():
    rng = np.random.default_rng(0)
    default = rng.lognormal(2, 1, 40)
    method = default * rng.lognormal(-0.3, 0.3, 40)
    row = row_of(runs(default=default, m=method))
    expected = bootstrap(
        (default, method),
        lambda a, b, axis: (gmean(a + 1, axis) - 1) / (gmean(b + 1, axis) - 1),
        paired=True,
        method="percentile",
        rng=rng,
    ).confidence_interval
    assert (row["speedup_low"], row["speedup_high"]) == pytest.approx(expected, rel=0.01)


def test_choosing_the_default_ties_but_reseeding_does_not():
    chosen = {"seconds": 5, "guided": False, "overhead_seconds": 0.1}
    reseeded = {"seconds": 4, "guided": False, "seed": 2}
    out_of_time = {"seconds": 100, "status": "time_limit"}
    row = row_of(runs(default=[5, 5, out_of_time], m=[chosen, reseeded, out_of_time]))
    assert row[["wins", "ties", "losses", "at_limit"]].tolist() == [1, 2, 0, 1]


def test_a_failed_run_costs_the_whole_limit():
    row = row_of(runs(default=[5], m=[{"seconds": 0.1, "status": "error"}]))
    assert row[["mean", "losses", "errors"]].tolist() == [100, 1, 1]


def test_families_combine_by_geometric_mean():
    frame = pd.concat(
        [runs("a", default=[8] * 5, m=[1] * 5), runs("b", default=[2] * 9, m=[4] * 9)]
    )
    row = row_of(frame, shift=0)
    assert row["family"] == tables.OVERALL
    assert row[["speedup", "speedup_low", "wins", "losses"]].tolist() == pytest.approx([2, 2, 5, 9])


def test_a_method_that_a_family_lacks_has_no_row_there_and_no_mean():
    frame = pd.concat([runs("a", default=[8, 8], m=[2], n=[4, 4]), runs("b", default=[2], n=[4])])
    table = tables.comparison(frame, ["m", "n"], 0).set_index(["family", "method"])
    assert table["speedup"].to_dict() == pytest.approx(
        {("a", "m"): 4, ("a", "n"): 2, ("b", "n"): 0.5, (tables.OVERALL, "n"): 1}
    )
    assert table.loc[("a", "m"), "instances"] == 1


def test_a_series_is_compared_with_each_familys_better_default():
    late = {"seconds": 99, "status": "time_limit"}
    frame = pd.concat(
        [
            # SCIP wins the first instance, and HiGHS the family.
            runs("a", default=[1, late]),
            runs("a", default=[4, 4], policy=[2, 2]).assign(solver="highs"),
            runs("b", default=[8, 8], policy=[1, 1]),
            runs("b", default=[16, 16]).assign(solver="highs"),
        ]
    )
    labelled = series.labelled(frame, shift=0)
    labels = series.labels_of(["default", "policy"], labelled)
    assert labels == ["default", "default (highs)", "default (scip)", "policy"]
    table = series.comparison(labelled, labels, 0).set_index(["method", "family"]).sort_index()
    gains = table.loc["policy"].loc[["a", "b", tables.OVERALL]]
    assert gains["speedup"].tolist() == pytest.approx([2, 8, 4])
    assert gains["over_scip"].tolist() == pytest.approx([5, 8, 40**0.5])
    assert gains["over_highs"].tolist() == pytest.approx([2, 16, 32**0.5])
    worse = table.loc["default (scip)", "a"]
    assert worse[["wins", "ties", "losses", "at_limit"]].tolist() == [1, 0, 1, 1]


def test_a_goal_is_shown_only_where_there_is_one():
    def shown(frame):
        table = tables.comparison(frame, ["default"], 0).merge(tables.conditions(frame), how="left")
        return tables.shown(table)

    plain, loose = runs("a", default=[1]), runs("b", default=[1]).assign(goal_gap=0.01, threads=2)
    assert "goal" not in shown(plain)
    assert list(shown(pd.concat([plain, loose]))["goal"]) == ["optimum", "1% gap, 2 threads", ""]


@pytest.mark.parametrize(
    ("low", "high", "start"),
    [
        (1.01, 2, "faster"),
        (0.5, 0.99, "slower"),
        (0.9, 3, "not"),
        (0.9999, 0.9999, "not"),
        (np.nan, np.nan, "not"),
    ],
)
def test_a_verdict_needs_the_whole_interval(low, high, start):
    assert metrics.verdict(low, high).startswith(start)


def test_normalised_time_is_on_the_scale_of_the_papers_methods():
    frame = runs(tabnet=[2, 5], distance=[6, 5], violation=[3, 5], default=[1, 9])
    scores = tables.normalised_times(frame).set_index("method")["normalised_time"]
    assert scores.to_dict() == {"tabnet": 1, "distance": 0.5, "violation": 0.875, "default": 0.5}


def test_label_quality_counts_candidates_and_instances():
    candidates = pd.DataFrame(
        {"family": "f", "source": "mcts-8", "instance": [*"aabb"], "speedup": [2, 1.5, 0.5, 0.9]}
    )
    assert tables.label_quality(candidates).iloc[0, 2:].tolist() == [4, 2, 2, 1, 1.45]


def test_the_papers_figures_stand_only_beside_its_own_rows():
    table = pd.DataFrame({"family": ["gisp", "gisp", "mine"], "method": ["cl", "ranked", "cl"]})
    assert paper.beside("backdoors", table)["mean s"].tolist() == ["533 (16%)", "", ""]


def test_names_stay_text_in_every_format(tmp_path):
    names = ["=1+1", "'quoted", "<b>x|y", "NA", "007", "50%_a"]
    table = pd.DataFrame({"family": names})
    formats.write_table(table, table, tmp_path / "t.csv")
    assert formats.read_csv(tmp_path / "t.csv")["family"].tolist() == names
    assert "\n'=1+1" in (tmp_path / "t.csv").read_text()
    assert r"\<b\>x\|y" in (tmp_path / "t.md").read_text()
    assert r"50\%\_a" in (tmp_path / "t.tex").read_text()

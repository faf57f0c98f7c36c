"""Statistics of a method's runs against the default solver's, paired by instance."""

import numpy as np
import pandas as pd

UNFINISHED = ["time_limit", "error"]


def has_time_limit(runs: pd.DataFrame) -> pd.Series:
    """Whether each run's goal is the best solution within its limit."""
    return runs.reindex(columns=["primal_integral"])["primal_integral"].notna()


def charged_seconds(runs: pd.DataFrame) -> pd.Series:
    """Solve plus overhead. An unfinished run costs at least the limit, so stopping never pays.

    Where the goal is a time limit, it is the primal integral.
    """
    least = runs["time_limit"].where(runs["status"].isin(UNFINISHED), 0)
    solve = runs["seconds"].clip(lower=least)
    return (solve + runs["overhead_seconds"]).mask(
        has_time_limit(runs), runs.get("primal_integral")
    )


def per_instance(runs: pd.DataFrame, shift: float) -> pd.DataFrame:
    """One method's runs on one family, averaged over seeds."""
    seconds = charged_seconds(runs)
    values = {
        "seconds": seconds,
        "log": np.log(np.maximum(seconds + shift, 1e-6)),
        "at_limit": runs["status"] == "time_limit",
    }
    return pd.DataFrame(values).groupby(runs["instance"]).mean()


def win_tie_loss(default: pd.DataFrame, method: pd.DataFrame, shift: float) -> dict[str, int]:
    """Over instances. Choosing the default solver is a tie, as is both running out of time."""
    theirs, ours = per_instance(default, shift), per_instance(method, shift)
    is_default = ~method["guided"] & method["seed"].isin(default["seed"])
    is_default &= method["solver"].isin(default["solver"])
    ties = is_default.groupby(method["instance"]).all()
    if not has_time_limit(method).any():
        ties |= (theirs["at_limit"] == 1) & (ours["at_limit"] == 1)
    wins = ~ties & (ours["seconds"] < theirs["seconds"])
    return {"wins": wins.sum(), "ties": ties.sum(), "losses": (~wins & ~ties).sum()}


def verdict(low: float, high: float) -> str:
    """To the two decimals shown, so that a microsecond of overhead on every tie is no loss."""
    if round(low, 2) > 1:
        return "faster"
    return "slower" if round(high, 2) < 1 else "not distinguishable from noise"

"""Statistics of a method's runs against the default solver's, paired by instance."""

from typing import NamedTuple

import numpy as np
import pandas as pd

UNFINISHED = ["time_limit", "error"]
RESAMPLES = 5_000
FEWEST_FOR_INTERVAL = 5
"""With fewer instances, a bootstrap interval is far narrower than the truth."""


class Speedup(NamedTuple):
    value: float
    resampled: np.ndarray

    @property
    def columns(self) -> dict[str, float]:
        low, high = np.quantile(self.resampled, [0.025, 0.975])
        return {"speedup": self.value, "speedup_low": low, "speedup_high": high}


def charged_seconds(runs: pd.DataFrame) -> pd.Series:
    """Solve plus overhead. An unfinished run costs at least the limit, so stopping never pays."""
    least = runs["time_limit"].where(runs["status"].isin(UNFINISHED), 0)
    solve = runs["seconds"].clip(lower=least)
    return solve + runs["overhead_seconds"]


def per_instance(runs: pd.DataFrame, shift: float) -> pd.DataFrame:
    """One method's runs on one family, averaged over seeds."""
    seconds = charged_seconds(runs)
    values = {
        "seconds": seconds,
        "log": np.log(np.maximum(seconds + shift, 1e-6)),
        "at_limit": runs["status"] == "time_limit",
    }
    return pd.DataFrame(values).groupby(runs["instance"]).mean()


def speedup(default: np.ndarray, method: np.ndarray, shift: float, seed: int = 0) -> Speedup:
    """The ratio of shifted geometric means, from each instance's mean of log(time + shift)."""

    def ratio(picks: np.ndarray) -> np.ndarray:
        means = [np.exp(logs[picks].mean(axis=-1)) - shift for logs in (default, method)]
        return means[0] / means[1]

    count = len(default)
    value = float(ratio(np.arange(count)))
    if count < FEWEST_FOR_INTERVAL:
        return Speedup(value, np.full(RESAMPLES, np.nan))
    return Speedup(
        value, ratio(np.random.default_rng(seed).integers(count, size=(RESAMPLES, count)))
    )


def overall(speedups: list[Speedup]) -> Speedup:
    """The geometric mean over families, each resampled on its own."""
    values, resampled = (np.exp(np.log(part).mean(axis=0)) for part in zip(*speedups, strict=True))
    return Speedup(float(values), resampled)


def win_tie_loss(default: pd.DataFrame, method: pd.DataFrame, shift: float) -> dict[str, int]:
    """Over instances. Choosing the default solver is a tie, as is both running out of time."""
    theirs, ours = per_instance(default, shift), per_instance(method, shift)
    is_default = ~method["guided"] & method["seed"].isin(default["seed"])
    is_default &= method["solver"].isin(default["solver"])
    ties = is_default.groupby(method["instance"]).all()
    ties |= (theirs["at_limit"] == 1) & (ours["at_limit"] == 1)
    wins = ~ties & (ours["seconds"] < theirs["seconds"])
    return {"wins": wins.sum(), "ties": ties.sum(), "losses": (~wins & ~ties).sum()}


def verdict(low: float, high: float) -> str:
    """To the two decimals shown, so that a microsecond of overhead on every tie is no loss."""
    if round(low, 2) > 1:
        return "faster"
    return "slower" if round(high, 2) < 1 else "not distinguishable from noise"

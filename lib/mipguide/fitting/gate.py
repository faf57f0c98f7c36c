"""On instances kept aside: which parts pay, and whether the whole surely beats the default."""

import time
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from statistics import fmean

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from mipguide.errors import DisagreementError
from mipguide.evaluation import metrics
from mipguide.fitting.arena import Arena, Bench, Time
from mipguide.fitting.state import FEWEST_ASIDE, Fit, Slot
from mipguide.policy import PARTS, Policy
from mipguide.policy.gain import Gain, Ratio
from mipguide.solvers.space import Choices

FIRST_GATE_SEED, MOST_SEEDS = 1000, 20
SHIFT = 0.01
"""Seconds, in the shifted geometric mean."""
UNGUIDED = ""
"""A variant is named by its parts."""


def variants(fit: Fit) -> dict[str, Choices]:
    """Every subset of the incumbent's parts, the smallest first."""
    parts = fit.policy(fit.incumbent).parts
    return {
        "+".join(subset): {
            knob: option
            for knob, option in fit.incumbent.items()
            if (knob if knob in PARTS else "settings") in subset
        }
        for size in range(len(parts) + 1)
        for subset in combinations(parts, size)
    }


def share_needed(fit: Fit) -> float:
    """Of the budget: enough for all instances kept aside, if that leaves most for the search."""
    count = len(variants(fit)) - 1
    # Typical times are medians, and the parts alone are slower than the whole.
    each = 1.5 * (fit.typical({}) + 1.3 * max(count, 1) * fit.typical(fit.incumbent))
    share = each / fit.budget / min(fit.cores, len(fit.aside))
    return max(min(share * len(fit.aside), 0.25), min(share * FEWEST_ASIDE, 0.6), 0.12)


def measure(fit: Fit, arena: Arena) -> pd.DataFrame:
    """A row for each solve. Further seeds use up what is left of the budget."""
    rows: list[dict] = []
    durations: list[float] = []
    end, hard_end = fit.deadline(0.98), fit.deadline(1.07)

    def slots() -> Iterator[Slot]:
        everything = (
            Slot(i, FIRST_GATE_SEED + seed) for seed in range(MOST_SEEDS) for i in fit.aside
        )
        for started, slot in enumerate(everything):
            if started >= FEWEST_ASIDE and time.time() + fmean(durations or [0]) > end:
                return
            yield slot

    for _, solves in arena.each(partial(_solve_all, deadline=hard_end), slots(), hard_end):
        rows += solves
        durations.append(sum(solve["seconds"] for solve in solves))
        fit.keep()
    return pd.DataFrame(rows, columns=["instance", "seed", "variant", "seconds", "finished"])


def decide(fit: Fit, runs: pd.DataFrame) -> Policy:
    """The fastest variant, if it beats the default with 95% confidence; or else the default."""
    default = partial(_default, fit)
    if (count := runs["instance"].nunique()) < metrics.FEWEST_FOR_INTERVAL:
        return default(f"the budget ended after {count} of the instances kept aside; give it more")
    seconds = runs.pivot_table("seconds", "instance", "variant")
    logs = np.log(runs["seconds"] + SHIFT).groupby([runs["instance"], runs["variant"]]).mean()
    logs = logs.unstack()

    def ratio(slower: str, faster: str) -> Ratio:
        speedup = metrics.speedup(logs[slower].to_numpy(), logs[faster].to_numpy(), SHIFT)
        return Ratio(**{name.split("_")[-1]: value for name, value in speedup.columns.items()})

    # One without settings is stopped early, so its time is known only if it always finished.
    known = runs.groupby("variant")["finished"].all()
    eligible = [name for name in variants(fit) if name and ("settings" in name or known[name])]
    eligible = eligible or [next(reversed(variants(fit)))]
    best = min(eligible, key=lambda name: logs[name].mean())
    # Learned parts can go wrong in ways that settings cannot, so they must pay by a standard error.
    for part in ("cuts", "priorities"):
        if (simpler := _less(best, part)) in eligible:
            gains = logs[simpler] - logs[best]
            best = best if gains.mean() > gains.sem() else simpler
    whole, gains = ratio(UNGUIDED, best), logs[UNGUIDED] - logs[best]
    # A bootstrap on few instances is too sure of itself, and we picked the best of several.
    margin = stdtrit(count - 1, 1 - 0.05 / len(eligible)) * gains.sem()
    if whole.low <= 1 or gains.mean() <= margin:
        return default(f"the best candidate, at {whole}, is not surely faster")
    if seconds[best].mean() >= seconds[UNGUIDED].mean():
        return default(f"the best candidate, at {whole}, loses on the hardest instances")
    parts = {
        part: ratio(UNGUIDED, part) if part == "settings" else ratio(_less(best, part), best)
        for part in best.split("+")
    }
    gain = Gain(
        **whole.model_dump(),
        instances=count,
        default_seconds=seconds[UNGUIDED].mean(),
        seconds=seconds[best].mean(),
        fit_seconds=fit.spent() * fit.cores,
        parts=parts,
    )
    return fit.policy(variants(fit)[best]).model_copy(update={"gain": gain})


def gate(fit: Fit, arena: Arena) -> tuple[Policy, pd.DataFrame]:
    nothing = pd.DataFrame(columns=["instance", "variant", "seconds"])
    reason = fit.blank.reason or ("" if fit.incumbent else "no candidate was faster in the search")
    if not reason:
        fit.say("checking each part on the instances kept aside")
        try:
            runs = measure(fit, arena)
            return decide(fit, runs), runs
        except DisagreementError as error:
            reason = f"the solver is not reliable on these instances: {error}"
    return _default(fit, reason), nothing


def _default(fit: Fit, reason: str) -> Policy:
    return fit.blank.model_copy(update={"reason": reason})


def _less(variant: str, part: str) -> str:
    return "+".join(other for other in variant.split("+") if other != part)


def _solve_all(bench: Bench, slot: Slot, deadline: float) -> list[dict]:
    """Nothing, if the budget ends first."""
    everything, limit = variants(bench.fit), 2 * bench.fit.hardest
    whole = next(reversed(everything))
    early = [
        name for name in everything if name not in (UNGUIDED, whole) and "settings" not in name
    ]
    order = np.random.default_rng(slot).permutation([n for n in everything if n not in early])
    solves = bench.ledger(slot.instance)
    times: dict[str, Time] = {}
    for name in [*order.tolist(), *early]:
        cap = min(limit, 2 * times[whole].seconds + 0.05) if name in early else limit
        times[name] = bench.time(solves, everything[name], slot, min(cap, deadline - time.time()))
        if not times[name].finished and times[name].seconds < cap:
            return []
    # Not finishing where the default does counts double, so that stopping never pays.
    penalty = 2 if times[UNGUIDED].finished else 1
    return [
        {
            **slot._asdict(),
            "variant": name,
            "seconds": took.seconds * (penalty if took.seconds == limit else 1),
            "finished": took.finished,
        }
        for name, took in times.items()
    ]

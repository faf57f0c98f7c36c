"""A fit's report: one self-contained page, verdict first."""

from collections.abc import Sequence

import pandas as pd

from mipguide.evaluation.formats import page
from mipguide.fitting.gate import UNGUIDED, variants
from mipguide.fitting.state import Fit
from mipguide.policy import Policy
from mipguide.solvers.ledger import cpu_model
from mipguide.version import __version__


def render(fit: Fit, policy: Policy, runs: pd.DataFrame, names: Sequence[str]) -> str:
    """`names` are the instances'. If the policy is the default, the candidate's times are shown."""
    shown = "+".join(policy.parts) or next(reversed(variants(fit)))
    means = runs.groupby(["instance", "variant"])["seconds"].mean()
    times = [
        (names[instance], means[instance, UNGUIDED], means[instance, shown])
        for instance in runs["instance"].unique()
    ]
    return page(
        "fit.html",
        policy=policy,
        choices=variants(fit)["+".join(policy.parts)],
        dropped=[part for part in fit.policy(fit.incumbent).parts if part not in policy.parts],
        times=sorted(times, key=lambda row: -row[1]),
        longest=max((max(row[1:]) for row in times), default=1),
        fit=fit,
        seconds=fit.spent(),
        cpu=cpu_model(),
        version=__version__,
    )

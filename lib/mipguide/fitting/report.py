"""A fit's report: one self-contained page, verdict first."""

from collections.abc import Sequence

from mipguide.fitting import gate
from mipguide.fitting.state import Fit
from mipguide.fitting.trial import Candidate
from mipguide.fitting.verdict import Comparison
from mipguide.measuring.ledger import cpu_model
from mipguide.policy import Policy
from mipguide.policy.parts import LEARNED
from mipguide.runtime.pages import page
from mipguide.solvers import registry
from mipguide.solvers.space import DEFAULT
from mipguide.version import __version__


def render(fit: Fit, policy: Policy, names: Sequence[str]) -> str:
    """`names` are the instances'. If the policy is a default, the best candidate is shown."""
    baseline = Candidate((policy.gain and policy.gain.baseline) or policy.solver)
    shown = fit.finalist or baseline
    dropped = [p for p in LEARNED if policy.gain and p in shown.choices and p not in policy.parts]
    shown = shown.changed(dict.fromkeys(dropped, DEFAULT))
    times = []
    if gate.measured(fit):
        means = Comparison(fit, baseline, shown).seconds
        times = [(names[instance], *seconds) for instance, *seconds in means.itertuples()]
    return page(
        "mipguide.fitting",
        "fit.html",
        policy=policy,
        title=registry.entry(policy.solver).title,
        baseline=baseline,
        shown=shown,
        parts=fit.policy(shown).parts,
        dropped=dropped,
        times=sorted(times, key=lambda row: -row[1]),
        longest=max((max(row[1:]) for row in times), default=1),
        fit=fit,
        candidates=len({result.trial.candidate for result in fit.results}),
        cpu=cpu_model(),
        version=__version__,
    )

"""A fit's report: one self-contained page, verdict first."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from mipguide.fitting import evidence, gate
from mipguide.fitting.budget import spoken
from mipguide.fitting.chart import HEIGHT, WIDTH, chart
from mipguide.fitting.state import Fit
from mipguide.fitting.trial import Candidate
from mipguide.fitting.verdict import Comparison
from mipguide.measuring.ledger import cpu_model
from mipguide.policy import Policy
from mipguide.policy.account import changes, usage
from mipguide.policy.parts import LEARNED
from mipguide.runtime.pages import page
from mipguide.solvers import registry
from mipguide.solvers.space import DEFAULT
from mipguide.version import __version__

ENOUGH_INSTANCES = 30


def render(fit: Fit, policy: Policy, names: Sequence[str], file: str) -> str:
    """`names` are the instances', and `file` the policy's. With no gain, it shows the finalist."""
    baseline = Candidate((policy.gain and policy.gain.baseline) or policy.solver)
    shown = fit.finalist or baseline
    dropped = [p for p in LEARNED if policy.gain and p in shown.choices and p not in policy.parts]
    shown = shown.changed(dict.fromkeys(dropped, DEFAULT))
    return page(
        "mipguide.fitting",
        "fit.html",
        policy=policy,
        title=registry.entry(policy.solver).title,
        baseline=baseline,
        shown=shown,
        dropped=dropped,
        changes=_changes(fit, policy, shown),
        settings=fit.policy(shown).parts.get("settings"),
        checked=_checked(fit, baseline, shown, names),
        usage=usage(policy, file),
        advice=[] if policy.gain else _advice(fit),
        fit=fit,
        candidates=len({result.trial.candidate for result in fit.results}),
        cpu=cpu_model(),
        version=__version__,
    )


def _changes(fit: Fit, policy: Policy, shown: Candidate) -> list[dict[str, Any]]:
    """The most valuable first. The gate's measurement of a part stands before the estimate."""
    if not shown.changes:
        return []
    factors, shares = evidence.contributions(fit, shown), evidence.default_shares(fit, shown.solver)
    measured = policy.gain.parts if policy.gain else {}
    rows = [
        {
            "change": change,
            "meaning": meaning,
            "factor": measured[knob].speedup if knob in measured else factors.get(knob, 1),
            "is_measured": knob in measured,
            "share": shares.get(knob),
        }
        for knob, (change, meaning) in changes(fit.policy(shown)).items()
    ]
    return sorted(rows, key=itemgetter("factor"), reverse=True)


def _checked(
    fit: Fit, baseline: Candidate, shown: Candidate, names: Sequence[str]
) -> dict[str, Any] | None:
    """What the instances kept aside show, if any was solved."""
    if not (pairs := evidence.pairs_of(fit, baseline, shown)):
        return None
    means = Comparison(fit, baseline, shown).seconds.sort_values("slower", ascending=False)
    firsts = {
        pair[0].trial.instance: pair for pair in pairs if pair[0].trial.seed == gate.FIRST_SEED
    }
    picks = {"hardest": 0, "median": len(means) // 2, "easiest": -1}
    charts = []
    for rank, instance in zip(picks, means.index[list(picks.values())], strict=True):
        if instance in firsts and (best := fit.best_known(instance)) is not None:
            charts.append(
                (rank, names[instance], chart(firsts[instance], best, fit.goal.time_limit))
            )
    each = [evidence.phases(fit, list(side)) for side in zip(*pairs, strict=True)]
    return {
        "times": [(names[instance], *seconds) for instance, *seconds in means.itertuples()],
        "longest": max(means.max().max(), 1e-9),
        "totals": means.sum().tolist(),
        "capped": not all(default.finished for default, _ in pairs),
        "agreement": evidence.agreement(fit, pairs),
        "phases": list(zip(evidence.PHASES, *each, strict=True)),
        "charts": charts,
        "size": (WIDTH, HEIGHT),
    }


def _advice(fit: Fit) -> list[str]:
    """What a fit with no gain has not had."""
    advice = [
        f"Give it more time, such as --budget {spoken(3 * fit.budget)}. Finished solves are reused."
    ]
    if fit.instances < ENOUGH_INSTANCES:
        advice.append(f"Add instances: with {ENOUGH_INSTANCES}, a smaller gain can be proven.")
    if len(fit.solutions.objectives) <= len(fit.training):
        advice.append("Keep each instance's solution beside it as NAME.sol, as `record` does.")
    if not (fit.goal.gap or fit.goal.time_limit):
        advice.append("If you stop at a gap or a time limit, fit for that: --gap or --time-limit.")
    if len(fit.versions) == 1:
        advice.append("Let it choose the solver, with --solver auto.")
    return advice

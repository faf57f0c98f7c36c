"""What to expect of an option before it is tried, from the solver's own statistics."""

from statistics import fmean

from mipguide.fitting.state import Fit
from mipguide.policy.parts import PARTS
from mipguide.policy.parts.base import Prior
from mipguide.solvers import registry
from mipguide.solvers.space import DEFAULT

Option = tuple[str, str, str]
"""A solver, a knob and one of its options."""
PROFILES = 30
"""The latest ones count, since shares shift as the search cuts out other work."""


UNKNOWN = Prior(0.02, 0.14)
"""Solvers' defaults are good, so a blind change more often hurts."""


def priors(fit: Fit) -> dict[Option, Prior]:
    found = {}
    for solver in fit.versions:
        stronger = registry.entry(solver).space.stronger
        profiled = [t for t in fit.results if t.profile and t.trial.candidate.solver == solver]
        latest = [(t.trial.candidate.choices, t.profile) for t in profiled[-10 * PROFILES :]]
        for knob, options in fit.options(solver).items():
            # Only a run with the knob at its default shows what that costs.
            seen = [own[knob] for choices, own in latest if knob in own and knob not in choices]
            for option in options:
                if option == DEFAULT:
                    continue
                if knob in PARTS:
                    prior = PARTS[knob].prior
                elif seen:
                    share, paid = (fmean(part) for part in zip(*seen[-PROFILES:], strict=True))
                    prior = (_more if option in stronger else _less)(share, paid)
                else:
                    prior = UNKNOWN
                found[solver, knob, option] = prior
    return found


def _less(share: float, paid: float) -> Prior:
    """Cutting down on work saves part of its time, unless it paid. Little work changes little."""
    return Prior(0.08 * paid - 0.6 * share * (1 - paid), 0.05 + 0.4 * share + 0.1 * paid)


def _more(share: float, paid: float) -> Prior:
    """More of it is worth a try where it paid, and costs where it did not."""
    return Prior((0.08 + share) * (1 - paid) - 0.03 * paid, 0.15)

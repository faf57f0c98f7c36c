"""A policy in words: what it changes, and how to use it."""

import shlex
from collections.abc import Iterator

from mipguide.policy import Policy
from mipguide.policy.parts.settings import Settings
from mipguide.solvers import registry
from mipguide.solvers.glossary import in_words


def changes(policy: Policy) -> dict[str, tuple[str, str]]:
    """By knob, each change with a sentence that explains it."""
    found: dict[str, tuple[str, str]] = {}
    for name, part in policy.parts.items():
        if isinstance(part, Settings):
            choices = registry.entry(policy.solver).space.choices(part.parameters)
            found |= {knob: in_words(knob, option) for knob, option in choices.items()}
        else:
            found[name] = name.capitalize(), f"The policy {part.describe()}."
    return found


def usage(policy: Policy, path: str) -> dict[str, str]:
    """For each place, the line that uses the policy in this file."""
    entry, quoted = registry.entry(policy.solver), shlex.quote(path)
    settings = f"today.guided.{entry.module('export').FILE.extension}"
    return {
        "Pyomo": f'SolverFactory("mipguide", policy={path!r}).solve(model)',
        "PuLP": f"problem.solve(mipguide.PulpSolver({path!r}))",
        "linopy or PyPSA": f"mipguide.solve(model, {path!r})",
        entry.package: f"mipguide.Policy.load({path!r}).apply(model)"
        "  # then set your gap, and solve as usual",
        "MPS or LP files": f"mipguide solve today.mps --policy {quoted}",
        f"{entry.title}'s own files": f"mipguide export today.mps --policy {quoted} --out exported"
        f"  # for {settings} and more",
    }


def account(policy: Policy, path: str) -> Iterator[str]:
    """The lines of `mipguide show`."""
    title = registry.entry(policy.solver).title
    yield f"{path}: a policy for {title} {policy.solver_version}, whose goal is {policy.goal}."
    yield from policy.verdict() or ["Its gain has not been measured."]
    sections = {
        "It changes": [" ".join(filter(None, [f"{a}.", b])) for a, b in changes(policy).values()],
        "It was fitted on instances with": [
            f"{name}: {low:,.6g} to {high:,.6g}" if low != high else f"{name}: {low:,.6g}"
            for name, (low, high) in policy.family.shown.items()
        ],
        "To use it": [f"{where}: {line}" for where, line in usage(policy, path).items()],
    }
    for heading, lines in sections.items():
        if lines:
            yield from ["", f"{heading}:", *(f"  {line}" for line in lines)]

"""Errors whose message is meant for the user, without a traceback."""

import difflib
import sys


class InputError(Exception):
    """A file, config or argument that cannot be used. Commands exit 2."""


class SolverError(InputError):
    """The chosen solver cannot do what was asked: no licence, or guidance it cannot take."""


class DisagreementError(Exception):
    """Finished runs of one instance contradict each other."""


def unknown(what: str, name: object, known: list[str]) -> str:
    """The message for a name that is not among the `known`."""
    close = difflib.get_close_matches(str(name), known, n=1)
    hint = f"did you mean '{close[0]}'?" if close else f"known: {', '.join(known) or 'none'}"
    return f"unknown {what} '{name}' ({hint})"


def refuse(error: object) -> int:
    """Say so as a command does, and give its exit code."""
    print(f"mipguide: {error}", file=sys.stderr)
    return 2

"""Errors whose message is meant for the user, without a traceback."""


class InputError(Exception):
    """A file, config or argument that cannot be used. Commands exit 2."""


class SolverError(InputError):
    """The chosen solver cannot do what was asked: no licence, or guidance it cannot take."""


class DisagreementError(Exception):
    """Finished runs of one instance contradict each other."""

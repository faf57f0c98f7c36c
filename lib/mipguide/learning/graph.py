"""A MIP as a bipartite graph of variables and constraints (Gasse et al. 2019)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from mipguide.learning.backdoors.sampling import Backdoor
from mipguide.learning.model import Model
from mipguide.problem import Bools, Floats, Ints, Problem
from mipguide.runtime.store import Record
from mipguide.solvers.relaxation import INTEGRALITY, Relaxation, Root, root_fractionality

Features = NDArray[np.float32]
PAPER_FEATURES = 15
"""The variable features that the paper's models read. Those after them describe degrees."""


@dataclass(frozen=True)
class Graph(Record):
    """The features of a problem's variables, constraints and nonzeros."""

    variables: Features
    constraints: Features
    edges: Ints
    """Three rows: each nonzero's constraint, its variable, and its place in `coefficients`."""
    coefficients: Features
    """The distinct values of the edge feature, so that each is embedded once."""
    integer: Bools
    fractionality: Floats

    @classmethod
    def of(cls, problem: Problem) -> Self:
        """Where the root LP has no optimum, its features are those of the origin."""
        root = Relaxation(problem).root()
        fractionality = root_fractionality(problem, root)
        if root is None:
            zeros = np.zeros(problem.columns)
            root = Root(zeros, zeros, np.zeros(problem.rows), zeros.astype(np.int64))
        entries = problem.matrix.tocoo()
        norms = np.sqrt(np.bincount(entries.row, entries.data**2, problem.rows))
        norms[norms == 0] = 1
        scale = np.sqrt(np.mean(problem.cost**2)) or 1.0
        normalised = (entries.data / norms[entries.row]).astype(np.float32)
        coefficients, kinds = np.unique(normalised, return_inverse=True)
        variables = [
            *_variable_features(problem, root, fractionality, scale),
            *_degree_features(problem, root, fractionality, scale),
        ]
        return cls(
            variables=np.column_stack(variables).astype(np.float32),
            constraints=_constraint_features(problem, root, norms, scale).astype(np.float32),
            edges=np.array([entries.row, entries.col, kinds], dtype=np.int64),
            coefficients=coefficients[:, None],
            integer=problem.integer,
            fractionality=fractionality,
        )

    def inputs(self, candidates: Sequence[Backdoor] = ((),)) -> dict[str, np.ndarray]:
        """A network's arguments, for one pass over the graph for each candidate."""
        membership = np.zeros((len(self.variables), len(candidates), 1), dtype=np.float32)
        for index, candidate in enumerate(candidates):
            membership[list(candidate), index] = 1
        return {
            "variables": self.variables,
            "constraints": self.constraints,
            "edges": self.edges,
            "coefficients": self.coefficients,
            "membership": membership,
        }

    def passes(self, candidates: Sequence[Backdoor]) -> list[dict[str, np.ndarray]]:
        """The inputs for all candidates, in groups small enough to stay in the CPU's cache."""
        step = max(1, 30_000 // (self.edges.shape[1] + 1))
        return [self.inputs(candidates[i : i + step]) for i in range(0, len(candidates), step)]

    def candidate_logits(self, model: Model, candidates: Sequence[Backdoor]) -> np.ndarray:
        return np.concatenate([model.logits(**part) for part in self.passes(candidates)])


def _variable_features(
    problem: Problem, root: Root, fractionality: Floats, scale: float
) -> list[np.ndarray]:
    # arcsinh leaves small values alone and tames the huge ones of real models.
    return [
        problem.binary,
        problem.integer & ~problem.binary,
        ~problem.integer,
        np.arcsinh(problem.sign * problem.cost / scale),
        np.isfinite(problem.lower),
        np.isfinite(problem.upper),
        np.arcsinh(root.x),
        fractionality,
        root.x <= problem.lower + INTEGRALITY,
        root.x >= problem.upper - INTEGRALITY,
        *(root.basis == status for status in range(4)),
        np.arcsinh(root.reduced_costs / scale),
    ]


def _degree_features(
    problem: Problem, root: Root, fractionality: Floats, scale: float
) -> list[np.ndarray]:
    """Attention averages over neighbours, so it hardly sees how many there are."""
    pattern = (problem.matrix != 0).astype(np.float64)
    magnitudes = [
        problem.degree,
        problem.degree * fractionality,
        np.abs(problem.cost) / scale * fractionality,
        # Fractional variables that share a row with it, and the dual value of its rows.
        pattern.T @ (pattern @ fractionality) - problem.degree * fractionality,
        pattern.T @ np.abs(root.duals),
    ]
    # Relative to the instance's integer variables, so that they carry over to other sizes.
    integers = max(problem.integer.sum(), 1)
    means = [values[problem.integer].sum() / integers or 1 for values in magnitudes]
    return [np.arcsinh(values / mean) for values, mean in zip(magnitudes, means, strict=True)]


def _constraint_features(problem: Problem, root: Root, norms: Floats, scale: float) -> Floats:
    activity = problem.matrix @ root.x
    above, below = problem.row_upper - activity, activity - problem.row_lower
    side = np.nan_to_num(np.where(above <= below, problem.row_upper, problem.row_lower), posinf=0)
    sense = np.isfinite(problem.row_upper) * 1.0 - np.isfinite(problem.row_lower)
    tight = np.minimum(above, below) <= INTEGRALITY * norms
    dual = root.duals * norms / scale
    return np.column_stack([np.arcsinh(side / norms), sense, np.arcsinh(dual), tight])

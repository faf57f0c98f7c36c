"""Where a library has no public way. Each test fails if the library changes under its hook."""

import inspect

import numpy as np
import pyscipopt
from snakemake.scheduling.job_scheduler import JobScheduler

from helpers import knapsacks
from mipguide.solvers.scip import live, loading


def test_snakemake_limits_no_submissions_without_its_rate_limiter():
    assert "self.job_rate_limiter = " in inspect.getsource(JobScheduler.__init__)
    assert "if self.job_rate_limiter is None" in inspect.getsource(JobScheduler.job_selector)


def test_rows_enter_scip_as_addcons_would_put_them():
    def described(model):
        flags = "Initial Separated Enforced Checked Propagated Local Modifiable Dynamic Removable"
        return [
            (
                row.name,
                model.getValsLinear(row),
                model.getLhs(row),
                model.getRhs(row),
                [getattr(row, f"is{flag}")() for flag in flags.split()],
            )
            for row in model.getConss()
        ]

    problem, ours, theirs = knapsacks(0), pyscipopt.Model(), pyscipopt.Model()
    loading.load(ours, problem)
    x = np.array([theirs.addVar(name, "B") for name in problem.names])
    for row, side in zip(problem.matrix.toarray(), problem.row_upper, strict=True):
        theirs.addCons(pyscipopt.quicksum(row * x) <= side, dynamic=True)
    assert described(ours) == described(theirs)


def test_scips_c_interface_gives_priorities_and_negations(tmp_path):
    (tmp_path / "a.opb").write_text("* #variable= 2 #constraint= 1\n+1 ~x1 +2 x2 >= 1 ;\n")
    model = pyscipopt.Model()
    model.readProblem(str(tmp_path / "a.opb"))
    x = next(variable for variable in model.getVars() if variable.name == "x1")
    model.chgVarBranchPriority(x, 7)
    negated = model.getConsVars(model.getConss()[0])[0].ptr()
    assert live._priority(x.ptr()) == 7
    assert (live._negation(negated), live._negation_constant(negated)) == (x.ptr(), 1)

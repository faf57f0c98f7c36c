"""For interfaces.py: each function gives mipguide's CPU seconds, a baseline's, and its name."""

import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cut_pool as cuts
import gat
import highspy
import pyscipopt
import torch
import tree_weight

from mipguide.instances.base import Generator
from mipguide.learning.backdoors import mcts
from mipguide.learning.backdoors.gat import Gat
from mipguide.learning.backdoors.gat_training import Example, export, loss_of, step
from mipguide.learning.backdoors.tree_weight import Incumbent
from mipguide.learning.case import preload
from mipguide.learning.graph import Graph
from mipguide.learning.model import Model
from mipguide.solvers import Limits, solve
from mipguide.solvers.files import read_problem, write_problem
from mipguide.solvers.relaxation import Relaxation
from mipguide.solvers.scip.solver import Scip

Row = tuple[float, float, str]
torch.set_num_threads(1)


def seconds(work: Callable[[], object]) -> float:
    """The best of three. Results are kept, so that freeing them is not timed."""
    kept = []
    return min(
        timeit.repeat(lambda: kept.append(work()), timer=time.process_time, number=1, repeat=3)
    )


def generating(generator: Generator, seed: int, folder: Path) -> Row:
    path = folder / "generated.mps"
    ours = seconds(lambda: write_problem(generator.generate(seed), path))
    model = _read_by_scip(path)
    return ours, seconds(partial(model.writeProblem, path, verbose=False)), "SCIP writing the file"


def reading(path: Path) -> Row:
    ours = seconds(lambda: Scip(read_problem(path), Limits(), 0))
    return ours, seconds(partial(_read_by_scip, path)), "SCIP reading the file"


def features(path: Path) -> Row:
    problem, highs = read_problem(path), highspy.Highs()
    highs.silent()
    highs.readModel(str(path))
    highs.setOptionValue("solve_relaxation", True)
    theirs = seconds(lambda: (highs.clearSolver(), highs.run()))
    return seconds(partial(Graph.of, problem)), theirs, "the root LP in HiGHS"


def search(path: Path) -> Row:
    """For one candidate, under the best solution that SCIP finds in 5 s."""
    problem = read_problem(path)
    run = solve(problem, limits=Limits(5))
    best = None if run.objective is None else Incumbent(run.objective, run.status == "optimal")
    started = time.process_time()
    settings = mcts.MctsConfig(seconds=5, stop_reward=2)
    found = list(mcts.search(problem, Relaxation(problem).root(), best, tree_weight.SIZE, settings))
    ours = (time.process_time() - started) / len(found)
    cutoff = problem.sign * 1e20 if best is None else best.objective
    theirs = tree_weight.scip_seconds(problem, cutoff, found[len(found) // 2], bare=False)
    return ours, theirs, "a SCIP run for the candidate"


def cut_pool(path: Path) -> Row:
    preload(separators=True)
    row = cuts.measure(read_problem(path), None)
    return row["CBC s"] + row["scoring s"], row["SCIP s"], "four rounds of SCIP's separators"


def training(path: Path) -> Row:
    example = Example(Graph.of(read_problem(path)), torch.sum)
    ours, stock = Gat([example.graph]), Gat([example.graph])
    stock.to_constraints, stock.to_variables = gat.Stock(), gat.Stock()
    times = [
        seconds(partial(step, network, torch.optim.Adam(network.parameters()), [example]))
        for network in (ours, stock)
    ]
    return *times, "a step with GATv2Conv"


def inference(path: Path) -> Row:
    graph = Graph.of(read_problem(path))
    network = Gat([graph])
    model = Model(export(network, graph))
    with torch.no_grad():
        theirs = seconds(partial(loss_of, network, Example(graph, torch.sum)))
    return seconds(lambda: model.logits(**graph.inputs())), theirs, "the same network in torch"


def _read_by_scip(path: Path) -> pyscipopt.Model:
    model = pyscipopt.Model()
    model.hideOutput()
    model.readProblem(str(path))
    return model

"""What a policy can lose on instances that are ten times harder than its training.

Each policy is the preset `no_cuts`, which is quick on small instances and slow on large ones.

Usage: python benchmarks/bounded_loss.py    (about 3 minutes on two cores)
"""

import itertools
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import fmean

import pandas as pd

import mipguide
from mipguide.instances import GENERATORS
from mipguide.instances.base import Generator
from mipguide.policy.gain import Gain
from mipguide.policy.parts.settings import Settings
from mipguide.solvers import registry
from mipguide.solvers.files import write_problem

SIZES = {
    "lotsizing": ({"items": 4, "periods": 10}, {"items": 8, "periods": 18}),
    "mis": ({"nodes": 200}, {"nodes": 520}),
}
TRAINING, HARD, HARDER_BY = 6, 4, 10
LIMIT = 40


def seconds(generator: Generator, seed: int, policy: mipguide.Policy | None = None) -> float:
    with tempfile.TemporaryDirectory() as folder:
        write_problem(generator.generate([2027, seed]), path := Path(folder, "a.mps"))
        result = mipguide.solve(path, policy, time_limit=LIMIT)
    return result.seconds + result.overhead_seconds


def rows(family: str) -> list[dict[str, object]]:
    small, large = (GENERATORS[family](**size) for size in SIZES[family])
    space = registry.entry("scip").space
    settings = space.settings(space.presets["no_cuts"])
    policy = mipguide.Policy(solver="scip", solver_version="").with_parts(
        Settings(parameters=settings)
    )
    usual = fmean(seconds(small, seed) for seed in range(TRAINING))
    guided = [seconds(small, seed, policy) for seed in range(TRAINING)]
    gain = Gain(
        **dict.fromkeys(["speedup", "low", "high"], usual / fmean(guided)),
        **{"instances": TRAINING, "fit_seconds": 0, "parts": {}},
        **{"default_seconds": usual, "seconds": fmean(guided), "longest_seconds": max(guided)},
    )
    policy = policy.model_copy(update={"gain": gain})
    defaults = ((seed, seconds(large, seed)) for seed in range(3 * HARD))
    hard = (pair for pair in defaults if pair[1] >= HARDER_BY * usual)
    return [
        {"family": family, "training s": usual, "default s": default}
        | {"policy s": seconds(large, seed, policy), "allowed s": 1.5 * default + 1}
        for seed, default in itertools.islice(hard, HARD)
    ]


if __name__ == "__main__":
    with ProcessPoolExecutor(len(SIZES)) as pool:
        table = pd.DataFrame(itertools.chain.from_iterable(pool.map(rows, SIZES)))
    print(table.to_markdown(index=False, floatfmt=".2f"))

"""How long `mipguide solve --policy` takes on a trivial file, beside importing PySCIPOpt.

Usage: python benchmarks/startup.py POLICY [FILE]
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

REPEATS = 11


def seconds(command: list) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        trivial = Path(folder, "trivial.lp")
        trivial.write_text("min\n x\nst\n x >= 1.5\ngeneral\n x\nend\n")
        solve = [Path(sys.executable).with_name("mipguide"), "solve", *(sys.argv[2:] or [trivial])]
        commands = {
            "import pyscipopt": [sys.executable, "-c", "import pyscipopt"],
            "mipguide solve": solve,
            "mipguide solve --policy": [*solve, "--policy", sys.argv[1]],
        }
        times = zip(*(map(seconds, commands.values()) for _ in range(REPEATS)), strict=True)
        medians = list(map(statistics.median, times))
    for name, median in zip(commands, medians, strict=True):
        print(f"{name}: {median:.3f} s, {median / medians[0]:.1f}×")

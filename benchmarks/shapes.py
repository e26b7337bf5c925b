"""`mincut`, `ncut` and `hcs` on plain shapes of about a million edges.

A time is that of reading and cutting, and its unit is `mincut`'s on planted_1e5.
"""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import families
from benchmarks.measuring import family, graphcut, load_graph, report, scratch, within

COMMANDS = ["mincut", "ncut", "hcs"]
# Each shape again, with about a tenth of the edges.
SMALL = {
    "path": {"n": 10**5},
    "tree": {"n": 10**5},
    "band": {"n": 20_000},
    "triangles": {"side": 182},
    "hypercube": {"dimensions": 14},
    "geometric": {"nodes": 17_500},
}
MOST_UNITS = 12
MOST_GROWTH = 13  # for ten times the edges
PATIENCE = 10  # seconds; a command that takes longer counts as taking this long


def shuffled(rng: np.random.Generator, rows: families.Edges) -> families.Edges:
    """The rows and the nodes' numbers in no order, as in a user's file."""
    rows = rng.permutation(rows)
    rows[:, :2] = rng.permutation(rows[:, :2].max() + 1)[rows[:, :2]]
    return rows


def weighted(rng: np.random.Generator, rows: families.Edges) -> families.Edges:
    """Shuffled too. The weights are too alike for one light node to give the cut away."""
    return families.edges(*shuffled(rng, rows)[:, :2].T, rng.integers(50, 101, len(rows)))


def written(name: str, make: Callable[[np.random.Generator], families.Edges]) -> Path:
    path = scratch("shapes") / f"{name}.txt"
    if not path.exists():
        np.savetxt(path, make(np.random.default_rng(0)), "%d")
    return path


def seconds(command: str, path: Path, budget: float = 1) -> float:
    """The least processor time of the runs that fit in the budget, and of at least one."""

    def least() -> float:
        times: list[float] = []
        while len(times) < 5 and sum(times) < budget:
            start = time.process_time()
            graphcut(command, path, "--jobs", 1)
            times.append(time.process_time() - start)
        return min(times)

    return within(PATIENCE, least) or PATIENCE


def report_shape(name: str, unit: float) -> None:
    make, large = families.SHAPES[name], family(name)
    small = written(f"{name}_small", partial(make, **SMALL[name]))
    untidy = {
        "shuffled": written(f"{name}_shuffled", lambda rng: shuffled(rng, make(rng))),
        "weighted": written(f"{name}_weighted", lambda rng: weighted(rng, make(rng))),
    }
    tenfolds = load_graph(large).edge_count / load_graph(small).edge_count / 10
    for command in COMMANDS:
        what = f"`{command}` on {name}"
        short, long = seconds(command, small), seconds(command, large)
        report(f"{what}, units", long / unit, f"{long:.2f} s", most=MOST_UNITS)
        growth = long / short / tenfolds
        report(f"{what}, ten times the edges", growth, f"from {short:.3f} s", most=MOST_GROWTH)
        for kind, path in untidy.items():
            long = seconds(command, path, budget=0.5)
            report(f"{what}, {kind}, units", long / unit, f"{long:.2f} s", most=MOST_UNITS)


def run(data: Path) -> None:
    # What the commands load is loaded once, before any clock runs.
    for command in COMMANDS:
        graphcut(command, family("planted_1e3"))
    unit = seconds("mincut", family("planted_1e5"))
    report("The unit, seconds", unit)
    for name in families.SHAPES:
        report_shape(name, unit)

"""Time a million prices from Python, beside the command line, and check that both agree.

Usage: python million.py PATH-TO-COSTSECT. Both must be release builds.
"""

from __future__ import annotations

import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np

import costsect

COUNT = 1_000_000
RUNS = 5
SCRIPT = """
import sys, costsect
with open(sys.argv[1]) as file:
    costs = list(map({kind}, file))
plan = costsect.solve(costs=costs, objective="{objective}")
print(plan.cost, plan.first_probe)
"""

Objective = Literal["worst", "expected"]
Answer = tuple[float, int]


def from_command_line(binary: str, file: Path, objective: Objective) -> Answer:
    """Solve in a process of the command line."""
    command = [binary, "solve", "--costs", str(file), "--objective", objective, "--json"]
    plan = json.loads(subprocess.check_output(command))
    return float(Fraction(plan["cost"])), plan["first_probe"]


def from_memory(costs: list[float] | np.ndarray, objective: Objective) -> Answer:
    """Solve in this process."""
    plan = costsect.solve(costs=costs, objective=objective)
    return plan.cost, plan.first_probe or 0


def from_script(file: Path, kind: str, objective: Objective) -> Answer:
    """Solve in a new interpreter, which reads the file as the command line must."""
    script = SCRIPT.format(kind=kind, objective=objective)
    cost, probe = subprocess.check_output([sys.executable, "-c", script, file]).split()
    return float(cost), int(probe)


def race(ways: list[Callable[[], Answer]]) -> list[float]:
    """Run the ways in turn, and give the least seconds of each."""
    best = [float("inf")] * len(ways)
    for _ in range(RUNS):
        answers = []
        for index, way in enumerate(ways):
            began = time.perf_counter()
            answers.append(way())
            best[index] = min(best[index], time.perf_counter() - began)
        if len(set(answers)) > 1:
            sys.exit(f"the answers differ: {answers}")
    return best


def main(binary: str, file: Path) -> None:
    """Print the table of docs/python.md."""
    rng = random.Random(375)
    whole: list[float] = [rng.randint(1, 1000) for _ in range(COUNT)]
    cents = [rng.randint(1, 100_000) / 100 for _ in range(COUNT)]
    cases: list[tuple[str, list[float], Objective]] = [
        ("int", whole, "worst"),
        ("float", cents, "worst"),
        ("int", whole, "expected"),
    ]
    print("| prices | objective | command line | list | NumPy array | whole script |")
    print("|---|---|---|---|---|---|")
    for kind, costs, objective in cases:
        file.write_text("".join(f"{cost}\n" for cost in costs))
        baseline, *others = race(
            [
                partial(from_command_line, binary, file, objective),
                partial(from_memory, costs, objective),
                partial(from_memory, np.array(costs), objective),
                partial(from_script, file, kind, objective),
            ]
        )
        ratios = " | ".join(f"{seconds / baseline:.2f}" for seconds in others)
        print(f"| {kind} | {objective} | {baseline:.2f} s | {ratios} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder, "prices.txt"))

"""Time, peak memory and the longest stall of every action, through the window and the command line."""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from math import log10
from pathlib import Path

from tests.benchmarks.cases import design_of, write_files
from tests.benchmarks.meter import Figure
from tests.samples import ROOT

MOST_STALL_MS, MOST_CANCEL_SECONDS = 100, 0.5
RUNS = {
    "run": [],
    "run --no-refine": ["--no-refine"],
    "run --method subspace": ["--method", "subspace"],
    "run --teach 5 --by class": ["--teach", "5", "--by", "class"],
}


def through_the_window(folder):
    command = [sys.executable, "-m", "tests.benchmarks.window_actions", folder]
    lines = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [Figure(**json.loads(line)) for line in lines.splitlines()]


def through_the_command_line(results, q):
    commands = {"read": ["read", results]} | {
        name: ["run", results, "--q", q, *more] for name, more in RUNS.items()
    }
    for name, words in commands.items():
        started = time.perf_counter()
        command = [sys.executable, ROOT / "main.py", *words, "--out", results.with_name("out.csv")]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, name
        yield Figure(f"command: {name}", time.perf_counter() - started, usage.ru_maxrss / 1024)


def measure_case(students, skills, kind):
    with tempfile.TemporaryDirectory() as folder:
        # In a process of its own, since a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as writer:
            files = writer.submit(write_files, design_of(students, skills, kind), Path(folder), True).result()
        return [*through_the_window(folder), *through_the_command_line(*files)]


def describe(figure):
    stall = "" if figure.stall_ms is None else f"{figure.stall_ms:.0f} ms"
    seconds = f"{'' if figure.cancel_seconds is None else '~'}{figure.seconds:.2f}"
    return f"{seconds:>8} s {stall:>7} {figure.peak_mb:5.0f} MB"


def main(sizes, skill_counts, kinds):
    figures = []
    for kind, skills in product(kinds, skill_counts):
        columns = [measure_case(students, skills, kind) for students in sizes]
        print(
            f"\n{f'{skills} skills, {kind}':34}",
            *(f"{f'{students:,} students':>27}" for students in sizes),
            "growth",
        )
        for row in zip(*columns, strict=True):
            # The time for ten times the students, from the two largest sizes.
            growth = (
                (row[-1].seconds / row[-2].seconds) ** (1 / log10(sizes[-1] / sizes[-2]))
                if len(row) > 1
                else 1
            )
            print(f"{row[0].action:34}", *map(describe, row), f"{growth:5.1f}x", flush=True)
            figures += row
    stall = max(figures, key=lambda figure: figure.stall_ms or 0)
    cancel = max(figures, key=lambda figure: figure.cancel_seconds or 0)
    print("\n~ cancelled, and projected from its progress. Growth is the cost of ten times the students.")
    print(f"Longest stall {stall.stall_ms:.0f} ms, on {stall.action} (target {MOST_STALL_MS})")
    print(f"Slowest Cancel {cancel.cancel_seconds or 0:.2f} s (target {MOST_CANCEL_SECONDS})")
    return stall.stall_ms > MOST_STALL_MS or (cancel.cancel_seconds or 0) > MOST_CANCEL_SECONDS

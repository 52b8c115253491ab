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

from tests.benchmarks.cases import design_of, write_year
from tests.benchmarks.meter import Figure
from tests.samples import ROOT

MOST_STALL_MS, MOST_CANCEL_SECONDS = 100, 0.5
MOST_PEAK_MB, MOST_AGAINST_XLSXWRITER = 1024, 1.3
# All but the last are methods of `window_actions.Actions`, and run in this order in one window.
PARTS = ("one_test", "long_exports", "changes", "the_year", "commands")
RUNS = {
    "run": [],
    "run --no-refine": ["--no-refine"],
    "run --method subspace": ["--method", "subspace"],
    "run --teach 5 --by class": ["--teach", "5", "--by", "class"],
}


def through_the_window(folder, parts):
    command = [sys.executable, "-m", "tests.benchmarks.window_actions", folder, *parts]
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


def measure_case(students, skills, kind, parts):
    with tempfile.TemporaryDirectory() as folder:
        # In a process of its own, since a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as writer:
            files = writer.submit(write_year, design_of(students, skills, kind), Path(folder)).result()
        figures = through_the_window(folder, [part for part in PARTS[:-1] if part in parts])
        return [*figures, *(through_the_command_line(*files) if "commands" in parts else ())]


def describe(figure):
    stall = "" if figure.stall_ms is None else f"{figure.stall_ms:.0f} ms"
    seconds = f"{'' if figure.cancel_seconds is None else '~'}{figure.seconds:.2f}"
    return f"{seconds:>8} s {stall:>7} {figure.peak_mb:5.0f} MB"


def main(sizes, skill_counts, kinds, parts):
    figures = []
    for kind, skills in product(kinds, skill_counts):
        columns = [measure_case(students, skills, kind, parts) for students in sizes]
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
    print("\n~ cancelled, and projected from its progress. Growth is the cost of ten times the students.")
    return sum(misses(*target) for target in against_targets(figures)) > 0


def against_targets(figures):
    stall = max(figures, key=lambda figure: figure.stall_ms or 0)
    yield f"Longest stall in ms, on {stall.action}", stall.stall_ms, MOST_STALL_MS
    cancel = max(figures, key=lambda figure: figure.cancel_seconds or 0)
    yield f"Slowest Cancel in seconds, on {cancel.action}", cancel.cancel_seconds or 0, MOST_CANCEL_SECONDS
    if peaks := [figure.peak_mb for figure in figures if figure.action == "save"]:
        yield "Peak MB for one test, until it is reopened beside itself", max(peaks), MOST_PEAK_MB
    ours, bare = (
        max((figure.seconds for figure in figures if figure.action == action), default=0)
        for action in ("to the end: Workbook", "bare XlsxWriter")
    )
    if bare:
        yield "The longest workbook, against bare XlsxWriter", ours / bare, MOST_AGAINST_XLSXWRITER


def misses(words, measured, most):
    print(f"{words}: {measured:,.2f} (target {most:,})")
    return measured > most

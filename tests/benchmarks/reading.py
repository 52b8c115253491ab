"""Reading time as a ratio to a bare pandas.read_csv, and the longest wait between reports of progress.

Run with `python -m tests.benchmarks.reading`.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from engine.model.project import Project
from engine.pipeline.build import build
from engine.pipeline.open_results import new_results

MOST_RATIO_FOR_A_LOG = 5
ROWS = 1_000_000


def tutor_log(rng):
    """Few columns, a serial number and one answer in ten repeated: the hardest case for the ratio."""
    items = rng.integers(0, 250, ROWS)
    return pd.DataFrame(
        {
            "order_id": rng.permutation(ROWS),
            "user_id": np.sort(rng.integers(100_000, 120_000, ROWS)),
            "problem_id": items + 5000,
            "correct": rng.integers(0, 2, ROWS),
            "skill_name": np.array([f"Skill {k + 1}" for k in range(25)])[items % 25],
        }
    )


def timed_log(rng):
    log = tutor_log(rng)
    log["timestamp"] = pd.Timestamp("2030-01-01") + pd.to_timedelta(log.pop("order_id"), "s")
    return log


def grid(rng, students, items):
    table = pd.DataFrame(rng.integers(0, 2, (students, items), np.int8)).add_prefix("Q")
    table.insert(0, "student", [f"S{number:06}" for number in range(students)])
    return table


def measure(label, table, folder):
    path = folder / "results.csv"
    table.to_csv(path, index=False)
    bare, ours, gaps = [], [], []
    for _ in range(3):
        start = time.process_time()
        pd.read_csv(path)
        reports = [time.process_time()]
        bare.append(reports[0] - start)

        def report(*_, reports=reports):
            reports.append(time.process_time())

        build(new_results([path], Project(), report), Project(), report)
        reports.append(time.process_time())
        ours.append(reports[-1] - reports[0])
        gaps.append(np.diff(reports).max())
    ratio = min(ours) / min(bare)
    print(f"{label}: {min(ours):.3f} s, {ratio:.1f}x read_csv, longest silence {min(gaps):.2f} s")
    return ratio


def main():
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ratios = [
            measure("Log of a million rows", tutor_log(rng), folder),
            measure("The same with times", timed_log(rng), folder),
        ]
        measure("5,000 x 60", grid(rng, 5000, 60), folder)
        measure("100,000 x 240", grid(rng, 100_000, 240), folder)
    return int(max(ratios) > MOST_RATIO_FOR_A_LOG)


if __name__ == "__main__":
    raise SystemExit(main())

"""Exports and project files: `python -m tests.benchmarks.handover`. Figures are CPU time, in one run."""

import os
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from PySide6.QtGui import QGuiApplication

from engine.analysis import analyse
from engine.export.handout import hand_out
from engine.progress import silent
from engine.project_file import load_project, save_project
from engine.settings import TeachingPlan
from gui.handover.formats import FORMATS, STUDENTS
from tests.handouts import school
from tests.samples import skill_names

SIZES, SKILLS, CLASS_SIZE = (1_000, 10_000), 10, 30


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(students, folder):
    project = school(students, skill_names(SKILLS))
    project.results.roster.columns["Class"] = tuple(f"Room {n // CLASS_SIZE}" for n in range(students))
    analysis = analyse(replace(project, teaching=TeachingPlan(by="Class")))
    handout, saved = hand_out(analysis, class_column="Class"), folder / "work"
    times = {each.name: seconds(partial(each.write, folder / each.name, handout, silent)) for each in FORMATS}
    times["save"] = seconds(partial(save_project, saved, analysis.project, [analysis]))
    times["open"] = seconds(partial(load_project, saved))
    same_table = pd.read_csv(folder / STUDENTS.name)
    times["pandas"] = seconds(partial(same_table.to_csv, folder / "pandas.csv", float_format="%.3f"))
    return times


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    _application = QGuiApplication([])
    with TemporaryDirectory() as folder:
        small, large = (measure(students, Path(folder)) for students in SIZES)
    for name, taken in large.items():
        growth = taken / small[name]
        print(f"{name:20} {taken:6.2f} s for {SIZES[1]:,} students, {growth:4.1f} x {SIZES[0]:,}")
    ratio = large[STUDENTS.name] / large["pandas"]
    print(f"The groups table takes {ratio:.2f} of the time of pandas.to_csv.")


if __name__ == "__main__":
    main()

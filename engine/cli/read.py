"""The read command: writes results as they are read."""

import argparse
from pathlib import Path

from engine.export.csv_file import write_csv
from engine.export.guard import refuse_overwriting
from engine.project import Project
from engine.reading.open_results import open_results
from engine.words import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", type=Path, nargs="+", help="the results; several files of one test are stacked")
    add("--out", type=Path, required=True, metavar="CLEAN.csv", help="where to write the shares of points")


def execute(options: argparse.Namespace) -> None:
    refuse_overwriting(options.out, options.results)
    results = open_results(options.results, Project()).results
    assert results is not None
    students = zip(results.roster.ids, results.shares, strict=True)
    rows = ([student, *shares.round(6).tolist()] for student, shares in students)
    write_csv(options.out, ["student", *results.items], rows)
    size = f"{counted(len(results.roster), 'student')} and {counted(len(results.items), 'item')}"
    print(f"Read {size} from {results.source}.", *results.notes, sep="\n")

"""The read command: writes results as they are read."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from engine.cli.answers import add_answer_option
from engine.common.arrays import row_blocks
from engine.common.overwriting import refuse_overwriting
from engine.common.words import counted
from engine.export.csv_file import LINE_END, csv_line, text_field, write_lines
from engine.model.project import Project
from engine.model.results import Results
from engine.pipeline.open_results import open_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", type=Path, nargs="+", help="the results; several files of one test are stacked")
    add("--out", type=Path, required=True, metavar="CLEAN.csv", help="where to write the shares of points")
    add_answer_option(parser)


def lines_of(results: Results) -> Iterator[str]:
    """Few shares are distinct, so each is turned into text once for a block of students."""
    yield csv_line(["student", *results.items])
    for rows in row_blocks(*results.shares.shape):
        shares = results.shares[rows].round(6)
        distinct = np.unique(shares)
        texts = np.array(["" if np.isnan(share) else str(share) for share in distinct.tolist()], object)
        cells = texts[np.searchsorted(distinct, shares)].tolist()
        for student, row in zip(results.roster.ids[rows], cells, strict=True):
            yield ",".join([text_field(student), *row]) + LINE_END


def execute(options: argparse.Namespace) -> None:
    refuse_overwriting(options.out, options.results)
    results = open_files(options.results, Project(), answers=options.answers).results
    assert results is not None
    write_lines(options.out, lines_of(results))
    size = f"{counted(len(results.roster), 'student')} and {counted(len(results.items), 'item')}"
    print(f"Read {size} from {results.source}.", *(note.text for note in results.notes), sep="\n")

"""A table with the description of how to read it."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from engine.model.layout import Layout
from engine.model.source_table import SourceTable


class Unmatched(NamedTuple):
    not_in_roster: tuple[str, ...] = ()
    not_in_results: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Source:
    table: SourceTable
    layout: Layout
    path: Path | None = None  # None for pasted cells
    sheets: tuple[SourceTable, ...] = ()  # every sheet of the file, for the user to choose from
    is_roster: bool = False  # it adds names and classes, and no scores
    unmatched: Unmatched | None = None  # a roster's ids that found no partner

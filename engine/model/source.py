"""A table with the description of how to read it."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from engine.common.arrays import Ints
from engine.model.layout import Layout
from engine.model.qmatrix import SkillMap
from engine.model.rulings import Rulings
from engine.model.source_table import SourceTable


def new_source_id() -> int:
    return secrets.randbits(31)


@dataclass(frozen=True, eq=False)
class Source:
    table: SourceTable
    layout: Layout
    path: Path | None = field(default=None, metadata={"saved": False})
    sheets: tuple[SourceTable, ...] = ()  # every sheet of the file, for the user to choose from
    # Where `layout` differs from this, the user said so. None for a table that was made from bare scores.
    detected: Layout | None = None
    guided_by: SkillMap | None = None  # the map that detection had the help of
    # It stays while the rows do. Opening a file again, or another file of its name, gives a new one.
    id: int = field(default_factory=new_source_id)
    rulings: Rulings = field(default_factory=Rulings)
    folder: str = ""  # its name, which tells classes apart where their files share theirs
    sheet_reasons: Mapping[str, str] = field(default_factory=dict)  # why other sheets hold no results
    doubt: str = ""  # why this sheet is not read unless the user says so
    # The rules of the questions that other tables of the test raised. It may be too small to show as much.
    precedents: frozenset[str] = field(default=frozenset(), metadata={"saved": False})

    def has_precedent(self, rule: str) -> bool:
        return rule in self.precedents or rule in self.rulings.answers

    def origins(self, rows: Ints) -> Ints:
        """A number for each row that no row of another source has."""
        return rows.astype(np.int64) + (self.id << 32)

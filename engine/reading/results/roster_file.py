"""Adds names and classes from a roster to the students of the results."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from engine.common.arrays import Ints
from engine.common.errors import InputError
from engine.common.names import folded, loose_id, tidy
from engine.common.progress import Progress, silent
from engine.model.layout import ColumnSpec, Layout, Role, Shape
from engine.model.roster import Roster
from engine.model.source import Source
from engine.model.source_table import SourceTable, column_letters
from engine.reading.cells import unwrapped
from engine.reading.detection.header import CANDIDATE_ROWS
from engine.reading.formats.open_tables import read_tables
from engine.reading.formats.sheet import table_from_rows
from engine.reading.students import body_rows, details, told_apart
from engine.reading.vocabulary import HeaderKind, word_for

OTHER_IDS = (HeaderKind.SCHOOL_ID, HeaderKind.EMAIL, HeaderKind.USER)


@dataclass(frozen=True, eq=False)
class RosterMatch:
    by: str  # the roster's column that matched
    own_column: str | None  # the results' column that it matched, or None for their ids
    theirs: Roster  # known by that column
    rows: Ints  # of the table, for each of those
    found: list[int | None]  # for each student of the results, their place among those

    @property
    def missing(self) -> list[int]:
        """The places of those who are not in the results."""
        used = {self.theirs.ids[place] for place in self.found if place is not None}
        return list(
            {who: place for place, who in enumerate(self.theirs.ids) if who and who not in used}.values()
        )


def read_roster(path: Path, progress: Progress = silent) -> Source:
    sheets = [Source(sheet, roster_layout(sheet), path) for sheet in read_tables(path, progress)]
    best = max(
        sheets, key=lambda one: (not one.table.is_hidden, one.layout.header_row is not None, one.table.height)
    )
    if not len(body_rows(best.table, best.layout)):
        raise InputError(f"{best.table.title} has no students below its headings.")
    alike = [one for one in sheets if _headings(one) == _headings(best) and not one.table.is_hidden]
    roster = _run_together(alike) if len(alike) > 1 and best.layout.header_row is not None else best
    used = alike if roster is not best else [best]
    unread = {one.table.sheet: "It is hidden, or has other headings." for one in sheets if one not in used}
    return replace(roster, sheet_reasons=unread)


def _headings(source: Source) -> list[str]:
    return [folded(use.name) for use in source.layout.uses]


def _run_together(sheets: Sequence[Source]) -> Source:
    """A sheet for each class. Where no column names the class, the sheet does."""
    first = sheets[0]
    extra = 0 if gives_classes(first) else 1
    rows = [[*(use.name for use in first.layout.uses), *["Class"] * extra]]
    for sheet in sheets:
        table, body = sheet.table, body_rows(sheet.table, sheet.layout)
        cells = zip(*(column.cells(body) for column in table.columns), strict=True)
        rows += [[*row, *[table.sheet] * extra] for row in cells]
    table = table_from_rows(iter(rows), f"{first.table.source} (its {len(sheets)} sheets run together)")
    return Source(table, roster_layout(table), first.path)


def gives_classes(source: Source) -> bool:
    return Roster((), {use.name: () for use in source.layout.uses}).class_column is not None


def roster_layout(table: SourceTable) -> Layout:
    """Every column is a detail. Which holds the ids is seen by matching them."""
    known = [
        sum(word_for(text) is not HeaderKind.NONE and ":" not in text for text in set(row))
        for row in table.rows(CANDIDATE_ROWS)
    ]
    header = known.index(max(known)) if max(known) else None
    texts = [""] * table.width if header is None else table.row(header)
    names = told_apart(tidy(text) or f"Column {column_letters(column)}" for column, text in enumerate(texts))
    return Layout(Shape.GRID, header, tuple(ColumnSpec(Role.DETAIL, name) for name in names))


def match_roster(roster: Roster, source: Source) -> RosterMatch | None:
    """None if the two have no student in common."""
    rows = body_rows(source.table, source.layout)
    theirs = details(source.table, source.layout, rows)
    ours: dict[str | None, tuple[str, ...]] = {None: roster.ids}
    ours |= {header: cells for header, cells in roster.columns.items() if word_for(header) in OTHER_IDS}
    keys = {header: set(map(_loosely, cells)) - {""} for header, cells in theirs.items()}
    options = [
        (len(own & keys[header]), word_for(header).is_identity, -place, header)
        for place, own in enumerate(set(map(_loosely, cells)) for cells in ours.values())
        for header in keys
    ]
    overlap, _, place, by = max(options, default=(0, False, 0, ""))
    if not overlap:
        return None
    _refuse_conflicts(source.table, rows.tolist(), theirs, by)
    own_column, ids = list(ours)[-place], theirs.pop(by)
    return RosterMatch(by, own_column, Roster(ids, theirs), rows, _positions(ours[own_column], ids))


def _loosely(text: str) -> str:
    return loose_id(unwrapped(text))


def _positions(ours: Sequence[str], theirs: Sequence[str]) -> list[int | None]:
    """Exact matches, and loose ones where neither side has a second id that they could mean."""
    exact = {student: position for position, student in enumerate(theirs) if student}
    loose = {_loosely(student): position for student, position in exact.items()}
    counts = [Counter(map(_loosely, set(side))) for side in (ours, theirs)]
    return [
        exact.get(student, loose.get(key) if counts[0][key] == counts[1][key] == 1 else None)
        for student, key in zip(ours, map(_loosely, ours), strict=True)
    ]


def _refuse_conflicts(
    table: SourceTable, rows: list[int], columns: dict[str, tuple[str, ...]], by: str
) -> None:
    first: dict[str, int] = {}
    for position, student in enumerate(columns[by]):
        earlier = first.setdefault(student, position)
        if (
            student
            and earlier != position
            and any(cells[earlier] != cells[position] for cells in columns.values())
        ):
            raise InputError(
                f"{table.title}: {table.row_name(rows[earlier])} and {table.row_name(rows[position])} "
                f"have the same {by} but different details."
            )


def with_details(roster: Roster, match: RosterMatch) -> Roster:
    """The roster file's cells take the place of the results' own, wherever it has any."""
    columns = dict(roster.columns)
    given = {
        header: tuple("" if place is None else cells[place] for place in match.found)
        for header, cells in match.theirs.columns.items()
    }
    # Where the two spell names in different columns, a student would otherwise be named twice over.
    for header in roster.name_columns:
        named = zip(columns[header], *(given[name] for name in match.theirs.name_columns), strict=True)
        columns[header] = tuple("" if any(new) else old for old, *new in named)
    headers = {folded(header): header for header in columns}
    for header, cells in given.items():
        header = headers.get(folded(header), header)
        columns[header] = tuple(
            new or old for new, old in zip(cells, columns.get(header, cells), strict=True)
        )
    return Roster(roster.ids, {header: cells for header, cells in columns.items() if any(cells)})

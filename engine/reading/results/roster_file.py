"""Adds names and classes from a roster to the students of the results."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.common.errors import InputError
from engine.common.names import folded, tidy
from engine.common.words import counted, listed
from engine.model.layout import ColumnSpec, Layout, Role, Shape
from engine.model.results import Results
from engine.model.roster import Roster
from engine.model.source import Unmatched
from engine.model.source_table import SourceTable, column_letters
from engine.reading.cells import unwrapped
from engine.reading.detection.header import CANDIDATE_ROWS
from engine.reading.students import body_rows, details, told_apart
from engine.reading.vocabulary import HeaderKind, word_for


@dataclass(frozen=True, eq=False)
class RosterMatch:
    source: str
    by: str  # the roster's column that matched
    columns: dict[str, tuple[str, ...]]  # a cell for each student of the results
    unmatched: Unmatched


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


def match_roster(roster: Roster, table: SourceTable, layout: Layout) -> RosterMatch:
    rows = body_rows(table, layout)
    theirs = details(table, layout, rows)
    ours = [
        roster.ids,
        *(
            cells
            for header, cells in roster.columns.items()
            if word_for(header) in (HeaderKind.SCHOOL_ID, HeaderKind.EMAIL, HeaderKind.USER)
        ),
    ]
    keys = {header: set(map(_loosely, cells)) - {""} for header, cells in theirs.items()}
    own_keys = [set(map(_loosely, cells)) for cells in ours]
    options = [
        (len(own & keys[header]), word_for(header).is_identity, -place, header)
        for place, own in enumerate(own_keys)
        for header in keys
    ]
    overlap, _, place, by = max(options, default=(0, False, 0, ""))
    if not overlap:
        raise InputError(
            f"{table.title} has no column that holds the students' ids. "
            f"It has {listed(list(theirs)) or 'no rows'}."
        )
    _refuse_conflicts(table, rows.tolist(), theirs, by)
    found = _positions(ours[-place], theirs[by])
    used = {theirs[by][position] for position in found if position is not None}
    return RosterMatch(
        table.title,
        by,
        {
            header: tuple("" if position is None else cells[position] for position in found)
            for header, cells in theirs.items()
            if header != by
        },
        Unmatched(
            tuple(student for student, position in zip(roster.ids, found, strict=True) if position is None),
            tuple(dict.fromkeys(student for student in theirs[by] if student and student not in used)),
        ),
    )


def _loosely(text: str) -> str:
    """Excel drops the zeros in front of an id, and addresses are typed in either case."""
    text = unwrapped(text).casefold()
    return text.lstrip("0") or text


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


def with_roster(results: Results, match: RosterMatch) -> Results:
    """The roster's cells take the place of the results' own, wherever it has any."""
    columns = dict(results.roster.columns)
    # Where the two spell names in different columns, a student would otherwise be named twice over.
    theirs = Roster(results.roster.ids, match.columns)
    for header in results.roster.name_columns:
        named = zip(columns[header], *(match.columns[name] for name in theirs.name_columns), strict=True)
        columns[header] = tuple("" if any(new) else old for old, *new in named)
    headers = {folded(header): header for header in columns}
    for header, cells in match.columns.items():
        header = headers.get(folded(header), header)
        columns[header] = tuple(
            new or old for new, old in zip(cells, columns.get(header, cells), strict=True)
        )
    columns = {header: cells for header, cells in columns.items() if any(cells)}
    matched = counted(len(results.roster) - len(match.unmatched.not_in_roster), "student")
    note = f"The roster {match.source} matched {matched} of {len(results.roster):,}, by {match.by}."
    return replace(results, roster=Roster(results.roster.ids, columns), notes=(*results.notes, note))

"""The account of a table: what each row, column and sheet was taken for, and why."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from engine.common.arrays import Ints
from engine.common.words import counted, listed
from engine.model.account import Account, Part
from engine.model.layout import Role, RowRole, Shape
from engine.model.results import Note
from engine.model.source import Source
from engine.reading.ambiguous import quoted
from engine.reading.cells import number
from engine.reading.results.marks import Marks
from engine.reading.vocabulary import word_for

MOST_LISTED, LABEL_COLUMNS = 12, 8
ROW_NOUNS = {RowRole.MAXIMA: "maximum-points row", RowRole.KEY: "key", RowRole.SKILLS: "skills row"}
SUMMARIES = {
    "average": re.compile(r"\b(averages?|avg|mean|median)\b", re.IGNORECASE),
    "total": re.compile(r"\b(totals?|sum)\b", re.IGNORECASE),
}
COLUMN_NOUNS = {Role.ID: "id", Role.DETAIL: "detail", Role.IGNORE: "unused column"}
UNUSED = (Role.IGNORE, Role.ASIDE)


def each_of(names: Sequence[str], noun: str) -> str:
    """All of them, or only their number: a list that breaks off tells nobody whether theirs is in it."""
    return listed(names, MOST_LISTED) if len(names) <= MOST_LISTED else counted(len(names), noun)


def account_of(source: Source, body: Ints, marks: Marks, read_sheets: Iterable[str]) -> Account:
    is_log = source.layout.shape is Shape.LOG
    spare = tuple(part for part in marks.spare_rows if len(part.places))
    unread = {sheet.sheet for sheet in source.sheets}.difference(read_sheets)
    return Account(
        source.id,
        "answer" if is_log else "student",
        len(body) - sum(len(part.places) for part in spare),
        (*_other_rows(source, body), *spare),
        _columns(source, marks),
        {
            sheet.sheet: source.sheet_reasons.get(sheet.sheet, "You left it out.")
            for sheet in source.sheets
            if sheet.sheet in unread
        },
        source.table.turned,
    )


def _parts(places: Iterable[int], kinds: Iterable[tuple[str, str, bool]]) -> list[Part]:
    grouped = defaultdict(list)
    for place, kind in zip(places, kinds, strict=True):
        grouped[kind].append(place)
    return [Part(noun, reason, np.array(own), is_used) for (noun, reason, is_used), own in grouped.items()]


def _other_rows(source: Source, body: Ints) -> list[Part]:
    table, layout = source.table, source.layout
    is_other = np.ones(table.height, bool)
    is_other[body] = False
    others = empty = np.flatnonzero(is_other)
    for column in table.columns:
        empty = empty[~column.filled(empty)] if len(empty) else empty
    rows = np.setdiff1d(others, empty, assume_unique=True)
    has_role = np.isin(rows, [*layout.row_roles, *range(layout.first_row)])
    named = rows[has_role].tolist()
    parts = [
        *_parts(named, (_row_kind(source, row) for row in named)),
        Part("note", "It has no student and no score.", rows[~has_role]),
        Part("empty column" if table.turned else "empty row", "", empty),
    ]
    return [part for part in parts if len(part.places)]


def _row_kind(source: Source, row: int) -> tuple[str, str, bool]:
    table, layout = source.table, source.layout
    reason, role = layout.row_reason(row), layout.row_roles.get(row)
    if row == layout.header_row:
        return "heading", reason, True
    if role in ROW_NOUNS:
        return ROW_NOUNS[role], reason, True
    label = [column[row] for column in table.columns[:LABEL_COLUMNS]]
    if row < layout.first_row:
        return "title", reason or "It stands above the headings.", False
    if layout.header_row is not None and label == [
        c[layout.header_row] for c in table.columns[:LABEL_COLUMNS]
    ]:
        return "repeated heading", reason, False
    nouns = (noun for noun, words in SUMMARIES.items() if words.search(" ".join(label)[:500]))
    return next(nouns, "unused column" if table.turned else "unused row"), reason, False


def _columns(source: Source, marks: Marks) -> tuple[Part, ...]:
    layout = source.layout
    items = (Role.SCORE, Role.ANSWER) if layout.shape is Shape.GRID else ()

    def kind(column: int) -> tuple[str, str, bool]:
        use = layout.uses[column]
        if column in marks.worthless_columns:
            return COLUMN_NOUNS[Role.IGNORE], "The item is worth no points.", False
        if use.role in UNUSED:
            return COLUMN_NOUNS[Role.IGNORE], use.reason or f"{use.role.value}.", False
        return (
            "item" if use.role in items else COLUMN_NOUNS.get(use.role, "supporting column"),
            use.reason,
            True,
        )

    return tuple(_parts(range(len(layout.uses)), map(kind, range(len(layout.uses)))))


def naming(start: str, names: Sequence[str], noun: str) -> list[Note]:
    """A note that ends in a list of headings or sheets, any of which could be a pupil's name."""
    quotes = tuple(dict.fromkeys(map(quoted, names)))
    return [Note(f"{start} {each_of(quotes, noun)}.", private=quotes[:MOST_LISTED])] if names else []


def sum_note(account: Account) -> Note:
    return Note(f"{account.sum_of_rows}.")


def account_notes(source: Source, account: Account, body: Ints) -> list[Note]:
    """The assumptions that any layout makes, in words."""
    table, layout = source.table, source.layout
    notes = [*map(Note, layout.notes), sum_note(account)]
    if table.encoding in ("cp1252", "latin_1"):
        notes.append(
            Note("The text is read as Western European. If names look wrong, choose another encoding.")
        )
    coded = (text for text in layout.codes if number(text) is None and len(text) < 4)
    notes += [Note(f"“{text}” counts as {layout.codes[text].value}.") for text in coded]
    ids = [layout.uses[column].name for column in layout.columns(Role.ID)]
    if not ids:
        notes.append(Note("No column names the students, so they are numbered in order."))
    for note in naming("Student ids come from", ids, "column"):
        notes.append(Note(note.text) if all(word_for(name).is_identity for name in ids) else note)
    left_out = sorted((*layout.columns(Role.IGNORE), *_worthless(account, source)))
    notes += naming("Columns left out:", [layout.uses[column].name for column in left_out], "column")
    notes += naming("Sheets not read:", list(account.sheets), "sheet")
    hidden_rows = body[np.isin(body, table.hidden_rows)].tolist() if table.hidden_rows else []
    if hidden := [table.row_name(row) for row in hidden_rows]:
        notes.append(Note(f"Hidden in the sheet, but read: {each_of(hidden, 'row')}."))
    if table.strays:
        notes.append(Note(f"Left out, as far from the table: {each_of(table.strays, 'cell')}."))
    return notes + [Note(f"You answered: {answer}.") for answer in source.rulings.answers.values()]


def _worthless(account: Account, source: Source) -> list[int]:
    """The columns that are left out in spite of their role."""
    unused = (column for part in account.columns if not part.is_used for column in part.places.tolist())
    return [column for column in unused if source.layout.uses[column].role not in UNUSED]

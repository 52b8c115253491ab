"""One id on rows that may be different students'."""

import re
from dataclasses import replace

import numpy as np

from engine.common.arrays import Ints
from engine.model.layout import Attempt, Layout, Role, Shape
from engine.model.source import Source
from engine.model.text_column import TextColumn, joined
from engine.reading.ambiguous import AmbiguousLayout, Fix, quoted
from engine.reading.students import student_ids, told_apart
from engine.reading.vocabulary import HeaderKind, word_for

NAMES = {HeaderKind.NAME, HeaderKind.FIRST, HeaderKind.LAST, HeaderKind.STUDENT}
CODES = {HeaderKind.SCHOOL_ID, HeaderKind.EMAIL, HeaderKind.USER}
FEWEST_ITEMS = 3
ROUNDED = re.compile(r"\d[.,]\d{1,9}E\+\d\d", re.IGNORECASE)


def first_positions(cells: TextColumn) -> Ints:
    first = np.full(len(cells.texts), len(cells))
    np.minimum.at(first, cells.codes, np.arange(len(cells)))
    return first


def contradict(one: str, other: str) -> bool:
    """Not so for "Lee, Ann" and "ann lee", for "Ann" and "Ann Lee", or where one is empty."""
    ours, theirs = (set(re.findall(r"\w+", text.casefold())) for text in (one, other))
    return not (ours <= theirs or theirs <= ours)


def is_weak(layout: Layout, student: str) -> bool:
    """Names, and numbers in a register, come again in other classes."""
    if len(student) < 3 and student.isdigit():
        return True
    words = {word_for(layout.uses[column].name) for column in layout.columns(Role.ID)}
    return words <= NAMES | {HeaderKind.NONE} and not re.search(r"[\d@]", student)


def _telling_columns(layout: Layout, student: str) -> list[int]:
    """Those in which two rows of one student must agree. People type their names in many ways."""
    has_email = any(word_for(layout.uses[c].name) is HeaderKind.EMAIL for c in layout.columns(Role.ID))
    telling = (
        NAMES | CODES | {HeaderKind.CLASS} if is_weak(layout, student) else set() if has_email else NAMES
    )
    return [column for column in layout.columns(Role.DETAIL) if word_for(layout.uses[column].name) in telling]


def distinct_students(source: Source, rows: Ints) -> TextColumn:
    """Each row's id, as a merged column, once it is known that no id stands for two students."""
    table, layout = source.table, source.layout
    ids = student_ids(table, layout, rows)
    if len(ids.texts) == len(rows) or layout.attempt is Attempt.SEPARATE:
        return ids
    _ask_about_rounding(source, rows, ids)
    ids = _by_details(source, rows, ids)
    is_undated_log = layout.shape is Shape.LOG and layout.column(Role.ORDER) is None
    return _by_doubled_tests(source, rows, ids) if is_undated_log and is_weak(layout, ids[0]) else ids


def _by_doubled_tests(source: Source, rows: Ints, ids: TextColumn) -> TextColumn:
    """In a log without times, the odd name that has every item twice may be two students'."""
    table, layout = source.table, source.layout
    items = joined([table.columns[column].take(rows) for column in layout.columns(Role.ITEM)], " ")
    cells = ids.codes.astype(np.int64) * len(items.texts) + items.codes
    distinct, counts = np.unique(cells, return_counts=True)
    owners = distinct // len(items.texts)
    is_doubled = (np.bincount(owners, counts == 1) == 0) & (np.bincount(owners) >= FEWEST_ITEMS)
    if not is_doubled.any() or 4 * is_doubled.sum() > len(is_doubled):
        return ids
    at = np.flatnonzero(is_doubled[ids.codes])
    at = at[np.argsort(cells[at], kind="stable")]
    if "doubled" not in source.rulings.answers:
        fixes: dict[str, Fix] = {
            Attempt.SEPARATE.value: replace(source.rulings, doubles_part_students=True),
            "They are repeat attempts": source.rulings,
        }
        student, places = ids[at[0]], rows[at[:2]].tolist()
        message = (
            f"{table.title}: {quoted(student)} has every item twice, as on {table.row_name(places[0])} and "
            f"{table.row_name(places[1])}. Is it a second attempt, or another student of that name?"
        )
        cell = places[1], layout.columns(Role.ID)[0]
        raise AmbiguousLayout(message, fixes, cell, [student], rule="doubled", rows=places)
    people = np.arange(len(at)) - np.searchsorted(cells[at], cells[at])
    return _parted(ids, at, people) if source.rulings.doubles_part_students else ids


def _by_details(source: Source, rows: Ints, ids: TextColumn) -> TextColumn:
    table, layout = source.table, source.layout
    columns = _telling_columns(layout, ids[0])
    firsts = first_positions(ids)[ids.codes]
    unlike = np.zeros(len(rows), bool)
    for column in columns:
        codes = table.columns[column].codes[rows]
        unlike |= codes != codes[firsts]
    if not unlike.any():
        return ids
    at = np.flatnonzero(np.isin(ids.codes, ids.codes[unlike]))
    who = joined([table.columns[column].take(rows[at]) for column in columns], " ")
    people = _people(ids.codes[at], who)
    if not people.any():
        return ids
    if "shared_id" not in source.rulings.answers:
        second = int(people.argmax())
        first = int((ids.codes[at] == ids.codes[at[second]]).argmax())
        names = ids[at[first]], who[first], who[second]
        raise _shared_id(source, int(rows[at[first]]), int(rows[at[second]]), columns, names)
    return _parted(ids, at, people) if source.rulings.names_part_students else ids


def _people(ids: Ints, who: TextColumn) -> Ints:
    """For each row: 0 for the first person to have its id, 1 for the second, and so on."""
    pairs, firsts, inverse = np.unique(
        ids.astype(np.int64) * len(who.texts) + who.codes, return_index=True, return_inverse=True
    )
    people, known = np.zeros(len(pairs), np.intp), dict[int, list[str]]()
    for pair in np.argsort(firsts).tolist():
        student, text = divmod(int(pairs[pair]), len(who.texts))
        names, name = known.setdefault(student, []), who.texts[text]
        person = next((place for place, other in enumerate(names) if not contradict(name, other)), len(names))
        names[person : person + 1] = [max([*names[person : person + 1], name], key=len)]
        people[pair] = person
    return people[inverse]


def _parted(ids: TextColumn, at: Ints, people: Ints) -> TextColumn:
    keys = ids.codes.astype(np.int64)
    keys[at] += people * len(ids.texts)
    distinct, codes = np.unique(keys, return_inverse=True)
    return TextColumn(codes, np.array(told_apart(ids.texts[distinct % len(ids.texts)]), object))


def _shared_id(
    source: Source, upper: int, lower: int, columns: list[int], names: tuple[str, str, str]
) -> AmbiguousLayout:
    table = source.table
    fixes: dict[str, Fix] = {
        Attempt.SEPARATE.value: replace(source.rulings, names_part_students=True),
        "They are the same student": source.rulings,
    }
    student, one, other = map(quoted, names)
    message = (
        f"{table.title}: {student} goes with {one} on {table.row_name(upper)}, but with {other} on "
        f"{table.row_name(lower)}. Are they different students?"
    )
    return AmbiguousLayout(message, fixes, (lower, columns[0]), names, rule="shared_id", rows=[upper, lower])


def _ask_about_rounding(source: Source, rows: Ints, ids: TextColumn) -> None:
    layout = source.layout
    if "rounded_ids" in source.rulings.answers or not (rounded := ids.each(ROUNDED.fullmatch)).any():
        return
    others = [c for c in layout.columns(Role.DETAIL) if word_for(layout.uses[c].name) in NAMES | CODES]
    without = layout.with_role(layout.columns(Role.ID), Role.IGNORE, "A spreadsheet has rounded these ids.")
    fixes: dict[str, Fix] = {}
    if others:
        names = [column for column in others if word_for(layout.uses[column].name) in NAMES]
        fixes["Go by their names instead"] = without.with_role(names or others[:1], Role.ID)
    if layout.shape is Shape.GRID:
        fixes["Number the students instead"] = without
    fixes["Use the ids as they are"] = source.rulings
    cell, student = (int(rows[rounded.argmax()]), layout.columns(Role.ID)[0]), ids[int(rounded.argmax())]
    message = (
        f"{source.table.place(*cell)}: a spreadsheet has rounded the id {quoted(student)}, so several "
        "students may now share it. It is best to export the file again, and not to save it from Excel."
    )
    raise AmbiguousLayout(message, fixes, cell, [student], rule="rounded_ids", columns=[cell[1]])

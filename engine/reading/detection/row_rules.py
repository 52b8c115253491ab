"""Rules for titles, the key, maxima, skills, averages and footnotes. A role of None means a student's row."""

import re
from functools import partial
from itertools import takewhile

import numpy as np

from engine.model.layout import RowRole
from engine.reading.cells import is_letters, number, read_cell
from engine.reading.detection.evidence import is_score, is_text, places
from engine.reading.detection.header import unlabelled_role
from engine.reading.detection.row_evidence import LEADING_COLUMNS, NAMES, ROWS_AT_AN_END, Rows
from engine.reading.detection.rules import Finding, Findings, Tiers, each, is_same_heading
from engine.reading.row_labels import DIVIDER, bare_label, is_statistic, labelled_role, may_be_a_name
from engine.reading.vocabulary import HeaderKind, squashed

NOT_TYPED = re.compile(r"https?://|\{\"")
STARS = re.compile(r"\*{3,}")
CLASS_CODE = re.compile(r"\d\d?[ ./-]?[a-z]{1,2}\d?", re.IGNORECASE)
EXTREMES = ("max", "min", "mark")  # as names, these fit anyone who has all or nothing right
HAS_ID = "It has an id like the other students'."


def repeated_headings(rows: Rows) -> Findings:
    if not rows.start:
        return
    headings, cells = rows.table.row(rows.start - 1), rows.table.columns[[*rows.identities, 0][0]]
    for row in np.flatnonzero((cells.texts == cells[rows.start - 1])[cells.codes])[:2000].tolist():
        if row >= rows.start and is_same_heading(rows.table.row(row), headings):
            yield Finding(row, RowRole.SKIP, "It repeats the headings.")
    for row in range(rows.start, rows.table.height)[:ROWS_AT_AN_END]:
        pairs = [(text, above) for text, above in zip(rows.table.row(row), headings, strict=True) if text]
        echoes = sum(len(text) > 3 and is_text(text) and squashed(text) == squashed(h) for text, h in pairs)
        if echoes > 2 or (pairs and all(NOT_TYPED.match(text) for text, _ in pairs)):
            yield Finding(row, RowRole.SKIP, "It is a further row of headings.")


def lone_cells(rows: Rows, is_log: bool = False) -> Findings:
    """Titles, dividers and footnotes. A lone name is a student who has no scores."""
    if rows.table.width < 2 or not len(lone := rows.empty_from(2)):
        return
    full, after_gap = np.setdiff1d(np.arange(rows.start, rows.table.height), lone, True), False
    for row in lone.tolist():
        first, second = rows.cells(row, range(2))
        after_gap |= len(full) > 0 and row > full[-1] and not (first or second)
        if is_text(first) and (not second or first.endswith(":")):
            words = len(bare_label(first).split())
            is_prose = ":" in bare_label(first) or words > 5 or first[0] in "*#©`" or DIVIDER.fullmatch(first)
            is_title = not rows.start and len(full) > 0 and row < full[0] and " " in first
            is_title |= rows.words[0] in NAMES and bool(CLASS_CODE.fullmatch(first))
            if is_prose or is_title or is_log or (after_gap and words > 3):
                yield Finding(row, RowRole.SKIP, "It is a title, a divider or a footnote.")


def lone_words(rows: Rows) -> Findings:
    """An absent student's name would not be in capitals among others that are not, nor below a gap."""
    names = next(
        (c for c in rows.columns[:3] if (c.word.is_identity or c.is_distinct) and not c.is_scores), None
    )
    if names is None or rows.table.width < 3:
        return
    are_capitals = 2 * sum(text.isupper() for text in names.cells) > len(names.cells)
    lone = np.intersect1d(rows.empty_from(names.place + 1), rows.ordinary)
    gaps, full, first = rows.empty_from(0), np.setdiff1d(rows.ordinary, lone), rows.table.columns[0]
    lacks_number = names.place > 0 and first.filled(np.setdiff1d(full, list(rows.found))).all()
    for row in lone[:100].tolist() if len(full) else ():
        if rows.has_usual_id(row) or any(rows.cells(row, range(names.place))):
            continue
        is_shouted = rows.table.columns[names.place][row].isupper() and not are_capitals
        if is_shouted or lacks_number or ((full[-1] < gaps) & (gaps < row)).any():
            yield Finding(row, RowRole.SKIP, "It stands alone, like a divider or a note.")
            # In a numbered list, an absent student has a number too.
            if not (lacks_number and rows.words[0] is HeaderKind.COUNTER):
                yield Finding(row, None, "It could be an absent student's name.")


def made_up_by_tool(rows: Rows) -> Findings:
    if name := rows.tool.dummy:
        dummies = np.flatnonzero(rows.table.columns[0].each(name.__eq__)).tolist()
        yield from each(dummies, RowRole.SKIP, f"{rows.tool.name} adds it for trying things out.")


def id_like_the_others(rows: Rows) -> Findings:
    """Whatever the label says. So does a name, beside a set called Average or a first name of Max."""
    for row, label in rows.labels.items():
        rows.progress(1, "Working out the layout")  # thousands may be called Max
        names = rows.cells(row, rows.identities)
        is_named = any(is_text(text) and not labelled_role(text) for text in names)
        is_person = is_named and (label not in names or may_be_a_name(label))
        # A teacher who fills in the form to make its key types a name too, but KEY for the id.
        is_key = labelled_role(label) is RowRole.KEY and label in rows.cells(row, rows.ids)
        if (
            row >= rows.start
            and (is_person or rows.has_usual_id(row))
            and not (is_key or rows.is_summary(row))
        ):
            yield Finding(row, None, HAS_ID)


def beside_headings(rows: Rows) -> Findings:
    """Skills, maxima or a key are often typed next to the item numbers, with nothing at the left."""
    unknown = {c: h for c, h in enumerate(rows.headings) if h.text and rows.words[c] is HeaderKind.NONE}
    items = [column for column, heading in unknown.items() if heading.is_numbered or heading.part]
    items = items or [column for column in unknown if column > min(rows.identities, default=-1)]
    if len(items) < 2:
        return
    below = range(rows.start, rows.table.height)[: ROWS_AT_AN_END if items[0] else 0]
    nameless = takewhile(lambda row: not any(rows.cells(row, rows.identities or [0])), below)
    for row in (*range(rows.start - 1)[-1:], *nameless):
        given, marks = list(filter(None, rows.cells(row, items))), rows.marks(row)
        role, is_above = unlabelled_role(given), row < rows.start
        # Below the headings, bare numbers or letters may be a nameless student's, unless much else is empty.
        is_dressed = all(is_text(text) or re.search(r"^[/(\[]|[a-z]$", text) for text in given)
        is_sure = is_above or items[0] > 3 or (is_dressed and role is not RowRole.KEY)
        if len(given) < (len(items) / 2 if role is RowRole.SKILLS else len(items)):
            continue
        if marks and not is_above and all(item.is_letters and is_score(text) for item, text in marks.items()):
            yield Finding(row, RowRole.SKIP, "It has no name, and numbers where students have letters.")
        elif is_sure and not any(rows.cells(row, range(items[0]))):
            yield Finding(row, role, "It stands next to the headings, with no name.")


def labelled(rows: Rows) -> Findings:
    """Max, Min and Key are also people, so the cells must bear such a label out."""
    has_maxima = False
    for row, label in (pair for pair in rows.labels.items() if pair[0] not in rows.found):
        role = _labelled_role(rows, row)
        is_extreme = bare_label(label).casefold() in EXTREMES and _could_be_a_student(rows, row)
        if not may_be_a_name(label) or (_bears_out(rows, row) and not is_extreme):
            # "Max" under the students, after a first one, is a statistic.
            is_second = role is RowRole.MAXIMA and has_maxima
            yield Finding(row, RowRole.SKIP if is_second else role, "Its label says so.")
            has_maxima |= role is RowRole.MAXIMA


def named_like_a_label(rows: Rows) -> Findings:
    for row, label in (pair for pair in rows.labels.items() if pair[0] not in rows.found):
        if may_be_a_name(label):
            is_student = _could_be_a_student(rows, row) or not _bears_out(rows, row)
        else:
            # Only where students have no ids, and are enough to show that the row is not what it says.
            is_figure = labelled_role(label) is RowRole.MAXIMA or is_statistic(label)
            is_amid = (
                row - 1 not in rows.found and min(rows.ordinary[:1], default=row) < row < rows.ordinary[-1]
            )
            is_false = is_amid or not _bears_out(rows, row)
            can_tell = is_figure and not rows.ids and len(rows.ordinary) > 4
            is_student = can_tell and bool(is_false) and _could_be_a_student(rows, row)
        if is_student:
            yield Finding(row, None, "The label could be a name, and the scores a student's.")


def _labelled_role(rows: Rows, row: int) -> RowRole | None:
    is_top_total = row == rows.start and squashed(rows.labels[row]) == "total"
    is_maxima = is_top_total and rows.is_highest(row) and not rows.is_summary(row)
    return RowRole.MAXIMA if is_maxima else labelled_role(rows.labels[row])


def _has_students_marks(rows: Rows, row: int) -> bool:
    return row >= rows.start and rows.has_usual_marks(row) and not rows.is_summary(row)


def _bears_out(rows: Rows, row: int) -> bool:
    role, label, marks = _labelled_role(rows, row), rows.labels[row], rows.marks(row)
    if role in (RowRole.KEY, RowRole.SKILLS):
        cells = set(marks.values()) or set(rows.table.row(row)) - {"", label}
        are_options = row == rows.start and "0" not in cells and len(cells) > 1
        return row < rows.start or are_options or any(number(text) is None for text in cells)
    if not _has_students_marks(rows, row) or (role is RowRole.SKIP and not marks):
        return True
    if role is RowRole.MAXIMA or "high" in label.casefold():
        return rows.is_highest(row)
    is_lowest = all(read_cell(text).points <= min(item.numbers, default=0) for item, text in marks.items())
    return is_lowest and bool(re.search("min|low", label.casefold()))


def _could_be_a_student(rows: Rows, row: int) -> bool:
    """Not so if the cells bear out a bare label, before or after the students, where such a row belongs."""
    label, ordinary = rows.labels[row].casefold(), rows.ordinary
    if not _has_students_marks(rows, row):
        return False
    is_at_an_end = len(ordinary) > 0 and not ordinary[0] < row < ordinary[-1]
    if not is_at_an_end or label != bare_label(label) or not _bears_out(rows, row):
        return True
    tail = [rows.labels.get(other, "") for other in range(ordinary[-1] + 1, row + 2)]
    follows_a_label = any(other and not may_be_a_name(other) for other in tail[:-2])
    is_paired = {"max", "min"} <= {other.casefold() for other in tail[-3:]}
    is_telling = label != "min" and any(read_cell(text).points > 1 for text in rows.marks(row).values())
    return label in EXTREMES and not (follows_a_label or is_paired or is_telling)


def arithmetic(rows: Rows) -> Findings:
    """The last rows or the first, where they hold sums or means of the others under an unknown label."""
    last, first = rows.ordinary[::-1][:ROWS_AT_AN_END].tolist(), rows.ordinary[:1].tolist()
    summaries = [*takewhile(rows.is_summary, filter(rows.marks, last)), *filter(rows.is_summary, first)]
    yield from each(summaries, RowRole.SKIP, "It holds the sums or averages of the other rows.")
    yield from each(filter(rows.has_usual_id, summaries), None, HAS_ID)


def footers(rows: Rows) -> Findings:
    """Last rows that lack the id and the details that students have, or have scores that nobody else has."""
    full = (c for c in rows.columns[1:] if c not in rows.items and 2 * c.texts.total() > len(c.cells))
    details = places([column for column in full if column.word not in (HeaderKind.TOTAL, HeaderKind.SCORE)])
    for row in reversed(rows.ordinary[2:][-ROWS_AT_AN_END:].tolist()):
        first, marks = rows.table.columns[0][row], rows.marks(row)
        is_bare = is_text(first) and rows.cells(row, details).count("") >= max(3, len(details) / 2)
        novel = [text for item, text in marks.items() if is_score(text) and item.texts[text] < 2]
        odd = [value for item in marks for value in item.numbers if value * 2 % 1]
        own_odd = [text for text in novel if (number(text) or 0) * 2 % 1]
        is_odd = len(own_odd) > max(1, len(marks) / 2) and len(own_odd) >= len(odd)
        is_misplaced = (is_bare and rows.columns[0].is_scores) or (first.endswith(":") and not marks)
        if rows.has_usual_id(row) or not (is_odd or is_misplaced or (rows.ids and is_bare)):
            break
        if is_misplaced or marks:
            yield Finding(row, RowRole.SKIP, "It comes last, and is unlike the students' rows.")
        if marks and not is_misplaced and not (is_bare and novel):
            yield Finding(row, None, "Its scores could be a student's.")


def highest_without_id(rows: Rows) -> Findings:
    """Maxima or a key under a label that we do not know would pass for a student, and spoil the ids."""
    left = np.setdiff1d(rows.ordinary, list(rows.found))
    details = [
        c for c in rows.columns if c not in rows.items and c.word not in (HeaderKind.TOTAL, HeaderKind.SCORE)
    ]
    for row in filter(rows.is_highest, left[[0, -1]].tolist() if len(left) > 3 else []):
        lacks = [c for c in details if left[~rows.table.columns[c.place].filled(left)].tolist() == [row]]
        if lacks and any(map(is_text, rows.cells(row, range(rows.table.width)[:LEADING_COLUMNS]))):
            role = unlabelled_role(list(rows.marks(row).values()))
            yield Finding(row, role, "It lacks what all others have, and could be the maxima or the key.")
            # Nobody stands before number 1 in a numbered list.
            if row != left[0] or not any(column.counts_rows for column in lacks):
                yield Finding(row, None, "Its scores could be a student's.")


def starred_ids(rows: Rows) -> Findings:
    """Some scanners give the key an id of stars, and others a student whose id they cannot read."""
    leading = rows.table.columns[:3]
    starred = {int(row) for column in leading for row in np.flatnonzero(column.each(STARS.fullmatch))}
    has_key = any(found.role is RowRole.KEY for found in rows.found.values())
    for row in sorted(starred) if not has_key and 4 * len(starred) < len(rows.ordinary) else ():
        if 2 * sum(map(is_letters, rows.marks(row).values())) > len(rows.items):
            yield Finding(row, RowRole.KEY, "Its id is all stars, as a scanner's key may be.")
            yield Finding(row, None, "It could be a student whose id was not read.")


def titles(rows: Rows) -> Findings:
    above = (row for row in range(rows.start - 1) if any(rows.table.row(row)))
    return each(above, RowRole.SKIP, "It stands above the headings.")


# Strongest first. The user is asked where the rules of one line disagree.
GRID_ROW_RULES = (
    [repeated_headings, lone_cells, made_up_by_tool],
    [id_like_the_others],
    [beside_headings],
    [labelled, named_like_a_label],
    [arithmetic],
    [footers],
    [highest_without_id, lone_words, starred_ids],
    [titles],
)
LOG_ROW_RULES: Tiers[Rows] = ([repeated_headings, partial(lone_cells, is_log=True)], [titles])

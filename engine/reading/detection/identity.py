"""Rules for the columns that say who the student is, and which attempt a row is."""

import re

import numpy as np

from engine.model.layout import Role
from engine.reading.attempts import NOT_THERE
from engine.reading.detection.evidence import Column, Columns, places
from engine.reading.detection.rules import Finding, Findings, each
from engine.reading.vocabulary import ID_WORDS, OF_A_ROW, HeaderKind, squashed

# The last is what Excel leaves of a long number.
NO_ID = re.compile(r"|--?|#?n/a|null|anonymous|unknown|\d[.,]\d{1,8}e\+\d\d")
DETAILS = (HeaderKind.CLASS, HeaderKind.DETAIL, HeaderKind.VERSION)


def fixed_by_tool(columns: Columns) -> Findings:
    for column in columns.all:
        if role := columns.tool.roles.get(column.heading.text.casefold()):
            yield Finding(column.place, role, f"So it is in an export from {columns.tool.name}.")


def headed_id(columns: Columns, is_log: bool = False) -> Findings:
    """The school's id where every row has one, else another id, the e-mail, the user name or the name."""
    with_word, table = columns.with_word, columns.table
    first, last, names = (with_word(word) for word in (HeaderKind.FIRST, HeaderKind.LAST, HeaderKind.NAME))
    students = with_word(HeaderKind.STUDENT)
    named = [column for column in students if not (names or first) and column.is_all(r"\D*|.* .*")]
    singles = [
        *with_word(HeaderKind.SCHOOL_ID, HeaderKind.ID),
        *(column for column in students if column not in named),
        *(column for column in with_word(HeaderKind.EMAIL) if "@" in "".join(column.texts)),
        *with_word(HeaderKind.USER),
        *(column for column in columns.open[:8] if not is_log and _is_other_id(column)),
    ]
    # Beside a first name, "Name" is the surname.
    in_parts = first[:1] + (last or names)[:1] if first else names[:1] + last[:1] if last else []
    whole = [[column] for column in (*names, *named)]
    by_name = [*whole, in_parts] if first and last else [in_parts, *whole]
    options = [
        each for each in (*([c] for c in singles), *by_name) if each and each[0].place not in columns.found
    ]
    # In a log, an id that never comes again is the row's own.
    options.sort(
        key=lambda option: is_log and len(table.columns[option[0].place].texts) > len(columns.rows) > 1
    )
    variety = max((len(option[0].texts) for option in options), default=0)

    def is_complete(option: list[Column]) -> bool:
        cells = (table.columns[column.place].take(columns.rows) for column in option)
        given = [column.each(lambda text: not NO_ID.fullmatch(text.strip().casefold())) for column in cells]
        return bool(np.any(given, axis=0).all()) and (
            len(option[0].texts) > 1 or len(option) > 1 or variety < 3
        )

    best = next(filter(is_complete, options), options[0] if options else [])
    return each(places(best), Role.ID, "It is the best way to tell the students apart.")


def _is_other_id(column: Column) -> bool:
    """An id under a name that we do not know, such as "A:id" or "Cand. ref"."""
    text = column.heading.text
    is_free = column.word in (HeaderKind.NONE, HeaderKind.OTHER) and not (
        column.is_surely_item or column.heading.part
    )
    if not is_free or column.has_maximum or OF_A_ROW.search(text) or len(column.texts) < len(column.cells):
        return False
    return column.is_all(r"\S*\d\d\S*") and bool(ID_WORDS.search(text)) and len(column.cells) > 1


def unheaded_id(columns: Columns) -> Findings:
    """Where no heading says so: the first column of long numbers, addresses or names, or a count."""
    if columns.with_role(Role.ID):
        return []
    leading = []
    for column in columns.all[:6]:
        if column.is_surely_item and column.is_scores:
            break
        is_free = column.word in (HeaderKind.NONE, HeaderKind.COUNTER) or ID_WORDS.search(column.heading.text)
        if (
            is_free
            and column.texts
            and not (column.heading.part or column.is_surely_item or column.has_maximum)
        ):
            leading.append(column)
    is_headed = any(column.heading.text for column in columns.all)
    texts = [column for column in leading if not column.is_scores and not column.is_letters]
    serials = [column for column in leading if column.is_serial_numbers]
    ranked = [
        *(
            c
            for c in leading
            if not c.place and is_headed and not c.heading.text and c.is_distinct and c not in texts
        ),
        *(
            c
            for c in leading
            if c.is_all(r"\d{3,}") and (c in serials or (not c.place and c.numbers != [100]))
        ),
        *(column for column in texts if column.is_all(".+@.+")),
        *(column for column in texts if column.is_distinct),
        *serials,
        *(column for column in texts if not column.place),
    ]
    return each(places(ranked[:1]), Role.ID, "It comes before the items and tells the rows apart.")


def attempt_order(columns: Columns) -> Findings:
    times = columns.with_word(HeaderKind.ATTEMPT, HeaderKind.TIME, HeaderKind.START)
    # A plain number under "Time" is how long the student took.
    durations = [c for c in times if squashed(c.heading.text) == "time" and c.is_all(".{1,8}")]
    orders = [
        c for c in times if c.place not in columns.found and c not in durations and not c.is_all(r"\D*")
    ]
    return each(places(orders[:1]), Role.ORDER, "It shows which of a student's attempts came first.")


def known_heading(columns: Columns) -> Findings:
    for column in columns.open:
        if column.word.is_identity or column.word in DETAILS:
            yield Finding(column.place, Role.DETAIL, "Its heading names a detail of the student.")
        elif column.word is HeaderKind.STATUS:
            yield Finding(column.place, Role.STATUS, "Its heading says that it shows who finished.")
        elif column.word in (HeaderKind.TOTAL, HeaderKind.SCORE):
            yield Finding(column.place, Role.IGNORE, "Its heading names a total or an overall result.")
        elif column.word is not HeaderKind.NONE:
            yield Finding(
                column.place, Role.IGNORE, "Its heading names neither an item nor a detail to keep."
            )


def absences_in_remarks(columns: Columns) -> Findings:
    for column in columns.open:
        whole = columns.table.columns[column.place]
        is_remark = column.word in (HeaderKind.OTHER, HeaderKind.DETAIL) or (
            column.word is HeaderKind.NONE and not column.scores
        )
        if is_remark and len(whole.texts) < 1000:
            texts = {text.strip().casefold() for text in whole.take(columns.rows).texts}
            if texts & (NOT_THERE | {"in progress", "en cours"}):
                yield Finding(column.place, Role.STATUS, "It says who was absent or did not finish.")

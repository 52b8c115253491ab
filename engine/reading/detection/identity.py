"""Chooses the column or columns that tell students apart."""

import numpy as np

from engine.common.arrays import Ints
from engine.model.source_table import SourceTable
from engine.reading.detection.evidence import Sample
from engine.reading.vocabulary import HeaderKind, preference

PLACEHOLDERS = frozenset({"", "-", "--", "n/a", "#n/a", "null", "anonymous", "unknown"})


def is_given(text: str) -> bool:
    return text.strip().casefold() not in PLACEHOLDERS


def id_columns(
    table: SourceTable,
    rows: Ints,
    headings: list[str],
    words: list[HeaderKind],
    samples: list[Sample],
    is_log: bool,
) -> list[int]:
    """The school's id where every row has one, else the e-mail, the user name or the name."""

    def with_word(*wanted: HeaderKind) -> list[int]:
        columns = [
            column for column, word in enumerate(words) if word in wanted and not samples[column].is_empty
        ]
        return sorted(columns, key=lambda column: preference(headings[column]))

    def holds_names(column: int) -> bool:
        sample = samples[column]
        has_digits = any(character.isdigit() for text in sample.texts for character in text)
        return not with_word(HeaderKind.NAME, HeaderKind.FIRST) and (
            sample.share_with(" ") > 0.5 or not has_digits
        )

    students = with_word(HeaderKind.STUDENT)
    singles = [
        *(with_word(HeaderKind.SCHOOL_ID) or with_word(HeaderKind.ID)),
        *(column for column in students if not holds_names(column)),
        *(column for column in with_word(HeaderKind.EMAIL) if samples[column].share_with("@")),
        *with_word(HeaderKind.USER),
    ]
    first, last, names = (
        with_word(HeaderKind.FIRST)[:1],
        with_word(HeaderKind.LAST)[:1],
        with_word(HeaderKind.NAME),
    )
    # Beside a first name, "Name" is the surname.
    in_parts = first + (last or names[:1]) if first else names[:1] + last if last else []
    whole_names = [[column] for column in (*names, *filter(holds_names, students))]
    by_name = [*whole_names, in_parts] if first and last else [in_parts, *whole_names]
    options = [option for option in (*([column] for column in singles), *by_name) if option]
    options += [[column] for column in with_word(HeaderKind.ID)]
    if is_log:
        # An id that never comes again is the row's own.
        options.sort(key=lambda option: len(table.columns[option[0]].texts) > len(rows) > 1)
    variety = max((len(samples[option[0]].texts) for option in options), default=0)

    def is_complete(option: list[int]) -> bool:
        if len(option) == 1 and len(samples[option[0]].texts) == 1 and variety > 2:
            return False
        given = [table.columns[column].take(rows).each(is_given) for column in option]
        return bool(np.any(given, axis=0).all())

    return next(filter(is_complete, options), options[0] if options else [])


def unheaded_id(candidates: list[int], samples: list[Sample]) -> list[int]:
    """Where no heading says so: the first column of serial numbers, or else of names."""
    serials = [column for column in candidates if samples[column].is_serial_numbers]
    texts = [
        column for column in candidates if not samples[column].is_scores and not samples[column].is_letters
    ]
    distinct = [column for column in texts if samples[column].is_distinct]
    long_serials = [column for column in serials if all(len(text) > 2 for text in samples[column].texts)]
    emails = [column for column in texts if samples[column].share_with("@") == 1]
    return (long_serials or emails or distinct or serials or [column for column in texts if column == 0])[:1]

"""Recognises a table with a row for each answer, and has the rules for its columns."""

import re
from functools import partial

import numpy as np

from engine.common.names import match_names
from engine.model.layout import Attempt, Role
from engine.model.source_table import SourceTable
from engine.reading.detection import identity
from engine.reading.detection.evidence import Column, Columns, places
from engine.reading.detection.header import ITEM_WORDS
from engine.reading.detection.item_groups import MARKS
from engine.reading.detection.rules import Finding, Findings, each
from engine.reading.vocabulary import HeaderKind, hinted_word, spelling_of, word_for

TOTAL = re.compile(r"total( (points|marks|items|questions))?", re.IGNORECASE)
TUTOR_HEADINGS = re.compile(r"hint|opportunity|problem|step|tutor|\bkc\b", re.IGNORECASE)


def log_words(table: SourceTable, texts: list[str]) -> list[HeaderKind]:
    """Where students come again and again, a hint in a heading serves for what no heading says outright."""
    words = [word_for(text) for text in texts]
    student = next((c for c, word in zip(table.columns, words, strict=True) if word.is_identity), None)
    if student is None or table.height < 2 * len(student.texts):
        return words
    hints = [hinted_word(text) for text in texts]
    said = {*words, *[HeaderKind.ITEM_ID] * (HeaderKind.ITEM in words), *MARKS * (HeaderKind.SCORE in words)}
    for place, hint in enumerate(hints):
        is_count = hint is HeaderKind.VERDICT and len(table.columns[place].texts) > 4
        is_free = words[place] in (HeaderKind.NONE, HeaderKind.OTHER) and hints.count(hint) == 1
        if is_free and hint not in (*said, HeaderKind.NONE) and not is_count:
            words[place] = hint
    return words


def is_log(table: SourceTable, texts: list[str]) -> bool:
    """One column names the item and one holds its score. So may a grid, but it has few students twice."""
    words = log_words(table, texts)
    marks = [text for text, word in zip(texts, words, strict=True) if word in MARKS]
    has_grade = "grade" in map(spelling_of, texts) and HeaderKind.SKILL not in words
    students = [column for column, word in zip(table.columns, words, strict=True) if word.is_identity]
    numbered = sum(bool(re.fullmatch(r"(?i)(q|item|question)? ?\d+", text)) for text in texts)
    if (
        numbered > 1
        or len(set(marks)) < len(marks)
        or {*ITEM_WORDS, HeaderKind.STEP, HeaderKind.SKILL}.isdisjoint(words)
    ):
        return False
    if not students or not (marks or has_grade or HeaderKind.ANSWER in words):
        return False
    # Under "question" in a spelling test there are only marks.
    starts = (
        set(column.texts[:10])
        for column, word in zip(table.columns, words, strict=True)
        if word in ITEM_WORDS
    )
    names_items = any("0" not in start or len(start - {"", "0", "1"}) > 1 for start in starts)
    is_repeated = students[0].filled().sum() > 1.5 * len(students[0].texts)
    return bool(names_items or words.count(HeaderKind.NONE) < 2 or is_repeated)


def item_columns(columns: Columns) -> Findings:
    """An id names items best, unless it is only the place in a shuffled test."""
    ids, counts = columns.with_word(HeaderKind.ITEM_ID), _counts(columns)
    texts = [column for column in columns.with_word(HeaderKind.ITEM) if column not in counts]
    ranked = ids + texts
    if ids and texts and not ids[0].determines(texts[0]):
        ranked = texts[:1]
    elif ids and texts and ids[0].is_all("Question ID.*") and texts[0].determines(ids[0]):
        ranked = texts + ids
    ranked.sort(key=lambda column: -len(match_names(list(column.texts), columns.mapped)))
    items = ranked[:1] + columns.with_word(HeaderKind.STEP)[:1]
    tests = [column for column in columns.with_word(HeaderKind.TEST) if len(column.texts) > 1]
    if items and tests and not items[0].determines(tests[0]):
        yield Finding(tests[0].place, Role.ITEM, "Several tests use the same names for their items.")
    yield from each(
        places(items or columns.with_word(HeaderKind.SKILL)[:1]), Role.ITEM, "It names what was asked."
    )


def _spelled(columns: Columns, *spellings: str) -> list[Column]:
    return [c for c in columns.all if c.texts and spelling_of(c.heading.text) in spellings]


def _counts(columns: Columns) -> list[Column]:
    """Beside a standard, "Items" says how many."""
    plural = _spelled(columns, "items", "questions") if columns.with_word(HeaderKind.SKILL) else []
    return [column for column in plural if column.is_scores]


def right_answers(columns: Columns) -> Findings:
    """A column headed "Correct" may give the right answer, and not whether the student found it."""
    for column in columns.with_word(HeaderKind.VERDICT)[:1] if columns.with_word(HeaderKind.ANSWER) else ():
        if not column.is_scores or column.highest > 1:
            yield Finding(column.place, Role.KEY, "It holds answers, and not right or wrong.")


def marks(columns: Columns) -> Findings:
    scores, maxima = columns.with_word(HeaderKind.SCORE), columns.with_word(HeaderKind.MAXIMUM)
    keys = columns.with_word(HeaderKind.KEY) + columns.with_role(Role.KEY)
    verdicts = [column for column in columns.with_word(HeaderKind.VERDICT) if column not in keys]
    marked = [c for c in columns.with_word(HeaderKind.ANSWER)[:1] if c.is_scores and set(c.numbers) <= {0, 1}]
    unnamed = _spelled(columns, "grade") or marked or (maxima and _marks_under(columns, maxima[0], []))
    if verdicts and scores and not maxima:
        # A game pays for speed, and points that wrong answers have too are the item's worth.
        when_wrong = scores[0].points[verdicts[0].points == 0]
        scores = [] if scores[0].highest > 100 or (len(when_wrong) and (when_wrong > 0).all()) else scores
    for column in (scores or verdicts or ([] if keys else unnamed))[:1]:
        earned, worth = _earned(columns, scores, verdicts) if scores else (column, [])
        # A verdict or a percentage has its own scale, whatever the item is worth.
        is_verdict = earned in verdicts + marked and not _counts(columns) and set(earned.numbers) == {0, 1}
        scale = 1 if is_verdict else 100 if earned.heading.is_percent(earned.numbers) else None
        yield Finding(earned.place, Role.SCORE, "It holds the marks.", "", scale or earned.heading.maximum)
        for maximum in [] if scale else (_out_of(columns, earned) + worth)[:1]:
            yield Finding(maximum.place, Role.MAXIMUM, "It says what each answer was out of.")


def _is_fixed_by(columns: Columns, role: Role, column: Column) -> bool:
    keys = columns.with_role(role)[:1]
    return any(len(key.cells) >= 2 * len(set(key.cells)) and key.determines(column) for key in keys)


def _earned(columns: Columns, scores: list[Column], verdicts: list[Column]) -> tuple[Column, list[Column]]:
    """The likeliest "Points" may be the same on every row of an item, or of a student: a worth or a total."""
    first = scores[0]
    if 0 not in first.numbers and _is_fixed_by(columns, Role.ITEM, first):
        fitting = _marks_under(columns, first, scores[1:] + _spelled(columns, "grade"))
        return (fitting[0], [first]) if fitting else (first, [])
    is_total = _is_fixed_by(columns, Role.ID, first)
    return next((column for column in scores + verdicts if is_total and _varies(columns, column)), first), []


def _varies(columns: Columns, column: Column) -> bool:
    return column.is_scores and not any(_is_fixed_by(columns, role, column) for role in (Role.ITEM, Role.ID))


def _marks_under(columns: Columns, worth: Column, likely: list[Column]) -> list[Column]:
    """The columns that vary as marks do and never pass the worth, whatever they are called, highest first."""
    candidates = likely + columns.with_word(HeaderKind.NONE)
    fitting = (column for column in candidates if _varies(columns, column) and _is_within(column, worth))
    return sorted(fitting, key=lambda column: -np.nansum(column.points))


def _out_of(columns: Columns, earned: Column) -> list[Column]:
    """The columns that can be each answer's maximum. One far above every mark is the whole test's."""
    items = max((len(column.texts) for column in columns.with_role(Role.ITEM)), default=0)

    def is_own_total(column: Column) -> bool:
        is_students = _is_fixed_by(columns, Role.ID, column) and not _is_fixed_by(columns, Role.ITEM, column)
        return min(column.numbers, default=0) > 0 and not is_students and _is_within(earned, column)

    totals = [c for c in columns.with_word(HeaderKind.TOTAL) if TOTAL.fullmatch(c.heading.text)]
    maxima = [*columns.with_word(HeaderKind.MAXIMUM), *filter(is_own_total, _counts(columns) + totals)]
    far = max(items, 3 * earned.highest) if items > 2 and earned.highest > 0 else np.inf
    return [column for column in maxima if len(column.numbers) != 1 or column.highest < far]


def _is_within(marks: Column, maxima: Column) -> bool:
    return not (marks.points > maxima.points).any()


def side_columns(columns: Columns) -> Findings:
    skills = columns.with_word(HeaderKind.SKILL)
    named = [column for column in skills if spelling_of(column.heading.text) != "skillid"]
    yield from each(places(named or skills), Role.SKILL, "Its heading names skills.")
    sides = {HeaderKind.ANSWER: Role.ANSWER, HeaderKind.OVERRIDE: Role.OVERRIDE, HeaderKind.KEY: Role.KEY}
    for word, role in sides.items():
        if role is not Role.KEY or not columns.with_role(Role.KEY):
            yield from each(places(columns.with_word(word)[:1]), role, "Its heading says so.")


def not_needed(columns: Columns) -> Findings:
    return each(places(columns.open), Role.IGNORE, "It names neither the student, the item nor the score.")


def counted_attempt(columns: Columns) -> Attempt:
    """The latest attempt at a test counts, but the first at a tutor's problem."""
    line = " ".join(column.heading.text for column in columns.all).casefold()
    is_points = any(column.word is not HeaderKind.VERDICT for column in columns.with_role(Role.SCORE))
    names_test = any(c.word in (HeaderKind.TEST, HeaderKind.MAXIMUM, HeaderKind.STATUS) for c in columns.all)
    is_test = not TUTOR_HEADINGS.search(line) and (names_test or (is_points and "question" in line))
    return Attempt.LATEST if is_test else Attempt.FIRST


LOG_RULES = (
    [identity.fixed_by_tool],
    [partial(identity.headed_id, is_log=True)],
    [item_columns, right_answers],
    [marks],
    [side_columns, identity.attempt_order],
    [identity.known_heading],
    [not_needed],
)

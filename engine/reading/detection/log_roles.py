"""Recognises a log, and gives each of its columns a role."""

import re
from collections.abc import Sequence

from engine.common.names import match_names
from engine.model.layout import Attempt, ColumnSpec, Role
from engine.model.source_table import SourceTable
from engine.model.text_column import TextColumn
from engine.reading.detection.evidence import Sample, determines
from engine.reading.detection.grid_roles import plain_role
from engine.reading.detection.headings import Heading
from engine.reading.detection.log_scores import Numbers, earned, out_of
from engine.reading.vocabulary import HeaderKind, preference, spelling_of, word_for

NAMING = (HeaderKind.ITEM, HeaderKind.ITEM_ID, HeaderKind.STEP, HeaderKind.SKILL)
COUNTS = ("items", "questions")
TOTAL = re.compile(r"total( (points|marks|items|questions))?", re.IGNORECASE)
TUTOR_HEADINGS = re.compile(r"hint|opportunity|problem|step|tutor|\bkc\b", re.IGNORECASE)


def looks_like_log(texts: list[str]) -> bool:
    """One column names the item and one holds its score, where a grid would have many."""
    words = [word_for(text) for text in texts]
    marks = sum(word in (HeaderKind.SCORE, HeaderKind.VERDICT, HeaderKind.ANSWER) for word in words)
    marks += any(spelling_of(text) == "grade" for text in texts) and HeaderKind.SKILL not in words
    has_student = any(word.is_identity for word in words)
    scores = [
        text
        for text, word in zip(texts, words, strict=True)
        if word in (HeaderKind.SCORE, HeaderKind.VERDICT)
    ]
    repeats = len(set(scores)) < len(scores)
    numbered = sum(bool(re.fullmatch(r"(?i)(q|item|question)? ?\d+", text)) for text in texts)
    return (
        has_student and any(word in NAMING for word in words) and marks > 0 and not repeats and numbered < 2
    )


def is_log(table: SourceTable, texts: list[str]) -> bool:
    """A grid may have "Topic" and "Score" too, beside further columns, but few students come twice."""
    if not looks_like_log(texts):
        return False
    words = [word_for(text) for text in texts]
    # Under "question" in a spelling test there are only marks.
    names_items = any(
        word in (HeaderKind.ITEM, HeaderKind.ITEM_ID) and not _holds_marks(column)
        for word, column in zip(words, table.columns, strict=True)
    )
    if words.count(HeaderKind.NONE) < 2 or names_items:
        return True
    students = table.columns[next(column for column, word in enumerate(words) if word.is_identity)]
    return students.filled().sum() > 1.5 * len(students.texts)


def _holds_marks(column: TextColumn) -> bool:
    return "0" in (texts := column.texts[:10].tolist()) and len(set(texts) - {"", "0", "1"}) < 2


def log_uses(
    headings: list[Heading],
    words: list[HeaderKind],
    samples: list[Sample],
    ids: list[int],
    mapped: Sequence[str],
) -> list[ColumnSpec]:
    def with_word(*wanted: HeaderKind) -> list[int]:
        columns = [
            column for column, word in enumerate(words) if word in wanted and not samples[column].is_empty
        ]
        return sorted(columns, key=lambda column: preference(headings[column].text))

    roles = [plain_role(word) for word in words]
    grades = [
        column for column in with_word(HeaderKind.DETAIL) if spelling_of(headings[column].text) == "grade"
    ]
    scores, verdicts, answers = (
        with_word(HeaderKind.SCORE),
        with_word(HeaderKind.VERDICT),
        with_word(HeaderKind.ANSWER),
    )
    keys = with_word(HeaderKind.KEY)
    if verdicts and answers and _holds_right_answers(samples[verdicts[0]]):
        keys.append(verdicts.pop(0))
    if verdicts and scores and not with_word(HeaderKind.MAXIMUM):
        scores = scores if _are_earned(samples[scores[0]], samples[verdicts[0]]) else []
    marks = scores or verdicts or ([] if keys else grades)
    if not marks and not keys and answers and set(samples[answers[0]].numbers) <= {0, 1}:
        marks, answers = (answers, []) if samples[answers[0]].is_scores else ([], answers)
    skills = with_word(HeaderKind.SKILL)
    # Beside a standard, "Items" says how many.
    counts = [
        c
        for c in with_word(HeaderKind.ITEM)
        if skills and samples[c].is_scores and spelling_of(headings[c].text) in COUNTS
    ]
    naming = [column for column in with_word(HeaderKind.ITEM, HeaderKind.ITEM_ID) if column not in counts]
    items = _item_columns(naming, words, samples, mapped) + with_word(HeaderKind.STEP)[:1]
    tests = [column for column in with_word(HeaderKind.TEST) if len(samples[column].texts) > 1]
    if items and tests and not determines(samples[items[0]], samples[tests[0]]):
        items = tests[:1] + items
    maxima = with_word(HeaderKind.MAXIMUM)
    if marks and (items or skills) and ids:
        others = [column for column in (*grades, *with_word(HeaderKind.NONE)) if samples[column].is_scores]
        numbers = Numbers(samples, (items or skills)[0], ids[0], scores, verdicts, maxima, others)
        chosen, worth = earned(numbers) if scores else (marks[0], [])
        marks, scores = [chosen], [] if chosen in verdicts else scores
        totals = [column for column in with_word(HeaderKind.TOTAL) if TOTAL.fullmatch(headings[column].text)]
        maxima = out_of(numbers, chosen, [c for c in counts + totals if samples[c].numbers]) + worth
    named_skills = [column for column in skills if spelling_of(headings[column].text) != "skillid"]
    for role, columns in (
        (Role.SKILL, named_skills or skills),
        (Role.ITEM, items or skills[:1]),
        (Role.ANSWER, answers[:1]),
        (Role.SCORE, marks[:1]),
        (Role.KEY, [] if marks else keys[:1]),
        (Role.OVERRIDE, with_word(HeaderKind.OVERRIDE)[:1]),
        (Role.MAXIMUM, maxima[:1]),
        (Role.ID, ids),
    ):
        for column in columns:
            roles[column] = role
    uses = [
        ColumnSpec(role, heading.text, heading.maximum) for role, heading in zip(roles, headings, strict=True)
    ]
    # A verdict or a percentage has its own scale, whatever the item is worth.
    values = samples[marks[0]].numbers if marks else []
    is_verdict = not scores and not counts and set(values) == {0, 1}
    if marks and (is_verdict or headings[marks[0]].is_percent(values)):
        uses = [ColumnSpec(Role.IGNORE, use.name) if use.role is Role.MAXIMUM else use for use in uses]
        uses[marks[0]] = ColumnSpec(Role.SCORE, uses[marks[0]].name, 1 if is_verdict else 100)
    return uses


def _holds_right_answers(correct: Sample) -> bool:
    """A column headed "Correct" may give the right answer, and not whether the student found it."""
    return not correct.is_scores or max(correct.numbers, default=0) > 1


def _are_earned(scores: Sample, verdicts: Sample) -> bool:
    """Not so if a game pays for speed, or if wrong answers have points too: they are the item's worth."""
    when_wrong = scores.points()[verdicts.points() == 0]
    return max(scores.numbers, default=0) <= 100 and not (len(when_wrong) and (when_wrong > 0).all())


def _item_columns(
    columns: list[int], words: list[HeaderKind], samples: list[Sample], mapped: Sequence[str]
) -> list[int]:
    """An id names items best, unless it is only the place in a shuffled test."""
    matched = {column: len(match_names(list(samples[column].texts), mapped)) for column in columns}
    ids = [column for column in columns if words[column] is HeaderKind.ITEM_ID]
    texts = [column for column in columns if words[column] is HeaderKind.ITEM]
    if ids and texts:
        numbers, wording = samples[ids[0]], samples[texts[0]]
        if not determines(numbers, wording):
            return texts[:1]
        is_place = all(text.startswith("Question ID") for text in numbers.texts)
        columns = texts + ids if is_place and determines(wording, numbers) else ids + texts
    return sorted(columns, key=lambda column: -matched[column])[:1]


def log_attempt(texts: list[str], uses: list[ColumnSpec]) -> Attempt:
    """The latest attempt at a test counts, but the first at a tutor's problem."""
    is_points = any(use.role is Role.SCORE and word_for(use.name) is not HeaderKind.VERDICT for use in uses)
    names_test = any(
        word_for(text) in (HeaderKind.TEST, HeaderKind.MAXIMUM, HeaderKind.STATUS) for text in texts
    )
    asks_questions = any("question" in text.casefold() for text in texts)
    is_test = not any(map(TUTOR_HEADINGS.search, texts)) and (names_test or (is_points and asks_questions))
    return Attempt.LATEST if is_test else Attempt.FIRST

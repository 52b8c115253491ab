"""Signs that a guess could be a misreading, or that the user should know more."""

import re
from dataclasses import dataclass

import numpy as np

from engine.common.words import listed
from engine.model.layout import Layout, Role, RowRole, Shape
from engine.model.source_table import SourceTable
from engine.reading.cells import number
from engine.reading.detection.evidence import Sample
from engine.reading.detection.headings import ITEM_PREFIX, Heading
from engine.reading.students import body_rows
from engine.reading.vocabulary import HeaderKind

NAMED_ITEM = re.compile(rf"(?!#){ITEM_PREFIX}\d.*", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Guess:
    table: SourceTable
    layout: Layout
    headings: list[Heading]
    words: list[HeaderKind]
    samples: list[Sample]

    def place(self, column: int) -> str:
        return f"{self.table.column_name(column)} ({self.layout.uses[column].name})"

    @property
    def bare_scores(self) -> list[int]:
        """The score columns that nothing but their numbers shows to be scores."""
        if self.layout.rows(RowRole.MAXIMA):
            return []
        return [
            column
            for column in self.layout.columns(Role.SCORE)
            if self.layout.uses[column].maximum is None
            and not self.headings[column].part
            and self.samples[column].numbers
        ]


def doubt_about(guess: Guess) -> str:
    if guess.layout.shape is Shape.LOG:
        return ""
    checks = (
        _keys,
        _header,
        _second_table,
        _mixed_tests,
        _hidden_log,
        _rows_of_items,
        _on_its_side,
        _stray_row,
        _not_points,
    )
    return next(filter(None, (check(guess) for check in checks)), "")


def _keys(guess: Guess) -> str:
    table, keys, answers = guess.table, guess.layout.rows(RowRole.KEY), guess.layout.columns(Role.ANSWER)
    if len({tuple(table.columns[column][row] for column in answers) for row in keys}) > 1:
        rows = listed([table.row_name(row) for row in keys])
        return f"It has several answer keys ({rows}), and only the first can be used for every student."
    is_only_item = len(answers) == 1 and not guess.layout.columns(Role.SCORE)
    if is_only_item and keys and len(table.columns[answers[0]][keys[0]]) > 4:
        return f"All the answers seem to be in {guess.place(answers[0])}; each item needs its own column."
    return ""


def _header(guess: Guess) -> str:
    header, scores = guess.layout.header_row, guess.layout.columns(Role.SCORE)
    if header is None:
        has_skills = guess.layout.rows(RowRole.SKILLS)
        return "No row names the items, so it is unclear whether its rows are students." if has_skills else ""
    if scores and set(guess.words) == {HeaderKind.NONE} and guess.headings[0].text:
        numbers = [number(guess.headings[column].text) for column in scores]
        highest = max(max(guess.samples[column].numbers, default=0) for column in scores)
        if all(value is not None and value <= highest for value in numbers):
            return f"It is unclear whether {guess.table.row_name(header)} holds headings or a student."
    return ""


def _second_table(guess: Guess) -> str:
    for column in guess.layout.columns(Role.ID):
        text, sample = guess.headings[column].text, guess.samples[column]
        if text and guess.words[column] not in (HeaderKind.FIRST, HeaderKind.LAST) and text in sample.texts:
            return f"A second table seems to start further down {guess.table.column_name(column)}."
        for other in range(column + 1, guess.table.width):
            if text and guess.headings[other].text == text and guess.samples[other].cells != sample.cells:
                return f"A second table seems to start in {guess.table.column_name(other)}."
    return ""


def _mixed_tests(guess: Guess) -> str:
    answered = {heading.family for heading in guess.headings if heading.part is HeaderKind.ANSWER}
    for column, (heading, sample) in enumerate(zip(guess.headings, guess.samples, strict=True)):
        if len(sample.texts) < 2 or sample.is_scores:
            continue
        if guess.words[column] is HeaderKind.TEST:
            return f"It seems to hold several tests, since {guess.place(column)} varies."
        if heading.part is None and heading.family in answered:
            return (
                f"Students had the questions in different orders: {guess.place(column)} varies. "
                "Export the results with a row for each student and question instead."
            )
    return ""


def _hidden_log(guess: Guess) -> str:
    """A log with headings that we do not know would pass for a grid of retakes."""
    ids = guess.layout.columns(Role.ID)
    unnumbered = [column for column in guess.bare_scores if not guess.headings[column].is_numbered]
    if not ids and unnumbered and guess.layout.header_row is not None and guess.table.width > 2:
        who, items = (sample.cells for sample in guess.samples[:2])
        are_pairs = len(set(zip(who, items, strict=True))) == len(who) >= 1.5 * len(set(who))
        if are_pairs and not set(who) <= {"0", "1", ""}:
            return "No column tells the students apart. Is each row a student, or is each row one answer?"
    if ids and unnumbered:
        students = set(zip(*(guess.samples[column].cells for column in ids), strict=True))
        rows = guess.table.height - guess.layout.first_row
        count = len(guess.table.columns[ids[0]].texts) if len(ids) == 1 else len(students)
        if len(guess.samples[ids[0]].cells) >= 1.5 * len(students) or (len(ids) == 1 and rows >= 2 * count):
            return (
                "Most students are on several rows. Are these attempts at a test, or is each row one answer?"
            )
    return ""


def _rows_of_items(guess: Guess) -> str:
    side = [text for column in guess.layout.columns(Role.ID)[:1] for text in guess.samples[column].texts]
    if guess.table.turned and 2 * sum(bool(NAMED_ITEM.fullmatch(text)) for text in side) > len(side):
        return "Turned round, its rows seem to be items and not students."
    is_plain = any(word.is_identity for word in guess.words) or any(h.is_numbered for h in guess.headings)
    if HeaderKind.ITEM in guess.words and not is_plain:
        place = guess.place(guess.words.index(HeaderKind.ITEM))
        return f"Its rows seem to be items and not students, going by {place}."
    return ""


def _on_its_side(guess: Guess) -> str:
    """A list numbered 1, 2, 3 down the side, with many more columns, none of which is named like an item."""
    side, across = guess.samples[0].cells, guess.headings[1:]
    is_counted = len(side) > 2 and side == [str(number + 1) for number in range(len(side))]
    names_items = any(h.is_numbered and not (h.item.isdigit() and len(h.item) > 3) for h in across)
    is_open = guess.words[0] in (HeaderKind.ITEM, HeaderKind.ITEM_ID) or not guess.headings[0].text
    has_people = any(word.is_identity for word in guess.words) or guess.layout.header_row is None
    if is_counted and is_open and len(across) > len(side) and not (names_items or has_people):
        return "It is unclear whether its rows or its columns are the students."
    return ""


def _stray_row(guess: Guess) -> str:
    """Over items that everyone else has right or wrong, the first row gives something about the items."""
    samples = [guess.samples[column] for column in guess.bare_scores]
    if samples and len(samples[0].cells) > 8:
        points = np.array([sample.points() for sample in samples])
        if ((points[:, 0] > 1) & ~(points[:, 1:] > 1).any(axis=1)).sum() > max(2, len(samples) / 3):
            row = guess.table.row_name(int(body_rows(guess.table, guess.layout)[0]))
            return f"The numbers in {row} are above everyone else's. Is it a student, the maxima, or neither?"
    return ""


def _not_points(guess: Guess) -> str:
    bare = guess.bare_scores
    for column in bare:
        if min(filter(None, guess.samples[column].numbers), default=0) > 100:
            return f"The numbers in {guess.place(column)} look like scale scores, a game's scores or codes."
    values = {value for column in bare for value in guess.samples[column].numbers}
    totals = [
        column
        for column, word in enumerate(guess.words)
        if word in (HeaderKind.TOTAL, HeaderKind.SCORE) and len(guess.samples[column].numbers) > 2
    ]
    if len(bare) > 2 and totals and {1, 2, 3} <= values <= {1, 2, 3, 4, 5}:
        sums = np.nansum([guess.samples[column].points() for column in bare], axis=0)
        with np.errstate(all="ignore"):
            agreement = [
                np.corrcoef(sums, np.nan_to_num(guess.samples[column].points()))[0, 1] for column in totals
            ]
        if not any(value > 0.7 for value in agreement):
            return (
                f"The items do not add up to {guess.place(totals[0])}. "
                "If their numbers are the options that students chose, set them as answers and give the key."
            )
    return ""


def notes_about(table: SourceTable, layout: Layout) -> list[str]:
    notes = []
    if table.turned:
        notes.append("The file has a column for each student, so it is shown turned round.")
    if layout.header_row is None:
        notes.append("No row of headings was found, so the items are numbered in order.")
    return notes


def warnings_about(layout: Layout, words: list[HeaderKind], samples: list[Sample]) -> tuple[str, ...]:
    return tuple(
        f"The test has {len(samples[column].texts)} versions ({layout.uses[column].name}). "
        "If they put the questions in different orders, one item here mixes different questions."
        for column, word in enumerate(words)
        if word is HeaderKind.VERSION and len(samples[column].texts) > 1
    )

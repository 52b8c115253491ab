"""Signs that a guess could be a misreading, or that the user should know more."""

from engine.reading.cells import number
from engine.reading.guessing.evidence import Sample
from engine.reading.guessing.headings import Heading
from engine.reading.layout import Layout, Role, RowRole, Shape
from engine.reading.table import Table
from engine.reading.vocabulary import Word
from engine.words import listed


def doubt_about(
    table: Table, layout: Layout, headings: list[Heading], words: list[Word], samples: list[Sample]
) -> str:
    if layout.shape is Shape.LOG:
        return ""
    keys = layout.rows(RowRole.KEY)
    answers = layout.columns(Role.ANSWER)
    if len({tuple(table.columns[column][row] for column in answers) for row in keys}) > 1:
        rows = listed([table.row_name(row) for row in keys])
        return f"It has several answer keys ({rows}), and only the first can be used for every student."
    if (
        len(answers) == 1
        and keys
        and len(table.columns[answers[0]][keys[0]]) > 4
        and not layout.columns(Role.SCORE)
    ):
        return (
            f"All the answers seem to be in {table.column_name(answers[0])}; each item needs its own column."
        )
    if layout.header_row is None and layout.rows(RowRole.SKILLS):
        return "No row names the items, so it is unclear whether its rows are students."
    scores = layout.columns(Role.SCORE)
    if (
        layout.header_row is not None
        and scores
        and all(word is Word.NONE for word in words)
        and headings[0].text
    ):
        numbers = [number(headings[column].text) for column in scores]
        highest = max(max(samples[column].numbers, default=0) for column in scores)
        if all(value is not None and value <= highest for value in numbers):
            return f"It is unclear whether {table.row_name(layout.header_row)} holds headings or a student."
    answered = {heading.family for heading in headings if heading.part is Word.ANSWER}
    ids = layout.columns(Role.ID)
    for column, (heading, word, sample) in enumerate(zip(headings, words, samples, strict=True)):
        place = f"{table.column_name(column)} ({heading.text})"
        if word is Word.TEST and len(sample.texts) > 1 and not sample.is_scores:
            return f"It seems to hold several tests: {place} varies, and their items would be mixed."
        if (
            heading.part is None
            and heading.family in answered
            and len(sample.texts) > 1
            and not sample.is_scores
        ):
            return (
                f"Students had the questions in different orders: {place} varies. "
                "Export the results with a row for each student and question instead."
            )
    if ids and layout.column(Role.ORDER) is not None and len(layout.columns(Role.SCORE, Role.ANSWER)) < 4:
        students = set(zip(*(samples[column].cells for column in ids), strict=True))
        if len(samples[ids[0]].cells) > 2.5 * len(students):
            return (
                "Most students are on several rows. Are these attempts at a test, or is each row one answer?"
            )
    return ""


def warnings_about(table: Table, layout: Layout, words: list[Word], samples: list[Sample]) -> list[str]:
    notes = []
    if table.turned:
        notes.append("The file has a column for each student, so it is shown turned round.")
    if layout.header_row is None:
        notes.append("No row of headings was found, so the items are numbered in order.")
    for column, word in enumerate(words):
        if word is Word.VERSION and len(samples[column].texts) > 1:
            notes.append(
                f"Warning: the test has {len(samples[column].texts)} versions ({layout.uses[column].name}). "
                "If they put the questions in different orders, one item here mixes different questions."
            )
    return notes

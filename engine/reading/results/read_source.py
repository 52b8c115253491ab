"""From one source to its marks, or to the question that it raises."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from engine.common.progress import Progress, portion
from engine.model.layout import Shape
from engine.model.qmatrix import SkillMap
from engine.model.source import Source
from engine.reading.ambiguous import AmbiguousLayout
from engine.reading.results.accounting import account_notes, account_of
from engine.reading.results.doubts import cells
from engine.reading.results.doubts.forms import ask_about_forms, by_form
from engine.reading.results.doubts.keys import ask_about_key
from engine.reading.results.doubts.scores import ask_about_gaps
from engine.reading.results.grid import read_grid
from engine.reading.results.log import read_log
from engine.reading.results.marks import Marks, from_skill_map
from engine.reading.results.ranges import checked, without_worthless
from engine.reading.students import body_rows


def read_marks(
    source: Source,
    skill_map: SkillMap | None,
    read_sheets: Iterable[str],
    progress: Progress,
    matches: Mapping[str, str] | None = None,
) -> Marks:
    """`read_sheets` are those of its file that need no accounting for here."""
    body = body_rows(source.table, source.layout)
    cells.ask_about_sheet(source)
    if not len(body):
        raise AmbiguousLayout(f"{source.table.title} has no students below its headings.")
    for refusal in (question for question in source.layout.questions if not question.answers):
        raise AmbiguousLayout(f"{source.table.title}: {refusal.text}")
    even = cells.without_uneven_rows(source, body)
    cells.ask_open_questions(source, body)
    cells.ask_about_hidden_items(source, body)
    ask_about_forms(source, body)

    reader = read_log if source.layout.shape is Shape.LOG else read_grid
    marks = without_worthless(reader(even, body, skill_map, portion(progress, 0, 0.8)), source)
    ask_about_gaps(marks, source)
    ask_about_key(marks, source)
    marks = by_form(marks, source, marks.origins)
    marks = checked(
        marks, source, from_skill_map(marks.items, skill_map, "maxima", matches), portion(progress, 0.8, 1)
    )
    account = account_of(source, body, marks, read_sheets)
    notes = (*account_notes(source, account, body), *marks.notes)
    return replace(marks, origins=source.origins(marks.origins), notes=notes, accounts=(account,))

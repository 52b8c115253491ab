"""From one source to its marks, or to the question that it raises."""

from dataclasses import replace

from engine.common.progress import Progress, portion
from engine.model.layout import Role, Shape
from engine.model.qmatrix import SkillMap
from engine.model.source import Source
from engine.reading.ambiguous import AmbiguousLayout, quoted
from engine.reading.results.grid import read_grid
from engine.reading.results.log import read_log
from engine.reading.results.marks import Marks, from_skill_map
from engine.reading.results.ranges import checked
from engine.reading.students import body_rows


def read_marks(source: Source, skill_map: SkillMap | None, progress: Progress) -> Marks:
    table, layout = source.table, source.layout
    body = body_rows(table, layout)
    if not len(body):
        raise AmbiguousLayout(f"{table.title} has no students below its headings.")
    for question in layout.questions:
        fixes = {
            answer.text: layout.answered(question, answer) for answer in question.answers if not answer.turns
        }
        raise AmbiguousLayout(f"{table.title}: {question.text}", fixes)
    if (column := layout.column(Role.UNDECIDED)) is not None:
        row = int(body[table.columns[column].filled(body).argmax()])
        fixes = {
            "It is an item's score": layout.with_role([column], Role.SCORE),
            "It is a detail of the student": layout.with_role([column], Role.DETAIL),
            "Leave out the column": layout.with_role([column], Role.IGNORE),
        }
        text = table.columns[column][row]
        message = f"it is unclear whether {quoted(text)} is a score on an item, or something else."
        raise AmbiguousLayout(
            f"{table.place(row, column)} ({layout.uses[column].name}): {message}", fixes, (row, column)
        )
    reader = read_log if layout.shape is Shape.LOG else read_grid
    marks = reader(table, layout, body, skill_map, portion(progress, 0, 0.8))
    marks = replace(marks, origins=source.origins(marks.origins))
    hinted = from_skill_map(marks.items, skill_map, "maxima")
    return checked(marks, table, layout, hinted, portion(progress, 0.8, 1))

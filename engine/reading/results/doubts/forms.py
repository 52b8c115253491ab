"""Forms of one test, which may each have their own key and their own order."""

import re
from dataclasses import replace

import numpy as np

from engine.common.arrays import Ints
from engine.common.limits import check_size
from engine.common.names import folded
from engine.common.words import listed, natural_order
from engine.model.layout import Role, RowRole
from engine.model.results import ItemAnswers
from engine.model.source import Source
from engine.model.text_column import TextColumn
from engine.reading.ambiguous import AmbiguousLayout, Fix, quoted
from engine.reading.results.marks import Marks, with_answers
from engine.reading.vocabulary import FORM_WORDS, HeaderKind, word_for

BEFORE_FORM = re.compile(r"^(answer |key |version |form |test |variant |[-:(] ?)+|\)$")
MOST_FORMS, LABEL_COLUMNS = 26, 12


def form_name(text: str) -> str:
    """ "B" for "Form B" and "Answer key (version b)"."""
    return BEFORE_FORM.sub("", folded(text)).upper()


def form_column(source: Source, rows: Ints) -> int | None:
    """In Britain a form is a class, but is then named by more than a letter."""
    for column in source.layout.columns(Role.DETAIL, Role.IGNORE):
        name = source.layout.uses[column].name
        is_version = word_for(name) is HeaderKind.VERSION and source.layout.uses[column].role is Role.DETAIL
        if is_version or FORM_WORDS.fullmatch(name):
            forms = set(filter(None, forms_of(source, column, rows).texts))
            if 0 < len(forms) <= MOST_FORMS and (is_version or max(map(len, forms)) == 1):
                return column
    return None


def forms_of(source: Source, column: int, rows: Ints) -> TextColumn:
    return source.table.columns[column].take(rows).merged(form_name)


def sitters(source: Source, rows: Ints) -> dict[str, Ints]:
    """Each form, and the places among `rows` of those who had it."""
    if (column := form_column(source, rows)) is None:
        return {}
    forms = forms_of(source, column, rows)
    names = sorted(filter(None, forms.texts), key=natural_order)
    return {name: np.flatnonzero(forms.each(name.__eq__)) for name in names}


def key_rows(source: Source, rows: Ints) -> Ints | None:
    """For each student, the row that holds their form's key. None where one key serves everyone."""
    table, layout = source.table, source.layout
    answers = layout.columns(Role.ANSWER)
    keys = {row: tuple(folded(table.columns[c][row]) for c in answers) for row in layout.rows(RowRole.KEY)}
    keys = {row: key for row, key in keys.items() if any(key)}
    if not any(len(set(cells) - {""}) > 1 for cells in zip(*keys.values(), strict=True)):
        return None
    if (column := form_column(source, rows)) is None:
        raise _several_keys(source, list(keys), "No column, such as Version, says which each student had.")
    forms = forms_of(source, column, rows)
    labels = [column, *range(min(answers[0], LABEL_COLUMNS))]
    row_of = {form_name(table.columns[at][row]): row for at in reversed(labels) for row in keys}
    row_of.pop("", None)
    found = forms.each(lambda form: row_of.get(form, -1), np.intp)
    lacking = rows[found < 0]
    if len(lacking := lacking[np.any([table.columns[at].filled(lacking) for at in answers], axis=0)]):
        trouble = f"None is labelled for the form in {table.row_name(int(lacking[0]))}."
        raise _several_keys(source, list(keys), trouble)
    return np.where(found < 0, next(iter(keys)), found)


def _several_keys(source: Source, rows: list[int], trouble: str) -> AmbiguousLayout:
    table = source.table
    fixes = {
        f"Mark everyone by the key in {table.row_name(row)}": source.layout.with_row_role(
            set(rows) - {row}, RowRole.SKIP
        )
        for row in rows[:4]
    }
    message = f"{table.title} has several answer keys ({listed([table.row_name(row) for row in rows])})."
    return AmbiguousLayout(f"{message} {trouble}", fixes, (rows[0], 0), rows=rows)


def by_form(marks: Marks, source: Source, rows: Ints) -> Marks:
    """Asks whether the forms share their order. If not, each has its own items. `rows` are the students'."""
    if (column := form_column(source, rows)) is None:
        return marks
    table, rulings, forms = source.table, source.rulings, forms_of(source, column, rows)
    names = sorted(filter(None, forms.texts), key=natural_order)
    if len(names) > 1 and "forms" not in rulings.answers:
        fixes: dict[str, Fix] = {
            "Every form has the same order": rulings,
            "Each form has its own order": replace(rulings, forms_differ=True),
        }
        message = (
            f"{table.title} has forms {listed(names)}, going by {quoted(source.layout.uses[column].name)}. "
            f"Is {marks.items[0]} the same question on each? If not, the skill map must list each form's "
            f"items, such as “{marks.items[0]} form {names[0]}”."
        )
        raise AmbiguousLayout(
            message, fixes, (int(rows[0]), column), rule="forms", lasts=True, columns=[column]
        )
    if not rulings.forms_differ:
        return marks
    if (unplaced := ~forms.filled() & (marks.points > 0).any(axis=1)).any():
        cell = int(rows[unplaced.argmax()]), column
        raise AmbiguousLayout(f"{table.place(*cell)}: the student's form is missing. Fill it in.", None, cell)
    parted = _parted(marks, sitters(source, rows), table.title)
    typed = [
        source.layout.maxima.get(item, own) for item, own in zip(parted.items, parted.maxima, strict=True)
    ]
    return replace(parted, maxima=np.array(typed))


def _parted(marks: Marks, forms: dict[str, Ints], title: str) -> Marks:
    students, width = marks.points.shape
    check_size(title, students=students, items=width * len(forms))
    points, answers = np.full((students, width * len(forms)), np.nan), {}
    for place, (form, own) in enumerate(forms.items()):
        points[own, place * width : (place + 1) * width] = marks.points[own]
        for item, all_given in marks.answers.items():
            given = ItemAnswers(all_given.given.take(own), all_given.key.take(own))
            answers[f"{item} form {form}"] = with_answers(None, students, own, given)
    return replace(
        marks,
        items=tuple(f"{item} form {form}" for form in forms for item in marks.items),
        points=points,
        maxima=np.tile(marks.maxima, len(forms)),
        answers=answers,
        cell_of=lambda student, item: marks.cell_of(student, item % width),
    )

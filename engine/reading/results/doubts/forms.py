"""Forms of one test, which may each have their own key and their own order."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from engine.common.arrays import Ints
from engine.common.limits import check_size
from engine.common.names import folded
from engine.common.words import listed, natural_order
from engine.model.layout import ColumnSpec, Role, RowRole, Shape
from engine.model.qmatrix import SkillMap
from engine.model.results import ItemAnswers
from engine.model.source import Source
from engine.model.text_column import TextColumn, joined
from engine.reading.ambiguous import AmbiguousLayout, Fix, quoted
from engine.reading.results.marks import Marks, from_skill_map, with_answers
from engine.reading.students import body_rows, student_ids
from engine.reading.vocabulary import FORM_WORDS, HeaderKind, word_for

BEFORE_FORM = re.compile(r"^(answer |key |version |form |test |variant |[-:(] ?)+|\)$")
MOST_FORMS, LABEL_COLUMNS = 26, 12


def form_name(text: str) -> str:
    """ "B" for "Form B" and "Answer key (version b)"."""
    return BEFORE_FORM.sub("", folded(text)).upper()


def _may_name_forms(use: ColumnSpec) -> bool:
    is_named_so = word_for(use.name) is HeaderKind.VERSION or FORM_WORDS.fullmatch(use.name)
    return use.role in (Role.DETAIL, Role.IGNORE) and bool(is_named_so)


def form_column(source: Source, rows: Ints) -> int | None:
    """In Britain a form is a class, but is then named by more than a letter."""
    for column, use in enumerate(source.layout.uses):
        if _may_name_forms(use):
            forms = set(filter(None, forms_of(source, column, rows).texts))
            is_version = word_for(use.name) is HeaderKind.VERSION and use.role is Role.DETAIL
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


def keys_by_form(
    source: Source, rows: Ints, columns: Mapping[str, int], skill_map: SkillMap | None
) -> dict[str, TextColumn]:
    """Each student's key for each item, where the file or else the skill map has one for each form."""
    if (own := _key_rows(source, rows)) is None:
        return _mapped_keys(source, rows, list(columns), skill_map)
    return {item: source.table.columns[column].take(own).narrowed() for item, column in columns.items()}


def _key_rows(source: Source, rows: Ints) -> Ints | None:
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


def has_other_forms(source: Source, stack: Sequence[Source]) -> bool:
    """Each class may have had one form, and another class another."""

    def forms(one: Source) -> set[str]:
        has_column = any(_may_name_forms(use) for use in one.layout.uses)
        return set(sitters(one, body_rows(one.table, one.layout))) if has_column else set()

    own = forms(source) if len(stack) > 1 else set()
    return bool(own) and any(forms(other) - own for other in stack)


def ask_about_forms(source: Source, body: Ints) -> None:
    rulings = source.rulings
    if "forms" in rulings.answers or (column := form_column(source, body)) is None:
        return
    names = list(sitters(source, body))
    if (len(names) > 1 or source.has_precedent("forms")) and not _is_part_of_test(source, body, column):
        fixes: dict[str, Fix] = {
            "Every form has the same order": rulings,
            "Each form has its own order": replace(rulings, forms_differ=True),
        }
        message = (
            f"{source.table.title} has form{'s' * (len(names) > 1)} {listed(names)}, going by "
            f"{quoted(source.layout.uses[column].name)}. Are the questions in the same order on every form? "
            f"If not, the skill map must list each form's items, such as “{own_item('Q1', names[0])}”."
        )
        cell = int(body[0]), column
        raise AmbiguousLayout(message, fixes, cell, rule="forms", lasts=True, columns=[column])


def _is_part_of_test(source: Source, body: Ints, column: int) -> bool:
    """Nobody sits two forms, but in a log most students have both of two papers."""
    if source.layout.shape is Shape.GRID:
        return False
    ids = student_ids(source.table, source.layout, body)
    return len(joined([ids, forms_of(source, column, body)], " ").texts) > 1.5 * len(ids.texts)


def own_item(item: str, form: str) -> str:
    return f"{item} form {form}"


def _mapped_keys(
    source: Source, rows: Ints, items: Sequence[str], skill_map: SkillMap | None
) -> dict[str, TextColumn]:
    """Each student's key, for the items that the skill map has a key for on every form."""
    if not source.rulings.forms_differ or (column := form_column(source, rows)) is None:
        return {}
    forms = forms_of(source, column, rows)
    names = list(filter(None, forms.texts))
    keys = from_skill_map([own_item(item, form) for item in items for form in names], skill_map, "keys")
    return {
        item: TextColumn(
            forms.codes, np.array([keys.get(own_item(item, form), "") for form in forms.texts], object)
        )
        for item in items
        if all(own_item(item, form) in keys for form in names)
    }


def by_form(marks: Marks, source: Source, rows: Ints) -> Marks:
    """Where forms differ in their order, each has its own items. `rows` are the students'."""
    if not source.rulings.forms_differ or (column := form_column(source, rows)) is None:
        return marks
    table, forms = source.table, forms_of(source, column, rows)
    sat = np.any(
        [(marks.points > 0).any(axis=1), *(each.given.filled() for each in marks.answers.values())], 0
    )
    if (unplaced := sat & ~forms.filled()).any():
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
            answers[own_item(item, form)] = with_answers(None, students, own, given)
    return replace(
        marks,
        items=tuple(own_item(item, form) for form in forms for item in marks.items),
        points=points,
        maxima=np.tile(marks.maxima, len(forms)),
        answers=answers,
        cell_of=lambda student, item: marks.cell_of(student, item % width),
    )

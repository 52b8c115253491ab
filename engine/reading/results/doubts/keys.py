"""A key that marks the class no better than guessing would."""

from collections.abc import Sequence

import numpy as np

from engine.common.arrays import Ints
from engine.model.layout import Layout, Role, Shape
from engine.model.results import ItemAnswers
from engine.model.source import Source
from engine.reading.ambiguous import AmbiguousLayout, Fix
from engine.reading.results.doubts.forms import sitters
from engine.reading.results.marks import Marks
from engine.reading.scoring import comparable, is_right

ENOUGH_ANSWERS, MOST_STUDENTS, MOST_ITEMS = 60, 500, 200
NEAR_CHANCE, CLEARLY_BETTER = 0.08, 0.15
MOST_OPTIONS = 8


def ask_about_key(marks: Marks, source: Source) -> None:
    """One key may suit one form and not another, so each form is judged too."""
    if "key_at_chance" in source.rulings.answers or not source.layout.columns(Role.ANSWER):
        return
    _judge(marks, source, np.arange(len(marks.roster)), "")
    if len(forms := sitters(source, marks.origins)) > 1:
        for form, students in forms.items():
            _judge(marks, source, students, form)


def _judge(marks: Marks, source: Source, students: Ints, form: str) -> None:
    layout, rows = source.layout, students[:: len(students) // MOST_STUDENTS + 1]
    keyed = [
        (item, ItemAnswers(marks.answers[name].given.take(rows), marks.answers[name].key.take(rows)))
        for item, name in enumerate(marks.items[:MOST_ITEMS])
        if name in marks.answers and layout.uses[marks.cell_of(0, item)[1]].role is Role.ANSWER
    ]
    if not keyed:
        return
    items, answers = zip(*keyed, strict=True)
    points = marks.points[np.ix_(rows, items)]
    is_answered = np.column_stack([each.given.filled() for each in answers]) & ~np.isnan(points)
    seen = [_options(each) for each in answers]
    # Items mostly share their options, though nobody may have chosen one of them.
    shared = len(set().union(*seen))
    options = max(shared if shared <= MOST_OPTIONS else int(np.median(list(map(len, seen)))), 2)
    if is_answered.sum() < ENOUGH_ANSWERS or options > MOST_OPTIONS:
        return
    right = float((points[is_answered] > 0).mean())
    if right > 1 / options + NEAR_CHANCE:
        return
    names = [marks.items[item] for item in items]
    columns = [marks.cell_of(0, item)[1] for item in items]
    fixes: dict[str, Fix] = {
        **({} if form else _moved_keys(layout, names, columns, answers, right)),
        "The key is right": source.rulings,
    }
    message = (
        f"The key marks only {right:.0%} of the answers{form and f' to form {form}'} in {source.table.title} "
        f"as right, and guessing would give {1 / options:.0%}. "
    )
    message += (
        f"If the form has its own key, add a row labelled “Key {form}” to the file."
        if form
        else "It may be another test's, or one column out. Check it, or type it again."
    )
    raise AmbiguousLayout(message, fixes, marks.cell_of(0, items[0]), rule="key_at_chance", columns=columns)


def _options(answers: ItemAnswers) -> set[object]:
    texts = (text.strip().casefold() for text in (*answers.given.texts, *answers.key.texts))
    return {comparable(text) for text in texts if text[:1].isalnum()}


def _moved_keys(
    layout: Layout, items: list[str], columns: list[int], answers: Sequence[ItemAnswers], right: float
) -> dict[str, Fix]:
    """The key one column along, where that fits far better. The item at the end is left without one."""
    keys = [each.key[0] for each in answers]
    if layout.shape is Shape.LOG or len(keys) < 3 or any(len(set(each.key.texts)) > 1 for each in answers):
        return {}
    fixes: dict[str, Fix] = {}
    for way, step, end in (("left", 1, len(keys) - 1), ("right", -1, 0)):
        moved = {place: keys[place + step] for place in range(len(keys)) if place != end}
        fits = [
            answers[place].given.each(lambda text, key=key: is_right(text, key)).mean()  # type: ignore[misc]
            for place, key in moved.items()
        ]
        if np.mean(fits) > right + CLEARLY_BETTER:
            keyed = layout.with_keys({items[place]: key for place, key in moved.items()})
            fixes[f"Move the key one to the {way}, and leave out {items[end]}"] = keyed.with_role(
                [columns[end]], Role.IGNORE
            )
    return fixes

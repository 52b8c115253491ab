"""A key that marks the class no better than guessing would."""

from collections.abc import Sequence

import numpy as np

from engine.model.layout import Layout, Role, Shape
from engine.model.results import ItemAnswers
from engine.model.source import Source
from engine.reading.ambiguous import AmbiguousLayout, Fix
from engine.reading.results.marks import Marks
from engine.reading.scoring import comparable, is_right

ENOUGH_ANSWERS, MOST_STUDENTS, MOST_ITEMS = 100, 500, 200
NEAR_CHANCE, CLEARLY_BETTER = 0.08, 0.15
MOST_OPTIONS = 8


def ask_about_key(marks: Marks, source: Source) -> None:
    layout = source.layout
    if "key_at_chance" in source.rulings.answers or not layout.columns(Role.ANSWER):
        return
    rows = np.arange(len(marks.roster))[:: len(marks.roster) // MOST_STUDENTS + 1]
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
    options = max(int(np.median([_options(each) for each in answers])), 2)
    if is_answered.sum() < ENOUGH_ANSWERS or options > MOST_OPTIONS:
        return
    right = float((points[is_answered] > 0).mean())
    if right > 1 / options + NEAR_CHANCE:
        return
    names = [marks.items[item] for item in items]
    columns = [marks.cell_of(0, item)[1] for item in items]
    fixes: dict[str, Fix] = {
        **_moved_keys(layout, names, columns, answers, right),
        "The key is right": source.rulings,
    }
    message = (
        f"The key marks only {right:.0%} of the answers in {source.table.title} as right, and guessing would "
        f"give {1 / options:.0%}. It may be another test's, or one column out. Check it, or type it again."
    )
    raise AmbiguousLayout(message, fixes, marks.cell_of(0, items[0]), rule="key_at_chance", columns=columns)


def _options(answers: ItemAnswers) -> int:
    texts = (text.strip().casefold() for text in (*answers.given.texts, *answers.key.texts))
    return len({comparable(text) for text in texts if text[:1].isalnum()})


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

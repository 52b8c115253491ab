"""Each item's maximum and key, and where they come from."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from engine.model.layout import Role, Shape
from engine.model.results import Results
from engine.model.source import Source
from engine.qmatrix.wrong_keys import only_key
from engine.reading.results.grid import item_columns, key_in_rows


@dataclass(frozen=True)
class ItemSummary:
    name: str
    maximum: float | None
    origin: str  # of the maximum
    key: str | None  # None for an item that needs none


def item_summaries(
    draft_items: Sequence[str], results: Results | None, source: Source | None, mapped: Container[str]
) -> list[ItemSummary]:
    """From the layout alone while there are no results. `mapped` items have points in the skill map."""
    typed = source.layout.maxima if source else {}
    names = results.items if results else draft_items
    keys = _keys(source, names) if source else {}
    for name, answers in results.answers.items() if results else ():
        if keys.get(name) == "":  # the skill map's
            keys[name] = only_key(answers.key)
    summaries = []
    for item, name in enumerate(names):
        if name in typed or results is None:
            maximum, origin = typed.get(name), "Typed by you" if name in typed else ""
        else:
            maximum = float(results.maxima[item])
            guess = (
                "The skill map"
                if name in mapped
                else "Right or wrong"
                if maximum == 1
                else "The highest score seen"
            )
            origin = "The file" if results.maxima_stated[item] else guess
        summaries.append(ItemSummary(name, maximum, origin, keys.get(name)))
    return summaries


def _keys(source: Source, names: Sequence[str]) -> dict[str, str]:
    table, layout = source.table, source.layout
    if layout.shape is Shape.LOG:
        needs_keys = not layout.columns(Role.SCORE, Role.KEY)
        return {name: layout.keys.get(name, "") for name in names if needs_keys}
    return {
        name: layout.keys.get(name) or key_in_rows(table, layout, column)
        for name, column in item_columns(layout, source.rulings.number_shift).items()
        if layout.uses[column].role is Role.ANSWER
    }

"""Skill maps that sit inside the results: a row of standards, or a log's skill columns."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from engine.common.errors import InputError
from engine.common.names import carried_down
from engine.model.layout import Role, RowRole, Shape
from engine.model.qmatrix import SkillMap
from engine.model.source import Source
from engine.reading.results.grid import item_columns
from engine.reading.results.log import item_names, main_rows, order_of_items
from engine.reading.skill_maps.tags import skill_map_from_tags
from engine.reading.students import body_rows, told_apart

Tags = list[tuple[str, str]]


def tag_candidates(sources: Sequence[Source]) -> tuple[SkillMap, ...]:
    """Best first. One skill for everything, or one for each item, groups nobody usefully."""
    found: dict[str, Tags] = {}
    for source in sources:
        for label, tags in _in_log(source) if source.layout.shape is Shape.LOG else _in_grid(source):
            found.setdefault(label, []).extend(tags)
    maps = []
    for label, tags in found.items():
        # Tags past the limit on skills are no candidate, but the results are still good.
        with suppress(InputError):
            skill_map = skill_map_from_tags(f"{label} in {sources[0].table.source}", tags)
            maps.append(replace(skill_map, tags_label=label))
    maps = [skill_map for skill_map in maps if skill_map.skills]
    return tuple(sorted(maps, key=lambda tags: (len(tags.skills) == 1, len(tags.skills) >= len(tags.items))))


def _in_grid(source: Source) -> Iterator[tuple[str, Tags]]:
    table, layout = source.table, source.layout
    columns = item_columns(layout)
    rows = layout.rows(RowRole.SKILLS)
    labels = (
        next(filter(None, table.row(row)[: min(columns.values(), default=0)]), "Skills") for row in rows
    )
    for label, row in zip(told_apart(labels), rows, strict=True):
        # Where an item has a column of answers before its scores, the tag may stand over that.
        over_answers = {
            layout.uses[c].name: table.columns[c][row].strip() for c in layout.columns(Role.GIVEN)
        }
        cells = carried_down(
            [table.columns[c][row].strip() or over_answers.get(item, "") for item, c in columns.items()]
        )
        yield label, list(zip(columns, cells, strict=True))
    if beside := layout.columns(Role.SKILL):
        body = body_rows(table, layout)
        tags = [
            (layout.uses[column].name, text)
            for column in beside
            for text in table.columns[column].take(body).texts
        ]
        yield "Skill columns", [(item, "") for item in columns] + [tag for tag in tags if tag[0] in columns]


def _in_log(source: Source) -> Iterator[tuple[str, Tags]]:
    table, layout = source.table, source.layout
    if not layout.columns(Role.SKILL) or not layout.columns(Role.ITEM):
        return
    rows = body_rows(table, layout)
    rows = rows[main_rows(table, layout, rows)]
    names = item_names(table, layout, rows)
    order = order_of_items(names)
    for column in layout.columns(Role.SKILL):
        cells = table.columns[column].take(rows).merged()
        pairs = np.sort(np.unique_values(np.argsort(order)[names.codes] * len(cells.texts) + cells.codes))
        items, texts = names.texts[order[pairs // len(cells.texts)]], cells.texts[pairs % len(cells.texts)]
        yield layout.uses[column].name, list(zip(items, texts, strict=True))

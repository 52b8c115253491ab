"""The words that a blueprint gives beside each skill's code."""

import re
from collections import defaultdict
from collections.abc import Sequence

from engine.common.names import folded, tidy
from engine.reading.skill_maps import vocabulary as words
from engine.reading.skill_maps.list_layouts import ListLayout
from engine.reading.skill_maps.tags import CODE

OF_ITEMS = re.compile(r"\b(item|question|task|answer|key)s?\b")
NAMING = re.compile(r"name|title|label|beschreibung|descripción|i can( statement)?")


def descriptions_in(
    layout: ListLayout, rows: Sequence[list[str]], chosen: list[int], skills: Sequence[str]
) -> dict[str, str]:
    """From the likeliest column that says one thing of each skill, and another thing of each other."""
    by_spelling = {folded(skill): skill for skill in skills}
    for column in describing_columns(layout, chosen):
        said = defaultdict(set)
        for row in rows:
            if row[column] and (skill := by_spelling.get(folded(row[chosen[0]]))):
                said[skill].add(tidy(row[column]))
        found = {skill: min(texts) for skill, texts in said.items() if len(set(map(folded, texts))) == 1}
        in_words = {
            skill: text for skill, text in found.items() if text != skill and not CODE.fullmatch(text)
        }
        # A slip in one row may spoil one skill's description, but items' own wording spoils most.
        if 2 * len(in_words) > len(said) and len(set(in_words.values())) == len(in_words):
            return in_words
    return {}


def describing_columns(layout: ListLayout, chosen: list[int]) -> list[int]:
    """Short names before long statements, since a page has little room."""

    def describes(title: str) -> bool:
        is_named = words.DESCRIPTION.search(title) or words.SKILL.search(title) or NAMING.fullmatch(title)
        return bool(is_named) and not OF_ITEMS.search(title) and not words.NOT_A_SKILL.search(title)

    found = [
        column
        for column, cell in enumerate(layout.header)
        if column not in (*chosen, *layout.items) and describes(words.heading(cell))
    ]
    return sorted(found, key=lambda column: max(map(len, layout.sheet.columns[column]), default=0))

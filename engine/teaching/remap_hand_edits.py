"""Keeps moves and names with the right students and classes when the results or the roster change."""

from dataclasses import replace

import numpy as np

from engine.model.project import Project
from engine.model.results import Results
from engine.model.settings import HandEdits

Rows = dict[str, tuple[int, int]]  # id -> its row before and after


def edits_for(after: Results, project: Project) -> HandEdits:
    """The project's hand edits, as they apply once it has these results."""
    edits, before = project.assessment.hand_edits, project.results
    if before is None or edits == HandEdits():
        return edits
    row_after = {student: row for row, student in enumerate(after.roster.ids)}
    rows = {who: (row, row_after[who]) for row, who in enumerate(before.roster.ids) if who in row_after}
    moves = {who: keys for who, keys in edits.moves.items() if not is_another(who, before, after, rows)}
    renamed = renamed_classes(
        project.assessment.teaching.by if project.assessment.teaching else None, before, after, rows
    )
    return replace(edits, moves=moves).rekeyed(
        lambda key: replace(key, class_name=renamed.get(key.class_name, key.class_name))
    )


def is_another(student: str, before: Results, after: Results, rows: Rows) -> bool:
    """Numbered students and namesakes take over one another's ids when a file or a row goes."""
    if student not in rows or after.items != before.items or after.roster.ids == before.roster.ids:
        return False
    old, new = rows[student]
    return not np.allclose(before.shares[old], after.shares[new], equal_nan=True)


def renamed_classes(column: str | None, before: Results, after: Results, rows: Rows) -> dict[str, str]:
    """The classes that are gone, whose students are now all in one other."""
    old_names, old_class = before.roster.classes(column)
    new_names, new_class = after.roster.classes(column)
    went_to: dict[str, set[str]] = {name: set() for name in set(old_names) - set(new_names)}
    for old, new in rows.values():
        went_to.get(old_names[old_class[old]], set()).add(new_names[new_class[new]])
    return {old: new.pop() for old, new in went_to.items() if len(new) == 1}

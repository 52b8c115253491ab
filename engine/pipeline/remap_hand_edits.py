"""Keeps moves, group names and typed cells with the right students, classes and items when those change."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.common.arrays import Ints
from engine.history.people import respellings
from engine.model.assessment import Assessment, Correction
from engine.model.layout import Role
from engine.model.results import Results
from engine.model.roster import Roster
from engine.model.settings import HandEdits
from engine.model.source import Source
from engine.reading.results.marks import Marks


def remapped(assessment: Assessment, after: Marks, sources: Sequence[Source]) -> Assessment:
    """The assessment's edits, as they apply once its results are made of these marks."""
    edits, before = assessment.hand_edits, assessment.results
    if before is None or (edits == HandEdits() and not assessment.corrections and not assessment.known_as):
        return assessment
    now = new_ids(before, after, sources)
    moves = {new: keys for who, keys in edits.moves.items() if (new := now.get(who, who))}
    classes = renamed_classes(
        assessment.teaching.by if assessment.teaching else None, before.roster, after.roster, now
    )
    items = renamed_items(before.items, after.items)
    return replace(
        assessment,
        hand_edits=replace(edits, moves=moves).rekeyed(
            lambda key: replace(key, class_name=classes.get(key.class_name, key.class_name))
        ),
        known_as={new: token for who, token in assessment.known_as.items() if (new := now.get(who, who))},
        corrections=tuple(
            Correction(new, items.get(old.item, old.item), old.typed)
            for old in assessment.corrections
            if (new := now.get(old.student, old.student))
        ),
    )


def earlier_rows(before: Results, after: Results, sources: Sequence[Source]) -> Ints:
    """Each student's row `before`, or -1."""
    if before is after:
        return np.arange(len(after.roster))
    now = new_ids(before, after, sources)
    row_of = {now.get(who, who): row for row, who in enumerate(before.roster.ids)}
    return np.array([row_of.get(who, -1) for who in after.roster.ids], np.intp)


def new_ids(before: Results, after: Marks | Results, sources: Sequence[Source]) -> dict[str, str]:
    """What each student is now called, or "" for one who is gone and whose id may be another's.

    Numbered students and namesakes take over one another's ids when a file or a row goes.
    """
    if before.origins is None or after.origins is None:
        return {}
    have_own_ids = all(source.layout.columns(Role.ID) for source in sources)
    id_at = dict(zip(after.origins.tolist(), after.roster.ids, strict=True))
    now = {who: id_at.get(at, "") for who, at in zip(before.roster.ids, before.origins.tolist(), strict=True)}
    taken = set(now.values())
    if have_own_ids:
        lost = [who for who, new in now.items() if not new]
        now |= respellings(lost, [who for who in after.roster.ids if who not in taken])
    return {who: new or (who if have_own_ids and who not in taken else "") for who, new in now.items()}


def renamed_items(before: tuple[str, ...], after: tuple[str, ...]) -> dict[str, str]:
    """Those that are gone, where a new name stands in the same place."""
    gone, new = set(before) - set(after), set(after) - set(before)
    pairs = zip(before, after, strict=True) if len(before) == len(after) else ()
    return {old: name for old, name in pairs if old in gone and name in new}


def renamed_classes(column: str | None, before: Roster, after: Roster, now: dict[str, str]) -> dict[str, str]:
    """The classes that are gone, whose students are now all in one other."""
    old_names, old_class = before.classes(column)
    new_names, new_class = after.classes(column)
    class_now = dict(zip(after.ids, new_class.tolist(), strict=True))
    went_to: dict[str, set[str]] = {name: set() for name in set(old_names) - set(new_names)}
    for who, old in zip(before.ids, old_class.tolist(), strict=True):
        if (new := class_now.get(now.get(who, who))) is not None:
            went_to.get(old_names[old], set()).add(new_names[new])
    return {old: names.pop() for old, names in went_to.items() if len(names) == 1}

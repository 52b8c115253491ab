"""Joins a skill map to the results' items, and keeps the Q-matrix in step when either changes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from engine.common.arrays import Bools
from engine.common.errors import InputError
from engine.common.names import match_names
from engine.common.words import counted, listed
from engine.model.project import Project
from engine.model.qmatrix import QMatrix, SkillMap
from engine.model.results import Results
from engine.qmatrix.descriptions import described_by
from engine.qmatrix.points import with_points
from engine.qmatrix.prerequisites import linked_by

NAMED_IN_A_NOTE = 40


def match_items(items: Sequence[str], skill_map: SkillMap) -> dict[str, str]:
    """Item of the results -> item of the map."""
    if skill_map.items_named:
        return match_names(items, skill_map.items)
    return match_in_order(items, skill_map) if len(items) == len(skill_map.items) else {}


def match_in_order(items: Sequence[str], skill_map: SkillMap) -> dict[str, str]:
    return dict(zip(items, skill_map.items, strict=False))


def is_same_test(matched: int, ours: int, theirs: int) -> bool:
    """A map may cover a part of the test, or a whole bank of items, but most of one side must match."""
    return 2 * matched > min(ours, theirs)


def fits(items: Sequence[str], skill_map: SkillMap) -> bool:
    return is_same_test(len(match_items(items, skill_map)), len(items), len(skill_map.items))


def with_skill_map(
    project: Project, skill_map: SkillMap, matches: Mapping[str, str] | None = None
) -> Project:
    """Starts the Q-matrix afresh from the map. `matches` are the user's own, where the names do not serve."""
    results = project.results
    if results is None:
        return project.edited(skill_map=skill_map)
    if matches is None:
        matches = match_items(results.items, skill_map)
        if not is_same_test(len(matches), len(results.items), len(skill_map.items)):
            raise InputError(describe_mismatch(results, skill_map))
    ticks = matched_ticks(results.items, skill_map.items, skill_map.ticks, matches)
    # A map of a whole item bank has skills that this test does not touch.
    kept = np.flatnonzero(ticks.any(axis=0) | ~skill_map.ticks.any(axis=0))
    q = QMatrix(results.items, tuple(skill_map.skills[k] for k in kept), ticks[:, kept], matches=matches)
    return linked_by(skill_map, described_by(skill_map, settle(project, results, q, skill_map)))


def without_skill_map(project: Project) -> Project:
    """With no Q-matrix either, and the maxima that the results had before."""
    results = project.results
    if results:
        results, _ = with_points(results, {}, points_by_item(project.q, project.assessment.skill_map), "")
    return project.edited(results=results, skill_map=None).with_q(None)


def with_matches(project: Project, matches: Mapping[str, str]) -> Project:
    """Items whose match changes take their ticks from the map again; every other edit stays."""
    results, q, skill_map = project.results, project.q, project.assessment.skill_map
    assert results is not None and q is not None and skill_map is not None
    return settle(project, results, rematched(q, skill_map, matches), skill_map)


def matched_ticks(
    items: Sequence[str], their_items: Sequence[str], their_ticks: Bools, matches: Mapping[str, str]
) -> Bools:
    row_of = {item: row for row, item in enumerate(their_items)}
    with_empty_row = np.vstack([their_ticks, np.zeros((1, their_ticks.shape[1]), bool)])
    return with_empty_row[[row_of.get(matches[item], -1) if item in matches else -1 for item in items]]


def rematched(q: QMatrix, skill_map: SkillMap, matches: Mapping[str, str]) -> QMatrix:
    changed = np.array([matches.get(item) != q.matches.get(item) for item in q.items], bool)
    old, new = (matched_ticks(q.items, skill_map.items, skill_map.ticks, m) for m in (q.matches, matches))
    columns = {skill: q.ticks[:, column] & ~changed for column, skill in enumerate(q.skills)}
    for column in np.flatnonzero(new[changed].any(axis=0)):
        skill = present_name(q, skill_map, skill_map.skills[column], old[:, column])
        columns[skill] = columns.get(skill, False) | (new[:, column] & changed)
    ticks = np.array(list(columns.values()), bool).reshape(len(columns), len(q.items)).T
    return replace(q, skills=tuple(columns), ticks=ticks, matches=matches)


def present_name(q: QMatrix, skill_map: SkillMap, skill: str, its_items: Bools) -> str:
    """A skill of the map that was renamed or merged is found again by its items."""
    if skill in q.skills or not its_items.any():
        return skill
    covering = np.flatnonzero(q.ticks[its_items].all(axis=0))
    heirs = [column for column in covering if q.skills[column] not in skill_map.skills]
    return q.skills[min(heirs, key=lambda column: q.ticks[:, column].sum())] if heirs else skill


def settle(project: Project, results: Results, q: QMatrix, skill_map: SkillMap | None, *more: str) -> Project:
    """The project with this Q-matrix, the map's points, and notes on the matching."""
    notes: tuple[str, ...] = more
    if skill_map:
        earlier = (
            points_by_item(project.q, project.assessment.skill_map) if results is project.results else {}
        )
        results, on_points = with_points(results, points_by_item(q, skill_map), earlier, skill_map.source)
        notes = (*more, *skill_map.notes, *matching_notes(q, skill_map), *on_points)
    q = q if notes == q.notes else replace(q, notes=notes)
    return project.edited(results=results, skill_map=skill_map).with_q(q)


def points_by_item(q: QMatrix | None, skill_map: SkillMap | None) -> dict[str, float]:
    if q is None or skill_map is None:
        return {}
    return {item: skill_map.maxima[match] for item, match in q.matches.items() if match in skill_map.maxima}


def matching_notes(q: QMatrix, skill_map: SkillMap) -> list[str]:
    notes = []
    if not skill_map.items_named:
        notes.append(f"{skill_map.source} names no items, so they were matched by position.")
    if ours := [item for item in q.items if item not in q.matches]:
        notes.append(f"In the results but not in {skill_map.source}: {listed(ours, NAMED_IN_A_NOTE)}.")
    taken = set(q.matches.values())
    if theirs := [item for item in skill_map.items if item not in taken]:
        notes.append(f"In {skill_map.source} but not in the results: {listed(theirs, NAMED_IN_A_NOTE)}.")
    return notes


def describe_matching(project: Project) -> str:
    q, skill_map = project.q, project.assessment.skill_map
    if q is None or skill_map is None:
        return ""
    share = (
        "every item" if len(q.matches) == len(q.items) else f"{len(q.matches):,} of {len(q.items):,} items"
    )
    return f"From {skill_map.source}; {share} matched {how_matched(q, skill_map)}."


def how_matched(q: QMatrix, skill_map: SkillMap) -> str:
    if skill_map.items_named and all(
        ours == theirs or match_names([ours], [theirs]) for ours, theirs in q.matches.items()
    ):
        return "by name"
    return "by position" if q.matches == match_in_order(q.items, skill_map) else "by hand"


def describe_mismatch(results: Results, skill_map: SkillMap) -> str:
    if not skill_map.items_named:
        return (
            f"{skill_map.source} names no items and has {counted(len(skill_map.items), 'row')}, "
            f"but {results.source} has {counted(len(results.items), 'item')}."
        )
    matches = match_items(results.items, skill_map)
    taken = set(matches.values())
    theirs = [item for item in skill_map.items if item not in taken]
    ours = [item for item in results.items if item not in matches]
    return (
        f"{skill_map.source} may be for another test. It lists {listed(theirs)}, "
        f"but {results.source} has {listed(ours)}."
    )

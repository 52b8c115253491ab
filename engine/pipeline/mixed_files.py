"""A test's files, opened all at once: the results, the blueprint and the roster each find their part."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from engine.common.errors import InputError
from engine.common.names import loose_id
from engine.common.progress import Progress, portion, silent
from engine.model.layout import Role
from engine.model.project import Project
from engine.model.qmatrix import SkillMap
from engine.model.source import Source
from engine.pipeline.inputs import Inputs
from engine.pipeline.open_results import new_results
from engine.qmatrix.matching import fits, match_items
from engine.reading.results.redetect import items_in
from engine.reading.results.roster_file import read_roster
from engine.reading.skill_maps.open_map import holds_skill_map, read_skill_maps
from engine.reading.students import body_rows


def mixed_files(paths: Sequence[Path], project: Project, progress: Progress = silent) -> Inputs:
    """A file that is not plainly a map or a roster of these results stays with them, and is asked about."""
    inputs = new_results(paths, project, portion(progress, 0, 0.8))
    if len(paths) == 1:
        return inputs
    files = {path: [source for source in inputs.sources if source.path == path] for path in paths}
    lists = [path for path, sources in files.items() if holds_skill_map(sources[0].table)]
    items = {
        path: [item for source in sources for item in items_in(source)]
        for path, sources in files.items()
        if path not in lists
    }
    longest: list[str] = max(items.values(), key=len, default=[])
    most_items = list(dict.fromkeys(longest))
    maps = {path: found for path in lists if (found := only_map(path, files[path][0], most_items))}
    maps = maps if len(maps) == 1 and most_items else {}
    # A roster's "Tier" or "504" can pass for an item, until a map says which the items are.
    for skill_map in maps.values():
        few = (path for path, names in items.items() if 2 * len(names) < len(most_items))
        items |= {path: list(match_items(items[path], skill_map)) for path in few}
    results = [source for path, names in items.items() if names for source in files[path]]
    rosters = {path: roster for path in items if not items[path] and (roster := roster_of(path, results))}
    inputs = replace(
        inputs,
        sources=tuple(source for source in inputs.sources if source.path not in (*maps, *rosters)),
        rosters=(*inputs.rosters, *rosters.values()),
        paths=frozenset(maps),
    )
    for skill_map in maps.values():
        inputs = inputs.with_map(skill_map, portion(progress, 0.8, 1))
    return inputs


def only_map(path: Path, as_results: Source, items: Sequence[str]) -> SkillMap | None:
    """Not a grid of ticks, whose skills could as well be another class's students."""
    with suppress(InputError):
        first, *others = read_skill_maps(path, items=items)
        ids = cells_in(as_results, as_results.layout.columns(Role.ID, Role.DETAIL))
        has_scores = bool(as_results.layout.columns(Role.SCORE))
        is_grid = has_scores and (not ids or any(loose_id(first.skills[0]) in cells for cells in ids))
        if not others and first.items_named and fits(items, first) and not is_grid:
            return first
    return None


def roster_of(path: Path, results: Sequence[Source]) -> Source | None:
    """It must list most students of some file. One of totals for another class does not."""
    with suppress(InputError):
        roster = read_roster(path)
        listed = cells_in(roster, range(roster.table.width))
        for source in results:
            ids = cells_in(source, source.layout.columns(Role.ID)[:1])
            if any(2 * len(own & column) > len(own) for own in ids for column in listed):
                return roster
    return None


def cells_in(source: Source, columns: Sequence[int]) -> list[set[str]]:
    rows = body_rows(source.table, source.layout)
    return [set(map(loose_id, set(source.table.columns[column].cells(rows)))) - {""} for column in columns]

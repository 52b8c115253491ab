"""A skill map's column of prerequisites, which names skills without being its items' skills."""

import re
from collections.abc import Sequence
from dataclasses import replace

from engine.common.names import folded
from engine.common.words import counted
from engine.model.qmatrix import SkillMap
from engine.model.skill_graph import Link, graph_of, refuse_circle
from engine.model.source_table import SourceTable
from engine.reading.skill_lists import HEADING_DEPTH, SKILL, columns_headed, names_in
from engine.reading.skill_maps.vocabulary import heads_skills, is_mark

# Beside a column of items, "Needs" and "Requires" could as well head the skills themselves.
HEADING = re.compile(rf"(pre ?req(uisite)?s?( {SKILL})?|needs? first|depends on|builds on)( s)?( \d+)?")


def prerequisite_columns(table: SourceTable) -> tuple[int, list[int]]:
    """The row of headings, and those columns. There must be a column of skills beside them."""
    for top in range(min(table.height, HEADING_DEPTH)):
        headings = table.row(top)
        columns = columns_headed(headings, HEADING)
        if columns and any(heads_skills(cell) for at, cell in enumerate(headings) if at not in columns):
            below = {
                column: set(table.columns[column].cells(slice(top + 1, None))) - {""} for column in columns
            }
            return top, [
                column for column, cells in below.items() if not (cells and all(map(is_mark, cells)))
            ]
    return 0, []


def without_prerequisites(table: SourceTable, rows: list[list[str]]) -> list[list[str]]:
    """The columns are emptied, so that the others keep their letters."""
    _, columns = prerequisite_columns(table)
    return [[cell * (at not in columns) for at, cell in enumerate(row)] for row in rows] if columns else rows


def with_prerequisites(skill_map: SkillMap, tables: Sequence[SourceTable]) -> SkillMap:
    """From the map's own sheet, or another of its workbook."""
    known, links, shared = set(map(folded, skill_map.skills)), [], 0
    for table in tables:
        for skills, needs in stated_in(table, known):
            links += [
                (skills[0], need) for need in needs if len(skills) == 1 and folded(need) != folded(skills[0])
            ]
            shared += len(skills) > 1
    notes = [f"Prerequisites were left out on {counted(shared, 'row')} with several skills."] * bool(shared)
    # Where the map's skills are its domains, say, prerequisites that name standards are not about them.
    if links and not any(folded(need) in known for _, need in links):
        links, notes = [], [*notes, "The prerequisites were left out, as none is one of the map's skills."]
    spelling = {folded(skill): skill for skill in skill_map.skills}
    spelt: list[Link] = [(spelling[folded(skill)], spelling.get(folded(need), need)) for skill, need in links]
    refuse_circle(graph_of(spelt), f"The prerequisites in {skill_map.source}")
    return replace(skill_map, prerequisites=tuple(dict.fromkeys(spelt)), notes=(*skill_map.notes, *notes))


def stated_in(table: SourceTable, known: set[str]) -> list[tuple[list[str], list[str]]]:
    """For each row that states any: its own `known` skills, and what they need."""
    top, columns = prerequisite_columns(table)
    if not columns:
        return []
    others = [at for at in range(table.width) if at not in columns]
    own = max(others, key=lambda at: len(known.intersection(map(folded, table.columns[at].texts))))
    found: list[tuple[list[str], list[str]]] = []
    skills: list[str] = []
    for cells in table.rows()[top + 1 :]:
        if cells[own].strip():  # merged cells are saved with the first alone filled
            skills = [name for name in names_in(cells[own], known) if folded(name) in known]
        if needs := [name for at in columns for name in names_in(cells[at], known)]:
            found.append((skills, needs))
    return found

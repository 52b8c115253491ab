"""Writes a Q-matrix in a form that reads back the same."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from engine.common.arrays import Bools
from engine.export.csv_file import write_csv
from engine.model.project import Project
from engine.qmatrix.descriptions import descriptions_of
from engine.qmatrix.matching import points_by_item
from engine.reading.skill_maps.saved import DESCRIPTIONS
from engine.tables.number_format import COMMAND_LINE, NumberFormat


def save_q(project: Project, path: Path, numbers: NumberFormat = COMMAND_LINE) -> None:
    """An item that is left out is saved with no skill, so that it takes no part next time either."""
    q = project.q
    assert q is not None
    points = points_by_item(q, project.assessment.skill_map)
    write_ticks(path, q.items, q.skills, q.used_ticks, points, numbers, descriptions_of(project))


def write_ticks(
    path: Path,
    items: Sequence[str],
    skills: Sequence[str],
    ticks: Bools,
    points: Mapping[str, float] | None = None,
    numbers: NumberFormat = COMMAND_LINE,
    descriptions: Mapping[str, str] | None = None,
) -> None:
    header = ["item", *skills]
    rows = [[item, *row.astype(int).tolist()] for item, row in zip(items, ticks, strict=True)]
    if points:
        header.append("Points")
        for item, row in zip(items, rows, strict=True):
            # The unit keeps a column of 1s and blanks from reading as one more skill.
            row.append(f"{points[item]:g} pts" if item in points else None)
    if descriptions and any(skill in descriptions for skill in skills):
        rows.append([DESCRIPTIONS, *map(descriptions.get, skills), *[None] * bool(points)])
    write_csv(path, header, rows, numbers)

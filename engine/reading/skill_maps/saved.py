"""Reads the plain form that we save, taking every name at its word: a skill may be called "Total" or "1"."""

from collections.abc import Sequence

import numpy as np

from engine.common.limits import check_size
from engine.common.names import folded, tidy
from engine.model.qmatrix import SkillMap
from engine.qmatrix.matching import fits
from engine.reading.skill_maps.sheet import MapSheet
from engine.reading.skill_maps.vocabulary import heads_detail, item_likeness, points_in

BINARY = {"0", "1"}
DESCRIPTIONS = "Description"  # names a last row


def read_saved(sheet: MapSheet, items: Sequence[str]) -> SkillMap | None:
    """None unless the sheet is `item`, columns of 0s and 1s, and perhaps points and descriptions."""
    header, last, descriptions = sheet.rows[0], sheet.rows[-1], {}
    if len(sheet.rows) > 2 and last[0] == DESCRIPTIONS and last[1:2] not in (["0"], ["1"]):
        descriptions = {
            tidy(skill): tidy(text) for skill, text in zip(header[1:], last[1:], strict=True) if text
        }
        sheet = sheet.with_rows(range(len(sheet.rows) - 1))
    (corner, *names), *columns = sheet.columns
    maxima = {}
    if columns and columns[-1][0] == "Points" and all(c.endswith(" pts") for c in columns[-1][1:] if c):
        given = zip(names, columns.pop()[1:], strict=True)
        maxima = {name: points for name, cell in given if (points := points_in(cell))}
    skills = [tidy(column[0]) for column in columns]
    if corner != "item" or not are_names(names) or not are_names([folded(skill) for skill in skills]):
        return None
    for title, *cells in columns:
        if not set(cells) <= BINARY or (heads_detail(title) and "0" not in cells):
            return None
    check_size(sheet.source, items=len(names), skills=len(skills))
    ticks = np.column_stack([np.array([cell == "1" for cell in column[1:]]) for column in columns])
    saved = SkillMap(
        sheet.source, tuple(names), tuple(skills), ticks, maxima=maxima, descriptions=descriptions
    )
    is_this_way_round = fits(items, saved) if items else item_likeness(names) >= item_likeness(skills)
    return saved if is_this_way_round else None


def are_names(names: list[str]) -> bool:
    return bool(names) and all(names) and len(set(names)) == len(names)

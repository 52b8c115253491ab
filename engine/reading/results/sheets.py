"""Gives each sheet of a workbook its part: results, a question for the user, or left out for a reason."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from engine.common.names import match_names
from engine.common.progress import Progress, portion
from engine.model.layout import Role, Shape
from engine.model.qmatrix import SkillMap
from engine.model.source import Source
from engine.model.source_table import SourceTable
from engine.reading.detection.guess import guess_layout
from engine.reading.results.doubts.namesakes import NAMES
from engine.reading.results.doubts.overlap import numbered_on
from engine.reading.students import body_rows
from engine.reading.vocabulary import word_for

OF_MARKS = re.compile(r"\b(scores?|scored|marks|marked|points)\b", re.IGNORECASE)
OTHER_VIEW = re.compile(
    r"\b(answers|responses|times?|timings?|seconds|summary|overview|analysis|totals|percent\w*)\b",
    re.IGNORECASE,
)
FEWEST_ITEMS, NAMES_SEEN = 3, 5000


@dataclass(frozen=True, eq=False)
class Sheet:
    source: Source

    @cached_property
    def students(self) -> set[tuple[str, ...]]:
        table, layout = self.source.table, self.source.layout
        rows = body_rows(table, layout)
        return set(
            zip(*(table.columns[column].cells(rows) for column in layout.columns(Role.ID)), strict=True)
        )

    @cached_property
    def names(self) -> set[str]:
        """The words of the names that stand beside the ids."""
        table, layout = self.source.table, self.source.layout
        columns = (c for c in layout.columns(Role.DETAIL) if word_for(layout.uses[c].name) in NAMES)
        cells = (
            cell for c in columns for cell in table.columns[c].cells(slice(layout.first_row, NAMES_SEEN))
        )
        return {word for cell in cells for word in re.findall(r"\w+", cell.casefold())}

    @cached_property
    def items(self) -> list[str]:
        layout = self.source.layout
        return [layout.uses[column].name for column in layout.columns(Role.SCORE, Role.ANSWER, Role.ITEM)]

    @cached_property
    def size(self) -> int:
        table, layout = self.source.table, self.source.layout
        return len(layout.columns(Role.SCORE, Role.ANSWER, Role.UNDECIDED)) * len(body_rows(table, layout))

    @property
    def is_named(self) -> bool:
        layout = self.source.layout
        return any(word_for(layout.uses[column].name).is_identity for column in layout.columns(Role.ID))

    @property
    def has_scores(self) -> bool:
        return bool(self.source.layout.columns(Role.SCORE))

    @property
    def rank(self) -> tuple[bool | int, ...]:
        table = self.source.table
        is_plain = not self.source.layout.questions and not table.turned
        return self.size > 0, self.is_named, not table.is_hidden, is_plain, self.size

    def shares_items(self, other: "Sheet") -> bool:
        most = max(len(self.items), len(other.items))
        return self.items == other.items or len(match_names(self.items, other.items)) > 0.75 * most

    def shares_students(self, other: "Sheet") -> bool:
        """Ids may start again in each class, so the names must agree too."""
        has_other_names = other.names and 4 * len(self.names & other.names) < 3 * len(self.names)
        return 2 * len(self.students & other.students) > len(self.students) and not has_other_names


def sources_from_sheets(
    sheets: Sequence[SourceTable], path: Path | None, skill_map: SkillMap | None, progress: Progress
) -> list[Source]:
    """The likeliest sheet, and any other that may hold results. Stacking asks how they belong together."""
    found, folder = [], path.absolute().parent.name if path else ""
    for number, sheet in enumerate(sheets):
        step = portion(progress, number / len(sheets), (number + 1) / len(sheets))
        table, layout = guess_layout(sheet, skill_map, step)
        found.append(Sheet(Source(table, layout, path, tuple(sheets), layout, skill_map, folder=folder)))
    if len(found) == 1:
        return [found[0].source]
    # Of sheets that hold the same students, "Scores" comes before "Answers" and "Times".
    best = max(
        found, key=lambda one: (one.rank, one.has_scores, bool(OF_MARKS.search(one.source.table.sheet)))
    )
    reasons = {one.source.table.sheet: _why_not(one, best) for one in found if one is not best}
    left_out = {name: reason for name, reason in reasons.items() if reason}
    return [
        replace(one.source, sheet_reasons=left_out, doubt="" if one is best else _doubt(one, best))
        for one in found
        if one.source.table.sheet not in left_out
    ]


def _why_not(sheet: Sheet, best: Sheet) -> str:
    """Empty for a sheet that may hold further results."""
    table, layout = sheet.source.table, sheet.source.layout
    if not sheet.size:
        return "It holds no scores for items."
    if not sheet.is_named and (best.is_named or best.students) and table.turned > best.source.table.turned:
        return "It lists items, and not students."
    is_other_view = layout.shape is not best.source.layout.shape or sheet.has_scores < best.has_scores
    is_other_view |= bool(OTHER_VIEW.search(table.sheet) and not OTHER_VIEW.search(best.source.table.sheet))
    if is_other_view and sheet.shares_students(best) and not numbered_on(sheet.items, best.items):
        return "It is another view of the same students' results."
    if sheet.shares_items(best):
        return "" if sheet.is_named or sheet.students or not best.students else "It names no students."
    if table.is_hidden:
        return "It is hidden, and has other items."
    lacks_only_headings = layout.header_row is None and len(sheet.items) == len(best.items)
    if not (sheet.is_named or sheet.shares_students(best) or lacks_only_headings):
        return "It names no students, and has other items."
    is_small = layout.shape is Shape.GRID and len(sheet.items) < min(FEWEST_ITEMS, len(best.items))
    return (
        "It has too few scores to be a test." if is_small and not numbered_on(sheet.items, best.items) else ""
    )


def _doubt(sheet: Sheet, best: Sheet) -> str:
    if sheet.source.table.is_hidden:
        return "The sheet is hidden, but has results for the same items. Do they count?"
    if best.is_named and not sheet.is_named:
        return "The sheet has scores, but its rows may not be students. Are they?"
    return ""

"""Where each table's students and items go in a stack, and on what scale."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath

import numpy as np

from engine.common.arrays import Floats, Ints, row_blocks
from engine.common.names import match_names
from engine.common.progress import Progress
from engine.model.layout import Attempt, Role
from engine.model.source import Source
from engine.reading.ambiguous import AmbiguousLayout
from engine.reading.results.doubts.overlap import Overlap, ask_about_scale, unrelated
from engine.reading.results.marks import Marks
from engine.reading.results.ranges import ROUNDING, extremes
from engine.reading.students import told_apart


@dataclass
class Stack:
    has_own_scales: bool
    sources: list[Source] = field(default_factory=list)
    parts: list[Marks] = field(default_factory=list)
    places: list[tuple[Ints, Ints]] = field(default_factory=list)  # each table's rows and columns
    items: list[str] = field(default_factory=list)
    students: dict[str, int] = field(default_factory=dict)
    maxima: Floats = field(default_factory=lambda: np.empty(0))  # NaN where no table states one
    highest: Floats = field(default_factory=lambda: np.empty(0))
    holders: list[tuple[int, int]] = field(
        default_factory=list
    )  # each student's first table, and place in it
    overlaps: dict[int, list[Overlap]] = field(default_factory=dict)  # by table

    def add(self, source: Source, part: Marks, progress: Progress) -> None:
        if source.rulings.own_part and match_names(part.items, self.items):
            part = _prefixed(part, source)
        ids, matches = self._ids(source, part), match_names(part.items, self.items)
        is_explained = source.rulings.forms_differ or source.rulings.own_part
        if self.parts and not (matches or is_explained) and self.students.keys().isdisjoint(ids):
            raise unrelated(source, part, self.sources[0], self.items)
        rows = self._rows(source, part, ids)
        columns = self._columns(part, matches)
        highest = extremes(part.points, progress)[1]
        if self.has_own_scales:
            full = 100 if highest.max() == 100 else np.maximum(highest, 1)
            part = replace(part, maxima=np.where(np.isnan(part.maxima), full, part.maxima))
        earlier = self.maxima[columns]
        tops, earlier_tops = np.fmax(part.maxima, highest), np.fmax(earlier, self.highest[columns])
        ask_about_scale(source, part, tops, earlier_tops, np.isnan(part.maxima) | np.isnan(earlier))
        self.maxima[columns] = np.where(np.isnan(earlier), part.maxima, earlier)
        self.highest[columns] = np.fmax(self.highest[columns], highest)
        self.sources.append(source)
        self.parts.append(part)
        self.places.append((rows, columns))

    def _ids(self, source: Source, part: Marks) -> Sequence[str]:
        if not source.layout.columns(Role.ID):
            return [str(len(self.students) + number + 1) for number in range(len(part.roster))]
        if source.layout.overlap is Attempt.SEPARATE:
            return told_apart([*self.students, *part.roster.ids])[len(self.students) :]
        return part.roster.ids

    def _rows(self, source: Source, part: Marks, ids: Sequence[str]) -> Ints:
        rows, number = [self.students.setdefault(who, len(self.students)) for who in ids], len(self.parts)
        pairs = defaultdict(list)
        for own, row in enumerate(rows):
            if row < len(self.holders):
                pairs[self.holders[row][0]].append((own, self.holders[row][1]))
            else:
                self.holders.append((number, own))
        self.overlaps[number] = [
            Overlap(source, part, self.sources[other].table.title, self.parts[other], shared)
            for other, shared in pairs.items()
        ]
        for overlap in self.overlaps[number]:
            overlap.ask_if_unclear()
        return np.array(rows)

    def _columns(self, part: Marks, matches: dict[str, str]) -> Ints:
        before = len(self.items)
        self.items = told_apart([*self.items, *(item for item in part.items if item not in matches)])
        room = np.full(len(self.items) - before, np.nan)
        self.maxima, self.highest = np.append(self.maxima, room), np.append(self.highest, room)
        column_of = {item: column for column, item in enumerate(self.items)}
        new = iter(range(before, len(self.items)))
        return np.array([column_of[matches[item]] if item in matches else next(new) for item in part.items])

    def lay_in(self, number: int, points: Floats, progress: Progress) -> None:
        """Adds a table's points to those of the earlier ones."""
        source, part, (rows, columns) = self.sources[number], self.parts[number], self.places[number]
        _rescale(source, part, self.maxima[columns], progress)
        for block in row_blocks(*part.points.shape):
            progress(block.start / len(rows), f"Adding {source.table.title}")
            place = np.ix_(rows[block], columns)
            old, new = points[place], part.points[block]
            clash = (~np.isnan(old) & ~np.isnan(new) & ~np.isclose(old, new)).any(axis=1)
            if clash.any() and source.layout.overlap is Attempt.ASK:
                student = block.start + int(clash.argmax())
                overlap = next(each for each in self.overlaps[number] if student in dict(each.pairs))
                raise overlap.question(student, f"has other scores in {overlap.earlier_title}.", [], False)
            keeps_old = np.where(clash[:, None], source.layout.overlap is Attempt.FIRST, np.isnan(new))
            points[place] = np.where(keeps_old, old, new)


def _prefixed(part: Marks, source: Source) -> Marks:
    prefix = source.table.sheet if len(source.sheets) > 1 else PurePath(source.table.source).stem
    return replace(
        part,
        items=tuple(f"{prefix} {item}" for item in part.items),
        answers={f"{prefix} {item}": answers for item, answers in part.answers.items()},
    )


def _rescale(source: Source, part: Marks, maxima: Floats, progress: Progress) -> None:
    over = np.isnan(part.maxima) & (extremes(part.points, progress)[1] > maxima + ROUNDING)
    if over.any():
        item = int(over.argmax())
        raise AmbiguousLayout(
            f"{source.table.title} has scores for {part.items[item]} above {maxima[item]:g}, "
            "the maximum in another file. Give this file's own maximum.",
            {"Each has its own full marks": replace(source.rulings, own_scale=True)},
            part.cell_of(int(np.nanargmax(part.points[:, item])), item),
        )
    np.multiply(part.points, np.nan_to_num(maxima / part.maxima, nan=1), out=part.points)

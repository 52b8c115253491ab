"""A table of a stack that has students of an earlier one, or another scale."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.common.arrays import Bools, Floats
from engine.common.names import item_key, match_names
from engine.common.words import counted, listed
from engine.model.layout import Attempt, Role
from engine.model.source import Source
from engine.reading.ambiguous import AmbiguousLayout, Fix, Remedy, quoted
from engine.reading.results.doubts.namesakes import contradict, is_weak
from engine.reading.results.marks import Marks

LATER_TEST, OTHER_PART = "This is a later test", "It is another part of the same test"
ENOUGH_STUDENTS, MOST_ITEMS_AGREE = 10, 0.8


@dataclass(frozen=True, eq=False)
class Overlap:
    source: Source
    part: Marks
    earlier_title: str
    earlier: Marks
    pairs: Sequence[tuple[int, int]]  # a student's place in `part`, and in `earlier`

    @property
    def is_most(self) -> bool:
        return 2 * len(self.pairs) > max(len(self.part.roster), len(self.earlier.roster))

    def ask_if_unclear(self) -> None:
        """Whatever their scores. Scores that differ are found as the tables are laid together."""
        if self.source.layout.overlap is not Attempt.ASK or self.source.rulings.own_part:
            return
        if strangers := self._strangers():
            ours, theirs = strangers[0]
            one, other = self._described(self.part, ours), self._described(self.earlier, theirs)
            trouble = f"is {quoted(one)} here, but {quoted(other)} in {self.earlier_title}."
            raise self.question(ours, trouble, [one, other], 2 * len(strangers) > len(self.pairs))
        student, shares_items = self.pairs[0][0], bool(match_names(self.part.items, self.earlier.items))
        # A sheet of all classes repeats the whole of each class's own.
        repeats_one = 2 * len(self.pairs) > min(len(self.part.roster), len(self.earlier.roster)) > 2
        if (
            shares_items
            and not (self.is_most or repeats_one)
            and is_weak(self.source.layout, self.part.roster.ids[student])
        ):
            raise self.question(student, f"is also in {self.earlier_title}.", [], True)
        if not shares_items and self.is_most and not numbered_on(self.part.items, self.earlier.items):
            raise self.question(student, f"has other items in {self.earlier_title}.", [], False)

    def _described(self, marks: Marks, student: int) -> str:
        """The name that goes with an id, or the class that goes with a name."""
        roster, other = marks.roster, self.earlier.roster if marks is self.part else self.part.roster
        if roster.name_columns and other.name_columns and roster.name(student) != roster.ids[student]:
            return roster.name(student)
        if roster.class_column and is_weak(self.source.layout, roster.ids[student]):
            return roster.columns[roster.class_column][student]
        return ""

    def _strangers(self) -> list[tuple[int, int]]:
        return [
            (ours, theirs)
            for ours, theirs in self.pairs
            if (one := self._described(self.part, ours)) != (other := self._described(self.earlier, theirs))
            and contradict(one, other)
        ]

    def question(
        self, student: int, trouble: str, private: list[str], seem_different: bool
    ) -> AmbiguousLayout:
        source, layout, who = self.source, self.source.layout, self.part.roster.ids[student]
        fixes: dict[str, Fix] = {}
        if seem_different:
            fixes[Attempt.SEPARATE.value] = replace(layout, overlap=Attempt.SEPARATE)
        if self.is_most:
            fixes |= {LATER_TEST: Remedy.LATER_TEST, OTHER_PART: replace(source.rulings, own_part=True)}
        fixes |= {
            f"This {kind_of(source)}'s scores count": replace(layout, overlap=Attempt.LATEST),
            "The earlier scores count": replace(layout, overlap=Attempt.FIRST),
            Attempt.SEPARATE.value: replace(layout, overlap=Attempt.SEPARATE),
        }
        if not self.is_most:
            fixes[LATER_TEST] = Remedy.LATER_TEST
        cell = self.part.cell_of(student, 0)[0], (layout.columns(Role.ID) or [0])[0]
        shared = f" The two have {counted(len(self.pairs), 'id')} in common." if len(self.pairs) > 1 else ""
        asked = f"What is this {kind_of(source)}?" if self.is_most else "Is it the same student?"
        message = f"{source.table.place(*cell)}: {quoted(who)} {trouble}{shared} {asked}"
        return AmbiguousLayout(message, fixes | leaving_out(source), cell, [who, *private], rule="overlap")


def kind_of(source: Source) -> str:
    return "sheet" if len(source.sheets) > 1 else "file"


def leaving_out(source: Source) -> dict[str, Fix]:
    only: dict[str, Fix] = {"Read only this sheet": Remedy.ONLY_THIS} if len(source.sheets) > 1 else {}
    return {f"Leave out this {kind_of(source)}": Remedy.LEAVE_OUT, **only}


def numbered_on(items: Sequence[str], earlier: Sequence[str]) -> bool:
    """Whether both are numbered, and no number comes twice, as with the two papers of one test."""
    return all(key and key[0].isdigit() for key in map(item_key, (*items, *earlier))) and not match_names(
        items, earlier
    )


def unrelated(source: Source, part: Marks, first: Source, items: Sequence[str]) -> AmbiguousLayout:
    message = (
        f"{source.table.title} shares no item or student with {first.table.title}. "
        f"It has {listed(part.items)}, not {listed(items)}."
    )
    fixes: dict[str, Fix] = {
        "It is another test": Remedy.LATER_TEST,
        "It is another form of this test": replace(source.rulings, own_part=True),
    }
    return AmbiguousLayout(message, leaving_out(source) | fixes, rule="unrelated")


def ask_about_scale(source: Source, part: Marks, tops: Floats, earlier_tops: Floats, unstated: Bools) -> None:
    """The tops are the maxima or the highest scores, for the items that it shares with earlier tables."""
    high, low = np.fmax(tops, earlier_tops), np.fmin(tops, earlier_tops)
    telling = (high > 1) & (tops > 0) & (earlier_tops > 0) & unstated
    ratio = 2 if len(part.roster) >= ENOUGH_STUDENTS else 10
    apart = telling & (high >= ratio * low)
    if "scale" in source.rulings.answers or apart.sum() < max(2, MOST_ITEMS_AGREE * telling.sum()):
        return
    item = int(apart.argmax())
    fixes: dict[str, Fix] = {
        "Each has its own full marks": replace(source.rulings, own_scale=True),
        "They are on one scale": source.rulings,
    }
    message = (
        f"{part.items[item]} goes up to {tops[item]:g} in {source.table.title}, but up to "
        f"{earlier_tops[item]:g} before it, and other items differ as much. Are the scales different?"
    )
    raise AmbiguousLayout(message, fixes, part.cell_of(0, item), rule="scale")

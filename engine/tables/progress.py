"""Did it work? Each skill before and after, for everyone and for the parts of a split."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from engine.common.arrays import Ints
from engine.common.progress import Progress, portion, silent
from engine.common.words import counted, listed
from engine.history.change import SkillChange, Summary
from engine.history.people import UNKNOWN, People
from engine.history.standing import label_of
from engine.history.track import Year
from engine.model.project import STANDING
from engine.model.roster import Roster
from engine.model.teaching import Teaching
from engine.pipeline.analysis import Analysis
from engine.tables.filters import Filter, as_mask, comparable_columns, roster_cells, subgroup_roster
from engine.tables.handout import hand_out
from engine.tables.memberships import places_by_label
from engine.tables.small_groups import SMALLEST_SHOWN, WHY_WITHHELD, WITHHELD_NOTE, crossed

TOO_FEW = "Too few to tell"
PLAIN_COUNT = "A plain count, since the method gives no probabilities"
Parts = Sequence[tuple[str, Ints]]  # each has a name, and rows of the chosen assessment


@dataclass(frozen=True, eq=False)
class ChangeRow:
    name: str  # of the part
    change: SkillChange
    entries: Ints  # of `change`
    summary: Summary
    is_withheld: bool = False

    @property
    def students(self) -> Ints:
        return self.change.students[self.entries]

    @property
    def note(self) -> str:
        if self.is_withheld or not self.summary.lacked:
            return WITHHELD_NOTE if self.is_withheld else "Nobody lacked it"
        return ". ".join([TOO_FEW] * self.summary.is_too_few + [PLAIN_COUNT] * (self.change.link is None))

    @property
    def sentence(self) -> str:
        figures = self.summary
        if self.is_withheld or not figures.lacked:
            return WHY_WITHHELD if self.is_withheld else "Nobody lacked it before."
        reach = "{:.0%} to {:.0%}".format(*figures.gained_range)
        if figures.is_too_few:
            return f"{TOO_FEW}: with {counted(figures.lacked, 'student')} who lacked it, {reach} gained it."
        how = "allowing for chance" if self.change.link else "by a plain count"
        return f"Of those who lacked it, {figures.gained:.0%} gained it, {how} (likely {reach})."

    def tests(self, people: People, side: int) -> str:
        """Side 0 is before, and 1 is after. The commonest comes first."""
        places, counts = np.unique(self.change.sides[side]["place"][self.entries], return_counts=True)
        return listed([label_of(people, place) for place in places[np.argsort(-counts)].tolist()])


def change_rows(change: SkillChange, parts: Parts, progress: Progress) -> list[ChangeRow]:
    """A part in which nobody was tested again has no row."""
    rows = []
    for number, (name, students) in enumerate(parts):
        progress(number / len(parts), "Comparing before and after")
        if len(entries := change.among(students)):
            rows.append(ChangeRow(name, change, entries, change.summary(entries)))
    return rows


@dataclass(frozen=True, eq=False)
class Scope:
    """Whose progress is shown, and how."""

    analysis: Analysis
    year: Year
    students: Ints  # ascending
    names_hidden: bool
    filter: Filter | None = None

    @property
    def roster(self) -> Roster:
        return subgroup_roster(self.analysis.project, self.names_hidden)

    def skill_rows(self, changes: Sequence[SkillChange], progress: Progress = silent) -> list[ChangeRow]:
        steps = (portion(progress, n / len(changes), (n + 1) / len(changes)) for n in range(len(changes)))
        pairs = zip(changes, steps, strict=True)
        return [row for change, step in pairs for row in self.rows_by(self.roster, (), change, step)]

    def rows_by(
        self, roster: Roster, columns: Sequence[str], change: SkillChange, progress: Progress = silent
    ) -> list[ChangeRow]:
        classes = [roster.classes(column) for column in columns]
        labels = crossed([places[self.students] for _, places in classes], len(self.students))
        members = [self.students[rows] for rows in places_by_label(labels).values()]
        parts = [(", ".join(names[places[who[0]]] for names, places in classes), who) for who in members]
        rows = change_rows(change, parts, progress)
        if not self.names_hidden:
            return rows
        cells = roster_cells(roster, (*columns, *(self.filter.columns if self.filter else ())), self.students)
        withheld = cells.withheld(as_mask(change.students, len(roster)))[cells.of_student]
        return [replace(row, is_withheld=bool(withheld[row.students].any())) for row in rows]

    def rows_by_teaching(
        self, parts_of: Callable[[str], Parts], change: SkillChange, progress: Progress
    ) -> list[ChangeRow]:
        """With names hidden, one small part withholds them all, so that none follows by subtraction."""
        is_in = as_mask(self.students, len(self.analysis.results.roster))
        parts = [(name, np.sort(who[is_in[who]])) for name, who in parts_of(change.skill)]
        rows = change_rows(change, parts, progress)
        withheld = self.names_hidden and any(len(row.entries) < SMALLEST_SHOWN for row in rows)
        return [replace(row, is_withheld=withheld) for row in rows]

    def rows_now(self, earlier: Analysis) -> Ints:
        """For each row of an earlier analysis, that student's row in the chosen assessment, or UNKNOWN."""
        project, people = self.analysis.project, self.year.people
        if earlier.project.shows_standing:
            row_of = {who: row for row, who in enumerate(self.analysis.results.roster.ids)}
            return np.array([row_of.get(who, UNKNOWN) for who in earlier.results.roster.ids])
        who = people.of_rows[people.place(earlier.project.chosen)]
        return who if project.shows_standing else people.rows_in(people.place(project.chosen))[who]


@dataclass(frozen=True)
class Split:
    title: str
    rows: Callable[[SkillChange, Progress], list[ChangeRow]]


def splits_of(scope: Scope) -> list[Split]:
    """The latest teaching groups come first, since they are what a re-test is meant to judge."""
    roster, splits = scope.roster, []
    for title, earlier in earlier_teaching(scope):
        teaching, now = hand_out(earlier, scope.names_hidden).analysis.teaching, scope.rows_now(earlier)
        assert teaching is not None
        for words, parts_of in (("Retaught or not, after", by_reteaching), ("Teaching groups of", by_group)):
            parts = partial(parts_of, teaching, now, len(roster))
            splits.append(Split(f"{words} {title}", partial(scope.rows_by_teaching, parts)))
    return splits + [Split(c, partial(scope.rows_by, roster, [c])) for c in comparable_columns(roster)]


def earlier_teaching(scope: Scope) -> list[tuple[str, Analysis]]:
    project, people, found = scope.analysis.project, scope.year.people, []
    known = [each for each in scope.analysis.others if each.teaching]
    last = len(people.assessments) - 1 if project.shows_standing else people.place(project.chosen)
    for place in reversed(range(last)):
        then = project.choosing(people.assessments[place].id)
        found += [(label_of(people, place), each) for each in known if each.holds_for(then)][:1]
    # Groups that were made from the standing count if it did not yet hold this test.
    for each in known:
        if each.project.shows_standing and project.chosen not in (
            STANDING,
            *each.project.assessment.taken_from,
        ):
            found.insert(0, ("the current standing", each))
    return found


def by_group(teaching: Teaching, now: Ints, _count: int, _skill: str) -> Parts:
    parts = []
    for group in teaching.groups:
        name, rows = ", ".join(filter(None, [group.class_name, group.name])), now[group.members]
        name += f": {group.first_lesson}" * (group.first_lesson not in ("", group.name))
        parts.append((name, rows[rows != UNKNOWN]))
    return parts


def by_reteaching(teaching: Teaching, now: Ints, count: int, skill: str) -> Parts:
    taught = np.zeros(count, bool)
    for rows in (now[group.members] for group in teaching.groups if group.first_lesson == skill):
        taught[rows[rows != UNKNOWN]] = True
    return [("In a group for it", np.flatnonzero(taught)), ("Not in one", np.flatnonzero(~taught))]

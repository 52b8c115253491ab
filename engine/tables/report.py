"""What the printed report says. The window decides only how it looks."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.common.arrays import Ints, row_blocks
from engine.common.words import TABLE_SUFFIX, counted, listed, natural_order
from engine.model.grouping import SKILL_SEPARATOR, UNTESTED, Grouping
from engine.model.levels import is_needed
from engine.tables.handout import Handout, teaching_column
from engine.tables.memberships import Memberships, places_by_label
from engine.tables.points import Points
from engine.tables.record_of_run import day_words, pass_mark_words
from engine.tables.skill_counts import SkillCounts
from engine.tables.skill_labels import SkillLabels

LARGEST_GROUPS = 8
LONGEST_PASS_MARK = 40
NAMES_AT_A_TIME = 4096


class Line(NamedTuple):
    student: int
    name: str
    total: str  # "14/20"
    needed: int  # how many skills
    moved: bool = False
    spare: bool = False


@dataclass(frozen=True)
class Section:
    name: str  # "Group 2"
    size: str  # "6 students"
    needs: str  # "Fractions, 5 of 6"
    missed: str  # "Missed most: Q3 (6 of 6), Q9 (5 of 6)"
    lines: tuple[Line, ...]


@dataclass(frozen=True, eq=False)
class ClassPage:
    title: str
    facts: str
    counts: SkillCounts
    sections: tuple[Section, ...]
    absent: tuple[Line, ...]
    caution: str  # about skills that the test cannot judge, if there are any

    @cached_property
    def lines(self) -> list[Line]:
        return [line for section in self.sections for line in section.lines]

    @property
    def absentees(self) -> str:
        names = SKILL_SEPARATOR.join(line.name for line in self.absent)
        return names and f"Not tested ({len(self.absent):,}): {names}"


class PageWording:
    """What all the pages of one handout share."""

    def __init__(self, handout: Handout) -> None:
        analysis = handout.analysis
        self.grouping, self.date = analysis.grouping, analysis.project.assessment.date
        self.labels = SkillLabels(analysis.project, analysis.grouping.skills)
        self.points = Points(analysis)
        marks = pass_mark_words(self.grouping)
        # Where the marks are too many for the top of a page, they are given at its foot.
        self.all_marks = f"Pass mark {marks}." * (len(marks) > LONGEST_PASS_MARK)
        self.pass_mark = (
            marks and f"Pass mark {marks.partition(',')[0] + ' for most skills' if self.all_marks else marks}"
        )
        self.test = self.test_called(handout.title)

    def test_called(self, title: str) -> tuple[str, str]:
        """Two lines for the top of a page."""
        return TABLE_SUFFIX.sub("", title) + (
            f" · {day_words(self.date)}" if self.date else ""
        ), self.pass_mark

    def needs_in_order(self, student: int) -> list[int]:
        return self.grouping.scores.in_teaching_order(is_needed(self.grouping.levels[student]))

    def needs(self, student: int, by_number: bool) -> str:
        if not self.grouping.scores.tested[student]:
            return "Not tested"
        needs, check = self.needs_in_order(student), np.flatnonzero(self.grouping.check[student]).tolist()
        lists = [
            ", ".join(str(skill + 1) for skill in skills)
            if by_number
            else skills_in_brief(self.labels.short, skills)
            for skills in (needs, check)
        ]
        return ". ".join(filter(None, [lists[0], lists[1] and f"Check: {lists[1]}"]))


@dataclass(frozen=True, eq=False)
class Overview:
    facts: str
    counts: SkillCounts
    trust: tuple[str, ...]  # for each skill, how often its calls should be right, if that is known
    groups: tuple[tuple[str, int, str], ...]  # the largest profile groups: name, size and needs
    other_groups: str  # a sentence about the rest, if there are any


def overview(handout: Handout) -> Overview:
    grouping = handout.analysis.grouping
    labels = grouping.groups.labels[handout.students]
    sizes = np.bincount(labels[labels != UNTESTED])
    ranked = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    mostly_apart = sizes[sizes <= 2].sum() * 2 > sizes.sum()
    listed_groups = min(LARGEST_GROUPS, np.count_nonzero(sizes > 2) if mostly_apart else len(ranked))
    shown, rest = ranked[:listed_groups].tolist(), ranked[listed_groups:]
    other_groups = ""
    if len(rest):
        students = counted(int(sizes[rest].sum()), "more student" if shown else "student")
        largest = "one" if sizes[rest[0]] == 1 else f"at most {sizes[rest[0]]:,}"
        other_groups = f"{students} in {counted(len(rest), 'group')} of {largest}."
    if mostly_apart:
        other_groups += " Few students share a pattern of skills, so plan from the skills above."
    classes = counted(len(handout.classes), "class", "classes") if len(handout.classes) > 1 else ""
    return Overview(
        facts=facts(handout, classes, counted(len(grouping.skills), "skill")),
        counts=handout.counts,
        trust=trust(grouping),
        groups=tuple(
            (grouping.groups.name(group), int(sizes[group]), grouping.describe(group)) for group in shown
        ),
        other_groups=other_groups,
    )


def trust(grouping: Grouping) -> tuple[str, ...]:
    if grouping.fit is None:
        return ("",) * len(grouping.skills)
    return tuple(
        "too few items" if too_few else "" if math.isnan(right) else f"{min(right, 0.99):.0%}"
        for right, too_few in zip(
            grouping.fit.expected_right.tolist(), grouping.fit.too_few_items, strict=True
        )
    )


def class_page(handout: Handout, wording: PageWording, alive: Callable[[], None] = lambda: None) -> ClassPage:
    """`handout` is one of `Handout.classes`. `alive` is called often, and raises to cancel."""
    builder = SectionBuilder(handout, wording, alive)
    teaching, students = handout.analysis.teaching, handout.students
    tested = handout.analysis.grouping.scores.tested[students]
    if teaching:
        memberships = handout.memberships.taken_by(students)
        sections = [builder.teaching_group(group, taken) for group, taken in memberships.by_group().items()]
        groups = counted(len(sections), "teaching group")
        unplaced = ~np.isin(students, memberships.student)
        if (apart := students[unplaced & tested]).size:
            sections.append(builder.section("In no group", "No clear need for these lessons", apart))
    else:
        sections, groups = builder.profile_groups(students[tested]), ""
    return ClassPage(
        title=class_title(handout),
        facts=" · ".join([*whose(handout), facts(handout, groups)]),
        counts=handout.counts,
        sections=tuple(sections),
        absent=builder.in_order(students[~tested]),
        caution=f"{wording.all_marks} {caution(wording.grouping)}".strip(),
    )


def whose(handout: Handout) -> list[str]:
    """The school and the teacher, where all of the students share one and the title does not say so."""
    roster, students = handout.roster, handout.students.tolist()
    headers = filter(None, [roster.school_column, roster.teacher_column])
    values = ({roster.columns[header][student].strip() for student in students} for header in headers)
    return [
        name
        for names in values
        if len(names) == 1
        for name in names
        if name not in (handout.class_name or handout.part_name)
    ]


def caution(grouping: Grouping) -> str:
    if grouping.fit is None or not grouping.fit.too_few_items.any():
        return ""
    numbers = [str(skill + 1) for skill in np.flatnonzero(grouping.fit.too_few_items)]
    return f"The test has too few items to be sure of skill{'s' * (len(numbers) > 1)} {listed(numbers, 20)}."


def skills_in_brief(skills: Sequence[str], chosen: Sequence[int]) -> str:
    """A long list is said by what it leaves out."""
    others = [name for skill, name in enumerate(skills) if skill not in chosen]
    if len(chosen) > 2 and not others:
        return f"All {len(chosen)} skills"
    if len(chosen) > 3 and len(others) * 2 < len(chosen):
        return f"All except: {SKILL_SEPARATOR.join(others)}"
    return SKILL_SEPARATOR.join(skills[skill] for skill in chosen)


def class_title(handout: Handout) -> str:
    name, header = handout.class_name, handout.class_column
    if not name or not header:
        return handout.part_name or ("Selected students" if handout.is_selection else "All students")
    # "7A" or "102" needs the word Class in front of it, and "Room 4" or "Mrs Patel" does not.
    own = name.partition(", ")[0]
    is_code = " " not in own and (len(own) <= 2 or any(map(str.isdigit, own)))
    return f"{header[:1].upper()}{header[1:]} {name}" if is_code else name


def facts(handout: Handout, *more: str) -> str:
    untested = int((~handout.analysis.grouping.scores.tested[handout.students]).sum())
    students = counted(len(handout.students), "selected student" if handout.is_selection else "student")
    # On a teacher's page the filter's words would give away the children's flags.
    only = "" if handout.class_name or handout.part_name else handout.filter_words
    return " · ".join(filter(None, [students, only, f"{untested:,} not tested" if untested else "", *more]))


def lines_of_students(handout: Handout, wording: PageWording, alive: Callable[[], None]) -> dict[int, Line]:
    """Namesakes are told apart by their ids. A roster column is shown only where it was asked for."""
    roster, lines = handout.roster, {}
    for rows in row_blocks(len(handout.students), 1, NAMES_AT_A_TIME):
        alive()
        students = handout.students[rows]
        needed = is_needed(wording.grouping.levels[students]).sum(axis=1).tolist()
        for student, total, count in zip(
            students.tolist(), wording.points.totals_in_words(students), needed, strict=True
        ):
            lines[student] = Line(student, roster.name(student), total, count)
    uses = Counter(line.name for line in lines.values())
    for student, line in lines.items():
        asked = [f"{h}: {cell}" for h in handout.beside_names if (cell := roster.columns[h][student].strip())]
        if more := [roster.ids[student]] * (uses[line.name] > 1) + asked:
            lines[student] = line._replace(name=f"{line.name} ({', '.join(more)})")
    return lines


def sorted_by_name(lines: Iterable[Line]) -> tuple[Line, ...]:
    return tuple(sorted(lines, key=lambda line: natural_order(line.name)))


class SectionBuilder:
    def __init__(self, handout: Handout, wording: PageWording, alive: Callable[[], None]) -> None:
        self.handout, self.wording, self.alive = handout, wording, alive
        self.lines = lines_of_students(handout, wording, alive)

    def in_order(self, students: Ints) -> tuple[Line, ...]:
        self.alive()
        return sorted_by_name(map(self.lines.__getitem__, students.tolist()))

    def section(self, name: str, needs: str, students: Ints, size: str = "", taught: bool = False) -> Section:
        """A group that is `taught` together is told what its members missed."""
        missed = self.wording.points.missed_most(students) if taught else ""
        return Section(
            name,
            size or counted(len(students), "student"),
            self.wording.labels.reworded(needs),
            missed and f"Missed most: {missed}",
            self.in_order(students),
        )

    def teaching_group(self, number: int, memberships: Memberships) -> Section:
        handout = self.handout
        assert handout.analysis.teaching is not None
        group, here = handout.analysis.teaching.groups[number], len(memberships.student)
        name, its_class = group.name, group.class_name
        on_own_page = (
            handout.class_column == teaching_column(handout.analysis) and its_class == handout.class_name
        )
        if its_class and not on_own_page:
            name = f"{its_class}: {name}"
        size = "" if here == len(group.members) else f"{here:,} of its {len(group.members):,} students"
        marks = (memberships.student.tolist(), memberships.moved.tolist(), memberships.spare.tolist())
        for student, moved, spare in zip(*marks, strict=True):
            if (moved, spare) != (self.lines[student].moved, self.lines[student].spare):
                self.lines[student] = self.lines[student]._replace(moved=moved, spare=spare)
        return self.section(name, group.title, memberships.student, size, taught=True)

    def profile_groups(self, students: Ints) -> list[Section]:
        """The largest on this page first. Groups of one would fill it with headings, so they share one."""
        grouping = self.handout.analysis.grouping
        members = {g: students[at] for g, at in places_by_label(grouping.groups.labels[students]).items()}
        alone = [group for group in members if len(members[group]) == 1]
        folded = [members.pop(group) for group in alone] if len(alone) > 1 else []
        sections = [
            self.section(
                f"Profile group {grouping.groups.name(group)}",
                grouping.describe(group),
                members[group],
                taught=True,
            )
            for group in sorted(members, key=lambda group: -len(members[group]))
        ]
        if folded:
            name = "The others" if sections else "Students"
            sections.append(
                self.section(name, "Each has a different pattern of skills", np.concatenate(folded))
            )
        return sections

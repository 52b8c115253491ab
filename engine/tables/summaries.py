"""Tables with a row for each profile group, teaching group or skill. They count the handout's students."""

from collections.abc import Callable, Iterator

import numpy as np

from engine.common.arrays import Ints, column_sums_by_label, means_by_label
from engine.methods.profile_groups import commonest_levels
from engine.model.grouping import SKILL_SEPARATOR, UNTESTED
from engine.model.levels import LEVEL_WORDS, is_needed
from engine.model.teaching import TeachingGroup
from engine.tables.groups_table import skills_column
from engine.tables.handout import Handout, teaching_column
from engine.tables.memberships import MOVED, SPARE, Memberships, places_by_label
from engine.tables.table import Column, ColumnKind, Table, array_column, text_column

MOST_NAMES = 200


def skills_table(handout: Handout) -> Table:
    grouping, counts = handout.analysis.grouping, handout.counts
    columns = [
        text_column("skill", grouping.skills),
        array_column("items", ColumnKind.COUNT, grouping.scores.q.sum(axis=0)),
        array_column("students who need it", ColumnKind.COUNT, counts.needing),
        array_column("students to check", ColumnKind.COUNT, counts.to_check),
        *(array_column(word, ColumnKind.COUNT, counts.by_level[:, n]) for n, word in enumerate(LEVEL_WORDS)),
    ]
    if grouping.fit:
        columns.append(array_column("calls expected right", ColumnKind.SHARE, grouping.fit.expected_right))
    return Table(columns, counts.most_needed_first)


def profile_groups_table(handout: Handout) -> Table:
    grouping, students = handout.analysis.grouping, handout.students
    found, labels, sizes = np.unique(
        grouping.groups.labels[students], return_inverse=True, return_counts=True
    )
    means = means_by_label(labels, grouping.scores.capability[students], len(found))
    needing = column_sums_by_label(labels, is_needed(grouping.levels[students]), len(found)).astype(np.int32)
    doubtful = column_sums_by_label(labels, grouping.check[students], len(found)) * 2 >= sizes[:, None]
    levels = commonest_levels(labels, grouping.levels[students], len(found))

    def in_words(header: str, words: Callable[[int], str]) -> Column:
        return Column(header, ColumnKind.TEXT, lambda rows: list(map(words, found[rows].tolist())))

    columns = [
        in_words("group", grouping.groups.name),
        array_column("students", ColumnKind.COUNT, sizes),
        array_column("share of students", ColumnKind.SHARE, sizes / len(students)),
        in_words("description", grouping.describe),
        skills_column("check", grouping.skills, doubtful.__getitem__),
    ]
    if grouping.cutpoints:
        columns.append(in_words("bands", lambda n: "" if n == UNTESTED else grouping.describe_scores(n)))
    for k, skill in enumerate(grouping.skills):
        columns.append(array_column(f"{skill} score", ColumnKind.SHARE, means[:, k]))
        columns.append(array_column(f"{skill} level", ColumnKind.LEVEL, levels[:, k]))
        columns.append(array_column(f"{skill} needed by", ColumnKind.COUNT, needing[:, k]))
    return Table(columns, np.argsort(found == UNTESTED, kind="stable"))


def teaching_groups_table(handout: Handout) -> Table:
    assert handout.analysis.teaching is not None
    by_group = handout.memberships.taken_by(handout.students).by_group()
    groups, memberships = (
        [handout.analysis.teaching.groups[number] for number in by_group],
        list(by_group.values()),
    )

    for apart in students_in_no_group(handout):
        groups.append(apart)
        memberships.append(
            Memberships(apart.members, np.full(len(apart.members), -1), apart.moved, apart.spare)
        )
    # The counts in a title are of the whole group, of which this file may hold a part.
    titles = [
        group.title if len(taken.student) == len(group.members) else f"In the whole group: {group.title}"
        for group, taken in zip(groups, memberships, strict=True)
    ]

    def names_column(header: str, members: list[Ints]) -> Column:
        return Column(header, ColumnKind.TEXT, lambda rows: [names(members[row]) for row in rows.tolist()])

    def names(students: Ints) -> str:
        more = [f"and {len(students) - MOST_NAMES:,} more"] * (len(students) > MOST_NAMES)
        return SKILL_SEPARATOR.join([*map(handout.roster.name, students[:MOST_NAMES].tolist()), *more])

    columns = [
        text_column("teaching group", [group.name for group in groups]),
        array_column("students", ColumnKind.COUNT, np.array([len(taken.student) for taken in memberships])),
        text_column("needs", titles),
        names_column("members", [taken.student for taken in memberships]),
        names_column(MOVED, [taken.student[taken.moved] for taken in memberships]),
        names_column(SPARE, [taken.student[taken.spare] for taken in memberships]),
    ]
    if any(group.class_name for group in groups):
        columns.insert(0, text_column("class", [group.class_name for group in groups]))
    return Table(columns, np.arange(len(groups)))


def students_in_no_group(handout: Handout) -> Iterator[TeachingGroup]:
    """Class by class, so that a teacher's rows account for all of their students."""
    names, class_of = handout.roster.classes(teaching_column(handout.analysis))
    unplaced = handout.students[~np.isin(handout.students, handout.memberships.student)]
    for place, rows in places_by_label(class_of[unplaced]).items():
        nobody = np.zeros(len(rows), bool)
        title = "Not tested, or no clear need"
        yield TeachingGroup(None, names[place], "In no group", title, unplaced[rows], nobody, nobody)

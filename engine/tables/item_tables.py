"""The exported tables of items, of the answers given, and of subgroups."""

import numpy as np

from engine.common.arrays import ratio
from engine.tables.breakdown import Audience, break_down, mastery, mean_scores, subgroups_of
from engine.tables.filters import subgroup_roster
from engine.tables.groups_table import distinct_headers, skills_column
from engine.tables.handout import Handout
from engine.tables.hidden_names import HiddenRoster, with_columns
from engine.tables.items import ItemReport, choices_of, item_report, withheld_items
from engine.tables.small_groups import WITHHELD_NOTE
from engine.tables.table import ColumnKind, Table, array_column, text_column

MARK_WORDS = np.array(["", "above", "below"], object)  # for the marks 0, 1 and -1


def audience_of(handout: Handout) -> Audience:
    split = (handout.class_column,) if handout.class_name and handout.class_column else ()
    roster = subgroup_roster(handout.analysis.project, handout.names_hidden)
    if isinstance(roster, HiddenRoster):
        roster = with_columns(roster, handout.analysis.results.roster, (*handout.by, *split))
    return Audience(roster, np.sort(handout.students), handout.names_hidden, (*handout.filtered_by, *split))


def report_on_items(handout: Handout) -> ItemReport:
    analysis = handout.analysis
    return item_report(
        analysis.results, analysis.project.q, analysis.grouping, audience_of(handout), handout.progress
    )


def items_table(handout: Handout) -> Table:
    report, results, grouping = report_on_items(handout), handout.analysis.results, handout.analysis.grouping
    items = np.arange(len(results.items))
    columns = [
        text_column("item", results.items),
        skills_column("skills", grouping.skills, grouping.scores.q.__getitem__),
        array_column("students", ColumnKind.COUNT, report.statistics.scored),
        array_column("score", ColumnKind.SHARE, report.scores),
        array_column("discrimination", ColumnKind.SIGNED, report.discrimination),
        array_column("blank", ColumnKind.SHARE, report.blank),
        array_column("test reliability", ColumnKind.SIGNED, np.full(len(items), report.reliability)),
        text_column("note", [report.remark(item) for item in items.tolist()]),
    ]
    return Table(columns, items)


def answers_table(handout: Handout) -> Table:
    results, audience = handout.analysis.results, audience_of(handout)
    items, answers, figures = list[str](), list[str](), [np.zeros((3, 0))]
    for item in np.flatnonzero(~withheld_items(results, audience)).tolist():
        if choices := choices_of(results, item, audience):
            counts = choices.count(audience.students)
            given = np.flatnonzero(counts)
            items += [results.items[item]] * len(given)
            answers += [choices.name(answer) for answer in given.tolist()]
            figures.append(np.array([counts, ratio(counts, counts.sum()), choices.credit])[:, given])
    students, shares, credit = np.hstack(figures)
    columns = [
        text_column("item", items),
        text_column("answer", answers),
        array_column("students", ColumnKind.COUNT, students.astype(np.int64)),
        array_column("share of students", ColumnKind.SHARE, shares),
        array_column("score", ColumnKind.SHARE, credit),
    ]
    return Table(columns, np.arange(len(items)))


def breakdown_table(handout: Handout) -> Table:
    grouping, subgroups = handout.analysis.grouping, subgroups_of(audience_of(handout), handout.by)
    scores, mastered = (break_down(subgroups, measure(grouping)) for measure in (mean_scores, mastery))
    subgroup, skill = np.divmod(np.arange(scores.counts.size), len(grouping.skills))
    columns = [
        text_column("skill", grouping.skills * len(subgroups)),
        array_column("students", ColumnKind.COUNT, subgroups.sizes[subgroup]),
        array_column("with evidence", ColumnKind.COUNT, scores.counts.ravel()),
    ]
    for header, found in (("score", scores), ("mastered", mastered)):
        columns += [
            array_column(header, ColumnKind.SHARE, found.means.ravel()),
            array_column(f"{header} gap", ColumnKind.SIGNED, found.gaps.ravel()),
            text_column(f"{header} beyond chance", MARK_WORDS[found.marks.ravel()].tolist()),
        ]
    if handout.names_hidden:
        withheld = (scores.withheld | mastered.withheld).ravel().tolist()
        columns.append(text_column("note", [WITHHELD_NOTE * each for each in withheld]))
    headers = distinct_headers(subgroups.by, [column.header for column in columns])
    values = np.array(subgroups.values, object)[subgroup].T.tolist()
    return Table([*map(text_column, headers, values), *columns], np.arange(len(skill)))

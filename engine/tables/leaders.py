"""What the summary for leaders says. It is passed around, so it names no child and shows no small group."""

from dataclasses import dataclass, replace

import numpy as np

from engine.common.arrays import Floats
from engine.common.progress import Progress, silent
from engine.common.words import counted, listed
from engine.tables.breakdown import Audience, Breakdown, break_down, mastery, mean_scores, subgroups_of
from engine.tables.filters import comparable_columns
from engine.tables.handout import Handout
from engine.tables.hidden_names import PERSONAL_HEADER, shown_title
from engine.tables.item_tables import audience_of
from engine.tables.items import has_items, item_report
from engine.tables.points import percents
from engine.tables.report import PageWording, facts
from engine.tables.small_groups import SMALLEST_SHOWN

MOST_FLAG_VALUES = 8
NAMED_SKILLS = 3
HARDEST_ITEMS = 6
WHY_WITHHELD = (
    f"To protect children’s privacy, a group of under {SMALLEST_SHOWN} is not shown, "
    "and nor are figures from which its own could be worked out (·)."
)


@dataclass(frozen=True, eq=False)
class Comparison:
    title: str
    mastered: Breakdown
    rows: list[int]  # the subgroups that are large enough to name
    school: str  # that they are all in, if any

    def name(self, row: int) -> str:
        return self.mastered.subgroups.title(row).removesuffix(f", {self.school}")


@dataclass(frozen=True, eq=False)
class LeadersSummary:
    title: str
    facts: str
    test: tuple[str, str]
    findings: list[str]
    mastered: Floats  # (skills,), NaN where withheld
    scores: Floats
    ranking: list[int]  # the skills that can be shown, the least mastered first
    comparisons: list[Comparison]
    hardest: list[tuple[str, str, str, str]]  # an item, its skills, its score, and a shared wrong answer

    @property
    def withholds(self) -> bool:
        return any(
            each.mastered.withheld.any() or len(each.rows) < len(each.mastered.subgroups)
            for each in self.comparisons
        )


def leaders_summary(handout: Handout, wording: PageWording, progress: Progress = silent) -> LeadersSummary:
    """For one school, `handout` is one of the parts by school."""
    grouping, audience = handout.analysis.grouping, audience_of(handout)
    school = audience.roster.school_column
    picked_by = (*audience.picked_by, *[school] * bool(handout.part_name)) if school else audience.picked_by
    audience = replace(audience, names_hidden=True, picked_by=picked_by)
    everyone = subgroups_of(audience, ())
    mastered, scores = (break_down(everyone, measure(grouping)).overall for measure in (mastery, mean_scores))
    ranking = [skill for skill in np.argsort(mastered, kind="stable").tolist() if mastered[skill] >= 0]

    comparisons = []
    for column in compared_columns(handout, audience) if ranking else ():
        subgroups = subgroups_of(audience, [column])
        rows = np.flatnonzero(subgroups.sizes >= SMALLEST_SHOWN).tolist()
        if len(subgroups) > 1:
            comparisons.append(
                Comparison(
                    f"By {column}",
                    break_down(subgroups, mastery(grouping), progress),
                    rows,
                    handout.part_name,
                )
            )
    return LeadersSummary(
        title=handout.part_name or "Summary for leaders",
        facts=facts(handout, counted(len(grouping.skills), "skill")),
        test=wording.test_called(shown_title(handout.analysis.project, names_hidden=True)),
        findings=findings(wording, mastered, ranking),
        mastered=mastered,
        scores=scores,
        ranking=ranking,
        comparisons=comparisons,
        hardest=hardest_items(handout, wording, audience, progress),
    )


def compared_columns(handout: Handout, audience: Audience) -> list[str]:
    """Schools or, within one school, classes, and then the roster's flags."""
    roster = audience.roster
    schools = np.unique(roster.classes(roster.school_column)[1][audience.students])
    first = roster.school_column if len(schools) > 1 else handout.class_column
    others = handout.by or [
        header
        for header in comparable_columns(roster)
        if header not in (roster.school_column, roster.class_column)
        and not PERSONAL_HEADER.search(header)
        and len(roster.classes(header)[0]) <= MOST_FLAG_VALUES
    ]
    return list(dict.fromkeys(header for header in (first, *others) if header and header in roster.columns))


def findings(wording: PageWording, mastered: Floats, ranking: list[int]) -> list[str]:
    if not ranking:
        return [f"Fewer than {SMALLEST_SHOWN} students would be behind these figures, so none are shown."]

    def named(skills: list[int]) -> str:
        return listed([f"{wording.labels.short[skill]} ({percents(mastered)[skill]}%)" for skill in skills])

    count = min(NAMED_SKILLS, len(ranking) // 2)
    if not count:
        return [f"Students who have mastered it: {named(ranking)}."]
    return [
        f"The fewest students have mastered {named(ranking[:count])}.",
        f"The most have mastered {named(ranking[: -count - 1 : -1])}.",
    ]


def hardest_items(
    handout: Handout, wording: PageWording, audience: Audience, progress: Progress
) -> list[tuple[str, str, str, str]]:
    analysis, q = handout.analysis, handout.analysis.grouping.scores.q
    if not has_items(analysis.project):
        return []
    report = item_report(analysis.results, analysis.project.q, analysis.grouping, audience, progress)
    shown = np.flatnonzero(q.any(axis=1) & (report.scores >= 0))
    return [
        (
            analysis.results.items[item],
            listed([wording.labels.short[skill] for skill in np.flatnonzero(q[item])], 3),
            f"{percents(report.scores)[item]}%",
            report.remark(item),
        )
        for item in shown[np.argsort(report.scores[shown], kind="stable")][:HARDEST_ITEMS].tolist()
    ]

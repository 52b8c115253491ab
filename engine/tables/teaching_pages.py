"""Teaching groups class by class, each with its untested students, in portions that fit a screen."""

from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter

import numpy as np

from engine.common.arrays import Bools, Ints
from engine.model.teaching import TeachingGroup
from engine.pipeline.analysis import Analysis
from engine.tables.filters import as_mask
from engine.tables.hidden_names import (
    hidden_roster,
    hidden_teaching,
    with_columns,
)

MOST_ON_A_PAGE = 18


@dataclass(frozen=True, eq=False)
class Page:
    title: str
    groups: tuple[TeachingGroup, ...]  # the untested students come as a group with no key


def class_pages(analysis: Analysis, hide_names: bool, among: Ints | None = None) -> list[Page]:
    teaching, plan, roster = analysis.teaching, analysis.project.assessment.teaching, analysis.results.roster
    if teaching is None or plan is None:
        return []
    if hide_names:
        roster = with_columns(hidden_roster(analysis.project), roster, {plan.by or ""} & set(roster.columns))
        teaching = hidden_teaching(analysis, roster) or teaching
    names, class_of = roster.classes(plan.by)
    by_class: dict[str, list[TeachingGroup]] = {name: [] for name in names}
    for name, in_class in groupby(teaching.groups, attrgetter("class_name")):
        by_class[name] += in_class
    for place in np.unique(class_of[teaching.untested]):
        absent = teaching.untested[class_of[teaching.untested] == place]
        unmarked = np.zeros(len(absent), bool)
        apart = TeachingGroup(
            None, names[place], "Not tested", "No answers to judge by", absent, unmarked, unmarked
        )
        by_class[names[place]].append(apart)

    if among is not None and len(among) < len(roster):
        is_in = as_mask(among, len(roster))
        by_class = {
            names[place]: [part_of(group, is_in) for group in by_class[names[place]]]
            for place in np.unique(class_of[among])
        }

    pages = []
    for name, groups in by_class.items():
        for start in range(0, len(groups), MOST_ON_A_PAGE):
            portion = groups[start : start + MOST_ON_A_PAGE]
            title = name
            if len(groups) > MOST_ON_A_PAGE:
                title = f"{title or 'Groups'} {start + 1}–{start + len(portion)}"
            pages.append(Page(title, tuple(portion)))
    return pages


def part_of(group: TeachingGroup, is_in: Bools) -> TeachingGroup:
    """Its title goes on counting all of its members, and says so."""
    kept = is_in[group.members]
    if kept.all():
        return group
    title = f"In the whole group of {len(kept):,}: {group.title}"
    return replace(
        group, title=title, members=group.members[kept], moved=group.moved[kept], spare=group.spare[kept]
    )

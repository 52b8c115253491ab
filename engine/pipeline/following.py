"""Keeps the Q-matrix and its edits through a change of results."""

from collections.abc import Sequence
from itertools import compress

from engine.common.names import folded, match_names
from engine.model.project import Project
from engine.model.qmatrix import QMatrix, SkillMap
from engine.model.results import Results
from engine.qmatrix.matching import (
    fits,
    is_same_test,
    match_items,
    matched_ticks,
    rematched,
    settle,
    with_skill_map,
)


def with_results(project: Project, results: Results, tags: Sequence[SkillMap], is_new_test: bool) -> Project:
    """New results keep the edited Q-matrix if it fits, else take the chosen map, else their own `tags`."""
    aside = project.assessment.set_aside
    if project.q is None and aside and aside.q and results.items == aside.q.items:
        project = project.with_assessment(aside)
    q, chosen, own = project.q, project.assessment.skill_map, next(iter(tags), None)
    skill_map = chosen
    if chosen and chosen.tags_label:
        own = next((other for other in tags if other.tags_label == chosen.tags_label), own)
        if own:
            q, skill_map = (q if say_the_same(chosen, own) else None), own
        chosen = None

    if q and (kept := carried_over(q, results.items, skill_map)):
        reminders = []
        if is_new_test and project.results and not (own and skill_map is own):
            reminders.append(
                f"The Q-matrix was kept from {project.results.source}. "
                f"If {results.source} is another test, choose its own."
            )
        return settle(project, results, kept, skill_map, *reminders)

    bare = project.edited(results=results, q=None, skill_map=chosen)
    for candidate in (chosen, own):
        if candidate and fits(results.items, candidate):
            return with_skill_map(bare, candidate)
    bare = bare.edited(set_aside=project.assessment if project.q and not is_new_test else aside)
    # Choices that came from an earlier test wait for this one's Q-matrix.
    return bare.with_q(None) if project.q else bare


def say_the_same(one: SkillMap, other: SkillMap) -> bool:
    """Whether two maps give the same skills to the items that they share."""

    def needs(skill_map: SkillMap) -> dict[str, set[str]]:
        skills = [folded(skill) for skill in skill_map.skills]
        rows = zip(skill_map.items, skill_map.ticks.tolist(), strict=True)
        return {item: set(compress(skills, row)) for item, row in rows}

    ours, theirs = needs(one), needs(other)
    return all(ours[item] == theirs[match] for item, match in match_names(one.items, other.items).items())


def carried_over(q: QMatrix, items: tuple[str, ...], skill_map: SkillMap | None) -> QMatrix | None:
    """The edited Q-matrix on new items, or None if they are another test's."""
    if items == q.items:
        return q
    before = match_names(items, q.items)
    if not is_same_test(len(before), len(items), len(q.items)):
        return None
    left_out = frozenset(item for item, old in before.items() if old in q.left_out)
    matches = {item: q.matches[old] for item, old in before.items() if old in q.matches}
    carried = QMatrix(items, q.skills, matched_ticks(items, q.items, q.ticks, before), left_out, matches)
    if skill_map is None:
        return carried
    added = {item: match for item, match in match_items(items, skill_map).items() if item not in before}
    return rematched(carried, skill_map, matches | added)

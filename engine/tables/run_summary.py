"""A run's settings, notes and headline figures as plain data. It names no student."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from itertools import compress
from typing import Any

from engine import __version__
from engine.common.progress import silent
from engine.methods.contradictions import check_links
from engine.model.estimate import Fit
from engine.model.skill_graph import graph_of
from engine.pipeline.analysis import Analysis
from engine.qmatrix.checks import Finding
from engine.qmatrix.prerequisites import links_of
from engine.qmatrix.reach import check_reach
from engine.tables.theory import findings_of


def summarise(
    analysis: Analysis, q_findings: Sequence[Finding], with_suggestions: bool = False
) -> dict[str, Any]:
    project, results, grouping = analysis.project, analysis.results, analysis.grouping
    summary: dict[str, Any] = {
        "version": __version__,
        "results": results.source,
        "method": analysis.method_title,
        "settings": asdict(project.settings)
        | {"teaching": project.assessment.teaching and asdict(project.assessment.teaching)},
        "students": len(results.roster),
        "not tested": int((~grouping.scores.tested).sum()),
        "items": len(results.items),
        "skills": grouping.skills,
        "groups": len(grouping.groups),
        "notes": analysis.notes,
        "checks": [finding.message for finding in (*q_findings, *check_reach(grouping, results))],
    }
    if grouping.cutpoints is not None:
        summary["cutpoints"] = dict(grouping.cutpoints)
    if grouping.pass_marks:
        summary["pass marks"] = dict(zip(grouping.skills, grouping.pass_marks, strict=True))
    if grouping.model_name or grouping.fit:
        learnt = summarise_fit(grouping.fit, results.items, grouping.skills) if grouping.fit else {}
        summary["refinement"] = {"model": grouping.model_name, **learnt}
    if links := links_of(project):
        summary["prerequisites"] = graph_of(links)
        summary["contradicted"] = [
            [each.skill, each.first] for each in check_links(grouping.scores) if each.is_contradicted
        ]
    if grouping.named:
        summary["expected profiles"] = list(map(asdict, findings_of(grouping).outcomes))
    if with_suggestions:
        summary["suggestions"] = suggested_skills(analysis)
    return summary


def summarise_fit(fit: Fit, items: tuple[str, ...], skills: tuple[str, ...]) -> dict[str, Any]:
    def by_name(names: tuple[str, ...], values: list[float]) -> dict[str, float]:
        return {
            name: round(value, 3) for name, value in zip(names, values, strict=True) if not math.isnan(value)
        }

    return {
        "expected right": by_name(skills, fit.expected_right.tolist()),
        "too few items": list(compress(skills, fit.too_few_items)),
        "slip": by_name(items, fit.slip.tolist()),
        "guess": by_name(items, fit.guess.tolist()),
    }


def suggested_skills(analysis: Analysis) -> dict[str, list[str]]:
    """Each doubted item's skills after the suggested change, the strongest evidence first."""
    from engine.methods.refinement.suggestions import suggest

    scores = analysis.estimate.scores
    return {
        analysis.results.items[suggestion.item]: [scores.skills[skill] for skill in suggestion.skills]
        for suggestion in suggest(scores, silent, analysis.estimate)
    }

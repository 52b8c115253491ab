"""How the groups were made, in words, for the workbook and the report. It names no student."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from statistics import mode

from engine import __version__
from engine.common.words import counted
from engine.methods.subspace import WITHIN
from engine.methods.subspace.wording import percent
from engine.model.grouping import SKILL_SEPARATOR, Grouping
from engine.model.settings import TeachingPlan
from engine.model.skill import skill_graph
from engine.qmatrix.reach import check_reach
from engine.tables.handout import Handout, teaching_column
from engine.tables.hidden_names import (
    shown_notes,
)
from engine.tables.level_basis import model_words
from engine.tables.table import Column, ColumnKind, Table


def day_words(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def today() -> str:
    return day_words(date.today())


def pass_mark_words(grouping: Grouping) -> str:
    """As in "70%", or "70%, except Area 60%". Empty for levels that an earlier release gave."""
    marks = dict(zip(grouping.skills, grouping.pass_marks, strict=False))
    if not marks:
        return ""
    usual = mode(marks.values())
    others = [f"{skill} {percent(mark)}" for skill, mark in marks.items() if mark != usual]
    return percent(usual) + f", except {SKILL_SEPARATOR.join(others)}" * bool(others)


def with_pass_mark(table: Table, grouping: Grouping) -> Table:
    """For a table that stands alone, with no sheet of settings."""
    words = pass_mark_words(grouping)
    column = Column("pass mark", ColumnKind.TEXT, lambda rows: [words] * len(rows))
    is_wanted = words and all(other.header.casefold() != column.header for other in table.columns)
    return Table([*table.columns, column], table.rows) if is_wanted else table


def method_and_settings(handout: Handout) -> Iterator[tuple[str, str]]:
    analysis = handout.analysis
    project, grouping = analysis.project, analysis.grouping
    yield "Results", handout.title if handout.names_hidden else analysis.results.source
    used = counted(int(grouping.scores.q.any(axis=1).sum()), "item")
    yield "Estimated from", f"{counted(int(grouping.scores.tested.sum()), 'student')} and {used}"
    # Tags in the results make a map that is called after their file.
    if project.assessment.skill_map and not handout.names_hidden:
        yield "Q-matrix", project.assessment.skill_map.source
    if project.q and project.q.left_out:
        yield "Items left out", SKILL_SEPARATOR.join(i for i in project.q.items if i in project.q.left_out)
    yield "Method", analysis.method_title
    if model := model_words(analysis.estimate, project.settings.model):
        yield "Model", model
    if grouping.pass_marks:
        yield "Pass mark", pass_mark_words(grouping)
    if project.settings.method == "subspace":
        subspace = project.settings.subspace
        yield "Least valley depth", f"{subspace.depth * 100:g}% of students"
        yield "Least gap between peaks", f"{subspace.width * 100:g}%"
        yield "Histogram bin width", f"{subspace.bin_width * 100:g}%"
        yield "Clustering within bands", WITHIN[subspace.within]
    for skill, needs in skill_graph(project.skills).items():
        yield f"Needed first: {skill}", SKILL_SEPARATOR.join(needs)
    for profile in project.expected:
        yield f"Expected profile: {profile.name}", SKILL_SEPARATOR.join(profile.skills) or "No skill"
    if project.assessment.focus:
        yield "Focus skills", SKILL_SEPARATOR.join(project.assessment.focus)
    if project.assessment.teaching:
        yield (
            "Teaching groups",
            plan_words(replace(project.assessment.teaching, by=teaching_column(analysis))),
        )
    if handout.names_hidden:
        yield "Names", "Hidden"
    yield "Made", f"{today()}, with Skill Profiler {__version__}"


def cutpoints_and_notes(handout: Handout) -> Iterator[tuple[str, str]]:
    analysis = handout.analysis
    project = analysis.project
    if project.settings.method == "subspace":
        by_hand = project.settings.subspace.by_hand
        for skill, cuts in {**by_hand, **(analysis.estimate.cutpoints or {})}.items():
            places = ", ".join(f"{round(cut * 100, 1):g}%" for cut in cuts) or "Not cut"
            yield f"Cutpoints: {skill}", places + " (set by hand)" * (skill in by_hand)
    for finding in check_reach(analysis.estimate, analysis.results):
        yield finding.label, finding.message
    for note in notes_of(handout):
        yield "Note", note


def notes_of(handout: Handout) -> Iterator[str]:
    """What became of each file's rows and columns, then all that was assumed."""
    analysis = handout.analysis
    titles = {source.id: source.table.title for source in analysis.project.assessment.sources}
    for number, account in enumerate(analysis.results.accounts, start=1):
        title = f"File {number}" if handout.names_hidden else titles.get(account.source_id, "The file")
        unread = "" if handout.names_hidden else SKILL_SEPARATOR.join(account.sheets)
        yield (
            f"{title} has {account.sum_of_rows}; and {account.sum_of_columns}."
            + f" Sheets not read: {unread}." * bool(unread)
        )
    yield from shown_notes(analysis, handout.names_hidden)


def plan_words(plan: TeachingPlan) -> str:
    shape = {
        "count": counted(plan.number, "group"),
        "size": f"Groups of at most {plan.number:,}",
        "skill": "One group for each skill",
    }[plan.kind]
    where = f"within each {plan.by}" if plan.by else "across all students"
    return f"{shape} {where}, on {SKILL_SEPARATOR.join(plan.skills) or 'all skills'}"

"""The one way to an assessment's results and Q-matrix, for the window and the command line."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.common.arrays import same_values
from engine.common.errors import InputError
from engine.common.progress import Progress, portion, silent
from engine.common.words import listed
from engine.history.matching import earlier_ids
from engine.model.assessment import Assessment
from engine.model.project import Project
from engine.model.qmatrix import QMatrix, SkillMap
from engine.model.results import Results, Unmatched
from engine.model.source import Source
from engine.pipeline.answering import answered, known_answer, lasting_answers, with_precedents
from engine.pipeline.assessments import (
    check_cells,
    settled_in,
    with_details_so_far,
    with_empty_assessment,
    with_newer_classes,
)
from engine.pipeline.following import with_results
from engine.pipeline.inputs import Inputs
from engine.pipeline.remap_hand_edits import remapped
from engine.qmatrix.matching import fits, match_items, with_matches, with_skill_map
from engine.reading.ambiguous import AmbiguousLayout
from engine.reading.results.absentees import with_rosters
from engine.reading.results.marks import Marks
from engine.reading.results.read_source import read_marks
from engine.reading.results.redetect import choices_in, items_in, source_from_results
from engine.reading.results.roster_file import gives_classes
from engine.reading.results.stacking import as_results, stacked
from engine.reading.results.typed_cells import corrected
from engine.reading.skill_maps.in_results import tag_candidates

LATE_SHARE = 0.25  # of the first file's rows, which another class would pass


def inputs_of(project: Project, progress: Progress = silent) -> Inputs:
    assessment = project.assessment
    sources = assessment.sources
    if assessment.results and not sources:
        sources = (source_from_results(assessment.results, progress),)
    return Inputs(sources, assessment.rosters, assessment.corrections)


def build(inputs: Inputs, project: Project, progress: Progress = silent) -> Project:
    """The project with its chosen assessment built from `inputs`. Raises AmbiguousLayout to ask the user."""
    if project.shows_standing and not inputs.is_later_test:
        raise InputError("The current standing has no results of its own. Choose a test first.")
    tried: set[tuple[str, str, int]] = set()
    while True:
        try:
            return build_each_sitting(inputs, project, progress)
        except AmbiguousLayout as question:
            answer, source = known_answer(question, inputs, project), inputs.sources[question.source]
            attempt = str(question), answer, source.id + inputs.sittings.get(source.id, 0)
            if not answer or attempt in tried:
                raise
            tried.add(attempt)
            inputs = answered(inputs, question, answer, project)


def build_each_sitting(inputs: Inputs, project: Project, progress: Progress) -> Project:
    """Mostly there is one. Each table that the user has called a later test goes to a further assessment."""
    sitting_of = [inputs.sittings.get(source.id, 0) for source in inputs.sources]
    sittings, before = sorted(set(sitting_of)), project.assessment
    for turn, sitting in enumerate(sittings):
        places = [place for place, its in enumerate(sitting_of) if its == sitting]
        own = replace(inputs, sources=tuple(inputs.sources[place] for place in places))
        step = portion(progress, turn / len(sittings), (turn + 1) / len(sittings))
        try:
            if turn:
                project = add_assessment(later_inputs(own, before), project, step)
            elif inputs.is_later_test:
                project = add_assessment(own, project, step)
            elif len(sittings) == 1:
                project = build_chosen(own, project, step)
            elif own.sources != before.sources:
                project = settled_in(build_chosen(own, project, step))
        except AmbiguousLayout as question:
            raise question.about(places[question.source]) from None
    return project


def later_inputs(inputs: Inputs, before: Assessment) -> Inputs:
    """A map that was opened together with the files serves each test that it fits."""
    skill_map = inputs.new_map or (None if before.results else before.skill_map)
    skill_map = skill_map if skill_map and fits(items_in(inputs.sources[0]), skill_map) else None
    return Inputs(inputs.sources, inputs.rosters, new_map=skill_map, paths=inputs.paths)


def build_chosen(inputs: Inputs, project: Project, progress: Progress) -> Project:
    before = project.assessment
    added = tuple(roster for roster in inputs.rosters if roster not in before.rosters)
    marks = marks_of(inputs, before, portion(progress, 0, 0.85))
    marks, unmatched = joined_to_rosters(marks, inputs.rosters, added, project)
    edited = remapped(replace(before, corrections=inputs.corrections), marks, inputs.sources)
    marks, as_read = corrected(marks, edited.corrections)
    name = listed(list(dict.fromkeys(source.table.source for source in inputs.sources)), 2)
    results = as_results(marks, name, portion(progress, 0.9, 1))
    results = replace(results, corrected=as_read, unmatched=unmatched)

    results = with_details_so_far(project.with_assessment(replace(edited, sources=inputs.sources)), results)
    check_cells(project.edited(results=results))

    project = project.with_assessment(edited)
    if inputs.new_map:
        project = with_skill_map(project.edited(results=results, q=None), inputs.new_map, inputs.matches)
    else:
        is_new_test = before.results is not None and not shares_a_file(inputs.sources, before.sources)
        project = with_results(project, results, tag_candidates(inputs.sources), is_new_test)
        project = project if inputs.matches is None else with_matches(project, inputs.matches)
    last = inputs.sources[-1]
    remembered = lasting_answers(inputs.sources)
    paths = {source.path.absolute() for source in (*inputs.sources, *added) if source.path} | inputs.paths
    return replace(
        project, rosters=(*project.rosters, *added), input_paths=project.input_paths | paths
    ).edited(
        name=lasting_name(before, inputs.sources),
        results=sharing_scores(project.results, before.results),
        sources=inputs.sources,
        rosters=inputs.rosters,
        corrections=edited.corrections,
        reading=replace(choices_in(last.layout), answers=remembered) if last.detected else before.reading,
    )


def lasting_name(before: Assessment, sources: Sequence[Source]) -> str:
    """A test that is called after its one file keeps that name when a few late students join it."""
    if before.name or not before.results or len(before.sources) != 1 or len(sources) < 2:
        return before.name
    first, *added = sources
    are_few = LATE_SHARE * first.table.height > sum(source.table.height for source in added)
    return before.title if first.id == before.sources[0].id and are_few else ""


def joined_to_rosters(
    as_filed: Marks, rosters: Sequence[Source], added: Sequence[Source], project: Project
) -> tuple[Marks, Unmatched]:
    """A student whom the rosters do not know may be there under the id that the user matched them with."""
    marks, unmatched = with_rosters(as_filed, rosters, added)
    ids, earlier = as_filed.roster.ids, earlier_ids(project)
    taken = set(ids) if earlier else set()
    aliases = {who: old for who in unmatched.not_in_roster if (old := earlier.get(who)) and old not in taken}
    if aliases:
        renamed = replace(as_filed.roster, ids=tuple(aliases.get(who, who) for who in ids))
        marks, unmatched = with_rosters(replace(as_filed, roster=renamed), rosters, added)
        marks = replace(marks, roster=replace(marks.roster, ids=(*ids, *marks.roster.ids[len(ids) :])))
    return replace(
        marks, roster=with_newer_classes(marks.roster, as_filed.roster, rosters, project)
    ), unmatched


def add_assessment(inputs: Inputs, project: Project, progress: Progress = silent) -> Project:
    """The project with one more assessment, which is chosen. It has the project's rosters and settings."""
    project = with_empty_assessment(project)
    rosters = tuple(dict.fromkeys((*project.rosters, *inputs.rosters)))
    return settled_in(build_chosen(replace(inputs, rosters=rosters), project, progress))


def shares_a_file(sources: tuple[Source, ...], before: tuple[Source, ...]) -> bool:
    """A file is the same under another layout, encoding or sheet, and another file of its name is not."""
    return any(
        new.detected is None or any(old.id == new.id or old.sheets == new.sheets for old in before)
        for new in sources
    )


def marks_of(inputs: Inputs, before: Assessment, progress: Progress) -> Marks:
    parts, count, skill_map = [], len(inputs.sources), inputs.new_map or before.skill_map
    matches = inputs.matches
    if matches is None and skill_map and before.q and not inputs.new_map:
        matches = _matched_by_hand(before.q, skill_map)
    for number, source in enumerate(inputs.sources):
        try:
            step = portion(progress, 0.9 * number / count, 0.9 * (number + 1) / count)
            sheets = sheets_accounted_for(source, inputs)
            parts.append(
                read_marks(with_precedents(source, inputs, before), skill_map, sheets, step, matches)
            )
        except AmbiguousLayout as question:
            raise question.about(number) from None
    if count == 1:
        return parts[0]
    return stacked(inputs.sources, parts, any(map(gives_classes, inputs.rosters)), portion(progress, 0.9, 1))


def _matched_by_hand(q: QMatrix, skill_map: SkillMap) -> Mapping[str, str] | None:
    return None if q.matches == match_items(q.items, skill_map) else q.matches


def sheets_accounted_for(source: Source, inputs: Inputs) -> list[str]:
    """The first source from a file accounts for those of its sheets that are not read."""
    siblings = [other for other in inputs.sources if other.sheets == source.sheets]
    sheets = [other.table for other in siblings] if source is siblings[0] else source.sheets
    return [sheet.sheet for sheet in sheets]


def sharing_scores(results: Results | None, before: Results | None) -> Results | None:
    """Scores that come out as they were stay the same arrays, so all that was found from them holds."""
    if not (results and before and results.items == before.items):
        return results
    if not (same_values(results.maxima, before.maxima) and same_values(results.shares, before.shares)):
        return results
    old, new = before.roster, results.roster
    roster = old if (old.ids, list(old.columns.items())) == (new.ids, list(new.columns.items())) else new
    return replace(results, shares=before.shares, maxima=before.maxima, roster=roster)

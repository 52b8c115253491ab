"""The one way to an assessment's results and Q-matrix, for the window and the command line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from engine.common.arrays import same_values
from engine.common.progress import Progress, portion, silent
from engine.common.words import listed
from engine.model.assessment import Correction
from engine.model.project import Project
from engine.model.qmatrix import SkillMap
from engine.model.results import Note, Results
from engine.model.source import Source
from engine.pipeline.assessments import check_cells, settled_in, with_details_so_far, with_empty_assessment
from engine.pipeline.following import with_results
from engine.pipeline.remap_hand_edits import remapped
from engine.qmatrix.matching import with_skill_map
from engine.reading.ambiguous import AmbiguousLayout
from engine.reading.results.absentees import with_rosters
from engine.reading.results.marks import Marks
from engine.reading.results.read_source import read_marks
from engine.reading.results.redetect import choices_in, guided, source_from_results, with_sheet
from engine.reading.results.roster_file import gives_classes
from engine.reading.results.stacking import as_results, stacked
from engine.reading.results.typed_cells import corrected
from engine.reading.skill_maps.in_results import tag_candidates


@dataclass(frozen=True, eq=False)
class Inputs:
    """What to build from. Every correction is a change to these."""

    sources: tuple[Source, ...]
    rosters: tuple[Source, ...] = ()
    corrections: tuple[Correction, ...] = ()
    new_map: SkillMap | None = None  # to start the Q-matrix afresh from; with none, it is kept
    matches: Mapping[str, str] | None = None  # the user's own, where the map's names do not serve
    paths: frozenset[Path] = frozenset()  # of that map
    is_later_test: bool = False  # they make a further assessment, and leave the chosen one as it is

    def with_map(
        self, skill_map: SkillMap, progress: Progress, matches: Mapping[str, str] | None = None
    ) -> "Inputs":
        """A map can say which columns are items, unless it calls them by other names."""
        sources = self.sources if matches else tuple(guided(one, skill_map, progress) for one in self.sources)
        return replace(self, sources=sources, new_map=skill_map, matches=matches)


def inputs_of(project: Project, progress: Progress = silent) -> Inputs:
    assessment = project.assessment
    sources = assessment.sources
    if assessment.results and not sources:
        sources = (source_from_results(assessment.results, progress),)
    return Inputs(sources, assessment.rosters, assessment.corrections)


def build(inputs: Inputs, project: Project, progress: Progress = silent) -> Project:
    """The project with its chosen assessment built from `inputs`. Raises AmbiguousLayout to ask the user."""
    if inputs.is_later_test:
        return add_assessment(inputs, project, progress)
    before = project.assessment
    added = tuple(roster for roster in inputs.rosters if roster not in before.rosters)
    marks = marks_of(inputs, inputs.new_map or before.skill_map, portion(progress, 0, 0.85))
    marks, unmatched = with_rosters(marks, inputs.rosters, added)
    edited = remapped(replace(before, corrections=inputs.corrections), marks, inputs.sources)
    marks, as_read = corrected(marks, edited.corrections)
    name = listed(list(dict.fromkeys(source.table.source for source in inputs.sources)), 2)
    results = as_results(marks, name, portion(progress, 0.9, 1))
    warnings = dict.fromkeys(Note(text, True) for source in inputs.sources for text in source.layout.warnings)
    results = replace(results, notes=(*warnings, *results.notes), corrected=as_read, unmatched=unmatched)

    results = with_details_so_far(project.with_assessment(replace(edited, sources=inputs.sources)), results)
    check_cells(project.edited(results=results))

    project = project.with_assessment(edited)
    if inputs.new_map:
        project = with_skill_map(project.edited(results=results, q=None), inputs.new_map, inputs.matches)
    else:
        is_new_test = before.results is not None and not shares_a_file(inputs.sources, before.sources)
        project = with_results(project, results, tag_candidates(inputs.sources), is_new_test)
    last = inputs.sources[-1]
    paths = {source.path.absolute() for source in (*inputs.sources, *added) if source.path} | inputs.paths
    return replace(
        project, rosters=(*project.rosters, *added), input_paths=project.input_paths | paths
    ).edited(
        results=sharing_scores(project.results, before.results),
        sources=inputs.sources,
        rosters=inputs.rosters,
        corrections=edited.corrections,
        reading=choices_in(last.layout) if last.detected else before.reading,
    )


def add_assessment(inputs: Inputs, project: Project, progress: Progress = silent) -> Project:
    """The project with one more assessment, which is chosen. It has the project's rosters and settings."""
    project = with_empty_assessment(project).edited(rosters=project.rosters)
    rosters = tuple(dict.fromkeys((*project.rosters, *inputs.rosters)))
    return settled_in(build(replace(inputs, rosters=rosters, is_later_test=False), project, progress))


def as_later_test(sources: Sequence[Source], progress: Progress = silent) -> Inputs:
    """Tables that were taken for more of the chosen test, read afresh without its key, maxima or map."""
    afresh = tuple(with_sheet(source.table, source, None, progress) for source in sources)
    return Inputs(afresh, is_later_test=True)


def shares_a_file(sources: tuple[Source, ...], before: tuple[Source, ...]) -> bool:
    """A file is the same under another layout, encoding or sheet, and another file of its name is not."""
    return any(
        new.detected is None or any(old.id == new.id or old.sheets == new.sheets for old in before)
        for new in sources
    )


def marks_of(inputs: Inputs, skill_map: SkillMap | None, progress: Progress) -> Marks:
    parts, count = [], len(inputs.sources)
    for number, source in enumerate(inputs.sources):
        try:
            step = portion(progress, 0.9 * number / count, 0.9 * (number + 1) / count)
            parts.append(read_marks(source, skill_map, step))
        except AmbiguousLayout as question:
            question.source = number
            raise
    if count == 1:
        return parts[0]
    return stacked(inputs.sources, parts, any(map(gives_classes, inputs.rosters)), portion(progress, 0.9, 1))


def sharing_scores(results: Results | None, before: Results | None) -> Results | None:
    """Scores that come out as they were stay the same arrays, so all that was found from them holds."""
    if not (results and before and results.items == before.items):
        return results
    if not (same_values(results.maxima, before.maxima) and same_values(results.shares, before.shares)):
        return results
    old, new = before.roster, results.roster
    roster = old if (old.ids, list(old.columns.items())) == (new.ids, list(new.columns.items())) else new
    return replace(results, shares=before.shares, maxima=before.maxima, roster=roster)

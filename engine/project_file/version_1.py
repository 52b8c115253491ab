"""Opens format 1, which held one assessment with its scores but not their tables, and no fitted model."""

from dataclasses import replace

import numpy as np

from engine.common.arrays import Ints
from engine.common.limits import check_size
from engine.methods.catalogue import METHODS
from engine.methods.levels import needs_checking
from engine.methods.profile_groups import focus_on, one_member_each, rank_groups
from engine.methods.subspace import WITHIN
from engine.model.estimate import Fit
from engine.model.grouping import UNTESTED, Grouping
from engine.model.layout import Meaning
from engine.model.levels import Level
from engine.model.project import Project
from engine.model.qmatrix import QMatrix, SkillMap
from engine.model.results import Note, Results
from engine.model.roster import Roster
from engine.model.scores import Scores
from engine.model.settings import (
    GroupKey,
    HandEdits,
    ReadingChoices,
    Settings,
    SubspaceSettings,
    TeachingPlan,
)
from engine.model.teaching import Allocation
from engine.pipeline.analysis import Analysis, analyse, score_project
from engine.project_file.archive import Reader
from engine.project_file.record import Record, as_texts, require
from engine.project_file.validity import PLAN_KINDS, check, is_between


def read_version_1(reader: Reader, contents: Record, file_name: str) -> tuple[Project, tuple[Analysis, ...]]:
    results = q = skill_map = None
    if contents.has("results"):
        results = read_results(reader, contents.record("results"), file_name)
        check(results)
        if contents.has("q_matrix"):
            q = read_q(reader, contents.record("q_matrix"), results.items, file_name)
    if contents.has("skill_map"):
        skill_map = read_skill_map(reader, contents.record("skill_map"))
        # The results' own tags were known only by bearing their name.
        if results and skill_map.source.rpartition(" in ")[2] == results.source.rpartition(" in ")[2]:
            skill_map = replace(skill_map, tags_label=skill_map.source.partition(" in ")[0])
    project = read_choices(contents.record("choices"), Project.of(results=results, q=q, skill_map=skill_map))

    records = contents.records("analyses")
    if not records:
        return project, ()
    require(project.can_run and len(records) <= len(METHODS), "its results do not match its data")
    scores = score_project(project, lambda _share, _step: reader.report())
    return project, tuple(
        read_analysis(reader, f"analysis-{n}", record, project, scores) for n, record in enumerate(records)
    )


def read_results(reader: Reader, record: Record, file_name: str) -> Results:
    ids, items = as_texts(reader.json("students/ids"), "the students' ids"), record.texts("items")
    require(ids, "it has no students")
    check_size(file_name, students=len(ids), items=len(items))
    columns = {}
    for number, header in enumerate(record.texts("roster_columns")):
        name = f"students/column-{number}"
        columns[header] = as_texts(reader.json(name), name)
        require(len(columns[header]) == len(ids), f"{name} does not have a cell for each student")
    return Results(
        source=record.text("source"),
        roster=Roster(ids, columns),
        items=items,
        shares=reader.numbers("results/shares", (len(ids), len(items)), float),
        maxima=reader.numbers("results/maxima", (len(items),), float),
        maxima_stated=reader.numbers("results/maxima-stated", (len(items),), bool),
        notes=tuple(
            Note(text.replace("Warning: ", ""), "Warning: " in text, (text.replace("Warning: ", ""),))
            for text in record.texts("notes")
        ),
    )


def read_q(reader: Reader, record: Record, items: tuple[str, ...], file_name: str) -> QMatrix:
    skills = record.texts("skills")
    check_size(file_name, skills=len(skills))
    return QMatrix(
        items=items,
        skills=skills,
        ticks=reader.numbers("q-matrix/ticks", (len(items), len(skills)), bool),
        left_out=frozenset(record.texts("left_out")),
        matches=record.text_by_name("matches"),
        notes=record.texts("notes"),
    )


def read_skill_map(reader: Reader, record: Record) -> SkillMap:
    items, skills, maxima = record.texts("items"), record.texts("skills"), record.record("maxima")
    return SkillMap(
        source=record.text("source"),
        items=items,
        skills=skills,
        ticks=reader.numbers("skill-map/ticks", (len(items), len(skills)), bool),
        items_named=record.flag("items_named"),
        maxima={item: maxima.number(item) for item in maxima.fields},
        keys=record.text_by_name("keys"),
        notes=record.texts("notes"),
    )


def read_choices(record: Record, data: Project) -> Project:
    """`data` with the record's choices. It keeps the same arrays, which is what makes a result current."""
    subspace = SubspaceSettings(
        depth=record.number("depth", high=1),
        width=record.number("width", high=1),
        bin_width=record.number("bin_width", low=1e-4, high=1),
        within=record.choice("within", WITHIN),
        by_hand=record.cutpoints("cutpoints_by_hand"),
    )

    def group_key(text: str) -> GroupKey:
        """Both a class and a skill may have a slash in its name."""
        skills = [skill for skill in (data.q.skills if data.q else ()) if text.endswith(f"/{skill}")]
        label = max(skills, key=len, default=text.rpartition("/")[2])
        return GroupKey(text.removesuffix(f"/{label}"), label)

    moves = record.record("moves")
    project = data.edited(
        settings=Settings(record.choice("method", METHODS), record.flag("refine"), subspace),
        focus=record.texts("focus"),
        teaching=read_plan(record.record("teaching")) if record.has("teaching") else None,
        hand_edits=HandEdits(
            {student: tuple(map(group_key, moves.texts(student))) for student in moves.fields},
            {group_key(key): name for key, name in record.text_by_name("group_names").items()},
        ),
        reading=read_reading(record.record("reading")) if record.has("reading") else ReadingChoices(),
    )
    return project.with_q(data.q) if data.q else project


def read_reading(record: Record) -> ReadingChoices:
    codes, maxima = record.record("codes"), record.record("maxima")
    return ReadingChoices(
        blanks_wrong=record.flag("blanks_wrong") if record.has("blanks_wrong") else None,
        codes={text: codes.choice(text, [meaning.value for meaning in Meaning]) for text in codes.fields},
        maxima={item: maxima.number(item) for item in maxima.fields},
    )


def read_plan(record: Record) -> TeachingPlan:
    return TeachingPlan(
        kind=record.choice("kind", PLAN_KINDS),
        number=record.count("number", least=1),
        by=record.text("by") if record.has("by") else None,
        skills=record.texts("skills"),
    )


def read_analysis(reader: Reader, folder: str, record: Record, data: Project, scores: Scores) -> Analysis:
    project = read_choices(record.record("choices"), data)
    estimate = read_estimate(reader, folder, record.record("estimate"), scores)
    reader.report()
    stored = Analysis(
        project, estimate, focus_on(estimate, project.assessment.focus), is_migrated=True, is_handed_out=True
    )
    if project.assessment.teaching is None:
        return stored
    allocation = read_allocation(reader, folder, record.record("allocation"), len(scores.tested))
    # With the estimate and the allocation supplied, this only applies the hand edits.
    return analyse(project, earlier=[replace(stored, allocation=allocation)])


def read_estimate(reader: Reader, folder: str, record: Record, scores: Scores) -> Grouping:
    students, skills = scores.capability.shape
    labels = counts(reader, f"{folder}/groups", "i4", (students,), range(UNTESTED, students))
    require(((labels != UNTESTED) == scores.tested).all(), "its groups do not match its answers")
    probabilities = start_centres = None
    if record.flag("has_probabilities"):
        probabilities = reader.numbers(f"{folder}/probabilities", (students, skills), float)
    if record.flag("has_start_centres"):
        start_centres = reader.numbers(f"{folder}/start-centres", (int(labels.max()) + 1, skills), float)
    levels = counts(reader, f"{folder}/levels", "i1", (students, skills), range(len(Level)))
    groups = rank_groups(labels, levels, scores, np.ones(skills, bool))
    estimate = Grouping(
        scores=scores,
        groups=groups,
        levels=levels,
        check=needs_checking(levels, probabilities),
        notes=record.texts("notes"),
        probabilities=probabilities,
        start_centres=None if start_centres is None else start_centres[labels[one_member_each(groups)]],
        cutpoints=record.cutpoints("cutpoints") if record.has("cutpoints") else None,
        fit=read_fit(reader, folder, scores) if record.has("fit") else None,
    )
    check(estimate)
    return estimate


def read_fit(reader: Reader, folder: str, scores: Scores) -> Fit:
    items, skills = scores.q.shape
    return Fit(
        slip=reader.numbers(f"{folder}/slip", (items,), float),
        guess=reader.numbers(f"{folder}/guess", (items,), float),
        expected_right=reader.numbers(f"{folder}/expected-right", (skills,), float),
        too_few_items=reader.numbers(f"{folder}/too-few-items", (skills,), bool),
    )


def read_allocation(reader: Reader, folder: str, record: Record, students: int) -> Allocation:
    classes, labels = record.texts("classes"), record.texts("labels")
    require(len(classes) == len(labels), "its teaching groups do not each have a class")
    sizes = counts(reader, f"{folder}/teaching-sizes", "i4", (len(labels),), range(students + 1))
    members = counts(reader, f"{folder}/teaching-members", "i4", (int(sizes.sum()),), range(students))
    return Allocation(classes, labels, sizes.astype(np.intp), members.astype(np.intp))


def counts(reader: Reader, name: str, kind: str, shape: tuple[int, ...], allowed: range) -> Ints:
    values = reader.numbers(name, shape, kind)
    require(
        is_between(values, allowed.start, allowed.stop - 1), f"{name} holds a number that is out of range"
    )
    return values

"""Results in a project file: all that was estimated or allocated. What is only counted is counted again."""

from dataclasses import replace

import numpy as np

from engine.methods.profile_groups import build_grouping, focus_on
from engine.model.grouping import UNTESTED, Grouping
from engine.model.levels import Level
from engine.model.partition import Fit, Partition
from engine.model.project import Project
from engine.model.scores import Scores
from engine.model.teaching import Allocation
from engine.pipeline.analysis import Analysis, analyse
from engine.project_file.archive import Reader, Writer
from engine.project_file.choices import read_choices, write_choices, write_cutpoints
from engine.project_file.record import Record, require


def write_analysis(writer: Writer, folder: str, analysis: Analysis, project: Project) -> dict[str, object]:
    made_for, allocation = analysis.project, analysis.allocation
    if project.results is None or analysis.results.roster is not project.results.roster:
        # The classes may have changed since, so only the estimate still holds.
        made_for, allocation = made_for.edited(teaching=None), None
    return {
        "choices": write_choices(made_for),
        "estimate": write_estimate(writer, folder, analysis.estimate),
        "allocation": allocation and write_allocation(writer, folder, allocation),
    }


def read_analysis(reader: Reader, folder: str, record: Record, data: Project, scores: Scores) -> Analysis:
    project = read_choices(record.record("choices"), data)
    estimate = read_estimate(reader, folder, record.record("estimate"), scores)
    reader.report()
    stored = Analysis(project, estimate, focus_on(estimate, project.assessment.focus))
    if project.assessment.teaching is None:
        return stored
    allocation = read_allocation(reader, folder, record.record("allocation"), len(scores.tested))
    # With the estimate and the allocation supplied, this only applies the hand edits.
    return analyse(project, earlier=[replace(stored, allocation=allocation)])


def write_estimate(writer: Writer, folder: str, estimate: Grouping) -> dict[str, object]:
    writer.array(f"{folder}/groups", estimate.groups.labels, "i4")
    writer.array(f"{folder}/levels", estimate.levels, "i1")
    if estimate.probabilities is not None:
        writer.floats(f"{folder}/probabilities", estimate.probabilities)
    if estimate.start_centres is not None:
        writer.floats(f"{folder}/start-centres", estimate.start_centres)
    return {
        "notes": estimate.notes,
        "has_probabilities": estimate.probabilities is not None,
        "has_start_centres": estimate.start_centres is not None,
        "cutpoints": None if estimate.cutpoints is None else write_cutpoints(estimate.cutpoints),
        "fit": estimate.fit and write_fit(writer, folder, estimate.fit),
    }


def read_estimate(reader: Reader, folder: str, record: Record, scores: Scores) -> Grouping:
    students, skills = scores.capability.shape
    labels = reader.counts(f"{folder}/groups", "i4", (students,), range(UNTESTED, students))
    require(((labels != UNTESTED) == scores.tested).all(), "its groups do not match its answers")
    probabilities = start_centres = None
    if record.flag("has_probabilities"):
        probabilities = reader.floats(f"{folder}/probabilities", students, skills)
    if record.flag("has_start_centres"):
        start_centres = reader.floats(f"{folder}/start-centres", int(labels.max()) + 1, skills)[labels]
    partition = Partition(
        labels=labels,
        calls=reader.counts(f"{folder}/levels", "i1", (students, skills), range(len(Level))),
        notes=record.texts("notes"),
        probabilities=probabilities,
        start_centres=start_centres,
        cutpoints=record.cutpoints("cutpoints") if record.has("cutpoints") else None,
        set_by_hand=np.ones(skills, bool),  # the levels were settled before they were saved, and stand
        fit=read_fit(reader, folder, record.record("fit"), scores) if record.has("fit") else None,
    )
    return build_grouping(partition, scores)


def write_fit(writer: Writer, folder: str, fit: Fit) -> dict[str, object]:
    writer.floats(f"{folder}/slip", fit.slip)
    writer.floats(f"{folder}/guess", fit.guess)
    writer.floats(f"{folder}/expected-right", fit.expected_right)
    writer.array(f"{folder}/too-few-items", fit.too_few_items, "u1")
    return {"moved": int(fit.moved)}


def read_fit(reader: Reader, folder: str, record: Record, scores: Scores) -> Fit:
    items, skills = scores.q.shape
    return Fit(
        slip=reader.floats(f"{folder}/slip", items),
        guess=reader.floats(f"{folder}/guess", items),
        expected_right=reader.floats(f"{folder}/expected-right", skills),
        too_few_items=reader.flags(f"{folder}/too-few-items", skills),
        moved=record.count("moved"),
    )


def write_allocation(writer: Writer, folder: str, allocation: Allocation) -> dict[str, object]:
    writer.array(f"{folder}/teaching-sizes", allocation.sizes, "i4")
    writer.array(f"{folder}/teaching-members", allocation.members, "i4")
    return {"classes": allocation.classes, "labels": allocation.labels}


def read_allocation(reader: Reader, folder: str, record: Record, students: int) -> Allocation:
    classes, labels = record.texts("classes"), record.texts("labels")
    require(len(classes) == len(labels), "its teaching groups do not each have a class")
    sizes = reader.counts(f"{folder}/teaching-sizes", "i4", (len(labels),), range(students + 1))
    members = reader.counts(f"{folder}/teaching-members", "i4", (int(sizes.sum()),), range(students))
    return Allocation(classes, labels, sizes.astype(np.intp), members.astype(np.intp))

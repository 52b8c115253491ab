"""A small school with names, classes, teaching groups and hand edits, to export and save."""

import numpy as np

from engine.export.csv_file import write_table
from engine.model.settings import HandEdits, TeachingPlan
from engine.pipeline.analysis import analyse
from engine.tables.groups_table import groups_table
from engine.tables.handout import hand_out
from engine.teaching.groups import move_students, rename_group
from tests.samples import ROOT, project_of

# Saved by release 1.0.0. Never make it again, nor the table beside it: they stand for users' files.
VERSION_1 = ROOT / "tests" / "fixtures" / "version-1.skillprofile"
FIRST = ("Zoë", "Amir", "Bianca", "Chidi", "Dmitri", "Elif", "Farah", "Gustavo", "Hana", "Ingrid", "Jamal")
LAST = ("Okafor", "Nguyen", "O'Brien", "Kowalski", "Haddad", "Lindqvist", "Fernández")
SKILLS = ("Fractions", "Place value", "Ratio", "Area")
TEACHERS = ("Mrs Patel", "Mr Adeyemi")


def school(students=24, skills=SKILLS, class_size=12, items_each=4, seed=0):
    """The last student was absent."""
    rng = np.random.default_rng(seed)
    q = np.repeat(np.eye(len(skills), dtype=bool), items_each, axis=0)
    has = rng.normal(size=(students, 1)) + rng.normal(size=(students, len(skills))) > -0.3
    shares = (rng.random((students, len(q))) < np.where(has @ q.T, 0.87, 0.17)).astype(float)
    shares[-1] = np.nan
    everyone = range(students)
    return project_of(
        shares,
        q,
        skills,
        ids=[f"00{n + 701}" for n in everyone],
        Name=[f"{FIRST[n % len(FIRST)]} {LAST[n % len(LAST)]}" for n in everyone],
        Class=[f"7{chr(ord('A') + n // class_size % 26)}" for n in everyone],
        Teacher=[TEACHERS[n // class_size % 2] for n in everyone],
    )


def taught(project, by="Class", number=3):
    """With the first member of the first group moved to the second, which is called "Red table"."""
    project = project.edited(teaching=TeachingPlan("count", number, by))
    planned = analyse(project)
    first, second = planned.teaching.groups[:2]
    moving, roster = [int(first.members[0])], project.results.roster
    edits = move_students(HandEdits(), planned.teaching, roster, moving, first.key, second.key)
    project = project.edited(hand_edits=rename_group(edits, second.key, "Red table"))
    return analyse(project, earlier=[planned])


def write_groups_csv(path, analysis):
    write_table(path, groups_table(hand_out(analysis)))

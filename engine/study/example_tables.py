"""An example's roster, blueprint and answers, as the tables that a school would have."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress, product
from statistics import NormalDist
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from engine.common.arrays import Bools, Floats
from engine.common.progress import Progress, portion
from engine.model.project import Project
from engine.model.qmatrix import SkillMap
from engine.model.settings import TeachingPlan
from engine.model.source import Source
from engine.pipeline.analysis import analyse
from engine.pipeline.assessments import with_empty_assessment
from engine.pipeline.build import Inputs, build
from engine.reading.formats.sheet import table_from_rows
from engine.reading.results.roster_file import roster_layout
from engine.reading.results.sheets import sources_from_sheets
from engine.reading.skill_maps.open_map import maps_in_rows
from engine.study.gradual_items import GradualItems
from engine.study.q_designs import random_q
from engine.study.simulation import LARGEST_GUESS, LARGEST_SLIP, SIMULATED_NOTE, dina_chances
from engine.study.sittings import Cohort, Sitting

Paper = tuple[list[str], list[str], NDArray[np.str_]]  # the key, the points, and (students, items) cells

GIVEN_NAMES = (
    "Ada Ali Amara Ben Chen Dev Elif Emma Femi Hana Ines Ivan Jack Kofi Lena Luis Maya Mei Noah Omar "
    "Priya Rosa Sam Sofia Tariq Theo Uma Wei Yara Zoe"
)
TREES = "Alder Aspen Beech Birch Cedar Elm Hazel Holly Juniper Larch Linden Maple Oak Pine Rowan Willow"
FLAGS = {"English learner": 0.18, "Support plan": 0.12}  # and the share of students with each
LETTERS = "ABCD"
TEMPTING = 0.6, 0.25, 0.15  # how an item's wrong answers are shared out
WRITTEN_SHARE, WRITTEN_POINTS = 0.34, (2, 2, 3, 4)
# The parts of a strength's variance: general ability, the skill's own, and the teaching of it in the class.
VARIANCES = 0.6, 0.33, 0.07
EASE_AT_THE_MARK = 0.75  # the log odds at which a student just reaches the usual pass mark


Gains = Mapping[str, Floats]  # for a skill: what reteaching has added to each student's strength


def year_of_tests(cohort: Cohort, sittings: Sequence[Sitting], progress: Progress) -> Project:
    """The first is chosen."""
    project, gains = Project(), dict[str, Floats]()
    for number, sitting in enumerate(sittings):
        if sitting.reteaching:
            project = project.edited(teaching=TeachingPlan("count", 5, "Class"))
            teaching = analyse(project).teaching
            for group in teaching.groups if teaching else ():
                gain = gains.setdefault(group.first_lesson, np.zeros(cohort.students))
                gain[group.members] += sitting.reteaching
        step = portion(progress, number / len(sittings), (number + 1) / len(sittings))
        project = with_sitting(
            with_empty_assessment(project).edited(teaching=None), cohort, sitting, step, gains
        )
    return project.choosing(project.assessments[0].id)


def with_sitting(
    project: Project, cohort: Cohort, sitting: Sitting, progress: Progress, gains: Gains
) -> Project:
    """The project with its chosen assessment built from the sitting's tables."""
    rng, skills = np.random.default_rng(sitting.seed), tuple(sitting.skills)
    q = rng.permutation(random_q(rng, sitting.items, len(skills), sitting.single_share))
    sit = paper_with_letters if sitting.gradual else right_or_wrong
    key, points, answers = sit(rng, strengths(cohort, sitting, gains), q)
    answers[rng.random(answers.shape) < sitting.blanks] = ""
    answers[list(sitting.absent)] = ""

    items = [f"Q{number + 1}" for number in range(len(q))]
    blueprint = [["Item", "Skills", "Points"]]
    blueprint += [
        [item, "; ".join(compress(skills, ticks)), worth]
        for item, ticks, worth in zip(items, q, points, strict=True)
    ]
    skill_map = in_order(maps_in_rows("Blueprint (simulated)", blueprint, items)[0], skills)
    rows = [["Student ID", *items], *[["Key", *key], ["Max points", *points]] * any(key)]
    rows += [[student, *given] for student, given in zip(student_ids(cohort), answers.tolist(), strict=True)]
    table = table_from_rows(iter(rows), f"{sitting.name} (simulated)")
    [source] = sources_from_sheets([table], None, skill_map, portion(progress, 0, 0.5))
    source = replace(source, layout=replace(source.layout, notes=(SIMULATED_NOTE, *source.layout.notes)))
    rosters = project.rosters or (roster(cohort),) if cohort.named else ()
    project = project.edited(name=table.source, date=sitting.date)
    return build(Inputs((source,), rosters, new_map=skill_map), project, portion(progress, 0.5, 1))


def in_order(skill_map: SkillMap, skills: tuple[str, ...]) -> SkillMap:
    """The order of teaching, and not that of the paper."""
    columns = [skill_map.skills.index(skill) for skill in skills]
    return replace(skill_map, skills=skills, ticks=skill_map.ticks[:, columns])


def student_ids(cohort: Cohort) -> list[str]:
    return [f"SIM{number + 1:03}" for number in range(cohort.students)]


def roster(cohort: Cohort) -> Source:
    rng = np.random.default_rng([cohort.seed, 1])
    names = rng.permutation([" ".join(name) for name in product(GIVEN_NAMES.split(), TREES.split())])
    columns = {"Student ID": student_ids(cohort), "Name": names[: cohort.students].tolist()}
    if cohort.classes:
        columns["Class"] = np.repeat(list(cohort.classes), list(cohort.classes.values())).tolist()
        for flag, share in FLAGS.items():
            columns[flag] = np.where(rng.random(cohort.students) < share, "Yes", "No").tolist()
    rows = [tuple(columns), *zip(*columns.values(), strict=True)]
    table = table_from_rows(iter(rows), "Roster (simulated)")
    return Source(table, roster_layout(table))


def strengths(cohort: Cohort, sitting: Sitting, gains: Gains) -> Floats:
    """(students, skills): above 0 where the student has the skill. Each keeps their place at any sitting."""
    sizes = list(cohort.classes.values()) or [cohort.students]
    general = np.random.default_rng(cohort.seed).normal(size=cohort.students)
    columns = []
    for skill, share in sitting.skills.items():
        rng = np.random.default_rng([cohort.seed, crc32(skill.encode())])
        parts = general, rng.normal(size=cohort.students), np.repeat(rng.normal(size=len(sizes)), sizes)
        columns.append(
            np.sqrt(VARIANCES) @ np.array(parts) + NormalDist().inv_cdf(share) + gains.get(skill, 0)
        )
    return np.column_stack(columns)


def right_or_wrong(rng: np.random.Generator, strengths: Floats, q: Bools) -> Paper:
    slip, guess = rng.uniform(0, LARGEST_SLIP, len(q)), rng.uniform(0, LARGEST_GUESS, len(q))
    chances = dina_chances(strengths > 0, q, slip, guess)
    return [""] * len(q), ["1"] * len(q), np.where(rng.random(chances.shape) < chances, "1", "0")


def paper_with_letters(rng: np.random.Generator, strengths: Floats, q: Bools) -> Paper:
    """Multiple choice for a point, and then written questions for several."""
    is_written = np.arange(len(q)) >= len(q) * (1 - WRITTEN_SHARE)
    points = np.where(is_written, rng.choice(WRITTEN_POINTS, len(q)), 1)
    floors = np.where(is_written, 0, 0.2)
    chances = GradualItems.drawn(rng, np.full(len(q), EASE_AT_THE_MARK), floors).chances(strengths, q)
    earned = rng.binomial(points, chances)
    key, answers = [""] * len(q), earned.astype(str)
    for item in np.flatnonzero(~is_written):
        key[item], *wrong = rng.permutation(list(LETTERS)).tolist()
        answers[:, item] = np.where(earned[:, item], key[item], rng.choice(wrong, len(earned), p=TEMPTING))
    return key, points.astype(str).tolist(), answers

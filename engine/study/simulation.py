"""Simulated students, whose true skills are known."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from engine.common.arrays import Bools, Floats, Ints, label_rows, row_blocks
from engine.common.errors import InputError
from engine.common.limits import check_size
from engine.common.progress import Progress, silent
from engine.model.project import Project
from engine.model.qmatrix import QMatrix
from engine.model.results import Note, Results
from engine.model.roster import Roster
from engine.model.settings import PASS_MARK
from engine.study.gradual_items import GradualItems, true_scores
from engine.study.q_designs import random_q

MODELS = {"dina": "DINA", "nida": "NIDA", "gradual": "Gradual"}
PAPERS_CORRELATION, GRADUAL_CORRELATION = 0.25, 0.8
LARGEST_SLIP, LARGEST_GUESS = 0.30, 0.15
STEP = "Simulating students"
SIMULATED_NOTE = "These students and their answers are simulated. None of them is a real person."


@dataclass(frozen=True, eq=False)
class Design:
    students: int = 250  # before any profile is removed
    items: int = 24
    skills: int = 3
    single_share: float = 0.5  # of the items, those that need one skill
    balanced: bool = True
    q: Bools | None = None  # if given, it takes the place of the four settings above
    model: str = "dina"
    correlation: float | None = None  # between the normal variables behind any two skills; else the model's
    mastery: tuple[float, ...] | None = None  # the share of students with each skill; half if not given
    # One for each item (DINA) or skill (NIDA). Any that is not given, or is NaN, is drawn.
    slip: Floats | None = None
    guess: Floats | None = None
    # The gradual model has these in place of the three above. A student has a skill if they can be expected
    # to reach its pass mark.
    ease: float = 0.5  # a typical item's log odds for a middling student
    gradual_items: GradualItems | None = None  # if given, they take the place of `ease`
    own_marks: Floats | None = None  # (skills,): if given, they take the place of `pass_mark`
    pass_mark: float = PASS_MARK  # under any model, the one that a study judges by
    points: Floats | None = None  # (items,), under any model: one each if not given
    removed: tuple[str, ...] = ()  # students with these profiles are dropped: "011" lacks the first skill
    remove_at_random: bool = False  # drops from one to half of the profiles that occur
    blanks: float = 0.0  # the chance that an answer is unknown

    @property
    def shape(self) -> tuple[int, int]:
        """(items, skills)"""
        return (self.items, self.skills) if self.q is None else (self.q.shape[0], self.q.shape[1])

    @property
    def item_points(self) -> Floats:
        return np.ones(self.shape[0]) if self.points is None else self.points.astype(float)

    @property
    def skills_correlation(self) -> float:
        usual = GRADUAL_CORRELATION if self.model == "gradual" else PAPERS_CORRELATION
        return usual if self.correlation is None else self.correlation


@dataclass(frozen=True, eq=False)
class Simulated:
    shares: Floats  # (students, items): the share of the item's points, or NaN
    q: Bools  # (items, skills)
    profiles: Bools  # (students, skills): the truth
    points: Floats  # (items,)
    slip: Floats  # empty under the gradual model
    guess: Floats

    @property
    def labels(self) -> Ints:
        """(students,): equal for students with the same true profile."""
        return label_rows(self.profiles)

    def project(
        self,
        source: str = "Simulated students",
        skills: Sequence[str] = (),
        columns: Mapping[str, tuple[str, ...]] | None = None,
    ) -> Project:
        """The set as if it had been read from files, with `columns` as its roster."""
        students, count = self.shares.shape
        digits = len(str(students))
        roster = Roster(tuple(f"S{number + 1:0{digits}}" for number in range(students)), columns or {})
        items = tuple(f"Q{number + 1}" for number in range(count))
        names = tuple(skills) or tuple(f"Skill {number + 1}" for number in range(self.q.shape[1]))
        results = Results(
            source,
            roster,
            items,
            self.shares,
            self.points,
            np.ones(count, bool),
            (Note(SIMULATED_NOTE),),
        )
        return Project.of(results=results, q=QMatrix(items, names, self.q))


def simulate(design: Design, seed: int | Sequence[int], progress: Progress = silent) -> Simulated:
    """One seed gives the same students and answers whichever profiles are removed or answers blanked."""
    check_design(design)
    rng, removal_rng, blank_rng = np.random.default_rng(seed).spawn(3)
    q = design.q
    if q is None:
        q = random_q(rng, design.items, design.skills, design.single_share, design.balanced)
    answer = answer_gradually if design.model == "gradual" else answer_by_profile
    simulated = answer(rng, design, q, progress)
    for rows in row_blocks(*simulated.shares.shape):
        block = simulated.shares[rows]
        block[blank_rng.random(block.shape) < design.blanks] = np.nan
    if not (design.removed or design.remove_at_random):
        return simulated
    kept = kept_students(removal_rng, simulated.profiles, design)
    return replace(simulated, shares=simulated.shares[kept], profiles=simulated.profiles[kept])


def answer_by_profile(rng: np.random.Generator, design: Design, q: Bools, progress: Progress) -> Simulated:
    items, skills = q.shape
    shape = (items if design.model == "dina" else skills,)
    slip = given_or_drawn(design.slip, rng.uniform(0, LARGEST_SLIP, shape))
    guess = given_or_drawn(design.guess, rng.uniform(0, LARGEST_GUESS, shape))
    mastery = design.mastery or (0.5,) * skills
    profiles = draw_profiles(rng, design.students, mastery, design.skills_correlation)
    chances = dina_chances if design.model == "dina" else nida_chances
    shares = np.empty((design.students, items))
    for rows in row_blocks(design.students, items):
        progress(rows.start / design.students, STEP)
        chance = chances(profiles[rows], q, slip, guess)
        shares[rows] = rng.random(chance.shape) < chance
    return Simulated(shares, q, profiles, design.item_points, slip, guess)


def answer_gradually(rng: np.random.Generator, design: Design, q: Bools, progress: Progress) -> Simulated:
    items, skills = q.shape
    behaviour = design.gradual_items or GradualItems.drawn(rng, np.full(items, design.ease))
    points = design.item_points
    marks = design.pass_mark if design.own_marks is None else design.own_marks
    parts = np.maximum(np.rint(points if behaviour.parts is None else behaviour.parts), 1).astype(int)
    shares, profiles = np.empty((design.students, items)), np.empty((design.students, skills), bool)
    for rows in row_blocks(design.students, items):
        progress(rows.start / design.students, STEP)
        strengths = correlated_normals(rng, rows.stop - rows.start, skills, design.skills_correlation)
        chances = behaviour.chances(strengths, q)
        profiles[rows] = true_scores(chances, q, points) >= marks
        shares[rows] = rng.binomial(parts, chances) / parts
    return Simulated(shares, q, profiles, points, np.empty(0), np.empty(0))


def given_or_drawn(given: Floats | None, drawn: Floats) -> Floats:
    return drawn if given is None else np.where(np.isnan(given), drawn, given)


def draw_profiles(
    rng: np.random.Generator, students: int, mastery: Sequence[float], correlation: float
) -> Bools:
    """(students, skills): equally correlated normal variables, each cut to give its share of masters."""
    cuts = np.array([NormalDist().inv_cdf(1 - share) for share in mastery])
    profiles = np.empty((students, len(cuts)), bool)
    for rows in row_blocks(students, len(cuts)):
        profiles[rows] = correlated_normals(rng, rows.stop - rows.start, len(cuts), correlation) > cuts
    return profiles


def correlated_normals(rng: np.random.Generator, students: int, skills: int, correlation: float) -> Floats:
    draws = rng.normal(size=(students, skills + 1))
    return np.sqrt(correlation) * draws[:, :1] + np.sqrt(1 - correlation) * draws[:, 1:]


def dina_chances(profiles: Bools, q: Bools, slip: Floats, guess: Floats) -> Floats:
    """(students, items): 1 - slip with all of the item's skills, and guess without."""
    lacking = (~profiles).astype(np.float32) @ q.T.astype(np.float32)
    return np.where(lacking == 0, 1 - slip, guess)


def nida_chances(profiles: Bools, q: Bools, slip: Floats, guess: Floats) -> Floats:
    """(students, items): the product over the item's skills of 1 - slip with it, and guess without."""
    by_skill = np.where(profiles, 1 - slip, guess)
    return np.column_stack([by_skill[:, needed].prod(axis=1) for needed in q])


def kept_students(rng: np.random.Generator, profiles: Bools, design: Design) -> Bools:
    kept = np.ones(len(profiles), bool)
    for profile in design.removed:
        kept &= (profiles != [digit == "1" for digit in profile]).any(axis=1)
    if not kept.any():
        raise InputError("No simulated student is left once those profiles are removed.")
    labels = label_rows(profiles)
    present = np.unique(labels[kept])
    if design.remove_at_random and len(present) > 1:
        count = rng.integers(1, len(present) // 2, endpoint=True)
        kept &= ~np.isin(labels, rng.choice(present, count, replace=False))
    return kept


def check_design(design: Design) -> None:
    items, skills = design.shape
    for what, count in (("students", design.students), ("items", items), ("skills", skills)):
        if count < 1:
            raise InputError(f"The number of {what} is {count}; it must be at least 1.")
    check_size("The simulation", students=design.students, items=items, skills=skills)
    for what, share in (
        ("correlation", design.skills_correlation),
        ("share of one-skill items", design.single_share),
        ("share of blanks", design.blanks),
    ):
        if not 0 <= share <= 1:
            raise InputError(f"The {what} is {share:g}; it must be from 0 to 1.")
    if not 0 < design.pass_mark <= 1:
        raise InputError(f"The pass mark is {design.pass_mark:g}; it must be above 0 and at most 1.")
    if not -5 <= design.ease <= 5:
        raise InputError(f"The ease is {design.ease:g}; it must be from -5 to 5.")
    for profile in design.removed:
        if len(profile) != skills or set(profile) - {"0", "1"}:
            raise InputError(f'The profile "{profile}" must be a 0 or a 1 for each of the {skills} skills.')

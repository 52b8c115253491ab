"""The papers' simulation studies, by the names that the `study` command takes."""

from dataclasses import replace

from engine.common.arrays import Bools
from engine.model.settings import PASS_MARK, Settings, SubspaceSettings
from engine.study import oracle_baselines
from engine.study.q_designs import paper_q1, paper_q2
from engine.study.simulation import Design
from engine.study.studies import Case, Study
from engine.study.variants import VARIANTS, Variant


def chosen(*keys: str) -> tuple[Variant, ...]:
    return tuple(VARIANTS[key] for key in keys)


KMEANS_PAPER = chosen("refined", "published", "rescaled-kmeans", "random-kmeans", "linkage")
SUBSPACE_PAPER = chosen(
    "refined", "subspace-none", "subspace-profiles", "subspace-mixture", "mixture", "random-kmeans", "linkage"
)
MODELS_SIDE_BY_SIDE = chosen("refined", "gradual", "all-or-nothing", "own-score", "published")
REMOVED = ("001", "011", "101")
# Nugent, Dean and Ayers (2010), section 4.3: percent correct and ARI on one draw.
FIVE_PROFILE_FIGURES = {
    oracle_baselines.TRUE_CENTRES: (97.6, 0.946),
    oracle_baselines.RANDOM_CENTRES: (80.5, 0.679),
    oracle_baselines.LINKAGE: (93.5, 0.937),
}
Q_KINDS = {"One-skill items": 1.0, "Both kinds": 0.5, "Multi-skill items": 0.0}


def three_skills(name: str, q: Bools, items: str, removed: bool, with_figures: bool = False) -> Study:
    title = f"Test {name}, {'three profiles removed' if removed else 'all eight profiles'}"
    case = Case(
        title,
        Design(250, q=q, removed=REMOVED if removed else ()),
        KMEANS_PAPER + chosen("corners"),
        told=removed,
        paper=FIVE_PROFILE_FIGURES if with_figures else {},
    )
    blurb = f"250 students answer 24 items on 3 skills; {items}."
    return Study(
        title, blurb + " Students with three of the eight profiles are then dropped." * removed, (case,), 100
    )


def several_sizes(model: str, meaning: str, pass_mark: float = PASS_MARK) -> Study:
    cases = []
    for students, items, skills in ((30, 30, 3), (250, 30, 3), (500, 50, 5), (1000, 70, 7)):
        design = Design(students, items, skills, model=model, pass_mark=pass_mark)
        title = f"{students:,} students, {skills} skills"
        cases.append(Case(title, design, KMEANS_PAPER))
        cases.append(Case(f"{title}, some removed", replace(design, remove_at_random=True), KMEANS_PAPER))
    blurb = f"From one class to 1,000 students, with all profiles and with some removed. {meaning}"
    return Study(f"{model.upper()} at several sizes", blurb, tuple(cases), 20)


def subspace_designs(students: int, items: int, skills: int, repetitions: int) -> Study:
    cases = tuple(
        Case(
            f"{kind}, {'balanced' if balanced else 'unbalanced'}",
            Design(students, items, skills, single_share, balanced),
            SUBSPACE_PAPER,
        )
        for kind, single_share in Q_KINDS.items()
        for balanced in (True, False)
    )
    blurb = f"{students:,} students answer {items} items on {skills} skills, under six kinds of Q-matrix."
    return Study(f"Subspace clustering, {skills} skills", blurb, cases, repetitions)


def gradual_skills() -> Study:
    cases = tuple(
        Case(title, Design(students, 32, 8, single_share=1, model="gradual", ease=ease), MODELS_SIDE_BY_SIDE)
        for title, students, ease in (
            ("One class of 28", 28, 0.5),
            ("600 students, easy", 600, 1.5),
            ("600 students, hard", 600, -0.5),
        )
    )
    blurb = "8 skills that come by degrees, with 4 items each. This design is ours: go by the levels right."
    return Study("Skills that come by degrees", blurb, cases, 20)


def depth_and_width() -> Study:
    cases = tuple(
        Case(
            f"Depth {depth:g}, width {width:g}",
            Design(250, 30, 3, balanced=False),
            chosen("subspace-none", "subspace-mixture"),
            Settings(subspace=SubspaceSettings(depth, width)),
        )
        for depth in (0.2, 0.1, 0.05, 0.025)
        for width in (0.2, 0.1)
    )
    blurb = "The same 250 students and 30 items on 3 skills, cut under looser and looser thresholds."
    return Study("Subspace depth and width", blurb, cases, 20)


Q1 = "Q1", paper_q1(), "each item needs one skill"
Q2 = "Q2", paper_q2(), "half of the items need several"
PRESETS = {
    "q2-five-profiles": three_skills(*Q2, removed=True, with_figures=True),
    "q2-eight-profiles": three_skills(*Q2, removed=False),
    "q1-five-profiles": three_skills(*Q1, removed=True),
    "q1-eight-profiles": three_skills(*Q1, removed=False),
    "dina-sizes": several_sizes("dina", "Students slip and guess on whole items."),
    # Slips multiply here, so even a student with every skill often stays under the usual pass mark.
    "nida-sizes": several_sizes(
        "nida", "Students slip and guess on each skill within an item. The pass mark is 50%.", 0.5
    ),
    "gradual": gradual_skills(),
    "subspace-3-skills": subspace_designs(250, 30, 3, 20),
    "subspace-7-skills": subspace_designs(500, 70, 7, 10),
    "subspace-10-skills": subspace_designs(1500, 100, 10, 5),
    "depth-width": depth_and_width(),
}

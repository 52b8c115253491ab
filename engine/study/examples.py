"""The bundled examples. Their files are simulated on the spot from fixed seeds, and read like any others."""

import datetime
from dataclasses import dataclass

from engine.common.progress import Progress, silent
from engine.model.project import Project
from engine.study.sittings import Cohort, Sitting


@dataclass(frozen=True)
class Example(Cohort):
    title: str
    blurb: str
    sittings: tuple[Sitting, ...]  # in date order

    def project(self, progress: Progress = silent, tests: int = 1) -> Project:
        """With that many of its sittings."""
        # The welcome page lists the examples before NumPy is loaded.
        from engine.study.example_tables import year_of_tests

        return year_of_tests(self, self.sittings[:tests], progress)


FRACTIONS_QUIZ = Sitting(
    "Fractions quiz",
    datetime.date(2026, 10, 6),
    {
        "Equivalent fractions": 0.8,
        "Comparing fractions": 0.7,
        "Adding fractions": 0.55,
        "Mixed numbers": 0.45,
    },
    items=24,
    single_share=0.84,
    seed=1,
)
AUTUMN_BENCHMARK = Sitting(
    "Autumn benchmark",
    datetime.date(2026, 9, 22),
    {
        "Place value": 0.78,
        "Negative numbers": 0.62,
        "Fractions": 0.4,
        "Percentages": 0.5,
        "Ratio": 0.33,
        "Solving equations": 0.45,
        "Area and perimeter": 0.6,
        "Reading graphs": 0.72,
    },
    items=48,
    single_share=0.84,
    seed=2,
    gradual=True,
    absent=(40, 131),
)
RE_TEST = Sitting(
    "Re-test",
    datetime.date(2026, 10, 20),
    {"Negative numbers": 0.64, "Fractions": 0.42, "Ratio": 0.35},
    items=18,
    single_share=1,
    seed=6,
    gradual=True,
    absent=(7, 88, 152),
    reteaching=1.1,
)
WINTER_BENCHMARK = Sitting(
    "Winter benchmark",
    datetime.date(2027, 1, 19),
    {
        "Negative numbers": 0.74,
        "Fractions": 0.48,
        "Percentages": 0.63,
        "Ratio": 0.42,
        "Solving equations": 0.58,
        "Angles": 0.55,
        "Probability": 0.45,
    },
    items=42,
    single_share=0.84,
    seed=14,
    gradual=True,
    absent=(63,),
)
TUTOR_PRACTICE = Sitting(
    "Tutor practice",
    datetime.date(2026, 11, 3),
    {
        "Multiplication": 0.85,
        "Order of operations": 0.75,
        "Rounding": 0.8,
        "Unit conversion": 0.55,
        "Percent of a number": 0.6,
        "Proportion": 0.5,
        "Substitution": 0.7,
        "Evaluating functions": 0.55,
        "Solving equations": 0.5,
        "Finding patterns": 0.65,
        "Area": 0.6,
        "Pythagoras' theorem": 0.4,
        "Probability": 0.55,
    },
    items=135,
    single_share=0.7,
    seed=3,
    blanks=0.65,
)
EXAMPLES = (
    Example("One class", "26 students, a fractions quiz on 4 skills", (FRACTIONS_QUIZ,), students=26, seed=1),
    Example(
        "A year group",
        "180 students in 6 classes, 8 skills, then two later tests",
        (AUTUMN_BENCHMARK, RE_TEST, WINTER_BENCHMARK),
        students=180,
        seed=2,
        classes={"7A": 31, "7B": 30, "7C": 32, "7D": 29, "7E": 30, "7F": 28},
    ),
    Example(
        "An online tutor",
        "344 students, 13 skills, most questions never asked",
        (TUTOR_PRACTICE,),
        students=344,
        seed=3,
        named=False,
    ),
)

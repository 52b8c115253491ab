"""The bundled examples, simulated on the spot from fixed seeds."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.model.project import Project


@dataclass(frozen=True)
class Example:
    title: str
    blurb: str
    mastery: Mapping[str, float]  # each skill, and the share of students who have it
    students: int
    items: int
    single_share: float
    seed: int
    blanks: float = 0.0
    classes: Mapping[str, int] = field(default_factory=dict)  # each class, and its size
    absent: tuple[int, ...] = ()  # the rows of students with no answers

    def project(self) -> Project:
        # The welcome page lists the examples before NumPy is loaded.
        from engine.study.simulation import Design, simulate

        design = Design(
            students=self.students,
            items=self.items,
            skills=len(self.mastery),
            single_share=self.single_share,
            correlation=0.5,  # skills within one subject go together more than the papers' do
            mastery=tuple(self.mastery.values()),
            blanks=self.blanks,
        )
        simulated = simulate(design, self.seed)
        simulated.shares[list(self.absent)] = math.nan
        classes = tuple(name for name, size in self.classes.items() for _ in range(size))
        columns = {"class": classes} if classes else {}
        return simulated.project(f"{self.title} (simulated)", tuple(self.mastery), columns)


EXAMPLES = (
    Example(
        "One class",
        "26 students, a fractions quiz on 4 skills",
        {
            "Equivalent fractions": 0.8,
            "Comparing fractions": 0.7,
            "Adding fractions": 0.55,
            "Mixed numbers": 0.45,
        },
        students=26,
        items=24,
        single_share=0.84,
        seed=1,
    ),
    Example(
        "A year group",
        "180 students in 6 classes, a maths test on 8 skills",
        {
            "Place value": 0.88,
            "Negative numbers": 0.75,
            "Fractions": 0.5,
            "Percentages": 0.6,
            "Ratio": 0.45,
            "Solving equations": 0.55,
            "Area and perimeter": 0.72,
            "Reading graphs": 0.82,
        },
        students=180,
        items=48,
        single_share=0.84,
        seed=2,
        classes={"7A": 31, "7B": 30, "7C": 32, "7D": 29, "7E": 30, "7F": 28},
        absent=(40, 131),
    ),
    Example(
        "An online tutor",
        "344 students, 13 skills, most questions never asked",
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
        students=344,
        items=135,
        single_share=0.7,
        seed=3,
        blanks=0.65,
    ),
)

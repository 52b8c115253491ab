"""What one student's slip says, in words for the student and their family."""

from collections.abc import Iterator
from dataclasses import dataclass

from engine.model.grouping import SKILL_SEPARATOR, Grouping
from engine.model.levels import Level
from engine.model.settings import GRADUAL
from engine.tables.level_reasons import reason
from engine.tables.report import Line, PageWording
from engine.teaching.order import ready_to_learn

MOST_EXPLAINED = 3


@dataclass(frozen=True)
class Entry:
    heading: str  # empty where it continues the one above
    skills: str
    why: str = ""


@dataclass(frozen=True)
class Slip:
    name: str
    total: str
    entries: tuple[Entry, ...]


def slip_of(line: Line, wording: PageWording) -> Slip:
    if not wording.grouping.scores.tested[line.student]:
        return Slip(line.name, "", (Entry("Not tested", "We have no answers for this test."),))
    return Slip(
        line.name,
        line.total and f"Total: {line.total.replace('/', ' out of ')}",
        tuple(entries(line.student, wording)),
    )


def entries(student: int, wording: PageWording) -> Iterator[Entry]:
    """Strengths come first, and a long list of needs starts with only a few."""
    grouping, labels = wording.grouping, wording.labels
    levels = grouping.levels[student].tolist()

    def at(level: Level) -> list[int]:
        return [skill for skill, own in enumerate(levels) if own == level]

    def in_list(heading: str, skills: list[int]) -> list[Entry]:
        return [Entry(heading, SKILL_SEPARATOR.join(labels.whole[skill] for skill in skills))] * bool(skills)

    yield from in_list("Doing well", at(Level.MASTERED))
    needs, is_ready = wording.needs_in_order(student), ready_to_learn(grouping, student)
    first = [skill for skill in needs if is_ready[skill]][:MOST_EXPLAINED]
    heading = "Ready to learn next" if grouping.scores.prerequisites else "To work on next"
    for number, skill in enumerate(first):
        why = labels.reworded(reason(grouping, student, skill))
        yield Entry("" if number else heading, labels.full[skill], why)
    yield from in_list("To work on later", [skill for skill in needs if skill not in first])
    yield from in_list("Not sure yet", at(Level.UNCLEAR))
    if len(unseen := at(Level.NO_EVIDENCE)) <= len(levels) // 2:
        yield from in_list("Not tested", unseen)
    if first and (about := about_reasons(grouping)):
        yield Entry("", "", about)


def about_reasons(grouping: Grouping) -> str:
    about = "“Expected” is the likely score on more questions like these, judged from the whole test."
    return about * (grouping.model_name == GRADUAL)

"""Items that strong students get wrong, and the answer that they give instead."""

from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from engine.common.arrays import Floats
from engine.common.names import folded, tidy
from engine.common.progress import Progress, silent
from engine.model.results import ItemAnswers
from engine.model.text_column import TextColumn
from engine.qmatrix.item_statistics import STEP, ItemStatistics, correlations

FEWEST_STUDENTS = 10  # to judge an item's key by
FEWEST_CHOOSERS = 3
WRONG_WAY_CORRELATION = -0.05  # with the rest of the test
CHANCE_ALARMS = 4  # items flagged on average if every answer were a toss of a coin
CLEAR_LEAD = 2.0  # standard errors by which an answer's choosers must be the stronger students
BLANK_MARKS = frozenset("-_*?.")


@dataclass(frozen=True)
class SuspectKey:
    item: int
    answer: str = ""  # what strong students chose; empty where no one answer stands out, or none is known
    key: str = ""  # empty unless one answer is known to count as right
    can_remark: bool = False  # not where students had different keys, or part marks

    @property
    def in_words(self) -> str:
        if not self.answer:
            return "Strong students do worse than weak ones."
        return f"Strong students chose {self.answer}" + (
            f", and the key says {self.key}." if self.key else "."
        )


def distinct_answers(cells: TextColumn) -> TextColumn:
    """With one code for all spellings of an answer, and "" for none."""
    spellings: dict[str, str] = {}

    def spelling(text: str) -> str:
        text = tidy(text)
        if text in BLANK_MARKS:
            return ""
        return spellings.setdefault(folded(text), text.upper() if len(text) == 1 and text.isascii() else text)

    return cells.merged(spelling)


def only_key(cells: TextColumn) -> str:
    keys = distinct_answers(cells)
    used = [key for key in keys.texts[np.flatnonzero(np.bincount(keys.codes))].tolist() if key]
    return used[0] if len(used) == 1 else ""


def with_key_in_use(suspect: SuspectKey, answers: ItemAnswers, shares: Floats) -> SuspectKey:
    """A file that came marked shows its key by which answer has the points."""
    if answers.key.filled().any():
        key = only_key(answers.key)
        return replace(suspect, key=key, can_remark=bool(key))
    given = distinct_answers(answers.given)
    right, wrong = (set(given.texts[np.unique(given.codes[shares == share])]) - {""} for share in (1, 0))
    has_one_key = len(right) < 2 and right.isdisjoint(wrong) and not ((shares > 0) & (shares < 1)).any()
    return replace(suspect, key=min(right, default=""), can_remark=True) if has_one_key else suspect


def suspect_keys(statistics: ItemStatistics, progress: Progress = silent) -> list[SuspectKey]:
    results, scored = statistics.results, statistics.scored
    # The more items, the further the unluckiest of them strays by chance.
    standard_errors = NormalDist().inv_cdf(min(CHANCE_ALARMS / max(len(scored), 1), 0.15))
    limit = np.minimum(WRONG_WAY_CORRELATION, standard_errors / np.sqrt(np.maximum(scored, 1)))
    # A key that nobody chose leaves the item with no discrimination at all.
    discrimination = np.where(statistics.means == 0, 0, statistics.discrimination)
    is_doubtful = statistics.is_used & (scored >= FEWEST_STUDENTS) & (discrimination <= 0)
    suspects = []
    for item in np.flatnonzero(is_doubtful).tolist():
        progress(item / len(scored), STEP)
        answers = results.answers.get(results.items[item])
        if answers and (answer := strong_students_answer(statistics, item, answers)):
            suspects.append(with_key_in_use(SuspectKey(item, answer), answers, results.shares[:, item]))
        elif discrimination[item] < limit[item]:
            suspects.append(SuspectKey(item))
    return suspects


def strong_students_answer(statistics: ItemStatistics, item: int, answers: ItemAnswers) -> str:
    """The wrong answer that goes most clearly with doing well, if the stronger half also prefer it."""
    strength = statistics.strength_without(item)
    students, strength = statistics.students[~np.isnan(strength)], strength[~np.isnan(strength)]
    if len(students) < FEWEST_STUDENTS:
        return ""
    given = distinct_answers(answers.given)
    codes, count = given.codes[students], len(given.texts)

    def sums(values: NDArray) -> NDArray:
        return np.bincount(codes, values, count)

    choosers, each = np.bincount(codes, minlength=count), np.ones(count)
    whole = [len(students) * each, strength.sum() * each, (strength**2).sum() * each]
    moments = np.array([whole[0], choosers, whole[1], choosers, whole[2], sums(strength)])
    lead = np.nan_to_num(correlations(moments)) * np.sqrt(len(students))
    is_wrong = sums(statistics.results.shares[students, item]) < choosers / 2
    favourite = int(sums(strength >= np.median(strength)).argmax())
    stands_out = lead[favourite] >= CLEAR_LEAD and choosers[favourite] >= FEWEST_CHOOSERS
    return given.texts[favourite] if stands_out and is_wrong[favourite] else ""

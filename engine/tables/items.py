"""Which questions went wrong: each item's figures, and who gave which answer."""

import re
from dataclasses import dataclass
from functools import cached_property
from math import isnan, sqrt

import numpy as np

from engine.common.arrays import Bools, Floats, Ints, ratio
from engine.common.progress import Progress, portion, silent
from engine.common.words import listed, natural_order
from engine.model.grouping import Grouping
from engine.model.levels import Level, is_needed
from engine.model.project import Project
from engine.model.qmatrix import QMatrix
from engine.model.results import Results, points_text
from engine.model.text_column import TextColumn
from engine.qmatrix.item_statistics import ItemStatistics, item_statistics
from engine.qmatrix.wrong_keys import SuspectKey, distinct_answers, only_key, suspect_keys
from engine.tables.breakdown import EVERYONE, Audience, subgroups_of, withholding
from engine.tables.small_groups import SMALLEST_SHOWN, WITHHELD_NOTE

SHARED_BY = 0.3  # the least share of a group that makes a wrong answer theirs
CLEAR_LEAD = 2.0  # standard errors by which it must beat the next wrong answer
OWN_WORDS = re.compile(r"[^\W\d_]{2}|\d{5}")
OTHER_ANSWERS = "(other)"
RELIABILITY_WORDS = ((0.9, "very high"), (0.8, "high"), (0.7, "fair"), (-np.inf, "low"))


@dataclass(frozen=True, eq=False)
class Choices:
    """Some students' answers to one item. Arrays of counts have an entry for each of `texts`."""

    texts: tuple[str, ...]  # in natural order, after "" for a blank
    students: Ints  # ascending: those with a score
    codes: Ints  # for each of them, a place in `texts`
    shares: Floats  # likewise, the score
    key: str
    are_answers: bool = True  # False for points

    def name(self, answer: int) -> str:
        return self.texts[answer] or "(blank)"

    def count(self, students: Ints) -> Ints:
        return np.bincount(self.codes[np.isin(self.students, students)], minlength=len(self.texts))

    @cached_property
    def credit(self) -> Floats:
        """The mean score of each answer, which lies between 0 and 1 where forms have their own keys."""
        return ratio(np.bincount(self.codes, self.shares, len(self.texts)), self.count(self.students))

    def who_gave(self, answer: int, students: Ints) -> Ints:
        return students[np.isin(students, self.students[self.codes == answer])]

    def is_right(self, answer: int) -> bool:
        return bool(self.credit[answer] == 1) or (answer > 0 and self.texts[answer] == self.key)

    def commonest(self, most: int) -> Ints:
        """The right answers and the most given, in the order of `texts` but with a blank last."""
        counts = self.count(self.students)
        is_key = np.array([text == self.key != "" for text in self.texts])
        kept = np.sort(np.lexsort((-counts, self.credit != 1, ~is_key))[:most])
        kept = kept[(counts[kept] > 0) | is_key[kept]]
        return np.roll(kept, -1) if len(kept) and kept[0] == 0 else kept

    def shared_mistake(self, counts: Ints) -> int | None:
        """The wrong answer that these students gave clearly more often than any other, if there is one."""
        wrong = np.flatnonzero(self.credit[1:] < 0.5) + 1
        # Of true and false, the wrong one says nothing that the score does not.
        if len(wrong) < 2 or not self.are_answers:
            return None
        second, first = wrong[np.argsort(counts[wrong], kind="stable")[-2:]].tolist()
        most, lead = int(counts[first]), int(counts[first] - counts[second])
        is_shared = most >= max(SHARED_BY * counts.sum(), 1) and lead >= CLEAR_LEAD * sqrt(2 * most - lead)
        return first if is_shared and self.texts[first] != OTHER_ANSWERS else None


def choices_of(results: Results, item: int, audience: Audience) -> Choices | None:
    """None where the file gave only scores."""
    students = audience.students
    answers, shares = results.answers.get(results.items[item]), results.shares[students, item]
    if answers is None:
        return None
    students, shares = students[~np.isnan(shares)], shares[~np.isnan(shares)]
    given, key = distinct_answers(answers.given.take(students)), only_key(answers.key.take(students))
    given = without_rare_words(given, key) if audience.names_hidden else given
    texts = ("", *sorted({key, *given.texts.tolist()} - {""}, key=natural_order))
    place = {text: number for number, text in enumerate(texts)}
    return Choices(texts, students, given.each(place.__getitem__, np.intp), shares, key)


def without_rare_words(given: TextColumn, key: str) -> TextColumn:
    """What a few students wrote in their own words could name them."""
    counts = dict(
        zip(given.texts.tolist(), np.bincount(given.codes, minlength=len(given.texts)), strict=True)
    )

    def shown(text: str) -> str:
        is_private = counts[text] < SMALLEST_SHOWN and OWN_WORDS.search(text) and text != key
        return OTHER_ANSWERS if is_private else text

    return given.merged(shown)


def points_of(results: Results, item: int, students: Ints) -> Choices:
    """The points earned, in the place of answers that the file does not give."""
    shares, most = results.shares[students, item], float(results.maxima[item])
    students, shares = students[~np.isnan(shares)], shares[~np.isnan(shares)]
    points, codes = np.unique(-np.round(shares * most, 2), return_inverse=True)
    texts = ("", *(f"{points_text(abs(each))} of {points_text(most)}" for each in points.tolist()))
    return Choices(texts, students, codes + 1, shares, "", False)


def has_items(project: Project) -> bool:
    """Current standing has none of its own."""
    return project.q is not None and not project.shows_standing


@dataclass(frozen=True, eq=False)
class Choosers:
    """How one set of students answered an item."""

    title: str
    who: str  # the same, in a sentence
    students: Ints
    counts: Ints | None  # None where withheld
    mistake: int | None  # the wrong answer that they share

    def mistake_in_words(self, choices: Choices) -> str:
        if self.mistake is None or self.counts is None:
            return ""
        share = self.counts[self.mistake] / self.counts.sum()
        return f"{share:.0%} of {self.who} chose {choices.texts[self.mistake]}."


def choosers(choices: Choices, audience: Audience, students: Ints, title: str, who: str) -> Choosers:
    counts = choices.count(students)
    parts = counts.sum(), len(choices.students) - counts.sum()
    if audience.names_hidden and any(0 < part < SMALLEST_SHOWN for part in parts):
        return Choosers(title, who, students, None, None)
    return Choosers(title, who, students, counts, choices.shared_mistake(counts))


def choosers_by_level(choices: Choices, audience: Audience, grouping: Grouping, item: int) -> list[Choosers]:
    """Everyone, then those who need any of the item's skills, and those who have them all."""
    students, skills = choices.students, np.flatnonzero(grouping.scores.q[item])
    found = [choosers(choices, audience, students, EVERYONE, "all students")]
    if len(skills):
        levels = grouping.levels[students[:, None], skills]
        needing, having = (
            students[is_needed(levels).any(axis=1)],
            students[(levels == Level.MASTERED).all(axis=1)],
        )
        one, every = ("the skill", "the skill") if len(skills) == 1 else ("a skill", "the skills")
        found.append(choosers(choices, audience, needing, f"Need {one}", f"those who need {one}"))
        found.append(choosers(choices, audience, having, f"Have {every}", f"those who have {every}"))
    return found


@dataclass(frozen=True, eq=False)
class ItemReport:
    """Arrays have an entry for each item, and NaN where a figure is withheld."""

    audience: Audience
    statistics: ItemStatistics
    scores: Floats  # the mean share of the points
    discrimination: Floats
    blank: Floats  # the share of tested students with no answer, whether skipped or never put
    withheld: Bools
    reliability: float
    suspects: dict[int, SuspectKey]
    mistakes: dict[int, str]  # a wrong answer that is shared, in words

    def remark(self, item: int) -> str:
        """What the reader should notice."""
        if self.withheld[item]:
            return WITHHELD_NOTE
        if not self.statistics.is_used[item]:
            return "Left out"
        if item in self.suspects:
            return f"Wrong key? {self.suspects[item].in_words}"
        return self.mistakes.get(item, "")

    @property
    def reliability_in_words(self) -> str:
        if isnan(self.reliability):
            return ""
        word = next(word for least, word in RELIABILITY_WORDS if round(self.reliability, 2) >= least)
        return f"Reliability {self.reliability:.2f} ({word})"

    @property
    def suspects_in_words(self) -> str:
        items = [self.statistics.results.items[item] for item in self.suspects]
        return f"Check the key of {listed(items, 4)}" if items else ""


def withheld_items(results: Results, audience: Audience) -> Bools:
    if not audience.names_hidden:
        return np.zeros(len(results.items), bool)
    in_whole = withholding(subgroups_of(audience, ()))
    return np.array([in_whole(~np.isnan(shares)).any() for shares in results.shares.T], bool)


def item_report(
    results: Results,
    q: QMatrix | None,
    grouping: Grouping,
    audience: Audience,
    progress: Progress = silent,
    of_all: ItemStatistics | None = None,
) -> ItemReport:
    """A key is judged on all students or not at all, so for some of them it takes the statistics `of_all`."""
    students, is_everyone = audience.students, len(audience.students) == len(results.shares)
    own = (is_everyone and of_all) or item_statistics(results, q, students, portion(progress, 0, 0.5))
    of_all = own if is_everyone else of_all
    withheld, skipped, mistakes = withheld_items(results, audience), np.zeros(len(results.items)), {}
    for item in np.flatnonzero(~withheld).tolist():
        progress(0.5 + 0.5 * item / len(results.items), "Counting the answers")
        if choices := choices_of(results, item, audience):
            skipped[item] = ((choices.codes == 0) & (choices.shares == 0)).sum()
            found = choosers_by_level(choices, audience, grouping, item)
            mistakes[item] = next(filter(None, (each.mistake_in_words(choices) for each in found)), "")
    sat = np.full(len(withheld), max((own.on_offer > 0).sum(), own.scored.max(initial=0)))
    scores, discrimination, blank = (
        np.where(withheld, np.nan, figures)
        for figures in (own.means, own.discrimination, ratio(sat - own.scored + skipped, sat))
    )
    reliability = np.nan if withheld[own.scored > 0].all() else own.reliability
    suspects = {suspect.item: suspect for suspect in (suspect_keys(of_all) if of_all else ())}
    return ItemReport(audience, own, scores, discrimination, blank, withheld, reliability, suspects, mistakes)

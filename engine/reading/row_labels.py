"""The labels that mark a row as something other than a student's."""

import re

from engine.model.layout import RowRole
from engine.reading.cells import phrases
from engine.reading.vocabulary import WORDS, HeaderKind, squashed

SUMMARY_WORDS = frozenset(
    phrases(
        "average, averages, avg, median, total, totals, subtotal, minimum, lowest, highest, stdev, "
        "deviation, facility, difficulty, discrimination, correct, incorrect, percent, percentage, students, "
        "%, moyenne, durchschnitt, mittelwert, gesamtdurchschnitt, gruppendurchschnitt, summe, promedio"
    )
)
OTHER_ROWS = re.compile(
    r"(class|group|overall|school|item)?(mean|mode|min|sum|count)(score|mark)?|sd|stddev|pvalue|dok(level)?"
    r"|ao|level|year|grade|paper|(reporting)?category|national\w*|(all|similar)(cent(re|er)s|schools)|target"
    r"|(item|question)?(type|text|description)|blooms?(level)?|date|(success|pass)rate"
)
DIVIDER = re.compile(
    r"(class|period|section|group|set|year|grade|room|page(?= \d))\b[^,]{1,12}", re.IGNORECASE
)
ROLES = {HeaderKind.MAXIMUM: RowRole.MAXIMA, HeaderKind.KEY: RowRole.KEY, HeaderKind.SKILL: RowRole.SKILLS}
MAXIMA_LABELS = re.compile(
    r"(total|item|question|prob|problem)?(points|pts|marks|value|weight)(available|possible|per\w+)?|mark|maximum\w+"
    r"|totalpossible|(perfect|full|top)(score|mark)|(item|question)worth"
)
MOST_POINTS = {"most", HeaderKind.SCORE}
MAXIMA_WORDS = frozenset(phrases("points, pts, marks, poss, possible, weighting, allocation"))
WORDS_BESIDE_MAXIMA = frozenset(phrases("max, total, highest, item, question, of, per, mark, score"))
WORDS_BESIDE_SUMMARIES = frozenset(
    phrases(
        "class, group, overall, school, all, standard, index, number, no, answers, answered, grand, value"
    )
)
PERSON = re.compile(r"[A-Z][a-z]+(, [A-Z][a-z]+| [A-Z]\.?)")  # "Marks, Perry" and "Mark S"
KEY_LABELS = re.compile(r"answer|correct|correct answers|(answer )?key[ -]+(version )?[a-d\d]")
MOST = re.compile(r"m[aá](x|ks|ssim)\w*")  # as "maximum" begins in many languages
ALSO_NAMES = frozenset(phrases("max, min, key, mark, marks, mean, sum, worth, strand, tag, sd, dok, ao, kc"))


def bare_label(label: str) -> str:
    """Without a note after it, as in "Ben (25% extra time)" or "Max*"."""
    return re.split(r"[(\[*]| [-–] ", label, maxsplit=1)[0].strip() or label


def labelled_role(label: str) -> RowRole | None:
    """What a row is for, going by its label alone."""
    # Most ids and names stop here, which matters in a column of half a million.
    if not 0 < len(label) < 50 or label[-2:].rstrip("%").isdigit() or "@" in label:
        return None
    if KEY_LABELS.fullmatch(label.casefold().strip(": ")):
        return RowRole.KEY
    if PERSON.fullmatch(label := bare_label(label)):
        return None
    plain, words = squashed(label), _words(label)
    is_maxima = words <= MAXIMA_WORDS | WORDS_BESIDE_MAXIMA and bool(MAXIMA_WORDS & words)
    is_maxima |= {"most" if MOST.fullmatch(w) else WORDS.get(w) for w in words} == MOST_POINTS
    if is_maxima or MAXIMA_LABELS.fullmatch(plain):
        return RowRole.MAXIMA
    is_summary = OTHER_ROWS.fullmatch(plain) or SUMMARY_WORDS & words
    return ROLES.get(WORDS.get(plain, HeaderKind.NONE), RowRole.SKIP if is_summary else None)


def may_be_a_name(label: str) -> bool:
    """Of labels that have a role: "Max", the initials "A.O." and "Total Jones", but not "KEY"."""
    label, words = bare_label(label), _words(bare_label(label))
    if squashed(label) in ALSO_NAMES:
        return not (label.isupper() and len(squashed(label)) > 2)
    others = words - SUMMARY_WORDS - WORDS_BESIDE_SUMMARIES - WORDS_BESIDE_MAXIMA - MAXIMA_WORDS
    return labelled_role(label) is RowRole.SKIP and bool(words & SUMMARY_WORDS and others)


def is_statistic(label: str) -> bool:
    return bool(_words(bare_label(label)) & (SUMMARY_WORDS | {"mean", "sum"}))


def _words(label: str) -> set[str]:
    return set(re.findall(r"\w+|%", label.casefold()))

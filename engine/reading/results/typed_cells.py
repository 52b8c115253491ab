"""Answers and scores that the user has typed over a file's."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.common.errors import InputError
from engine.model.assessment import Correction
from engine.model.results import ItemAnswers, Results, points_text
from engine.model.text_column import column_of
from engine.reading.ambiguous import quoted
from engine.reading.cells import is_letters, number
from engine.reading.results.marks import FULL, Marks, with_answers
from engine.reading.scoring import is_right


def with_typed_cell(
    corrections: Sequence[Correction], results: Results, student: int, item: int, typed: str
) -> tuple[Correction, ...]:
    """Typing what the file has takes the correction away."""
    new = Correction(results.roster.ids[student], results.items[item], typed.strip())
    # Against the maximum in force, so that a slip of the finger cannot raise it for everyone.
    typed_points(new, key_for(results.answers.get(new.item), student), float(results.maxima[item]))
    others = tuple(old for old in corrections if (old.student, old.item) != (new.student, new.item))
    as_read = results.corrected.get((student, item), results.cell(student, item))
    return others if new.typed.casefold() == as_read.casefold() else (*others, new)


def corrected(marks: Marks, corrections: Sequence[Correction]) -> tuple[Marks, dict[tuple[int, int], str]]:
    """The points change in place. Also gives what each cell held. A correction with no cell waits for one."""
    wanted = {correction.student for correction in corrections}
    rows = {who: row for row, who in enumerate(marks.roster.ids) if who in wanted} if wanted else {}
    answers, as_read = dict(marks.answers), {}
    for correction in corrections:
        if correction.student not in rows or correction.item not in marks.items:
            continue
        student, item = rows[correction.student], marks.items.index(correction.item)
        given, points = answers.get(correction.item), marks.points[student, item]
        points = np.nan_to_num(marks.maxima[item], nan=1) if points == FULL else points
        as_read[student, item] = (given and given.marked_answer(student)) or points_text(points)
        key = key_for(given, student)
        marks.points[student, item] = typed_points(correction, key, marks.maxima[item])
        if given and key:
            answer = correction.typed if is_answer(correction.typed, key) else ""
            typed = ItemAnswers(column_of([answer]), column_of([key]))
            answers[correction.item] = with_answers(given, len(marks.roster), np.array([student]), typed)
    return replace(marks, answers=answers), as_read


def key_for(answers: ItemAnswers | None, student: int) -> str:
    """A student who has no row of answers gets the key that most have."""
    if answers is None:
        return ""
    keys = answers.key
    return keys[student].strip() or keys.texts[np.bincount(keys.codes, keys.filled()).argmax()].strip()


def is_answer(typed: str, key: str) -> bool:
    """Where the answers are letters, a number gives the points themselves."""
    return bool(key) and not (is_letters(key) and number(typed) is not None)


def typed_points(correction: Correction, key: str, maximum: float) -> float:
    if not correction.typed:
        return np.nan
    if is_answer(correction.typed, key):
        return FULL if is_right(correction.typed, key) else 0
    points = number(correction.typed)
    if points is None or points < 0 or points > maximum:
        worth = "" if np.isnan(maximum) else f", which is out of {maximum:g}"
        raise InputError(
            f"The typed {quoted(correction.typed)} cannot be a score for {correction.item}{worth}."
        )
    return points

"""One class, in the shapes that teachers' mark sheets and scanners' files give it."""

from itertools import pairwise

import numpy as np
import pytest

from engine.reading.detection.guess import guess_layout
from engine.reading.formats.open_tables import table_from_text
from tests.reading_samples import answered, read, refusal, sources_of

MAXIMA = np.array([5, 8, 6, 10])
POINTS = np.random.default_rng(2).binomial(MAXIMA, np.linspace(0.2, 0.9, 16)[:, None])
POINTS[3], POINTS[4] = MAXIMA, 0
SHARES, RIGHT = POINTS / MAXIMA, (2 * POINTS > MAXIMA).astype(int)
TOTALS = POINTS.sum(axis=1)
NAMES = [f"{first} {last}" for first in ("Ann", "Bo", "Cy", "Di") for last in ("Fox", "Li", "Ng", "Roy")]
NUMBERS = range(1, 17)
ITEMS, TOPICS = "Q1,Q2,Q3,Q4", "Sums,Area,Ratio,Graphs"
LETTERS = np.where(RIGHT, list("BDAC"), list("CABD"))


def rows(*columns):
    return [",".join(map(str, cells)) for cells in np.column_stack(columns)]


def sheet(headings, *columns, first=(), last=()):
    return "|".join([headings, *first, *rows(*columns), *last])


def numbered_register():
    students = rows(NUMBERS, [name.upper() for name in NAMES], POINTS)
    sums = rows([""], ["No. of correct responses"], [POINTS.sum(axis=0)])
    lines = [",MALE", *students[:8], ",FEMALE", *students[8:], *sums, "", ",Prepared by:", ",R. CRUZ"]
    return "|".join([f"No.,Learner's Name,{ITEMS}", *lines])


def in_pairs(first, second):
    return np.dstack([first, second]).reshape(len(first), -1)


UNAIDED = {
    "a rank": (sheet(f"Name,{TOPICS},Platz", NAMES, POINTS, (TOTALS[:, None] < TOTALS).sum(1) + 1), SHARES),
    "a count of rows": (sheet(f"N.,Name,{TOPICS}", NUMBERS, NAMES, POINTS), SHARES),
    "no penalties": (sheet(f"Name,{ITEMS},Penalty", NAMES, POINTS, [0] * 16), SHARES),
    "a flag after the score": (
        sheet(f"Name,{ITEMS},Score,Redo", NAMES, POINTS, TOTALS, ["yes", ""] * 8),
        SHARES,
    ),
    "exams after a series": (sheet("Name,CA-1,CA-2,MSE,ESE", NAMES, POINTS), SHARES),
    "maxima after hyphens": (sheet("Name,Quiz-10,Lab-10,Oral-10,Essay-10", NAMES, POINTS), POINTS / 10),
    "maxima in Dutch": (
        sheet(f"Naam,{ITEMS}", NAMES, POINTS, first=["max. punten,10,10,10,10"]),
        POINTS / 10,
    ),
    "maxima before number 1": (
        sheet(f"Nr,Name,{ITEMS}", NUMBERS, NAMES, POINTS, first=[",erreichbar,5,8,6,10"]),
        SHARES,
    ),
    "circles and crosses": (sheet(f"Name,{ITEMS}", NAMES, np.where(RIGHT, "O", "X")), RIGHT),
    "a gap to the target": (sheet(f"Name,{ITEMS},+/-", NAMES, POINTS, np.arange(16) % 7 - 4), SHARES),
    "two units in one": (
        sheet(
            "Name," + ",".join(f"Unit {n} Score,Unit {n} Time" for n in ("1", "2", "3/4", "5")),
            NAMES,
            in_pairs(POINTS, POINTS + 30),
        ),
        SHARES,
    ),
    "a log in other words": (
        sheet(
            "UserId,Problem Number,MaxQuestionScore,AutoGradedScore",
            np.repeat(NAMES, 4),
            [1, 2, 3, 4] * 16,
            [10] * 64,
            POINTS.ravel(),
        ),
        POINTS / 10,
    ),
    "a total of ticks": (sheet(f",{TOPICS},/4", NAMES, np.where(RIGHT, "✓", "✗"), RIGHT.sum(axis=1)), RIGHT),
    "numbers before Marks": (sheet("Name,Q 1 Marks,Q 2 Marks,Q 3 Marks,Q 4 Marks", NAMES, POINTS), SHARES),
    "a label beside the items": (
        sheet(f"Name,Bus,{ITEMS}", NAMES, ["North"] * 16, POINTS, first=[",Out of,10,10,10,10"]),
        POINTS / 10,
    ),
    "the best comes first by name": (
        sheet(f"Name,{ITEMS}", NAMES, np.roll(POINTS, -3, 0)),
        np.roll(SHARES, -3, 0),
    ),
    "dividers and a signature": (numbered_register(), SHARES),
    "pluses": (sheet(f"Name,{TOPICS}", NAMES, np.char.add(np.where(RIGHT, "+", ""), LETTERS)), RIGHT),
    "grades out of 100": (
        sheet(
            "Name," + ",".join(f"Question {n} - Answer,Question {n} - Grade" for n in range(1, 5)),
            NAMES,
            in_pairs(np.where(RIGHT, "cell", "wall"), 100 * RIGHT),
        ),
        RIGHT,
    ),
    "a key sent in through the form": (
        sheet(
            f"Timestamp,Score,Name,Phone,Roll Number,{TOPICS}",
            ["2026-03-02 10:00"] * 16,
            RIGHT.sum(axis=1),
            NAMES,
            [f"0770090{n:04}" for n in NUMBERS],
            [f"26B{n:02}" for n in NUMBERS],
            LETTERS,
            first=["2026-03-01 09:00,4,Eve Ash,07700900999,ANSWER,B,D,A,C"],
        ),
        RIGHT,
    ),
}


@pytest.mark.parametrize(("text", "expected"), UNAIDED.values(), ids=UNAIDED)
def test_it_is_read_unaided(text, expected):
    np.testing.assert_allclose(read(text).results.shares, expected, atol=1e-6)


IDS = [f"{2400 + n}" for n in NUMBERS]
ASKED = {
    "a key under stars": (
        sheet(f"ID,{ITEMS}", IDS, LETTERS, first=["******,B,D,A,C"]),
        "It holds the answer key",
        RIGHT,
    ),
    "maxima in the key": (
        sheet(f"ID,{ITEMS}", IDS, LETTERS[:, :2], POINTS[:, 2:], first=["Key,B,D,12,10"]),
        "The maximum points",
        np.column_stack([RIGHT[:, :2], POINTS[:, 2:] / [12, 10]]),
    ),
    "maxima out of the alphabet": (
        sheet(f"Name,{ITEMS}", NAMES, POINTS, first=["Täydet pisteet,5,8,6,10"]),
        "It holds the maximum points",
        SHARES,
    ),
    "maxima with no class": (
        sheet(f"Name,Class,{ITEMS}", NAMES, ["7A"] * 16, POINTS, first=["Enintään,,5,8,6,10"]),
        "It holds the maximum points",
        SHARES,
    ),
}


@pytest.mark.parametrize(("text", "answer", "expected"), ASKED.values(), ids=ASKED)
def test_one_answer_settles_it(text, answer, expected):
    np.testing.assert_allclose(answered(sources_of(text), answer).results.shares, expected, atol=1e-6)


def test_a_column_of_maxima_shows_that_the_rows_are_items():
    text = sheet("Oppgave,Out of," + ",".join(NAMES), range(1, 5), MAXIMA, POINTS.T)
    assert "Each column is a student" in refusal(sources_of(text)).fixes


def test_one_students_answers_are_refused():
    text = sheet(
        "Question,Correct answer,Student answer,Marks", range(1, 5), list("BDAC"), list("BAAC"), [1, 0, 1, 1]
    )
    assert "one student's answers" in str(refusal(sources_of(text)))


def test_many_columns_of_answers_are_not_passed_over_for_a_few_of_scores():
    text = sheet("Name,Effort,Sky,Sea,Sun,Moon,Star", NAMES, POINTS[:, 0], [["red"] * 5, ["blue"] * 5] * 8)
    assert "They are answers, to mark by a key" in refusal(sources_of(text)).fixes


def test_progress_is_reported_while_many_names_are_searched_for_labels():
    names = ("".join(chr(97 + int(digit)) for digit in str(n)) for n in range(20_000))
    table, shares = table_from_text("Name,Q1,Q2\n" + "".join(f"{name},1,0\n" for name in names), "a"), []
    guess_layout(table, None, lambda share, _: shares.append(share))
    assert max(after - before for before, after in pairwise([0, *shares])) < 0.2

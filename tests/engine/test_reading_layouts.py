"""Tables as schools have them, each with its right reading or the question that it must raise."""

import numpy as np
import pytest

from tests.reading_samples import answered, read, refusal, shares_of, sources_of

PLAIN = {"Ann": [1, 0], "Bob": [0, 1]}
HALVES = {"Ann": [0.5, 0], "Bob": [0, 0.25]}

READINGS = {
    "titles": (
        "Unit 3|Teacher:,Mrs X||Name,Q1,Q2|Ann,1,0|,,|Bob,0,1||Printed on 3 May 2030 by the office",
        PLAIN,
    ),
    "no header": ("Ann,1,0|Bob,0,1", PLAIN),
    "no corner": (",1,2,3|Ann,1,0,1|Bob,0,1,1", {"Ann": [1, 0, 1], "Bob": [0, 1, 1]}),
    "no ids": ("Q1,Q2|1,0|0,1", {"1": [1, 0], "2": [0, 1]}),
    "numeric details and totals": (
        "#,Name,Class,Grade,Q1,Q2,Total,%|1,Ann,102,4,1,0,1,50|2,Bob,103,4,0,1,1,50",
        PLAIN,
    ),
    "a total in another language": (
        "Name,Q1,Q2,Wynik|Ann,1,0,1|Bob,1,1,2|Cy,0,1,1|Razem,2,2,4",
        {"Ann": [1, 0], "Bob": [1, 1], "Cy": [0, 1]},
    ),
    "summary rows": (
        "Name,Q1,Q2|Ann,1,0|Bob,0,1|Class average,.5,.5|Max,1,1|Min,0,0|% correct,50%,50%",
        PLAIN,
    ),
    "students called Max, Min and Key": (
        "Name,Q1,Q2|Max,1,1|Key,0,0|Min,0,1",
        {"Max": [1, 1], "Key": [0, 0], "Min": [0, 1]},
    ),
    "a set called Average": ("Set,Name,Q1,Q2|Top,Ann,1,0|Average,Bob,0,1", PLAIN),
    "a header printed twice": ("Name,Q1,Q2|Class 5A|Ann,1,0|Name,Q1,Q2|Class 5B|Bob,0,1", PLAIN),
    "maxima in headings": ("Name,Q1 (2 marks),Q2 /4,Total (6)|Ann,1,0,1|Bob,0,1,1", HALVES),
    "maxima in a row": ("Name,Q1,Q2|Ann,1,0|Bob,0,1|Out of,2,4", HALVES),
    "maxima beside the name": (",Q1,Q2|Name,2,4|Ann,1,0|Bob,0,1", HALVES),
    "maxima in cells": ("Name,Q1,Q2|Ann,1/2,0/4|Bob,0 / 2,1 of 4", HALVES),
    "maxima in columns": (
        "Name,Q1 Points,Q1 Max,Q1 Time,Q2 Points,Q2 Max|Ann,1,2,30,0,4|Bob,0,2,9,1,4",
        HALVES,
    ),
    "percentages": ("Name,Algebra %,Time|Ann,50,0%|Bob,0,25%", HALVES),
    "a zero-point question": ("Name,Q0 (0 pts),Q1 (1 pt),Q2 (1 pt)|Ann,0,1,0|Bob,0,0,1", PLAIN),
    "all or nothing": ("Name,Q1,Q2|Ann,10,0|Bob,0,1", PLAIN),
    "ticks and crosses": ("Name,Q1,Q2|Ann,✓,x|Bob,X,✓", PLAIN),
    "words": ("Name,IEP,Q1,Q2|Ann,Y,TRUE,skipped|Bob,N,incorrect,Correct", PLAIN),
    "two header rows": ("Name,Q1,,Q2,|,Answer,Score,Answer,Score|Ann,A,1,B,0|Bob,C,0,D,1", PLAIN),
    "a column for each student": ("Question,Skill,Max,Ann,Bob|1,Add,2,1,0|2,Divide,4,0,1", HALVES),
    "a row typed twice": ("ID,Q1,Q2|S1,1,0|S2,0,1|S1,1,0", {"S1": [1, 0], "S2": [0, 1]}),
    "blanks and absences": (
        "Name,Q1,Q2,Notes|Ann,1,,|Bob,abs,,|Cy,0,0,absent|Di",
        {"Ann": [1, None], "Bob": [None, None], "Cy": [None, None], "Di": [None, None]},
    ),
    "an id that some lack": ("SID,Email,Q1|1,a@x,1|,b@x,0", {"a@x": [1], "b@x": [0]}),
    "a name in two parts": ("Surname,First name,Q1|Lee,Ann,1|Lee,Bob,0", {"Ann Lee": [1], "Bob Lee": [0]}),
    "letters": (
        "Name,Q1,Q2|Key,A,B or C|Ann,a,|Bob,*,C|Cy,,|Di,abs,",
        PLAIN | {"Cy": [None, None], "Di": [None, None]},
    ),
    "numbered options": ("Name,Q1,Q2|Key,1,3|Ann,1,2|Bob,2,3", PLAIN),
    "letters and a written item": (
        "Name,Q1,Q2|Key,AC,|Max,1,4|Ann,CA,|Bob,A,1",
        {"Ann": [1, None], "Bob": [0, 0.25]},
    ),
    "a key beside each answer": (
        "Name,Response 1,Right answer 1,Response 2,Right answer 2|Ann,Oslo,oslo,-,5|Bob,Rome,Oslo,5.0,5",
        PLAIN,
    ),
    "a form": (
        "Horodateur,Nom,Nom [Note],Somme ?,Somme ? [Note],Reste,Reste [Note],Reste [Commentaires]"
        "|13/01/2030 9:00,Ann,-- / 0,4,1.00 / 2,3,0.00 / 4,|20/01/2030 9:00,Bob,-- / 0,4,2.00 / 2,3,4.00 / 4,"
        "|02/02/2030 9:00,Bob,-- / 0,5,0.00 / 2,3,1.00 / 4,",
        HALVES,
    ),
    "repeated points columns": (
        "Name,Halve 1/2,Points,Status,Add 3,Points,Status|Ann,x,1,ok,7,0,ok|Bob,y,0,ok,8,1,ok",
        PLAIN,
    ),
    "an unfinished retake": (
        "Name,State,Attempt,Q1,Q2|Ann,Finished,2,1,0|Ann,Finished,1,0,0|Ann,In progress,3,1,1"
        "|Bob,Finished,1,0,1",
        PLAIN,
    ),
    "a tutor's log": (
        "user,problem,outcome,time|Ann,P1,incorrect,2030-01-02 10:00|Ann,P1,correct,2030-01-01 10:00"
        "|Ann,P2,,2030-01-01 09:00|Ann,P2,hint,2030-01-01 11:00|Bob,P2,correct,2030-01-01 10:00",
        {"Ann": [1, 0], "Bob": [None, 1]},
    ),
    "a test's log": (
        "Student,Question,Attempt,Auto Score,Manual Score,Possible Points"
        "|Ann,Q2,1,0,,4|Ann,Q1,2,0,1,2|Ann,Q1,1,2,,2|Bob,Q1,1,0,,2|Bob,Q2,1,1,,4",
        HALVES,
    ),
    "a key of yes and no": ("Name,Q1,Q2|Ann,No,No|Bob,Yes,Yes|Key,No,Yes", PLAIN),
    "a scanner's file": (
        "KEY,0000,100,A,B|Ann,0017,50,A,C|Bob,0018,50,B,B",
        {"0017": [1, 0], "0018": [0, 1]},
    ),
    "French maxima": ("Nom,Ex 1 /2,Ex 2 /4,Note /6|Ann,1,0,1|Bob,0,1,1", HALVES),
    "a log with other ids": (
        "row_id,user_id,content_id,task_set_id,answered_correctly|0,Ann,5,9,1|1,Ann,6,9,0",
        {"Ann": [1, 0]},
    ),
    "a student whose half marks are the class's mean": (
        "Name,Q1,Q2|Ann,1,0|Bob,0,1|Cy,1,1|Di,0,0|Ed,.5,.5",
        PLAIN | {"Cy": [1, 1], "Di": [0, 0], "Ed": [0.5, 0.5]},
    ),
    "full-width brackets": ("Name,Q1 \uff082 marks\uff09,Q2 (4 marks)|Ann,1,0|Bob,0,1", HALVES),
    "a name typed in several ways": (
        "student,item,score|Zoë,1,1|ZOE\u0308.,2,0|aB3,1,0|Ab3,2,1",
        {"Zoë": [1, 0], "aB3": [0, None], "Ab3": [None, 1]},
    ),
    "ticks under a key": ("Name,Q1,Q2|Key,A,B|Ann,✓,✗|Bob,✗,✓", PLAIN),
    "verdicts under a key": ("Name,Q1,Q2|Key,A,12|Ann,Correct,Incorrect|Bob,Incorrect,Correct", PLAIN),
    "a tick for right and the letter for wrong": ("Name,Q1,Q2|Key,A,B|Ann,✓,C|Bob,D,✓", PLAIN),
    "options with their text": ("Name,Q1,Q2|Key,A,B) 7|Ann,A) 12,C|Bob,D) 9,B", PLAIN),
    "fractions as answers": ("Name,Q1,Q2|Key,1/2,3/4|Ann,1/2,1/4|Bob,1/3,3/4", PLAIN),
    "maxima under other words": ("Name,Q1,Q2|Pts Poss.,2,4|Ann,1,0|Bob,0,1", HALVES),
    "maxima with a unit and no label": ("Name,Q1,Q2|,2 marks,4 marks|Ann,1,0|Bob,0,1", HALVES),
    "maxima called Total": ("Name,Q1,Q2|Total,2,5|Ann,1,4|Bob,2,1", {"Ann": [0.5, 0.8], "Bob": [1, 0.2]}),
    "national figures": (
        "Name,Q1,Q2,Q3,Q4|Ann,1,0,1,1|Bob,0,1,1,1|Cy,1,1,1,1|England,.31,.12,.43,.24",
        {"Ann": [1, 0, 1, 1], "Bob": [0, 1, 1, 1], "Cy": [1, 1, 1, 1]},
    ),
    "item numbers out of order": (
        "Year 5,1,4,2,5,3,6|Ann,1,0,1,1,0,1|Bob,0,1,1,0,0,1",
        {"Ann": [1, 0, 1, 1, 0, 1], "Bob": [0, 1, 1, 0, 0, 1]},
    ),
    "numeric ids across": (
        "Question,4101,4108,4115|Q1,2,0,1|Q2,0,1,1",
        {"4101": [1, 0], "4108": [0, 1], "4115": [0.5, 1]},
    ),
    "a spelling test": (
        "Name,said,answer,question,wrong,could|Ann,1,0,1,0,1|Bob,0,1,0,1,1",
        {"Ann": [1, 0, 1, 0, 1], "Bob": [0, 1, 0, 1, 1]},
    ),
    "a log of worth and points earned": (
        "Student,Question,Points,Points earned|Ann,1,2,1|Ann,2,4,0|Bob,1,2,0|Bob,2,4,1",
        HALVES,
    ),
    "a log with each student's total": (
        "Student,Score,Question,Points earned,Max|Ann,1,1,1,2|Ann,1,2,0,4|Bob,1,1,0,2|Bob,1,2,1,4",
        HALVES,
    ),
    "months in German": (
        "Name,Datum,Q1,Q2|Ann,2. Mai 2030,1,0|Ann,30. März 2030,0,0|Bob,1. Mai 2030,0,1",
        PLAIN,
    ),
    "a log with an id for each row": (
        "id,user_id,item,correct|1,Ann,1,1|2,Ann,2,0|3,Bob,1,0|4,Bob,2,1",
        PLAIN,
    ),
    "a log with the whole test's score": (
        "Student,Score,Max Score,Question,Correct|Ann,1,2,1,1|Ann,1,2,2,0|Bob,1,2,1,0|Bob,1,2,2,1|Cy,2,2,1,1"
        "|Cy,2,2,2,1",
        PLAIN | {"Cy": [1, 1]},
    ),
    "a log with the whole test's maximum": (
        "Student,Max Score,Question,Score|Ann,12,1,1|Ann,12,2,0|Ann,12,3,1",
        {"Ann": [1, 0, 1]},
    ),
    "a report by standard": (
        "Student,Standard,Questions,Correct|Ann,Add,2,1|Ann,Divide,4,0|Bob,Add,2,0|Bob,Divide,4,1",
        HALVES,
    ),
    "a log in percent": ("Student,Skill,Score (%)|Ann,Add,50|Ann,Divide,0|Bob,Add,0|Bob,Divide,25", HALVES),
    "a melted table": ("student,variable,value|Ann,Q1,1|Ann,Q2,0|Bob,Q1,0|Bob,Q2,1", PLAIN),
    "percent in the middle": ("Name,Add % correct,Divide % correct|Ann,50,0|Bob,0,25", HALVES),
    "names that look like labels": (
        'Name,Q1,Q2|Mark S,1,0|"Marks, Perry",0,1|"Page, Tom"',
        {"Mark S": [1, 0], "Marks, Perry": [0, 1], "Page, Tom": [None, None]},
    ),
    "facts about the items": ("Name,Q1,Q2|Reporting category,3,2|Ann,1,0|Bob,0,1", PLAIN),
    "a plus before the answer": ("Name,Q1,Q2|Key,A,B|Ann,+A,C|Bob,D,+B", PLAIN),
    "an order and a thousand": ('Name,Q1,Q2|Key,BDAC,1200|Ann,BDAC,1.2|Bob,ABCD,"1,200"', PLAIN),
    "a title over a column for each student": ("Unit 3||Question,Ann,Bob|Q1,2,0|Q2,0,3", PLAIN),
    "Wingdings": ("Name,Q1,Q2|Ann,ü,û|Bob,û,ü", PLAIN),
    "C and I": ("Name,Q1,Q2|Ann,C,I|Bob,i,c", PLAIN),
    "a gradebook's maxima": (
        "Username,Sums [Total Pts: 2 Score] 11,Area Points Grade <Numeric MaxPoints:4 Weight:5>"
        "|Ann,1,0|Bob,0,1",
        HALVES,
    ),
    "percentages of numbered items": ("Name,Q1 (%),Q2 (%)|Ann,50,0|Bob,0,25", HALVES),
    "a question beside its parts": (
        "Name,1a,1b,1,2|Ann,1,1,2,0|Bob,0,1,1,1",
        {"Ann": [1, 1, 0], "Bob": [0, 1, 1]},
    ),
    "times beside the items": ("Name,Q1,Q1 time (s),Q2,Q2 time (s)|Ann,1,30,0,41|Bob,0,12,1,9", PLAIN),
    "rows between the numbers and the names": (
        ",1,2,3|Topic,Add,Add,Halve|Marks,2,4,1|Name,,,|Ann,1,0,1|Bob,0,1,0",
        {"Ann": [0.5, 0, 1], "Bob": [0, 0.25, 0]},
    ),
    "a mean above the students": (
        "Name,Q1,Q2|Średnia,0.5,0.75|Ann,1,0|Bob,0,1|Cy,1,1|Di,0,1",
        PLAIN | {"Cy": [1, 1], "Di": [0, 1]},
    ),
    "a log whose Correct is the key": (
        "Student,Item,Response,Correct|Ann,1,12,12|Ann,2,5,7|Bob,1,3,12|Bob,2,7,7",
        PLAIN,
    ),
    "a log whose points are the item's worth": (
        "Student,Item,Points,Correct|Ann,1,2,yes|Ann,2,3,no|Bob,1,2,no|Bob,2,3,yes",
        PLAIN,
    ),
    "a log of letters": ("Student,Item,Response,Key|Ann,1,A,A|Ann,2,,C|Bob,1,B,A|Bob,2,c,C", PLAIN),
    "a log of two quizzes": ("Student,Quiz,Item,Correct|Ann,A,1,1|Ann,B,1,0|Bob,A,1,0|Bob,B,1,1", PLAIN),
}

QUESTIONS = {
    "a slip of typing": (
        "Name,Q1,Q2|Ann,1,1o|Bob,0,1",
        "row 2, column C (Q2): “1o”",
        "Count it as wrong",
        PLAIN,
    ),
    "a negative score": (
        "Name,Q1,Q2|Ann,1,-3|Bob,0,1",
        "“-3” is a negative",
        "Count negative scores as 0",
        PLAIN,
    ),
    "extra credit": (
        "Name,Q1 /1,Q2|Ann,2,0|Bob,0,1",
        "maximum of 1",
        "Count extra credit as full marks",
        PLAIN,
    ),
    "a code": (
        "Name,Q1,Q2|Ann,1,99|Bob,0,1",
        "“99” is far above",
        "99 means missing",
        PLAIN | {"Ann": [1, None]},
    ),
    "a code that another item scores": (
        "Name,Q1,Q2,Q3,Q4|Ann,9,9,1,1|Bob,1,6,1,1",
        "(Q1): “9”",
        "9 means missing",
        {"Ann": [None, 1, 1, 1], "Bob": [1, 0.667, 1, 1]},
    ),
    "a high score": (
        "Name,Q1|Ann,1|Bob,9",
        "“9” is far above",
        "It is a real score",
        {"Ann": [0.111], "Bob": [1]},
    ),
    "one id twice": (
        "Name,Q1,Q2|Ann,0,0|Bob,0,1|Ann,1,0",
        "“Ann” is on row 2 and again on row 4",
        "Keep the last row",
        PLAIN,
    ),
    "namesakes": (
        "Timestamp,Name,Class,Q1|2030-01-01,Sam,5A,1|2030-01-02,Sam,5B,0",
        "“Sam”",
        "They are different students",
        {"Sam": [1], "Sam (2)": [0]},
    ),
    "a mistyped id": (
        "ID,Name,Date,Q1|7,Ann,2030-01-01,1|7,Bob,2030-01-02,0",
        "“7”",
        "They are different students",
        {"7": [1], "7 (2)": [0]},
    ),
    "no name": ("Name,Q1,Q2|,2,4|Ann,1,0|Bob,0,1", "row 2, column A", "It holds the maximum points", HALVES),
    "day or month": (
        "Name,Date,Q1|Ann,03/04/2030,1|Ann,04/03/2030,0",
        "day or the month",
        "Day first",
        {"Ann": [1]},
    ),
    "an unknown date": (
        "Name,Date,Q1|Ann,2. Mai,0|Ann,3. Mai,1",
        "“2. Mai”",
        "Go by the order of the rows",
        {"Ann": [1]},
    ),
    "an unknown column": ("Name,Q1,Q2,Effort|Ann,1,0,3|Bob,0,1,4", "(Effort)", "Leave out the column", PLAIN),
    "ticks and gaps": (
        "Name,Q1,Q2|Ann,✓,|Bob,,✓|Cy,✓,-|Di,,",
        "marks no answer as wrong",
        "They are wrong",
        PLAIN | {"Cy": [1, 0], "Di": [None, None]},
    ),
    "a score that became a date": (
        "Name,Q1,Q2|Ann,1,03-Apr|Bob,0,1",
        "may have made this date",
        "Count it as wrong",
        PLAIN,
    ),
    "a dot for right": (
        "Name,Q1,Q2|Key,A,B|" + "|".join(f"S{n},.,C" for n in range(20)),
        "matches the key",
        "“.” means right",
        {f"S{n}": [1, 0] for n in range(20)},
    ),
    "two papers": (
        "Student,Paper,Question,Correct|Ann,1,1,1|Ann,2,1,0|Bob,1,1,0|Bob,2,1,1",
        "more than one “Paper”",
        "They are different items",
        PLAIN,
    ),
    "namesakes in a log": (
        "Name,Class,Question,Correct|Sam,A,1,1|Sam,B,1,0",
        "“Sam” goes with “A” on row 2, but with “B”",
        "They are different students",
        {"Sam": [1], "Sam (2)": [0]},
    ),
    "dates across New Year": (
        "Name,Date,Q1|Ann,15-Dec,0|Ann,8-Jan,1",
        "not a full date",
        "Go by the order of the rows",
        {"Ann": [1]},
    ),
    "topics that each number from 1": (
        "Student,Topic,Question,Correct|Ann,Add,1,1|Ann,Divide,1,0|Bob,Add,1,0|Bob,Divide,1,1",
        "more than one “Topic”",
        "They are different items",
        PLAIN,
    ),
    "a stray cell": ("Name,Q1,Q2,|Ann,1,0,5|Bob,0,1,", "row 2, column D", "Leave out the column", PLAIN),
    "halves or points": ("Name,Q1|Ann,1/2|Bob,1", "out of", "It is out of 1", {"Ann": [0.5], "Bob": [1]}),
    "perhaps a Q-matrix": ("item,Ann,Bob|Q1,1,0|Q2,0,1", "Q-matrix", "Read it as shown", PLAIN),
}


@pytest.mark.parametrize(("text", "expected"), READINGS.values(), ids=READINGS)
def test_reading(text, expected):
    assert shares_of(read(text)) == expected


@pytest.mark.parametrize(("text", "cause", "answer", "expected"), QUESTIONS.values(), ids=QUESTIONS)
def test_an_ambiguous_table_is_refused_and_one_answer_mends_it(text, cause, answer, expected):
    assert cause in str(refusal(sources_of(text)))
    assert shares_of(answered(sources_of(text), answer)) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("student,Q1,Q2", "no students"),
        ("Name,Score,Accuracy|Ann,900,50%", "no column of item scores"),
        ("Name,Q1,Q2|Ann,A,B|Bob,C,C", "no key"),
        ("Timestamp,Score,Name,Two plus two|1/1/2030,1 / 1,Ann,4|1/1/2030,0 / 1,Bob,5", "no key"),
        ("Name,Q1,Q2|Key A,A,B|Key B,C,D|Ann,A,B", "several answer keys"),
        ("Name,Quiz,Date,Q1|Ann,Shapes,2030-01-01,1|Ann,Money,2030-02-01,0", "several tests"),
        ("User,Question 1,Answer 1,Auto Score 1|a,Add,3,1|b,Halve,3,0", "different orders"),
        ("Ann,1,2,3|Bob,0,2,1|Cy,3,1,1", "headings or a student"),
        ("Ann,1001,2,B,D|Bob,1002,1,E,D", "no key"),
        ("Name,Q1,Q2,,Name,Q1,Q2|Ann,1,0,,Cy,1,1", "second table"),
        ("Name,1,2|Ann,1,0||Name,3,4|Cy,1,1", "second table"),
        ("Name,Algebra,Geometry|Ann,201,190|Bob,180,220", "scale scores"),
        ("Name,Q1,Q2,Q3,Score|Ann,1,2,1,3|Bob,3,4,4,0|Cy,1,4,3,1", "options that students chose"),
        ("user,time,zadanie,wynik|a,2030-01-01,1,1|a,2030-01-02,2,0", "each row one answer"),
        ("Question,Difficulty,Discrimination|Add,0.8,0.3|Halve,0.4,0.5", "items and not students"),
        (",Ann,Bob,Cy,Di|1,1,0,1,1|2,0,1,1,0|3,1,1,0,0", "rows or its columns are the students"),
        ("Name,Q1,Q2,Q3|Depth,2,3,4|" + "|".join(f"S{n},1,0,1" for n in range(9)), "could be the maxima"),
        ("Name,Q1,Q2|Max,2,3|Al,1,4|" + "|".join(f"S{n},1,0" for n in range(9)), "maximum of 3"),
        ("uczen,zadanie,wynik|11,1,1|11,2,0|12,1,1", "each row one answer"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(text, cause):
    assert cause in str(refusal(sources_of(text)))


def test_a_strand_score_from_items_all_over_the_test_is_no_item():
    answers = np.random.default_rng(1).integers(0, 2, (30, 6))
    rows = [f"S{n},{','.join(map(str, row))},{row[::2].sum()}" for n, row in enumerate(answers)]
    project = read("|".join(["Name,Q1,Q2,Q3,Q4,Q5,Q6,Number", *rows]))
    assert project.results.shares.tolist() == answers.tolist()


def test_item_numbers_that_were_cut_short_are_written_out():
    project = read("Name,1.6,1.7,1.8,1.9,1.1,1.11,2a,b|Ann,1,0,1,1,0,1,1,0|Bob,0,1,1,0,1,1,0,0")
    assert project.results.items[3:] == ("1.9", "1.10", "1.11", "2a", "2b")


def test_skills_that_span_their_items_hold_for_all_of_them():
    project = read("Skill,Add,,Divide,|Name,Q1,Q2,Q3,Q4|Ann,1,0,1,1|Bob,0,1,1,0")
    assert project.q.ticks.argmax(axis=1).tolist() == [0, 0, 1, 1] and project.q.ticks.sum() == 4


def test_details_and_skills_come_with_the_scores():
    project = read("Standard,,Add,Add.; Divide|Name,Class,1,2a|Ann,102,1,0|Bob,103,0,1")
    assert project.results.items == ("1", "2a")
    assert project.results.roster.columns == {"Class": ("102", "103")}
    assert (project.q.skills, project.q.ticks.tolist()) == (("Add", "Divide"), [[True, False], [True, True]])


@pytest.mark.parametrize(
    ("typed", "classes"), [("5A,,5B,", "5A,5A,5B,5B"), ("5A,5A,,5B", "5A,5A,,5B"), ("5A,,,", "5A,,,")]
)
def test_a_class_named_on_its_first_row_only_holds_for_the_rows_below(typed, classes):
    rows = [f"{name},S{number},1,0" for number, name in enumerate(typed.split(","))]
    assert read("|".join(["Class,Name,Q1,Q2", *rows])).results.roster.columns["Class"] == tuple(
        classes.split(",")
    )


def test_the_more_telling_of_a_logs_skill_columns_is_used():
    project = read(
        "user,step,problem,correct,KC (One),KC (Fine)|a,x,P,1,All,Add|a,y,P,1,All,Add|a,z,P,0,All,Sub"
    )
    assert project.q.items == ("P / x", "P / y", "P / z")
    assert project.q.skills == ("Add", "Sub")


def test_notes_name_no_student():
    project = read("Name,Date,Q1,Q2|Max,,2,3|Ann,2030-01-01,1,0|Ann,2030-01-02,2,1|Bob,,abs,")
    assert not any(name in note.text for name in ("Ann", "Bob") for note in project.results.notes)
    assert any("latest finished attempt" in note.text for note in project.results.notes)

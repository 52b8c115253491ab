"""One invented class in the shape of each tool's export that the manual names."""

import pytest

from engine.model.layout import Role
from tests.reading_samples import read, shares_of, sources_of

MARKS = [[1, 0, 1], [0, 1, 1], [1, 1, 0], [0, 0, 1], [1, 1, 1]]
NAMES = ["Ida Roth", "Jon Sale", "Kit Tam", "Lev Ure", "Mia Voss"]
KEY = "CAB"


def fields(student, item=0):
    name, marks = NAMES[student], MARKS[student]
    first, last = name.split()
    return {
        "name": name,
        "first": first,
        "last": last,
        "id": 4310 + 7 * student,
        "row": student + 1,
        "mail": f"{last.lower()}@example.org",
        "time": f"2031-05-06 09:1{student}:00",
        "total": sum(marks),
        "percent": round(100 * sum(marks) / 3),
        "n": item + 1,
        "mark": marks[item],
        "double": 2 * marks[item],
        "verdict": "correct" if marks[item] else "incorrect",
        "dash": marks[item] or "-",
        "penalty": marks[item] or -0.25,
        "key": KEY[item],
        "answer": KEY[item] if marks[item] else "D",
    }


def line(template, student=0):
    """What stands between < and > comes once for each item."""
    before, _, rest = template.partition("<")
    each, _, after = rest.partition(">")
    repeated = "".join(each.format(**fields(student, item)) for item in range(3))
    return before.format(**fields(student)) + repeated + after.format(**fields(student))


def grid(top, row, bottom="", by="id"):
    lines = [*map(line, top.split("|")), *(line(row, student) for student in range(5)), bottom]
    return "|".join(lines), by


def log(top, row, by="id"):
    return "|".join([top, *(row.format(**fields(s, item)) for item in range(3) for s in range(5))]), by


MOODLE_ROW = "{last},{first},{mail},Done,{time},{time},9 min,{total}<,{dash}>"
EXPORTS = {
    "Canvas": grid(
        "name,id,section,section_id,submitted,attempt<,80{n}: Work it out,2.0>,n correct,n incorrect,score",
        "{name},{id},Blue,31,{time},1<,{answer},{double}>,{total},0,{total}",
    ),
    "a Canvas gradebook": grid(
        "Student,ID,SIS User ID,SIS Login ID<,Task {n} (7700{n})>,Tasks Unposted Final Score,Bonus"
        "|Points Possible,,,<,2>,(read only),(read only)",
        "{name},{row},{id},{last}<,{double}>,{percent},{row}",
        '"Student, Test",9,,f3a9',
    ),
    "Moodle": grid(
        "Surname,First name,Email address,State,Started on,Completed,Time taken,Grade/3.00<,Q. {n} /1.00>",
        MOODLE_ROW.replace("dash", "penalty"),
        "Overall average,,,,,,,2,0.5,0.5,0.75",
        "mail",
    ),
    "Moodle in Polish": grid(
        "Nazwisko,Imię,Adres e-mail,Stan,Rozpoczęto,Ukończono,Czas,Ocena/3.00<,P. {n} /1.00>",
        MOODLE_ROW,
        "Ogólna średnia,,,,,,,2,0.6,0.6,0.8",
        "mail",
    ),
    "Google Forms in Swedish": grid(
        "Tidsstämpel,Användare,Summa<,Fråga {n}?,Fråga {n}? [Poäng],Fråga {n}? [Svar]>",
        "{time},{mail},{total} / 3<,{answer},{mark}.00 / 1,>",
        by="mail",
    ),
    "Microsoft Forms": grid(
        "ID,Start time,Completion time,Email,Name,Total points<,Sum {n},Points - Sum {n},Feedback - Sum {n}>",
        "{row},{time},{time},{mail},{name},{total}<,{n}7,{mark},>",
        by="mail",
    ),
    "Microsoft Forms in Danish": grid(
        "ID,Begyndt,Afsluttet,Postadresse,Navn,I alt,Respons<,Sum {n},Point - Sum {n},Ros - Sum {n}>",
        "{row},{time},{time},{mail},{name},{total},<,{n}7,{mark},>",
        by="mail",
    ),
    "Gradescope": grid(
        "Name,SID,Email,Total Score,Max Points,Status,Submission ID,View Count<,{n}: Proof (2.0 pts)>",
        "{name},{id},{mail},{total},6,Graded,9{id},{row}<,{double}>",
    ),
    "a Gradescope gradebook": grid(
        "Name,SID<,Lab {n},Lab {n} - Max Points,Lab {n} - Lateness (H:M:S)>",
        "{name},{id}<,{double},2,00:00:00>",
    ),
    "ZipGrade": grid(
        "QuizName,FirstName,LastName,ZipGradeID,EarnedPts,KeyVersion<,Stu{n},PriKey{n},Points{n},Mark{n}>",
        "Ratio,{first},{last},{id},{total},A<,{answer},{key},{mark},C>",
    ),
    "groups of columns under unknown words": grid(
        "Kandidat ref,Name<,Vastaus {n},Pisteet {n},Enintään {n}>", "{id},{name}<,{answer},{double},2>"
    ),
    "Plickers": grid(
        "Card #,Student Name,Total %,Answered<,Shape {key}?>|,,,<,https://example.org/{n}>|,,,<,{key}>|,,.6,<,.6>",
        "{row},{name},{percent},3<,{answer}>",
        by="name",
    ),
    "Qualtrics": grid(
        "StartDate,Progress,Finished,ResponseId,RecipientEmail<,Q{n}>"
        "|Start Date,Progress,Finished,Response ID,Recipient Email<,Work out {key}>",
        "{time},100,1,R_{id},{mail}<,{mark}>",
        by="mail",
    ),
    "standards under a merged heading": grid(
        "Name,Local ID,Standards,,,Raw Score,Meets Level|,<,6.{n}(A)>,,", "{name},{id}<,{mark}>,{total},Yes"
    ),
    "a scanner, with the key above": grid(",<,{key}>,|SID,Name<,q{n}>,MC", "{id},{name}<,{answer}>,{total}"),
    "R": grid("a1,a2,a3", "{id}<,{mark}>"),
    "Blackboard": log(
        "Username,Question ID,Question,Answer,Possible Points,Auto Score,Manual Score",
        "{id},Question ID {n},Work out {key},{answer},2,{double},",
    ),
    "DataShop": log(
        "Row,Anon Student Id,Problem Name,Step Name,First Transaction Time,First Attempt,KC (Default)",
        "{row}{n},{id},Area,{n},{time},{verdict},Skill {key}",
    ),
    "ASSISTments": log(
        "order_id,user_id,problem_id,original,correct,skill_name", "{row}{n},{id},5{n},1,{mark},Skill {key}"
    ),
    "Kahoot": log(
        "Question Number,Player,Answer,Correct / Incorrect,Score (points)",
        "{n} Quiz,{name},{answer},{verdict},{mark}95",
        "name",
    ),
}


@pytest.mark.parametrize(("text", "by"), EXPORTS.values(), ids=EXPORTS)
def test_an_export_is_read_unaided(text, by):
    assert shares_of(read(text)) == {str(fields(student)[by]): MARKS[student] for student in range(5)}


@pytest.mark.parametrize("text", [text for text, _ in EXPORTS.values()], ids=EXPORTS)
def test_every_role_has_its_reason(text):
    layout = sources_of(text)[0].layout
    assert all(use.reason for use in layout.uses)
    assert set(layout.row_reasons) == {layout.header_row, *layout.row_roles}


def test_answers_are_known_beside_their_scores():
    layout = sources_of(EXPORTS["ZipGrade"][0])[0].layout
    assert [layout.uses[column].name for column in layout.columns(Role.GIVEN)] == ["Q1", "Q2", "Q3"]


def test_skills_may_stand_over_the_answers_with_no_label():
    project = read(grid(",<,7.{n}b,>|ID,Name<,answer{n},score{n}>", "{id},{name}<,{answer},{mark}>")[0])
    assert project.q.skills == ("7.1b", "7.2b", "7.3b")

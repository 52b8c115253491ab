"""The rules that give rows and columns their roles, and the questions that they raise."""

import numpy as np
import pytest

from engine.model.layout import CHOSEN, Role, RowRole
from engine.reading.detection.rules import Finding, decide
from tests.reading_samples import read, refusal, shares_of, sources_of

ROWS = ["S1,Ann,7A,1,0,1", "S2,Bob,7A,0,1,1", "S3,Cy,7A,1,1,0", "S4,Di,7A,0,0,1", "S5,Ed,7A,1,1,1"]
CLASS = "|".join(["ID,Name,Class,Q1,Q2,Q3", *ROWS])
NAMES_ONLY = "Name,Q1,Q2,Q3|Ann,1,0,1|Bob,0,1,1|{}|Cy,1,1,0|Di,0,0,1|Ed,1,1,1"


def layout_of(text):
    return sources_of(text)[0].layout


def test_a_weaker_rule_never_undoes_a_stronger_and_equals_that_disagree_are_rivals():
    def says(role, *places):
        return lambda _: [Finding(place, role, role.value) for place in places]

    tiers = [[says(Role.ID, 0)], [says(Role.SCORE, 0, 1, 2), says(Role.IGNORE, 2)]]
    found = decide(None, tiers, {})
    assert [(each.role, each.rival and each.rival.role) for each in found.values()] == [
        (Role.ID, None),
        (Role.SCORE, None),
        (Role.SCORE, Role.IGNORE),
    ]


@pytest.mark.parametrize("name", ["Max (new)", "Total", "Key", "Average", "A.O.", "Al (25% extra time)"])
def test_a_row_with_an_id_like_the_others_is_a_student(name):
    assert shares_of(read(CLASS.replace("Ann", name)))["S1"] == [1, 0, 1]


@pytest.mark.parametrize("name", ["Max (new)", "Total Jones", "A.O.", "Al (25% extra time)", "Mark*"])
def test_a_note_or_a_word_in_a_name_loses_no_student(name):
    assert shares_of(read(NAMES_ONLY.format(f"{name},1,0,0")))[name] == [1, 0, 0]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (NAMES_ONLY.format("Max Marks,1,0,0"), "unclear_row"),
        (CLASS + "|S6,Kaikki,7A,3,3,4", "unclear_row"),
        (CLASS.replace("S1,Ann,7A,1,0,1", ",Enintään,,2,1,2"), "unclear_row"),
        (NAMES_ONLY.format("GIRLS"), "unclear_row"),
        (NAMES_ONLY.format("Fay") + "||Reteach on Monday", "unclear_row"),
        (CLASS.replace("Cy,7A", "Cy"), "short_row"),
        ("7|1,1,1,1,1,1,1,1,1,0|2|0,1|3|0,1,1|4|1,0,1,1", "no_table"),
        ("ID,,Q1,Q2|S0,Total points,2,2|" + "|".join(f"S{n},,2,{n % 3}" for n in range(1, 9)), "stray_row"),
        ("Name,Aspect,Score|Ann,Style,1|Ann,Ideas,2|Bob,Style,0|Bob,Ideas,1", "hidden_log"),
        ("user,skill,correct|a,Add,1|a,Add,0|b,Add,0|b,Add,1", "skills_for_items"),
        ("Assignment Submission ID,Question Submission ID,Name,Untidy|1,2,Ann,true|3,4,Bob,false", "caution"),
    ],
)
def test_a_hazard_raises_its_question(text, rule):
    assert [question.rule for question in layout_of(text).questions] == [rule]


@pytest.mark.parametrize(("twos_go_to_the_strong", "rules"), [(True, []), (False, ["unsure_code"])])
def test_a_2_that_the_weak_have_most_is_asked_about(twos_go_to_the_strong, rules):
    random, strength = np.random.default_rng(3), np.linspace(0.05, 0.95, 80)[:, None]
    is_two = random.random((80, 30)) < 0.5 * (strength if twos_go_to_the_strong else 1 - strength)
    points = np.where(is_two, 2, random.random((80, 30)) < strength)
    layout = layout_of("|".join(",".join(map(str, row)) for row in points))
    assert [question.rule for question in layout.questions] == rules


def test_a_logs_marks_are_known_by_staying_within_its_maxima():
    text = "Student,Item,Response,Max,Saatu|Ann,1,p,2,2|Ann,2,q,4,1|Bob,1,r,2,0|Bob,2,s,4,4"
    assert shares_of(read(text)) == {"Ann": [1, 0.25], "Bob": [0, 1]}


def test_an_answer_or_a_choice_by_hand_settles_a_question():
    layout = layout_of(NAMES_ONLY.format("Max Marks,1,0,0"))
    (question,) = layout.questions
    assert layout.rows(RowRole.MAXIMA) == [3] and question.answers[0].text == "It is a student"
    for settled in (layout.answered(question, question.answers[0]), layout.with_row_role([3], None)):
        assert not settled.questions and not settled.row_roles


def test_a_log_under_unknown_headings_is_one_answer_away():
    layout = layout_of("oppilas,tehtävä,tulos|11,1,1|11,2,0|12,1,1|12,2,1")
    (question,) = layout.questions
    roles = [use.role for use in layout.answered(question, question.answers[0]).uses]
    assert roles == [Role.ID, Role.ITEM, Role.SCORE]


@pytest.mark.parametrize(
    "text",
    [
        "id,Item1_correct,Item1_secs,Item2_correct,Item2_secs|E41,1,9,0,12|E52,0,4,1,7",
        "id,Q1,Q1 [tid],Q2,Q2 [tid]|E41,1,39,0,72|E52,0,44,1,70",
        "id i1 i2|E41 1 0|E52 0 1",
        "ID,Q1,Q2,Gender,Bilingual|E41,1,0,F,yes|E52,0,1,M,no",
        "ID,Grade.2.00,Q1..1.00,Q2..1.00|E41,1,1,-|E52,1,-,1",
    ],
)
def test_tables_as_statistics_programs_write_them(text):
    assert shares_of(read(text)) == {"E41": [1, 0], "E52": [0, 1]}


def test_a_class_named_alone_among_the_names_is_no_student():
    assert list(shares_of(read(NAMES_ONLY.format("7B")))) == ["Ann", "Bob", "Cy", "Di", "Ed"]


def test_a_summary_is_found_above_a_row_without_marks():
    text = NAMES_ONLY.format("Fay,0,1,0") + "|Luokka,50%,67%,67%|Gus"
    assert list(shares_of(read(text)))[-2:] == ["Ed", "Gus"]


def test_a_grade_that_starts_from_1_is_known_by_its_arithmetic():
    text = "Name,Q1,Q2,Q3,Arvosana|Ann,0,0,0,1|Bob,1,0,0,3|Cy,0,1,1,5|Di,1,1,1,7"
    assert read(text).results.items == ("Q1", "Q2", "Q3")


def test_an_estimate_beside_unnumbered_marks_is_asked_about():
    assert layout_of("add,halve,theta|1,0,0.207|0,1,0.004|1,1,0.911").column(Role.UNDECIDED) == 2


def test_ragged_lines_are_refused_before_anything_is_asked():
    trouble = refusal(sources_of("|".join(["7", "1,1,1,1,1,1,1,1,1,0", *["0,1"] * 3, "0,1,1", "1,0,1,1"])))
    assert "not a table" in str(trouble) and not trouble.fixes


def test_a_reason_is_no_change():
    layout = layout_of(CLASS)
    chosen = layout.with_role([2], Role.DETAIL)
    assert chosen == layout and chosen.uses[2].reason == CHOSEN


def test_ids_that_excel_has_rounded_give_way_to_names():
    assert list(shares_of(read("ID,Name,Q1|1.2E+11,Ann,1|1.2E+11,Bob,0"))) == ["Ann", "Bob"]


def test_a_column_of_right_answers_turns_the_table():
    text = "key,p1,p2,p3,p4,p5|a,a,b,a,a,c|b,b,b,c,a,b|c,a,c,c,c,c"
    assert shares_of(read(text))["p2"] == [0, 1, 1]

"""The steps that follow one test through the changes that come after its groups are made."""

import random
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from engine.common.paths import PROJECT_SUFFIX
from engine.model.settings import ALL_OR_NOTHING, AUTO, GRADUAL, TeachingPlan
from engine.qmatrix.prerequisites import add_links
from gui.self_test.driver import LEFT, Driver, require
from gui.self_test.files import exported_groups, save, write_text_table

SKILLS = ("Fractions", "Géométrie", "Ratio")
ITEM_SKILLS = SKILLS * 6
ON_TIME, LATE = range(60), range(60, 64)


def answer_sheet(path: Path, students: Iterable[int], sitting: int = 1) -> Path:
    """Simulated answers in letters, with a key and each item's skill. The right answer is always A."""
    rows = [
        ["Student ID", "Class", *(f"Q{number + 1}" for number in range(len(ITEM_SKILLS)))],
        ["Key", "", *"A" * len(ITEM_SKILLS)],
        ["Skill", "", *ITEM_SKILLS],
    ]
    for student in students:
        chance = random.Random(f"{sitting} {student}")
        success = {skill: chance.choice((0.15, 0.9)) for skill in SKILLS}
        answers = ["A" if chance.random() < success[skill] else chance.choice("BCD") for skill in ITEM_SKILLS]
        rows.append([f"S{100 + student}", f"7{'AB'[student % 2]}", *answers])
    return write_text_table(path, rows)


def reading_question(driver: Driver) -> None:
    rows: list[list] = [["Student ID", "Q1", "Q2", "Q3"]]
    rows += [[f"S{100 + student}", 1 + student % 2, 2, 1] for student in range(20)]
    driver.open_file(write_text_table(driver.folder / "ones and twos.csv", rows))
    require(driver.document.project.results is None, "Scores of 1 and 2 were read with no question.")
    driver.click("1 is right and 2 is wrong")
    results = driver.document.project.results
    require(results and results.shares[0].tolist() == [1, 0, 1], "The answer was not applied.")


def models_and_pass_mark(driver: Driver) -> None:
    document = driver.document
    driver.open_file(answer_sheet(driver.folder / "unit test.csv", ON_TIME))
    driver.window.find_groups()
    found = []
    for model in (ALL_OR_NOTHING, GRADUAL):
        document.change_settings("Change the model", replace(document.project.settings, model=model))
        found.append(exported_groups(driver))
    require(found[0] != found[1], "The two models gave the same figures.")
    driver.turn_to("Cutpoints")
    before = driver.analysis().grouping.levels
    document.edit("Change the pass mark", replace(document.project, pass_mark=0.95))
    require((driver.analysis().grouping.levels != before).any(), "The pass mark changed no level.")
    document.undo_stack.undo()
    document.change_settings("Change the model", replace(document.project.settings, model=AUTO))


def prerequisites(driver: Driver) -> None:
    before = driver.analysis().grouping.levels
    driver.turn_to("Q-matrix")
    driver.click("Prerequisites")
    driver.document.edit("Add a prerequisite", add_links(driver.document.project, [(SKILLS[0], SKILLS[1])]))
    require((driver.analysis().grouping.levels != before).any(), "The prerequisite changed no level.")
    driver.document.undo_stack.undo()
    driver.click("Back to the ticks")


def teaching_group_of(driver: Driver) -> dict[str, str]:
    return {row["student"]: row["teaching group"] for row in exported_groups(driver)}


def late_students_and_regroup(driver: Driver) -> None:
    from gui.actions.results import stack_results_files
    from gui.tabs.data.tab import DataTab
    from gui.tabs.groups.regrouping import offer_regrouping

    document = driver.document
    document.edit("Make teaching groups", document.project.edited(teaching=TeachingPlan("count", 3, "Class")))
    before = teaching_group_of(driver)
    stack_results_files(document, [answer_sheet(driver.folder / "late.csv", LATE)])
    after = teaching_group_of(driver)
    require(len(after) == len(ON_TIME) + len(LATE) and all(after.values()), "A late student has no group.")
    require(before.items() <= after.items(), "The late students moved somebody.")

    driver.turn_to("Data", "Points and key")
    [data] = driver.window.findChildren(DataTab)
    driver.type_into(data.items.key, "".join("B" if skill == SKILLS[0] else "A" for skill in ITEM_SKILLS))
    require(teaching_group_of(driver) == after, "Another key moved students unasked.")
    driver.turn_to("Groups", "Teaching groups")
    driver.answer_dialog(lambda: offer_regrouping(driver.window, document), "Move")
    require(teaching_group_of(driver) != after, "Regroup moved nobody.")
    for _ in ("Regroup", "the key"):
        document.undo_stack.undo()
    require(teaching_group_of(driver) == after, "Undo did not bring the groups back.")


def type_answer(driver: Driver, answer: str) -> None:
    """Over the first student's answer to the first item."""
    from gui.tabs.data.scores import ScoresPage

    driver.turn_to("Data", "Scores as read")
    [page] = driver.window.findChildren(ScoresPage)
    cell = page.model.index(0, len(page.model.details))
    QTest.mouseClick(page.table.viewport(), LEFT, pos=page.table.visualRect(cell).center())
    page.table.edit(cell)
    box = page.table.indexWidget(cell)
    assert isinstance(box, QLineEdit)
    driver.type_into(box, answer)


def correct_after_reopening(driver: Driver) -> None:
    document, path = driver.document, driver.folder / f"Unit test é{PROJECT_SUFFIX}"

    def first_score() -> float:
        return float(driver.analysis().results.shares[0, 0])

    save(driver, path)
    driver.open_file(path)
    as_read = first_score()
    type_answer(driver, "B" if as_read else "A")
    require(first_score() == 1 - as_read, "The typed answer was not marked.")
    groups, beside = exported_groups(driver), set(driver.folder.iterdir())
    save(driver, path)
    require(set(driver.folder.iterdir()) == beside, "Saving again left a file behind.")
    driver.open_file(path)
    require(first_score() == 1 - as_read and exported_groups(driver) == groups, "The correction was lost.")
    require(document.project.assessment.sources, "The project lost its tables.")

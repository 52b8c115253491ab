from dataclasses import replace

import pytest

from engine.common.errors import InputError
from engine.export import folder, web_page
from engine.export.catalogue import EXPORTS, write_export
from engine.model.levels import is_needed
from engine.model.skill import Skill
from engine.pipeline.analysis import analyse
from engine.qmatrix.prerequisites import add_links
from engine.tables.handout import hand_out
from engine.tables.level_reasons import reason
from tests.browser import IS_AVAILABLE, Browser
from tests.handouts import school, taught
from tests.samples import project_of

NAMES = "tbody th"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not IS_AVAILABLE:
        pytest.skip("needs Chromium")
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture(scope="module")
def handout():
    return hand_out(taught(school()), class_column="Class")


def written(tmp_path, handout):
    write_export(EXPORTS["web"], tmp_path / "page.html", handout, None)
    return tmp_path / "page.html"


def test_a_class_file_holds_only_its_own_students_and_no_other_column(tmp_path):
    project = project_of(
        [[1], [0]], [[1]], Name=["Annika", "Bogdan"], Class=["7A", "7B"], Meals=["Unpaid"] * 2
    )
    first = hand_out(analyse(project), class_column="Class").classes[0]
    text = written(tmp_path, first).read_text("utf-8")
    assert "Annika" in text and not [word for word in ("Bogdan", "Class 7B", "Unpaid") if word in text]
    assert "Meals: Unpaid" in written(tmp_path, replace(first, beside_names=("Meals",))).read_text("utf-8")


def test_too_many_students_are_refused_with_advice(tmp_path, handout, monkeypatch):
    monkeypatch.setattr(web_page, "MOST_STUDENTS", 23)
    with pytest.raises(InputError, match="Export the folder"):
        written(tmp_path, handout)


@pytest.mark.parametrize("most", [5, 13])
def test_the_folder_shares_a_large_school_between_web_pages(handout, monkeypatch, most):
    monkeypatch.setattr(folder, "MOST_STUDENTS", most)
    pages = [(path, part) for path, key, part in folder.plan_folder(handout) if key == "web"]
    of_school = [part.students.tolist() for path, part in pages if len(path.parts) == len(pages[0][0].parts)]
    assert len({path for path, _ in pages}) == len(pages) and " 1 of " in pages[0][0].name
    assert max(len(part.students) for _, part in pages) <= most
    assert sorted(student for page in of_school for student in page) == sorted(handout.students)


def test_a_click_on_a_count_lists_those_who_need_the_skill(browser, tmp_path, handout):
    browser.open(written(tmp_path, handout))
    names, needs = handout.roster.columns["Name"], is_needed(handout.analysis.grouping.levels[:, 1])
    assert sorted(browser.texts(NAMES)) == sorted(names)
    browser.click("#needing td:nth-of-type(2)")
    assert sorted(browser.texts(NAMES)) == sorted(name for name, its in zip(names, needs, strict=True) if its)
    browser.click("#needing td:nth-of-type(2)")
    browser.click("#search")
    browser.call("Input.insertText", text="ZOE")
    assert sorted(browser.texts(NAMES)) == sorted(name for name in names if "Zoë" in name)


def test_headings_sort_both_ways_with_the_untested_last(browser, tmp_path, handout):
    browser.open(written(tmp_path, handout))
    totals = sorted(int(total) for total in handout.analysis.results.shares[:-1].sum(axis=1))
    for wanted in (totals, totals[::-1]):
        browser.click("thead th:nth-child(4)")
        assert browser.texts("tbody td:nth-child(4)") == [*(f"{total}/16" for total in wanted), ""]


def test_a_click_on_a_student_gives_the_reasons(browser, tmp_path, handout):
    browser.open(written(tmp_path, handout))
    browser.click(NAMES)
    (name,) = browser.texts("aside h2")
    student, grouping = handout.roster.columns["Name"].index(name), handout.analysis.grouping
    assert sorted(browser.texts("dt + dd")) == sorted(reason(grouping, student, skill) for skill in range(4))
    browser.click("#close")
    assert browser.texts("aside") == []


def test_users_text_stays_text_and_nothing_else_is_loaded(browser, tmp_path):
    odd = '</script><img src="x" onerror="document.title=1">&amp; {{7*7}} <!--'
    project = project_of([[1], [0]], [[1]], [odd], Name=[odd, "Bo"], Class=[odd, "7B"]).edited(name=odd)
    path = written(tmp_path, hand_out(analyse(project.with_skill(Skill(odd, "<b>"))), class_column="Class"))
    browser.open(path)
    browser.click("tbody tr:last-child")
    assert browser.texts("aside h2") == browser.texts("header b") == [odd]
    assert browser.texts("dt")[0].endswith(f"<b> ({odd})") and browser.value("document.images.length") == 0
    assert [sent["request"]["url"] for sent in browser.heard("Network.requestWillBeSent")] == [path.as_uri()]
    assert not browser.heard("Runtime.exceptionThrown") and not browser.heard("Log.entryAdded")


def test_a_students_needs_are_in_teaching_order_with_what_they_are_ready_for(browser, tmp_path):
    project = project_of([[0, 0, 1]], [[1, 0, 0], [0, 1, 0], [0, 0, 1]], ("Add", "Count", "Shape"))
    browser.open(written(tmp_path, hand_out(analyse(add_links(project, [("Add", "Count")])))))
    browser.click(NAMES)
    assert browser.texts("#ready") == ["Ready to learn next: Count"]
    assert [text.split("yet")[-1].strip() for text in browser.texts("dt")[:2]] == ["Count", "Add"]

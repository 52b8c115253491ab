import re

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from engine import __version__
from gui.app.bundled import MANUAL
from gui.help import manual
from gui.help.about import About, licence_files
from gui.help.browser import Browser
from gui.help.menu import add_help_menu
from gui.help.page import Page, blocks, linked_file, runs
from tests.gui.driving import LEFT, click_button, click_cell, visible_text

FILLER = "\n\n".join(["More words."] * 80)


def help_entries(window):
    """Not through QAction.menu, whose result PySide 6.9 takes to be deleted with the action's wrapper."""
    return next(menu for menu in window.findChildren(QMenu) if menu.title() == "&Help").actions()


@pytest.fixture
def browser(application, qtbot, tmp_path):
    folder = tmp_path / "Zoë's docs #1"
    (folder / "images").mkdir(parents=True)
    picture = QImage(3000, 600, QImage.Format.Format_RGB32)
    picture.fill(Qt.GlobalColor.red)
    picture.save(str(folder / "images" / "wide.png"))
    pages = {
        "start.md": "# Start\n\n[Far down](more.md#whats-far-down) <skill> level\n\n![Red](images/wide.png)",
        "more.md": f"# More\n\n{FILLER}\n\n## What's `far` down?\n\nCutpoints\n\n{FILLER}",
    }
    for name, text in pages.items():
        (folder / name).write_text(text, encoding="utf-8")
    browser = Browser([folder / name for name in pages])
    qtbot.addWidget(browser)
    browser.resize(900, 600)
    browser.show()
    qtbot.waitExposed(browser)
    return browser


def place_of(page, words):
    cursor = QTextCursor(page.document())
    cursor.setPosition(page.document().find(words).selectionStart() + 1)
    return page.cursorRect(cursor).center()


def test_f1_opens_one_manual_with_every_page(window):
    add_help_menu(window)
    help_entries(window)[0].trigger()
    [opened] = window.findChildren(manual.Manual)
    opened.close()
    window.activateWindow()
    QTest.qWaitForWindowActive(window)
    QTest.keyClick(window, Qt.Key.Key_F1)
    assert window.findChildren(manual.Manual) == [opened] and opened.isVisible()
    assert sorted(opened.paths) == sorted(MANUAL.glob("*.md"))


def test_the_walkthrough_comes_first_and_unknown_pages_are_listed(tmp_path, monkeypatch):
    for name in ("building", "a-new-page", "exports", "walkthrough"):
        (tmp_path / f"{name}.md").touch()
    monkeypatch.setattr(manual, "MANUAL", tmp_path)
    assert [page.stem for page in manual.manual_pages()] == [
        "walkthrough",
        "exports",
        "a-new-page",
        "building",
    ]


def test_a_link_leads_to_its_section_and_back(browser):
    page = browser.page
    QTest.mouseClick(page.viewport(), LEFT, pos=place_of(page, "Far down"))
    assert browser.contents.currentItem().text() == "More"
    assert 0 <= place_of(page, "What's").y() < 80
    click_button(browser, "Back")
    assert browser.contents.currentItem().text() == "Start" and not browser.back.isEnabled()


def test_back_returns_to_the_same_place(browser):
    click_cell(browser.contents, 1)
    browser.page.verticalScrollBar().setValue(2500)
    click_cell(browser.contents, 0)
    click_button(browser, "Back")
    assert browser.page.verticalScrollBar().value() == 2500


def test_a_picture_is_found_and_fits_the_page(browser):
    page = browser.page
    assert "<skill> level" in page.toPlainText()
    assert page.horizontalScrollBar().maximum() == 0
    assert page.viewport().grab().toImage().pixelColor(300, 160) == Qt.GlobalColor.red


def test_search_lists_and_opens_the_pages_with_the_words(browser):
    QTest.keyClicks(browser.search, "cutpoint")
    assert browser.contents.isRowHidden(0) and browser.page.path.name == "more.md"
    assert browser.page.viewport().rect().contains(place_of(browser.page, "Cutpoints"))
    QTest.keyClicks(browser.search, "zz")
    assert "No page" in visible_text(browser)


def formats_in(page, path):
    page.show_file(path)
    return [look for block in blocks(page.document()) for _, look in runs(block)]


@pytest.mark.parametrize("path", [*manual.manual_pages(), licence_files()[0]], ids=lambda path: path.name)
def test_every_link_and_picture_works_offline(application, path):
    page = Page()
    looks = formats_in(page, path)
    pictures = [look.toImageFormat().name() for look in looks if look.isImageFormat()]
    links = [QUrl(target) for target in [*pictures, *(look.anchorHref() for look in looks)] if target]
    assert not any(re.match(r"\w+:", picture) for picture in pictures)
    for link in filter(QUrl.isRelative, links):
        target = linked_file(path, link)
        assert target.is_file() and target.is_relative_to(path.parent), link.toString()
        if link.fragment():
            assert any(link.fragment() in look.anchorNames() for look in formats_in(page, target)), link


def test_about_gives_the_version_the_papers_and_the_licences(window):
    add_help_menu(window)
    help_entries(window)[1].trigger()
    about = window.findChild(About)
    for words in (__version__, "Empty K-Means", "Conditional Subspace Clustering", "LGPL"):
        assert words in visible_text(about)
    bar = about.tabs.tabBar()
    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(1).center())
    click_cell(about.licences.contents, [path.stem for path in licence_files()].index("LGPL-3"))
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in about.licences.page.toPlainText()
    click_button(about, "Close")
    assert not about.isVisible()

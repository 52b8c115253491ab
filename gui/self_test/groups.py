"""The steps that find and show groups."""

from dataclasses import replace

from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage

from engine.methods.catalogue import METHODS
from engine.methods.subspace import WITHIN
from engine.model.project import STANDING
from engine.study.examples import EXAMPLES
from engine.study.variants import VARIANTS
from gui.self_test.driver import Driver, require, tab_bars

ONE_CLASS, YEAR_GROUP = EXAMPLES[:2]
ABSENT = YEAR_GROUP.sittings[0].absent


def open_example(driver: Driver) -> None:
    driver.settle()
    driver.click(f"Example: {YEAR_GROUP.title}")
    require(len(driver.analysis().results.roster) == YEAR_GROUP.students, "Students are missing.")


def require_everyone_grouped(driver: Driver, method: str) -> None:
    analysis = driver.analysis()
    sizes = analysis.grouping.groups.sizes
    require(analysis.project.settings.method == method, f"The result is from {analysis.method_title}.")
    # Where no skill is cut, the cells alone are one group.
    require(
        len(sizes) > 1 or analysis.project.settings.subspace.within == "none", "Everyone is in one group."
    )
    require(sizes.sum() == YEAR_GROUP.students - len(ABSENT), "Not every student has a group.")


def empty_kmeans(driver: Driver) -> None:
    driver.turn_to("Cluster")
    for refined in (True, False):
        require_everyone_grouped(driver, "kmeans")
        has_probabilities = driver.analysis().grouping.probabilities is not None
        require(has_probabilities == refined, "The result does not follow the Refine box.")
        driver.click("Refine")


def subspace(driver: Driver) -> None:
    driver.turn_to("Cluster")
    driver.click(METHODS["subspace"].title)
    settings = driver.document.project.settings
    for within in (*WITHIN, settings.subspace.within):
        changed = replace(settings, subspace=replace(settings.subspace, within=within))
        driver.document.change_settings("Cluster within the bands", changed)
        require_everyone_grouped(driver, "subspace")


def move_cutpoint(driver: Driver) -> None:
    from gui.plots.histogram_editing import EditableHistogram

    driver.turn_to("Cutpoints")
    plots = [plot for plot in driver.window.findChildren(EditableHistogram) if plot.isVisible()]
    plot = max(plots, key=EditableHistogram.width)
    if not plot.cuts.cutpoints:
        driver.click("Add")
    skill, before = plot.cuts.skill, plot.cuts.cutpoints

    def cutpoints_in_use() -> tuple[float, ...] | None:
        return (driver.analysis().grouping.cutpoints or {}).get(skill)

    place, height = plot.places[0], plot.height() // 2
    target = place + 0.25 if place < 0.5 else place - 0.25
    start, end = (QPoint(round(plot.x_of(score)), height) for score in (place, target))
    driver.drag(plot.viewport(), start, end)
    after = cutpoints_in_use()
    require(after and after != before, "Dragging the cutpoint did not change the groups.")
    driver.document.undo_stack.undo()
    require(cutpoints_in_use() == before, "Undo did not bring the cutpoint back.")
    driver.document.undo_stack.redo()
    require(cutpoints_in_use() == after, "Redo did not move the cutpoint again.")


def teaching_groups(driver: Driver) -> None:
    driver.document.edit("No teaching groups", driver.document.project.edited(teaching=None))
    driver.turn_to("Groups", "Teaching groups")
    driver.click("Make teaching groups")
    teaching = driver.analysis().teaching
    groups = teaching.groups if teaching else ()
    require({group.class_name for group in groups} == set(YEAR_GROUP.classes), "A class has no groups.")
    placed = [student for group in groups for student in group.members.tolist()]
    expected = sorted(set(range(YEAR_GROUP.students)) - set(ABSENT))
    require(sorted(placed) == expected, "Not every tested student is in exactly one group.")


def every_tab(driver: Driver) -> None:
    driver.document.select(driver.analysis().grouping.groups.members(0)[:1])
    for title, gate in driver.window.views.items():
        driver.turn_to(title)
        require(gate.view and gate.view.isVisible(), f"The {title} tab is empty.")
        for bar in tab_bars(gate):
            for place in reversed(range(bar.count())):
                if bar.isTabVisible(place) and bar.isTabEnabled(place):
                    driver.click_tab(bar, place)


def breakdown(driver: Driver) -> None:
    from gui.plots.pictures import save_picture
    from gui.tabs.breakdown.tab import BreakdownTab

    driver.turn_to("Breakdown")
    [tab] = driver.window.findChildren(BreakdownTab)
    for number, (title, part) in enumerate(tab.parts.items()):
        tab.show_part(title)
        driver.settle()
        require(part.grid.content.rows, f"The page {title!r} is empty.")
        picture, drawing = (driver.folder / f"slide {number}{suffix}" for suffix in (".png", ".svg"))
        for path in (picture, drawing):
            save_picture(part.grid, path)
        require(not QImage(str(picture)).isNull(), "The picture cannot be read.")
        require(b"</text>" in drawing.read_bytes(), "The drawing has no text.")


def whole_year(driver: Driver) -> None:
    from gui.tabs.progress.tab import ProgressTab

    driver.close_work()
    driver.click(f"Example: {YEAR_GROUP.title}")
    driver.turn_to("Progress")
    driver.click("Show the next test")
    driver.click("Still needs it")
    [progress] = driver.window.findChildren(ProgressTab)
    require(progress.parts.content.rows and driver.document.selected_count, "The re-test shows no progress.")
    driver.document.choose(STANDING)
    skills = {skill for sitting in YEAR_GROUP.sittings for skill in sitting.skills}
    require(set(driver.analysis().grouping.skills) == skills, "The current standing lacks a skill.")


def suggestions(driver: Driver) -> None:
    driver.close_work()
    driver.click(f"Example: {YEAR_GROUP.title}")
    driver.turn_to("Q-matrix")
    before = driver.document.project
    driver.click("Look for wrong ticks")
    require(driver.document.project == before, "Looking changed the Q-matrix.")


def compare(driver: Driver) -> None:
    from gui.tabs.compare.check_page import CheckPage
    from gui.tabs.compare.methods_page import MethodsPage
    from gui.tabs.compare.studies_page import StudiesPage

    driver.close_work()
    driver.click(f"Example: {ONE_CLASS.title}")
    driver.turn_to("Compare", "Other methods")
    driver.click("Compare methods")
    [methods] = driver.window.findChildren(MethodsPage)
    require(len(methods.comparison.attempts) == len(VARIANTS), "Not every method was tried.")

    driver.turn_to("Your test")
    driver.click("Check my test")
    [check] = driver.window.findChildren(CheckPage)
    require(check.job.complete, "The test was not checked.")

    driver.turn_to("The papers")
    driver.click("Run the study", wait=False)
    [studies] = driver.window.findChildren(StudiesPage)
    jobs = driver.document.jobs
    driver.wait_until(lambda: studies.rows[-1].draws or not jobs.active, "the study's first draw")
    jobs.stop()
    require(studies.rows[-1].draws, "The study gave no figures.")

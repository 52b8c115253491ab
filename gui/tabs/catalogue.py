"""The tabs, in order. Each is imported when it is first shown."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from gui.actions.file_actions import FileActions
from gui.app.document import Document
from gui.tabs.lazy_view import Requirement


@dataclass(frozen=True)
class TabEntry:
    title: str
    question: str
    need: Requirement
    build: Callable[[Document, FileActions], QWidget]
    of_one_test: bool = True  # False if it can show the current standing too


def data(document: Document, files: FileActions) -> QWidget:
    from gui.tabs.data.tab import DataTab

    return DataTab(document, files)


def qmatrix(document: Document, files: FileActions) -> QWidget:
    from gui.tabs.qmatrix.tab import QMatrixTab

    return QMatrixTab(document, files)


def cluster(document: Document, files: FileActions) -> QWidget:
    from gui.tabs.cluster.tab import ClusterTab

    return ClusterTab(document, files)


def cutpoints(document: Document, files: FileActions) -> QWidget:
    from gui.tabs.cutpoints.tab import CutpointsTab

    return CutpointsTab(document)


def groups(document: Document, files: FileActions) -> QWidget:
    from gui.tabs.groups.tab import GroupsTab

    return GroupsTab(document, files)


def breakdown(document: Document, files: FileActions) -> QWidget:
    from gui.tabs.breakdown.tab import BreakdownTab

    return BreakdownTab(document, files)


def progress(document: Document, files: FileActions) -> QWidget:
    from gui.tabs.progress.tab import ProgressTab

    return ProgressTab(document, files)


def compare(document: Document, files: FileActions) -> QWidget:
    from gui.tabs.compare.tab import CompareTab

    return CompareTab(document, files)


TABS = (
    TabEntry("Data", "Was my file read correctly?", Requirement.TABLE, data),
    TabEntry("Q-matrix", "Which skills does each item test?", Requirement.RESULTS, qmatrix),
    TabEntry("Cluster", "What groups are there?", Requirement.Q_MATRIX, cluster),
    TabEntry("Cutpoints", "Which skills separate my students?", Requirement.SCORES, cutpoints),
    TabEntry("Groups", "Who needs what?", Requirement.GROUPS, groups, False),
    TabEntry("Breakdown", "How did the skills, items and schools do?", Requirement.GROUPS, breakdown, False),
    TabEntry("Progress", "Did it work, and where are they now?", Requirement.GROUPS, progress, False),
    TabEntry("Compare", "Can I trust it?", Requirement.NOTHING, compare),
)

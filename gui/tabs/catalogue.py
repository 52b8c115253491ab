"""The tabs, in order. Each is imported when it is first shown."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from gui.document import Document
from gui.tabs.gate import Need


@dataclass(frozen=True)
class TabEntry:
    title: str
    question: str
    need: Need
    build: Callable[[Document], QWidget]


def data(document: Document) -> QWidget:
    from gui.tabs.data.tab import DataTab

    return DataTab(document)


def qmatrix(document: Document) -> QWidget:
    from gui.tabs.qmatrix.tab import QMatrixTab

    return QMatrixTab(document)


def cluster(document: Document) -> QWidget:
    from gui.tabs.cluster.tab import ClusterTab

    return ClusterTab(document)


def cutpoints(document: Document) -> QWidget:
    from gui.tabs.cutpoints.tab import CutpointsTab

    return CutpointsTab(document)


def groups(document: Document) -> QWidget:
    from gui.tabs.groups.tab import GroupsTab

    return GroupsTab(document)


def compare(document: Document) -> QWidget:
    from gui.tabs.compare.tab import CompareTab

    return CompareTab(document)


TABS = (
    TabEntry("Data", "Was my file read correctly?", Need.TABLE, data),
    TabEntry("Q-matrix", "Which skills does each item test?", Need.RESULTS, qmatrix),
    TabEntry("Cluster", "What groups are there?", Need.Q_MATRIX, cluster),
    TabEntry("Cutpoints", "Which skills separate my students?", Need.SCORES, cutpoints),
    TabEntry("Groups", "Who needs what?", Need.GROUPS, groups),
    TabEntry("Compare", "Can I trust it?", Need.NOTHING, compare),
)

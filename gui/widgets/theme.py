"""Colours and the style sheet. They follow the system's light or dark palette."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtGui import QColor, QGuiApplication, QPalette

from engine.tables.level_marks import DARK_FILLS, LIGHT_FILLS
from gui.widgets.basics import PAGE_MARGIN

_SERIES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8c6bb1", "#a6a01e")


_palettes: list[QPalette] = []  # the last of them stands in for the system's


def palette() -> QPalette:
    return _palettes[-1] if _palettes else QGuiApplication.palette()


@contextmanager
def on_white() -> Iterator[None]:
    """For pictures, which must look the same whatever the window's colours."""
    white = QPalette(QColor("white"), QColor("white"))
    white.setColor(QPalette.ColorRole.Base, QColor("white"))
    white.setColor(QPalette.ColorRole.Text, QColor("black"))
    _palettes.append(white)
    try:
        yield
    finally:
        _palettes.pop()


def is_dark() -> bool:
    return palette().color(QPalette.ColorRole.Window).lightness() < 128


def either(light: str, dark: str) -> QColor:
    return QColor(dark if is_dark() else light)


def blend(first: QColor, second: QColor, share: float) -> QColor:
    """`share` of the way from `first` to `second`."""
    return QColor(
        round(first.red() + share * (second.red() - first.red())),
        round(first.green() + share * (second.green() - first.green())),
        round(first.blue() + share * (second.blue() - first.blue())),
    )


def text() -> QColor:
    return palette().color(QPalette.ColorRole.Text)


def paper() -> QColor:
    """The background of tables, cards and plots."""
    return palette().color(QPalette.ColorRole.Base)


def muted() -> QColor:
    return blend(text(), paper(), 0.36)


def line() -> QColor:
    return blend(text(), paper(), 0.83)


def accent() -> QColor:
    return either("#1769aa", "#6cb2f0")


def warning() -> QColor:
    return either("#a04a00", "#f2b36b")


def selected() -> QColor:
    """Marks the shared selection in plots."""
    return either("#5b2a86", "#d3b0f5")


def level_colour(level: int) -> QColor:
    return either(LIGHT_FILLS[level], DARK_FILLS[level])


def series_colour(index: int) -> QColor:
    return QColor(_SERIES[index % len(_SERIES)])


def style_sheet() -> str:
    """Styles by the `role` property that gui.widgets.basics sets."""
    strong, orange, edge = either("#1769aa", "#2b76b9"), level_colour(0), line().name()
    # Fusion outlines a box in a shade darker than the window, which a dark palette hides.
    outlines = f"""
    QCheckBox::indicator:unchecked, QRadioButton::indicator:unchecked {{
        border: 1px solid {muted().name()}; width: 12px; height: 12px;
    }}
    QRadioButton::indicator:unchecked {{ border-radius: 7px; }}
    QCheckBox, QRadioButton {{ padding-right: 2px; }}
    """
    return f"""{outlines * is_dark()}
    /* These would accept a move, which deletes what was dragged from where it came. */
    QLineEdit, QTextEdit, QPlainTextEdit, QGraphicsView {{ qproperty-acceptDrops: false; }}
    QLabel[role="muted"] {{ color: {muted().name()}; }}
    QLabel[role="warning"] {{ color: {warning().name()}; }}
    QFrame[role="card"] {{ background: {paper().name()}; border: 1px solid {edge}; border-radius: 6px; }}
    QFrame[role="filter"] {{ background: {blend(paper(), accent(), 0.16).name()}; }}
    QDialog#popup {{ border: 1px solid {muted().name()}; }}
    QFrame[role="banner"] {{
        background: {blend(paper(), orange, 0.25).name()};
        border: 1px solid {orange.name()}; border-radius: 4px;
    }}
    QPushButton[role="primary"] {{
        background: {strong.name()}; color: white; font-weight: 600;
        border: 2px solid {strong.name()}; border-radius: 4px; padding: 3px 14px;
    }}
    QPushButton[role="primary"]:hover {{ background: {strong.lighter(115).name()}; }}
    QPushButton[role="primary"]:focus {{ border-color: {text().name()}; }}
    QPushButton[role="primary"]:disabled {{
        background: {edge}; border-color: {edge}; color: {muted().name()};
    }}
    QPushButton[role="tile"] {{ background: {paper().name()}; border: 1px solid {edge}; border-radius: 6px; }}
    QPushButton[role="tile"]:hover, QPushButton[role="tile"]:focus {{ border: 2px solid {accent().name()}; }}
    QTabWidget::pane {{ border: none; }}
    QTabWidget[role="main"]::pane {{ border-top: 1px solid {edge}; }}
    QTabWidget[role="spaced"]::pane {{ padding-top: 6px; }}
    QTabWidget[role="inset"]::tab-bar {{ left: {PAGE_MARGIN}px; }}
    QTabBar::tab {{ padding: 6px 14px; border: none; border-bottom: 3px solid transparent; }}
    QTabWidget[role="main"] > QTabBar::tab {{ padding: 9px 20px; }}
    QTabBar::tab:selected {{ color: {accent().name()}; border-bottom-color: {accent().name()}; }}
    QTabBar::tab:hover, QTabBar::tab:focus {{ background: {blend(paper(), accent(), 0.12).name()}; }}
    QStatusBar {{ border-top: 1px solid {edge}; }}
    QStatusBar::item {{ border: none; }}
    """

"""Shows one Markdown or plain text file. Qt parses Markdown but gives it no style, so that is done here."""

import re
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QEvent, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QFont,
    QFontDatabase,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextLength,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from engine.common.paths import full_path
from gui.widgets import theme

TEXT_SCALE = 1.1
HEADING_STEPS = {1: 3, 2: 1}  # in Qt's steps of font size, for each level of heading
MOST_HIGHLIGHTS = 500


class Page(QTextBrowser):
    link_followed = Signal(Path, str)  # another file, and the section of it

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.path = Path()
        self._highlighted = ""
        self.setAccessibleName("Page")
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * TEXT_SCALE)
        self.setFont(font)
        self.anchorClicked.connect(self._follow)

    def show_file(self, path: Path, section: str = "") -> None:
        self.path = path
        document = QTextDocument(self, defaultFont=self.font(), undoRedoEnabled=False)
        document.setBaseUrl(QUrl.fromLocalFile(str(path)))
        text = path.read_text(encoding="utf-8", errors="replace")
        if path.suffix == ".md":
            # Without raw HTML, so that a placeholder such as <skill> does not swallow what follows it.
            features = QTextDocument.MarkdownFeature
            document.setMarkdown(text, features.MarkdownDialectGitHub | features.MarkdownNoHTML)
            style(document)
        else:
            document.setDefaultFont(code_font(self.font()))
            document.setPlainText(text)
        document.setDocumentMargin(20)
        earlier = self.document()
        is_ours = earlier.parent() is self
        self.setDocument(document)
        if is_ours:
            earlier.deleteLater()
        self.highlight(self._highlighted)
        self.scrollToAnchor(section)

    def highlight(self, words: str) -> None:
        """Marks `words` on this page and those that follow, and scrolls to the first place."""
        self._highlighted = words
        marks: list[QTextEdit.ExtraSelection] = []
        found = self.document().find(words)
        while not found.isNull() and len(marks) < MOST_HIGHLIGHTS:
            mark = QTextEdit.ExtraSelection()
            mark.cursor = found
            mark.format.setBackground(theme.either("#ffe680", "#6b5900"))
            marks.append(mark)
            found = self.document().find(words, found)
        self.setExtraSelections(marks)
        if marks:
            first = QTextCursor(marks[0].cursor)
            first.clearSelection()
            self.setTextCursor(first)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.path.suffix == ".md":
            style(self.document())

    def _follow(self, link: QUrl) -> None:
        if link.isRelative():
            self.link_followed.emit(linked_file(self.path, link), link.fragment())
        else:
            QDesktopServices.openUrl(link)


def linked_file(page: Path, link: QUrl) -> Path:
    return full_path(page.parent / link.path()) if link.path() else page


def section_name(heading: str) -> str:
    """What follows the # in a link to a heading, by GitHub's rule."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def code_font(text_font: QFont) -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setFamilies(["Consolas", *font.families()])
    font.setPointSizeF(text_font.pointSizeF() * 0.92)
    return font


def blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    return (document.findBlockByNumber(number) for number in range(document.blockCount()))


def runs(block: QTextBlock) -> list[tuple[QTextCursor, QTextCharFormat]]:
    """Each stretch of the block that has one format, selected."""
    found = []
    for run in block.textFormats():
        cursor = QTextCursor(block)
        cursor.setPosition(block.position() + run.start)
        cursor.setPosition(block.position() + run.start + run.length, QTextCursor.MoveMode.KeepAnchor)
        found.append((cursor, cursor.charFormat()))
    return found


def style(document: QTextDocument) -> None:
    document.setIndentWidth(24)
    for block in blocks(document):
        style_block(block)
        for cursor, look in runs(block):
            cursor.setCharFormat(style_run(block, look))
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            style_table(frame)


def shade() -> QColor:
    return theme.blend(theme.paper(), theme.text(), 0.06)


def is_code(block: QTextBlock) -> bool:
    return block.blockFormat().hasProperty(QTextFormat.Property.BlockCodeLanguage)


def style_block(block: QTextBlock) -> None:
    cursor, look = QTextCursor(block), block.blockFormat()
    if cursor.currentTable():
        above, below = 0, 0
    elif look.headingLevel():
        above, below = 22 * (block.blockNumber() > 0), 8
    elif is_code(block):
        above, below = 0, 10 * (not is_code(block.next()))
        look.setBackground(shade())
        look.setNonBreakableLines(False)
    else:
        above, below = (3, 5) if block.textList() else (8, 8)
    look.setTopMargin(above)
    look.setBottomMargin(below)
    look.setLineHeight(3, look.LineHeightTypes.LineDistanceHeight.value)
    cursor.setBlockFormat(look)


def style_run(block: QTextBlock, look: QTextCharFormat) -> QTextCharFormat:
    if look.isImageFormat():
        picture = look.toImageFormat()
        picture.setMaximumWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
        return picture
    if level := block.blockFormat().headingLevel():
        look.setProperty(QTextFormat.Property.FontSizeAdjustment, HEADING_STEPS.get(level, 0))
        look.setAnchor(True)
        look.setAnchorNames([section_name(block.text())])
    elif is_code(block) or look.fontFixedPitch():
        font = code_font(block.document().defaultFont())
        look.setFont(font, look.FontPropertiesInheritanceBehavior.FontPropertiesSpecifiedOnly)
        look.setBackground(shade())
    if look.anchorHref():
        look.setForeground(theme.accent())
        look.setFontUnderline(True)
    return look


def style_table(table: QTextTable) -> None:
    look = table.format()
    look.setBorderCollapse(True)
    look.setBorder(1)
    look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    look.setBorderBrush(theme.line())
    look.setCellSpacing(0)
    look.setCellPadding(5)
    look.setTopMargin(6)
    look.setBottomMargin(10)
    table.setFormat(look)
    for place in range(table.columns()):
        header = table.cellAt(0, place)
        header_look = header.format()
        header_look.setBackground(shade())
        header.setFormat(header_look)

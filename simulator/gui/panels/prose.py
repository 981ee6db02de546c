"""A step's text, as the lesson's panel and the author's preview both show it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QFont, QResizeEvent, QTextDocument
from PySide6.QtWidgets import QTextBrowser

from simulator.gui import theme
from simulator.gui.typeset import RichText, rich_text


def typeset(text: str, attempt: str, size: int, gap: float = 0.36) -> RichText:
    paragraphs = [(paragraph, "") for paragraph in text.split("\n\n")]
    if attempt:
        paragraphs.append((f"**Try:** {attempt}", f"color: {theme.colours.accent}"))
    return rich_text(paragraphs, theme.px(size), gap)


def _set_in(document: QTextDocument, text: RichText, pixel_ratio: float) -> None:
    font = QFont(theme.font())
    font.setPixelSize(text.size)
    document.setDefaultFont(font)
    document.setDocumentMargin(0)
    text.fill(document, pixel_ratio)


class Prose(QTextBrowser):
    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumHeight(theme.px(40))
        self._sizes: list[tuple[RichText, QTextDocument]] = []
        self._shown: RichText | None = None

    def loadResource(self, kind: int, name: QUrl | str) -> None:
        """Nothing, ever. The formulas' pictures are put in the document beforehand."""

    def show_text(self, sizes: Sequence[RichText]) -> None:
        """One text in several sizes, of which it shows the first that needs no scrolling."""
        self._sizes = [(text, QTextDocument()) for text in sizes]
        for text, document in self._sizes:
            _set_in(document, text, self.devicePixelRatioF())
        self._fit()

    def height_for(self, width: int, size: int = 0) -> int:
        if not self._sizes:
            return 0
        document = self._sizes[size][1]
        document.setTextWidth(width)
        return int(document.size().height()) + 1

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        for size, (text, document) in enumerate(self._sizes):
            fits = self.height_for(self.width(), size) <= self.height()
            if (fits and document.idealWidth() <= self.width()) or size == len(self._sizes) - 1:
                if text is not self._shown:
                    self._shown = text
                    _set_in(self.document(), text, self.devicePixelRatioF())
                return

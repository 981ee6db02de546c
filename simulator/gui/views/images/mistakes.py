"""A gallery of the images that the network gets wrong, beside the confusion matrix."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QBoxLayout

from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.views.images.gallery import Exhibit, Gallery
from simulator.gui.views.images.thumbnails import classifies_images, thumbnails
from simulator.gui.views.inside.confusion import ConfusionView
from simulator.gui.widgets import column, holding, row, tool


class MistakesView(ConfusionView):
    """The gallery takes the place of the list. It holds the chosen cell, or else every mistake."""

    key, title, leads = "mistakes", "Mistakes", True
    applies = staticmethod(classifies_images)

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.gallery, self._page = Gallery(lab), 0
        self.gallery.reshaped.connect(self.refresh)
        self._unused = holding(column(self.examples))
        self._unused.setParent(self)
        self._unused.hide()
        place = self.body.indexOf(self.plot)
        self.body.removeWidget(self.plot)
        self._both = row(self.plot, self.gallery, gap=6)
        self.body.insertLayout(place, self._both, 1)
        self.earlier = tool("Earlier examples", "left", lambda: self._turn(-1))
        self.later = tool("Later examples", "right", lambda: self._turn(1))
        self.foot.addWidget(self.earlier)
        self.foot.addWidget(self.later)

    def _turn(self, pages: int) -> None:
        self._page += pages
        self.refresh()

    def press(self, frame: Frame, place: QPointF) -> None:
        self._page = 0
        super().press(frame, place)

    def resizeEvent(self, event: Any) -> None:
        is_wide = self.width() > max(1.2 * self.height(), theme.px(380))
        directions = QBoxLayout.Direction
        self._both.setDirection(directions.LeftToRight if is_wide else directions.TopToBottom)
        self._both.setStretch(0, 1 if is_wide else 3)
        self._both.setStretch(
            1, 2 if self.height() > theme.px(400) and not is_wide else int(is_wide)
        )

    def display(self, frame: Frame) -> None:
        super().display(frame)
        data, (rows, truths, answers, _), cell = frame.moment.data, self.shown.confusion, self._cell
        wanted = (truths == cell[0]) & (answers == cell[1]) if cell else truths != answers
        found, room = np.flatnonzero(wanted), self.gallery.capacity
        self._page = max(min(self._page, (len(found) - 1) // room), 0)
        first = self._page * room
        page = found[first : first + room]
        images = thumbnails(data.picture, data.points[rows[page]])
        exhibits = [
            Exhibit(int(rows[i]), image, data.classes[truths[i]], data.classes[answers[i]])
            for i, image in zip(page, images, strict=True)
        ]
        self.gallery.display(exhibits, "No examples" if cell else "No mistakes")
        for button, can in ((self.earlier, first > 0), (self.later, first + room < len(found))):
            button.setVisible(len(found) > room)
            button.setEnabled(can)
        what = self._about(frame, cell) if cell else "True class → answer"
        which = f": {first + 1:,}–{first + len(page):,} of {len(found):,}" * (len(found) > room)
        self.say(self.shown.note, f"{what}{which}.", hint="" if cell else "Click a cell.")

"""The settings as a lesson offers them, folded as the user left them."""

from functools import partial

from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.panels.sidebar import Sidebar


class OfferedSettings(Sidebar):
    def __init__(self, lab: Lab, unfolded: dict[str, bool]) -> None:
        super().__init__(lab)
        self._only: frozenset[str] | None = None
        for title, section in self.sections.items():
            if unfolded.get(title, section.heading.isChecked()) != section.heading.isChecked():
                section.heading.click()
            section.heading.toggled.connect(partial(unfolded.__setitem__, title))

    def offer(self, only: frozenset[str] | None) -> None:
        """None offers them all."""
        if only != self._only:
            self._only, self._drawn = only, None
            self.refresh()

    def offers(self, key: str) -> bool:
        return self._only is None or key in self._only

    def draw(self, frame: Frame, result: None) -> None:
        drawn = self._drawn
        super().draw(frame, result)
        if self._drawn is drawn:
            return
        for key, part in (("data", self.picker), ("hidden", self.stack)):
            if not self.offers(key):
                part.hide()
        for key, field in self.fields.items():
            if not self.offers(key):
                field.row.hide()
        left = [field.row for field in self.fields.values() if not field.row.isHidden()]
        for section in self.sections.values():
            rows = [row for row in left if section.isAncestorOf(row)]
            section.setVisible(bool(rows))
            if self._only is not None:  # the few that are left are all meant to be seen
                section.more.hide()
                if rows and drawn is None:
                    section.heading.blockSignals(True)  # this is not the user's own folding
                    section.open(rare_too=True)
                    section.heading.blockSignals(False)

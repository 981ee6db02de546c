"""A card that shows one of a slot's views, with a menu to choose among those that apply."""

from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.icons import icon
from simulator.gui.lab import Lab
from simulator.gui.panels.view_choices import Chooser, Named, choose, named_choices
from simulator.gui.views import VIEWS
from simulator.gui.views.base import Slot, View
from simulator.gui.widgets import STRETCH, Panel, column, holding, row, tool


class Card(Panel):
    enlarged = Signal()
    closed = Signal()
    chosen = Signal(str)
    switched = Signal()  # to another view

    def __init__(self, lab: Lab, slot: Slot, pending: dict[str, Named]) -> None:
        """`pending` has choices for views to make, which are taken from it as they are made."""
        super().__init__()
        self._pending, self._chooser = pending, Chooser(lab, pending, lambda: self.view)
        self._switches: dict[View, Named] = {}  # as each view first had them
        self._lab, self.slot = lab, slot
        self.kinds = [kind for kind in VIEWS.values() if kind.slot is slot]
        self.wanted: type[View] | None = None
        self.view: View | None = None
        self._made: dict[type[View], tuple[View, QWidget]] = {}
        self.title = tool(f"Choose the {slot} view")
        self.title.setFont(theme.font(theme.BODY + 1, bold=True))
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        if len(self.kinds) > 1:
            self.title.setObjectName("title")
            self.title.setMenu(self.menu)
            self.title.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.enlarge = tool(
            "Enlarge", "enlarge", self.enlarged.emit, "Fill the window, or go back (F)."
        )
        self.shut = tool("Close", "close", self.closed.emit)
        self._tools = row(gap=0)
        header = row(
            self.title, self._chooser, STRETCH, self._tools, self.enlarge, self.shut, gap=2
        )
        self._body = column(header, gap=2, margin=(theme.GAP, 5, theme.GAP, 6))
        self.setLayout(self._body)
        self.shut.setVisible(slot is Slot.DETAIL)
        lab.advanced.connect(self._follow)

    def show_view(self, kind: type[View] | None) -> None:
        self.wanted = kind
        self._follow(self._lab.frame)

    def reset_choices(self) -> None:
        for view, switches in self._switches.items():
            choose(view, switches | self._pending.get(view.key, {}))
        self._chooser.refresh()

    def choices(self) -> Named:
        """Those of the view that is showing, less the switches that are as they began."""
        if self.view is None:
            return {}
        first, now = self._switches[self.view], named_choices(self.view)
        return {name: state for name, state in now.items() if state not in ("", first.get(name))}

    def set_enlarged(self, enlarged: bool) -> None:
        self.enlarge.setIcon(icon("shrink" if enlarged else "enlarge"))

    def showEvent(self, event: Any) -> None:
        self._follow(self._lab.frame)

    def _follow(self, frame: Frame | None) -> None:
        """A view that does not apply gives way, until it applies again."""
        if not self.isVisible():
            return
        preferred = filter(
            None, (self.wanted, *(kind for kind in self.kinds if kind.leads), *self.kinds)
        )
        kind = next((k for k in preferred if frame and k.applies(frame.snapshot)), self.kinds[0])
        if type(self.view) is kind:
            return
        if kind not in self._made:
            view = kind(self._lab)
            self._made[kind] = view, holding(row(*view.tools(), gap=3))
            self._tools.addWidget(self._made[kind][1])
            self._body.addWidget(view, 1)
            self._switches[view] = {k: v for k, v in named_choices(view).items() if type(v) is bool}
        for widget in self._made[type(self.view)] if self.view else ():
            widget.hide()
        for widget in self._made[kind]:
            widget.show()
        self.view = self._made[kind][0]
        self.title.setText(kind.title)
        self._chooser.refresh()
        self.switched.emit()

    def _fill_menu(self) -> None:
        self.menu.clear()
        frame = self._lab.frame
        for kind in self.kinds:
            if frame and kind.applies(frame.snapshot):
                action = self.menu.addAction(kind.title, partial(self.chosen.emit, kind.key))
                action.setFont(theme.font(bold=kind is type(self.view)))

"""The mouse and keys on the graph: hover, select, type a weight, draw a link, zoom and pan."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QLineEdit, QMenu

from simulator.engine.network import CONSTANT, LinkId
from simulator.errors import InputError
from simulator.experiment import edits
from simulator.experiment.settings import read_number
from simulator.gui import theme
from simulator.gui.focus import Part
from simulator.gui.views.network import maps
from simulator.gui.views.network.layout import along

if TYPE_CHECKING:
    from simulator.gui.views.network.view import NetworkView

Kind = QEvent.Type
_CLICK = 5  # pixels of movement that still count as a click


class Handling(QObject):
    def __init__(self, view: NetworkView) -> None:
        super().__init__(view)
        self._view, self._lab = view, view.lab
        self.pointer: QPointF | None = None
        self.band: tuple[QPointF, QPointF] | None = None  # of a link being dragged out
        self._press: tuple[QPointF, QPointF, Part | None] | None = None  # where, the pan, on what
        self._dragged = False
        self.editor = WeightEditor(view)
        view.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        handler: Any = _HANDLERS.get(event.type())
        return bool(handler and self._view.picture and handler(self, event))

    def part_at(self, at: QPointF) -> Part | None:
        assert self._view.picture
        layout, (x, y) = (
            self._view.picture.layout,
            (at.x() - self._view.pan.x(), at.y() - self._view.pan.y()),
        )
        if (position := layout.unit_at(x, y)) is not None:
            return int(layout.structure.ids[position])
        if layout.is_on_constant(x, y):
            return CONSTANT
        link = layout.link_at(x, y)
        return None if link is None else layout.structure.link_id(link)

    def _pressed(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._press = event.position(), self._view.pan, self.part_at(event.position())
            self._dragged = False

    def _moved(self, event: QMouseEvent) -> None:
        self.pointer = at = event.position()
        if self._press and (self._dragged or (at - self._press[0]).manhattanLength() > _CLICK):
            self._dragged, (start, pan, part) = True, self._press
            if not isinstance(part, int):
                self._view.set_pan(pan + at - start)
                return
            self.band = start, at
        part = self.part_at(at)
        self._lab.look(hovered=part)
        self._view.setCursor(
            Qt.CursorShape.ArrowCursor if part is None else Qt.CursorShape.PointingHandCursor
        )
        self._view.update()

    def _released(self, event: QMouseEvent) -> None:
        press, self._press, self.band = self._press, None, None
        if press is None:
            return
        part, end = press[2], self.part_at(event.position())
        if not self._dragged:
            self._lab.look(selected=part or None)
            if isinstance(part, LinkId):
                self.editor.open(part, event.position())
        elif isinstance(part, int) and isinstance(end, int) and end != part:
            self._lab.edit(edits.add_link, LinkId(part, end))
        self._view.update()

    def _double_clicked(self, event: QMouseEvent) -> None:
        if self.part_at(event.position()) is None:
            self._view.set_zoom(1.0, QPointF())

    def _left(self, event: QEvent) -> None:
        self.pointer = None
        self._lab.look(hovered=None)

    def _wheeled(self, event: QWheelEvent) -> bool:
        self._view.set_zoom(
            self._view.zoom * 1.2 ** (event.angleDelta().y() / 120), event.position()
        )
        return True

    def _asked_for_menu(self, event: QContextMenuEvent) -> bool:
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            self._lab.look(selected=self.part_at(QPointF(event.pos())) or None)
        menu = QMenu(self._view)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([a for a in self._view.window().actions() if a.property("on_graph")])
        menu.popup(event.globalPos())
        return True

    def _keyed(self, event: QKeyEvent) -> bool:
        assert self._view.picture
        layout, selected = self._view.picture.layout, self._lab.focus.selected
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._lab.look(selected=self._neighbour(1 if event.key() == Qt.Key.Key_Down else -1))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(selected, LinkId):
            if (link := layout.structure.find(selected)) is not None:
                middle = along(layout.controls(np.array([link])), 0.5)[0, 0]
                self.editor.open(selected, QPointF(*middle) + self._view.pan)
        elif event.text() in ("+", "=", "-"):
            factor = 1 / 1.4 if event.text() == "-" else 1.4
            self._view.set_zoom(self._view.zoom * factor, QPointF(self._view.rect().center()))
        else:
            return False
        return True

    def _neighbour(self, direction: int) -> Part:
        """In the order: each unit, then the links into it."""
        assert self._view.picture
        layout = self._view.picture.layout
        structure, parts = layout.structure, list[Part]()
        for position in maps.stops(layout):
            incoming = layout.lines[structure.targets[layout.lines] == position]
            incoming = incoming if position in layout.tiles else structure.incoming(position)[:26]
            parts += [int(structure.ids[position]), *map(structure.link_id, incoming.tolist())]
        parts, selected = parts or structure.ids[1:].tolist(), self._lab.focus.selected
        if selected is None or selected not in parts:
            return parts[0]
        return parts[(parts.index(selected) + direction) % len(parts)]


_HANDLERS = {
    Kind.MouseButtonPress: Handling._pressed,
    Kind.MouseMove: Handling._moved,
    Kind.MouseButtonRelease: Handling._released,
    Kind.MouseButtonDblClick: Handling._double_clicked,
    Kind.Leave: Handling._left,
    Kind.Wheel: Handling._wheeled,
    Kind.ContextMenu: Handling._asked_for_menu,
    Kind.KeyPress: Handling._keyed,
}


class WeightEditor(QLineEdit):
    """A field on a link. Enter sets the weight; any other way out leaves it alone."""

    def __init__(self, view: NetworkView) -> None:
        super().__init__(view)
        self._view, self._link = view, LinkId(0, 0)
        self.setAccessibleName("Weight")
        self.setFixedWidth(theme.px(104))
        self.returnPressed.connect(self._commit)
        self.hide()

    def open(self, link: LinkId, at: QPointF) -> None:
        assert self._view.picture
        network = self._view.picture.frame.moment.network
        if (found := network.structure.find(link)) is None:
            return
        self._link = link
        self.setText(f"{network.weights[network.structure.entries[found]]:.6g}")
        self.adjustSize()
        left = min(max(at.x() - self.width() / 2, 0), self._view.width() - self.width())
        self.move(int(left), int(max(at.y() - self.height() - theme.px(6), 0)))
        self.show()
        self.selectAll()
        self.setFocus()

    def _commit(self) -> None:
        try:
            if self.isModified():
                self._view.lab.edit(edits.set_weights, {self._link: read_number(self.text())})
        except InputError as error:
            self._view.lab.say(str(error), alert=True)
            self.selectAll()
            return
        self._view.setFocus()

    def event(self, event: QEvent) -> bool:
        # Space, Delete and the arrows keep their meaning for the graph until typing has begun.
        if isinstance(event, QKeyEvent) and event.type() == Kind.ShortcutOverride:
            untouched = not self.isModified() and self.hasSelectedText()
            if untouched and event.key() in (
                Qt.Key.Key_Space,
                Qt.Key.Key_Delete,
                Qt.Key.Key_Right,
                Qt.Key.Key_Left,
            ):
                self._view.setFocus()
                return False
            if event.key() == Qt.Key.Key_Escape:
                event.accept()
                return True
        if (
            isinstance(event, QKeyEvent)
            and event.type() == Kind.KeyPress
            and event.key() == Qt.Key.Key_Escape
        ):
            self._view.setFocus()
            return True
        if event.type() == Kind.FocusOut:
            self.hide()
        return super().event(event)

"""A strip for a notice or an error, with the way out beside it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from simulator.experiment import edits
from simulator.experiment.pauses import Reason
from simulator.gui.lab import Lab
from simulator.gui.messages import Message
from simulator.gui.widgets import column, holding, label, push, row, tool

Ways = dict[str, Callable[[], Any]]
IN_DIALOG = "dialog"  # as a command's `about`: the dialog that sent it shows any refusal


class Banner(QWidget):
    def __init__(self, lab: Lab, is_shown_elsewhere: Callable[[Message], bool]) -> None:
        super().__init__()
        self._lab, self._is_shown_elsewhere, self._stays = lab, is_shown_elsewhere, False
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setAccessibleName("Message")
        self._ways = row()
        content = row(
            self.text, self._ways, tool("Dismiss", "close", self.hide), margin=(12, 5, 6, 5)
        )
        content.setStretch(0, 1)
        self._strip = holding(content)
        self.setLayout(column(self._strip))
        self.hide()
        lab.said.connect(self._hear)
        lab.acted.connect(self._forget)

    def tell(
        self, text: str, alert: bool = False, ways: Ways | None = None, stays: bool = False
    ) -> None:
        """Unless it `stays`, it goes when the user does something else."""
        while item := self._ways.takeAt(0):
            if widget := item.widget():
                widget.hide()
                widget.deleteLater()
        for name, way in (ways or {}).items():
            button = push(name, self.hide)
            button.clicked.connect(way)
            self._ways.addWidget(button)
        self._stays, self._told = stays, (text, alert, ways, stays)
        self._strip.setObjectName("alert" if alert else "note")
        self.style().polish(self._strip)
        self.text.setText(text)
        self.show()

    def take_over(self, old: "Banner") -> None:
        if old._stays and not old.isHidden():
            self.tell(*old._told)

    def _hear(self, message: Message) -> None:
        if message.is_repeat or message.about == IN_DIALOG:
            return
        if message.reason is Reason.DIVERGED:
            self.tell(
                message.text,
                True,
                {"A tenth of the rate": self._calm, "… and reset": self._restart},
            )
        elif message.reason is None and not self._is_shown_elsewhere(message):
            self.tell(message.text, message.alert, stays=message.is_fault)

    def _forget(self) -> None:
        if not self._stays:
            self.hide()

    def _calm(self) -> None:
        assert self._lab.frame
        self._lab.change(rate=self._lab.frame.moment.settings.rate / 10)

    def _restart(self) -> None:
        self._calm()
        self._lab.edit(edits.reset)

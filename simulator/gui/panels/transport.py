"""The bar along the top: lessons, running and stepping, speed, and the clock."""

import math
from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import QSlider

from simulator.experiment.stepping import Grain
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.icons import icon
from simulator.gui.lab import Lab
from simulator.gui.live import Live
from simulator.gui.widgets import (
    STRETCH,
    Choice,
    Readout,
    action_button,
    column,
    explain,
    row,
    tool,
)
from simulator.gui.worker import FLAT_OUT

_NOTCHES_PER_DECADE, _DECADES = 10, 6
_NARROWEST = 880
_FLAT_OUT_NOTCH = _NOTCHES_PER_DECADE * _DECADES + 1


def pace_at(notch: int) -> float:
    return (
        FLAT_OUT
        if notch >= _FLAT_OUT_NOTCH
        else float(f"{10 ** (max(notch, 0) / _NOTCHES_PER_DECADE):.2g}")
    )


def notch_of(pace: float) -> int:
    return (
        _FLAT_OUT_NOTCH
        if pace == FLAT_OUT
        else min(round(_NOTCHES_PER_DECADE * math.log10(pace)), _FLAT_OUT_NOTCH - 1)
    )


class Transport(Live):
    interval = 0.04

    def __init__(self, lab: Lab, actions: Mapping[str, QAction], presenting: bool = False) -> None:
        super().__init__(lab)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.lessons = action_button(actions["lessons"], with_text=True)
        self.run = tool("Run", clicked=actions["run"].trigger, tip="Run or pause (Space).")
        self.run.setObjectName("primary")
        self.run.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.run.setFont(theme.font(theme.BODY + 1, bold=True))
        self.run.setFixedSize(theme.px(96), theme.px(36))
        self._show_running(False)
        self.grain = Choice(
            "Step by", lambda grain: lab.look(grain=grain), "How far one step goes."
        )
        self.grain.offer({grain: f"by {grain.name.lower()}" for grain in Grain})
        self.speed = QSlider(Qt.Orientation.Horizontal)
        self.speed.setMaximum(_FLAT_OUT_NOTCH)
        self.speed.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.speed.setMaximumWidth(theme.px(190))
        explain(self.speed, "Speed", "From one update a second to flat out.")
        self.speed.actionTriggered.connect(
            lambda _: lab.worker.set_pace(pace_at(self.speed.sliderPosition()))
        )
        self.pace = Readout("Speed", "Flat out: 00.0 M updates/s", theme.SMALL, muted=True)
        self.epoch = Readout("Epoch", "Epoch 0,000,000", theme.LARGE + 1)
        self.clock = Readout("Update", "update 00,000,000,000", theme.SMALL, muted=True)
        self.epoch.align = self.clock.align = Qt.AlignmentFlag.AlignRight
        self.buttons = {
            name: action_button(actions[name])
            for name in ("reset", "new-weights", "step-back", "step", "walk")
        }
        reset, dice, back, step, walk = self.buttons.values()
        self.present = action_button(actions["present"], with_text=True)
        self.spotlight = action_button(actions["spotlight"])
        self._panels = [action_button(actions[name]) for name in ("settings", "detail")]
        self._presenting = presenting
        bar = row(
            row(self.lessons, *self._panels, gap=2),
            STRETCH,
            row(reset, dice, gap=2),
            self.run,
            row(back, step, self.grain, walk, gap=2),
            column(self.pace, self.speed, gap=0),
            STRETCH,
            column(self.epoch, self.clock, gap=0),
            row(self.spotlight, self.present, gap=2),
            gap=10,
            margin=(10, 6 if presenting else 2, 10, 6),
        )
        self.setLayout(bar)
        self.spotlight.setVisible(presenting)

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(_NARROWEST), super().minimumSizeHint().height())

    def resizeEvent(self, event: object) -> None:
        """What the menus and keys also offer gives way as room runs short."""
        width, style = self.width() / theme.scale, Qt.ToolButtonStyle
        for button, least in ((self.present, 1120), (self.lessons, 1000)):
            roomy = width >= least + 40 * self._presenting
            button.setToolButtonStyle(
                style.ToolButtonTextBesideIcon if roomy else style.ToolButtonIconOnly
            )
        for widget in (*self._panels, self.buttons["walk"]):
            widget.setVisible(width >= 980 + 40 * self._presenting)

    def _show_running(self, running: bool) -> None:
        self.run.setText("Pause" if running else "Run")
        self.run.setAccessibleName(self.run.text())
        self.run.setIcon(icon("pause" if running else "run", theme.colours.on_accent))

    def draw(self, frame: Frame, result: None) -> None:
        status, clock = frame.status, frame.moment.clock
        if self.frame is None or status.running != self.frame.status.running:
            self._show_running(status.running)
        self.grain.show_value(frame.focus.grain)
        if not self.speed.isSliderDown():
            self.speed.setValue(notch_of(status.pace))
        if status.pace != FLAT_OUT:
            self.pace.set(f"Speed: {_rate(status.pace)}")
        else:
            self.pace.set(f"Flat out: {_rate(status.speed)}" if status.speed else "Speed: flat out")
        self.epoch.set(f"Epoch {clock.epoch:,}")
        self.clock.set(f"update {clock.update:,}")

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), theme.colours.card)
            painter.fillRect(0, self.height() - 1, self.width(), 1, theme.colours.border)


def _rate(updates: float) -> str:
    if updates >= 1e6:
        return f"{updates / 1e6:.1f} M updates/s"
    return f"{updates:,.{int(updates < 10 and updates % 1 > 0)}f} update{'s' * (updates != 1)}/s"

"""Carrying a view's choices over to a copy of it, by working the copy's controls."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QDoubleSpinBox,
    QSpinBox,
    QWidget,
)

from simulator.gui.views.base import View

CONTROLS = (QAbstractButton, QAbstractSlider, QComboBox, QDoubleSpinBox, QSpinBox)
Name = tuple[type, str, int]  # a control's class and accessible name, and which one of those it is
Choices = dict[Name, Any]


def choices_of(view: View) -> Choices:
    return {name: _state(control) for name, control in _controls(view)}


def make_choices(view: View, choices: Choices) -> bool:
    """As a user would, so that the view hears of them. True if anything changed."""
    changed = False
    for name, control in _controls(view):
        before = _state(control)
        if (wanted := choices.get(name, before)) != before:
            _work(control, wanted)
            changed |= _state(control) != before
    return changed


def _controls(view: View) -> Iterator[tuple[Name, QWidget]]:
    seen = Counter[tuple[type, str]]()
    family = (w for root in (view, *view.tools()) for w in (root, *root.findChildren(QWidget)))
    for widget in dict.fromkeys(family):
        if isinstance(widget, CONTROLS):
            seen[kind := (type(widget), widget.accessibleName())] += 1
            yield (*kind, seen[kind]), widget


def _state(control: Any) -> Any:
    if isinstance(control, QAbstractButton):
        return control.isChecked()
    return control.currentText() if isinstance(control, QComboBox) else control.value()


def _work(control: Any, wanted: Any) -> None:
    if isinstance(control, QAbstractButton):
        control.setChecked(wanted)  # `click` would pass over one that is disabled just now
        if control.isChecked() == wanted:
            control.clicked.emit()
    elif isinstance(control, QComboBox):
        if (index := control.findText(wanted)) >= 0:
            control.setCurrentIndex(index)
            control.activated.emit(index)
    else:
        control.setValue(wanted)
        if isinstance(control, QAbstractSlider):
            control.triggerAction(QAbstractSlider.SliderAction.SliderMove)

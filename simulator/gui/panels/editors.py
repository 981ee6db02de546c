"""A control for any setting, made from its declaration."""

from collections.abc import Callable
from typing import Any, NamedTuple, get_origin

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from simulator.experiment.settings import SPECS, TYPES, write_value
from simulator.gui import theme
from simulator.gui.widgets import STRETCH, Choice, chip, explain, holding, row

_LISTED_RANGE = 12  # whole numbers in a range this short are all offered


class Editor(NamedTuple):
    widget: QWidget
    show: Callable[[Any], None]
    has_title: bool = False  # it says its own name, so needs no label
    is_wide: bool = False  # it goes below its label, not beside it


def editor_for(key: str, changed: Callable[[Any], None]) -> Editor:
    """`changed` is given the value as the user chose or typed it, unchecked."""
    spec, kind = SPECS[key], TYPES[key]
    if kind is bool:
        box = QCheckBox(spec.title)
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        explain(box, spec.title, spec.help)
        box.clicked.connect(lambda: changed(box.isChecked()))
        return Editor(box, box.setChecked, has_title=True)
    if spec.choices is None:
        typed = Typed(key, changed)
        return Editor(typed, typed.show_setting)
    if key == "activation":
        return _one_for_all(key, changed)
    if get_origin(kind) is tuple:
        return _several(key, changed)
    choice = Choice(spec.title, changed, spec.help).offer(dict(spec.choices)).narrow()
    return Editor(choice, choice.show_value, is_wide=max(map(len, spec.choices.values())) > 12)


def _one_for_all(key: str, changed: Callable[[Any], None]) -> Editor:
    """For a setting with a value for each layer. It is blank while they differ."""
    spec = SPECS[key]
    choice = Choice(spec.title, lambda value: changed((value,)), spec.help)
    choice.offer(dict(spec.choices or {})).narrow()
    return Editor(choice, lambda all_: choice.show_value(all_[0] if len({*all_}) == 1 else None))


def _several(key: str, changed: Callable[[Any], None]) -> Editor:
    spec = SPECS[key]

    def toggled(_: bool) -> None:
        changed(tuple(value for value, button in chips.items() if button.isChecked()))

    def show(values: tuple[Any, ...]) -> None:
        for value, button in chips.items():
            button.setChecked(value in values)

    chips = {value: chip(text, toggled, spec.help) for value, text in (spec.choices or {}).items()}
    for button in chips.values():
        button.setFont(theme.font(theme.SMALL))
        button.setMinimumWidth(1)
    return Editor(holding(row(*chips.values(), STRETCH, gap=2)), show, is_wide=True)


class Typed(Choice):
    """The usual values in a list; any other can be typed."""

    def __init__(self, key: str, changed: Callable[[Any], None]) -> None:
        spec = SPECS[key]
        super().__init__(spec.title, self._commit, spec.help)
        self._key, self._changed, self._shown = key, changed, ""
        usual: Any = spec.usual
        if TYPES[key] is int and spec.high and spec.high <= _LISTED_RANGE + 4:
            usual = range(int(spec.low or 0), int(spec.high) + 1)
        texts = [*spec.words.values(), *(write_value(key, value) for value in usual)]
        self.offer({text: text for text in texts}).narrow(3)
        self.setEditable(True)
        self.setCompleter(None)  # type: ignore[arg-type]
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        field = self.lineEdit()
        assert field
        field.editingFinished.connect(lambda: self._commit(field.text(), leave=False))
        field.returnPressed.connect(self.clearFocus)

    def _commit(self, text: str, leave: bool = True) -> None:
        if text.strip() != self._shown:
            self._shown = text.strip()
            self._changed(text)
        if leave:
            self.clearFocus()  # so that Space runs the network again

    def show_setting(self, value: Any) -> None:
        field = self.lineEdit()
        if field and not (self.hasFocus() and field.text() != self._shown):
            self._shown = write_value(self._key, value)
            self.show_value(self._shown)
            self.setEditText(self._shown)
            if not self.hasFocus():
                field.setCursorPosition(0)  # a value that is too long shows its beginning

"""The editor of a stack of image layers, with Le Cun's five networks as presets."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSpinBox, QWidget

from simulator.engine.stack import AVERAGE, FULL, LOCAL, SHARED, WHOLE, Stage, read_stack
from simulator.experiment.images import layers
from simulator.experiment.moment import Moment
from simulator.experiment.settings.images import LE_CUN
from simulator.gui import theme
from simulator.gui.lab import Lab
from simulator.gui.widgets import STRETCH, Choice, chip, column, explain, holding, label, row, tool
from simulator.notation import counted

_KINDS = {LOCAL: "Local", SHARED: "Shared", AVERAGE: "Average", FULL: "Full"}
_NUMBERS = {
    "maps": ("Maps", "How many maps, or in a full layer how many units.", 1),
    "field": ("Field", "The side of the patch that each unit reads.", 1),
    "stride": ("Stride", "How far the patch moves from one unit to the next.", 1),
    "pad": ("Pad", "Rows and columns of zeros added round the image.", 0),
}


class Number(QSpinBox):
    """The wheel passes over it, so scrolling changes nothing."""

    def wheelEvent(self, event: Any) -> None:
        event.ignore()


class StageEditor(QWidget):
    def __init__(self, number: int, changed: Callable[..., None]) -> None:
        super().__init__()
        self._number, where = number, f"layer {number + 1}"
        self.kind = Choice(f"Kind of {where}", lambda kind: changed(kind=kind)).offer(_KINDS)
        self.size_text = label("", "muted", theme.SMALL + 1)
        self.size_text.setMinimumWidth(1)
        tip = "Tie the biases: one for each map, not one for each unit."
        self.tied = chip(f"One bias a map in {where}", lambda on: changed(tied=on), tip)
        self.tied.setText("tied")
        self.tied.setFont(theme.font(theme.SMALL))
        remove = tool(f"Remove {where}", "close", partial(changed, kind=None))
        self.numbers, self._titles, grid = {}, {}, QGridLayout()
        grid.setHorizontalSpacing(theme.px(3))
        grid.setVerticalSpacing(0)
        for place, (key, (title, tip, least)) in enumerate(_NUMBERS.items()):
            box = self.numbers[key] = Number(minimum=least, maximum=9999)
            box.setKeyboardTracking(False)
            box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            box.setMinimumWidth(1)
            explain(box, f"{title} of {where}", tip)
            box.valueChanged.connect(lambda value, key=key: changed(**{key: value}))
            box.editingFinished.connect(box.clearFocus)  # so that Space runs the network again
            self._titles[key] = label(title, "muted", theme.SMALL)
            grid.addWidget(self._titles[key], 0, place)
            grid.addWidget(box, 1, place)
            grid.setColumnStretch(place, 1)
        heading = row(self.kind, self.size_text, STRETCH, self.tied, remove, gap=3)
        self.setLayout(column(heading, grid, gap=0, margin=(0, 2, 0, 2)))

    def draw(self, stage: Stage, size: str) -> None:
        weighs = stage.kind in (LOCAL, SHARED)
        self.kind.narrow(5 if stage.kind == AVERAGE else 3).show_value(stage.kind)
        self.size_text.setText(size)
        self.tied.setVisible(stage.kind == SHARED)
        self.tied.setChecked(stage.tied)
        self._titles["maps"].setText("Units" if stage.kind == FULL else "Maps")
        self.numbers["field"].setMinimum(0 if stage.kind == AVERAGE else 1)
        self.numbers["field"].setSpecialValueText("all" * (stage.kind == AVERAGE))
        for key, (value, applies) in {
            "field": (stage.field[1], stage.kind != FULL),
            "stride": (stage.stride, stage.field != WHOLE),
            "maps": (stage.maps, stage.kind != AVERAGE),
            "pad": (stage.pad, weighs and self._number == 0 and stage.field[0] > 1),
        }.items():
            self.numbers[key].setValue(value)
            self.numbers[key].setVisible(applies)
            self._titles[key].setVisible(applies)


class StackEditor(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab, self._is_drawing = lab, False
        self._stack: tuple[Stage, ...] = ()
        self._top = (1, 1)  # rows and columns of the highest map
        self._is_flat = False  # a delay line, not an image
        self.presets = {
            name: chip(name, partial(self._choose, name), f"Le Cun's {name}: {_words(texts)}.")
            for name, texts in LE_CUN.items()
        }
        for button in self.presets.values():
            button.setFont(theme.font(theme.SMALL))
            button.setMinimumWidth(1)
        self._presets = holding(row(*self.presets.values(), gap=2))
        self.stages: list[StageEditor] = []
        self._rows, self.counts = column(gap=2), label("", "muted", theme.SMALL + 1)
        add = tool("Add an image layer", "plus", self._add, "Add a layer to the stack.")
        self.setLayout(column(self._presets, self._rows, row(self.counts, STRETCH, add), gap=2))

    def draw(self, moment: Moment) -> None:
        settings, data, structure = moment.settings, moment.data, moment.structure
        self.setVisible(bool(data.picture or settings.layers))
        if self.isHidden():
            return
        self._stack, self._is_flat = layers.stack_of(settings, data, structure), not data.picture
        grid = layers.grid_of(data)
        sheets = layers.sheets_in(structure, grid, settings.stack)
        self._top = sheets[max(sheets)].ids.shape[1:] if sheets else (1, 1)
        self._presets.setVisible(not self._is_flat)
        for name, button in self.presets.items():
            button.setChecked(layers.fitted(read_stack(LE_CUN[name]), grid) == self._stack)
        for number in range(len(self.stages), len(self._stack)):
            self.stages.append(StageEditor(number, partial(self._alter, number)))
            self._rows.addWidget(self.stages[-1])
        self._is_drawing = True
        for number, editor in enumerate(self.stages):
            editor.setVisible(number < len(self._stack))
            if number < len(self._stack):
                shape = sheets[number + 1].ids.shape if number + 1 in sheets else ()
                editor.draw(self._stack[number], "×".join(map(str, shape)))
        self._is_drawing = False
        links, weights = structure.link_count, int(structure.trainable.sum())
        self.counts.setText(f"{counted(links, 'link')}, {counted(weights, 'free weight')}")

    def _choose(self, name: str, _: bool) -> None:
        self._send(read_stack(LE_CUN[name]))

    def _send(self, stack: tuple[Stage, ...]) -> None:
        self._lab.change(layers=tuple(map(str, stack)), **({} if stack else {"hidden": ()}))

    def _square(self, side: int) -> tuple[int, int]:
        return (1 if self._is_flat and side else side), side

    def _add(self) -> None:
        """A shared layer above the highest map, while there is room for one."""
        fields = tuple(stage for stage in self._stack if stage.kind != FULL)
        if self._top[1] < 3:
            self._send((*self._stack, Stage(FULL, maps=12)))
        else:
            new = Stage(SHARED, self._square(3), maps=2)
            self._send((*fields, new, *self._stack[len(fields) :]))

    def _alter(self, number: int, **values: Any) -> None:
        if self._is_drawing:
            return
        stage, before, after = self._stack[number], self._stack[:number], self._stack[number + 1 :]
        if "field" in values:
            values["field"] = self._square(values["field"])
        if values.get("kind", stage.kind) is None:
            self._send((*before, *after))
        else:
            new = self._as_kind(stage, **values) if "kind" in values else replace(stage, **values)
            self._send((*before, new, *after))

    def _as_kind(self, stage: Stage, kind: str) -> Stage:
        if kind == stage.kind:
            return stage
        if kind == FULL:
            return Stage(FULL, maps=12)
        if kind == AVERAGE:
            return Stage(AVERAGE, self._square(2), stride=2)
        if stage.kind in (LOCAL, SHARED):
            return replace(stage, kind=kind, tied=False)
        return Stage(kind, self._square(3))


def _words(texts: tuple[str, ...]) -> str:
    return ", ".join(texts) or "no hidden layer"

"""The dialogs that start a race, many seeds and a sweep."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QPlainTextEdit

from simulator.errors import InputError
from simulator.experiment import studies
from simulator.experiment.comparison import Study
from simulator.experiment.settings import SPECS, read_value, write_value
from simulator.experiment.studies import Variants
from simulator.gui import theme
from simulator.gui.panels.study_dialog import StudyDialog, text_field
from simulator.gui.views.comparing.race import MOST_VARIANTS
from simulator.gui.widgets import Choice, explain, holding, label

if TYPE_CHECKING:
    from simulator.gui.window import Window

_RULES, _MIXTURES = "rule", ""
_EXAMPLE = "Small: hidden=3 rate=0.1\nDeep: hidden=8,8 rule=adam"


def _goal_field(dialog: StudyDialog) -> QLineEdit:
    error = dialog.run.stops.stop_error
    tip = "A run ends when its training error is below this, and its epochs are counted."
    field = text_field("Error to reach", tip, write_value("stop_error", error) if error else "")
    field.setPlaceholderText("None: run every epoch")
    return field


def _towards(goal: QLineEdit, variants: Variants) -> Variants:
    error = read_value("stop_error", goal.text().strip() or 0.0)
    return {name: {"stop_error": error, **values} for name, values in variants.items()}


class RaceDialog(StudyDialog):
    heading, usual_repeats = "Race variants", 1
    purpose = "The variants start together, from the same first weights where their networks match."

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        moment, grid = self.run.moment, QGridLayout()
        settings = studies.variable_settings(moment, numeric=False)
        self.what = Choice("Compare", self._choose, "What differs between the variants.")
        self.what.offer({_RULES: "Learning rules", **settings, _MIXTURES: "Several settings…"})
        self.rules = {name: QCheckBox(name) for name in studies.RULE_VARIANTS}
        grid.setContentsMargins(0, theme.px(2), 0, theme.px(2))
        for number, (name, box) in enumerate(self.rules.items()):
            changes = studies.RULE_VARIANTS[name].items()
            explain(box, name, " ".join(f"{key}={write_value(key, v)}" for key, v in changes))
            box.setChecked(name in studies.usual_rules(moment))
            grid.addWidget(box, *divmod(number, 3))
        self._boxes = holding(grid)
        self._boxes.setAccessibleName("Rules")
        self.values = text_field("Values", "One for each variant, with spaces between them.")
        self.mixtures = QPlainTextEdit(_EXAMPLE, tabChangesFocus=True)
        self.mixtures.setFixedHeight(theme.px(84))
        explain(
            self.mixtures, "Variants", "One on each line: a name, then key=value for each change."
        )
        self.goal = _goal_field(self)
        self.add(self.what, self._boxes, self.values, self.mixtures)
        self.add(self.goal, self.epochs, self.repeats)
        self._choose(_RULES)

    def _choose(self, key: str) -> None:
        self._key = key
        self.form.setRowVisible(self._boxes, key == _RULES)
        self.form.setRowVisible(self.mixtures, key == _MIXTURES)
        self.form.setRowVisible(self.values, key not in (_RULES, _MIXTURES))
        if key not in (_RULES, _MIXTURES):
            self.values.setText(studies.usual_values(self.run.moment, key, sweep=False))

    def study(self) -> Study:
        if self._key == _RULES:
            variants = {n: v for n, v in studies.RULE_VARIANTS.items() if self.rules[n].isChecked()}
        elif self._key == _MIXTURES:
            variants = studies.read_mixtures(self.mixtures.toPlainText())
        else:
            variants = studies.read_variants(self._key, self.values.text())
        if not 2 <= len(variants) <= MOST_VARIANTS:
            raise InputError(f"A race takes 2 to {MOST_VARIANTS} variants, not {len(variants)}.")
        return Study(self.epochs.value(), _towards(self.goal, variants), self.repeats.value())


class SeedsDialog(StudyDialog):
    heading, usual_repeats, repeats_name = "Many seeds", 20, "Runs"
    purpose = (
        "How much is luck? The present settings run many times on the same data, each time with"
        " other first weights and another order of examples."
    )

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.goal = _goal_field(self)
        self.add(self.repeats, self.epochs, self.goal)

    def study(self) -> Study:
        variants = _towards(self.goal, {"Present settings": {}})
        return Study(self.epochs.value(), variants, self.repeats.value())


class SweepDialog(StudyDialog):
    heading, usual_repeats = "Sweep a setting", 5
    purpose = "Train at each value of a setting, and plot the errors that the runs end with."

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        settings = studies.variable_settings(self.run.moment, numeric=True)
        self.setting = Choice("Setting", self._choose, "The setting to vary.").offer(settings)
        self.values = text_field("Values", "With spaces between them; 1-10 is a range.")
        self.hint = label("", "muted", theme.SMALL, wrap=True)
        self.add(self.setting, self.values, self.hint, self.epochs, self.repeats)
        self.setting.show_value("hidden")
        self._choose("hidden")

    def _choose(self, key: str) -> None:
        self._key = key
        self.values.setText(studies.usual_values(self.run.moment, key, sweep=True))
        one_layer = "Each is the size of one hidden layer. 1-30 is a range."
        self.hint.setText(one_layer if key == "hidden" else SPECS[key].help)

    def study(self) -> Study:
        values = studies.read_sweep(self._key, self.values.text())
        return Study(self.epochs.value(), {}, self.repeats.value(), self._key, values)

import re
import sys

import numpy as np
import pytest

from simulator.experiment import storage
from simulator.experiment.experiment import Experiment
from simulator.gui.actions import run
from simulator.gui.messages import log_path, unexpected
from tests.gui.teaching.helpers import take


def fail(*_, **__):
    raise ZeroDivisionError("planted")


@pytest.mark.parametrize(
    "part", [(Experiment, "step"), (run, "notch_of")], ids=["worker", "window"]
)
def test_a_fault_is_logged_the_work_is_kept_and_both_are_named(lab_window, monkeypatch, part):
    user = lab_window(data="xor", hidden=2)
    user.press("U", "Shift+Right")
    weights, log = user.moment.network.weights, log_path()
    with monkeypatch.context() as broken:
        broken.setattr(sys, "excepthook", lambda _, e, __: user.lab.said.emit(unexpected(e)))
        broken.setattr(*part, fail)
        user.press("Right" if part[0] is Experiment else "]")
        user.until(lambda: "a copy is in" in user.window.banner.text.text())
    assert "ZeroDivisionError: planted" in log.read_text()
    log.unlink()

    user.press("Shift+Right")
    take(user, "theme-light")  # which makes the panels anew
    told = user.window.banner.text.text()
    assert user.window.banner.isVisible() and str(log) in told and "Traceback" not in told
    copy = storage.load(re.search(r"a copy is in (.*)\.$", told)[1])
    assert np.array_equal(copy.moment.network.weights, weights)
    assert user.moment.update == 2 * copy.moment.update

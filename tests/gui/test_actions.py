from collections import Counter

from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QApplication, QComboBox, QDialog

from simulator.gui.actions import ACTIONS


def test_no_shortcut_has_two_meanings():
    counts = Counter(keys for action in ACTIONS.values() for keys in action.keys)
    assert [keys for keys, count in counts.items() if count > 1] == []


def test_every_action_can_be_taken(lab_window):
    user, taken = lab_window(data="moons", points=30, hidden="3,2", stop_epoch=5), 0
    user.run_to_pause()
    for name, action in user.window.menus.actions.items():
        user.lab.look(selected=user.moment.structure.link_id(1))
        user.settle()
        if name != "quit" and action.isEnabled():
            action.trigger()
            taken += 1
            user.lab.play(False)
            user.settle()
            for dialog in user.window.findChildren(QDialog):
                dialog.close()
            if popup := QApplication.activePopupWidget():
                popup.close()
    assert taken > 0.8 * len(ACTIONS)
    assert not [message for message in user.messages if message.is_fault]


def test_every_control_has_a_name(lab_window):
    user = lab_window()
    user.press("D")
    kinds = (QAbstractButton, QComboBox, QAbstractSlider)
    controls = [w for kind in kinds for w in user.window.findChildren(kind) if w.isVisible()]
    nameless = [w for w in controls if not w.accessibleName() and not w.inherits("QScrollBar")]
    assert len(controls) > 40 and nameless == []

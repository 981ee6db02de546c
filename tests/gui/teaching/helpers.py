from PySide6.QtWidgets import QApplication


def showing(user, kind):
    """The one open dialog of a kind, once it has the keyboard."""
    (dialog,) = (dialog for dialog in user.window.findChildren(kind) if dialog.isVisible())
    dialog.activateWindow()
    user.until(dialog.isActiveWindow)
    return dialog


def return_to_window(user):
    user.window.activateWindow()
    user.until(user.window.isActiveWindow)
    user.settle()


def write(user, text):
    user.qtbot.keyClicks(QApplication.focusWidget(), text)


def take(user, action):
    """One that has only its menu entry."""
    user.window.menus.actions[action].trigger()
    user.settle()

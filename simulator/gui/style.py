"""The theme applied to Qt's own widgets."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cache
from pathlib import Path
from string import Template

from PySide6.QtCore import QTemporaryDir
from PySide6.QtGui import QColor, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from simulator.gui import icons, theme
from simulator.locations import RESOURCES

Role = QPalette.ColorRole


@cache
def _prepare(application: QApplication) -> QTemporaryDir:
    """Returns a folder for the few icons that a style sheet can only take from files."""
    application.setStyle("Fusion")
    for path in (RESOURCES / "fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(path))
    return QTemporaryDir()


def apply_theme(palette: theme.Palette, size: float = 1.0) -> None:
    with entering_theme(palette, size):
        pass


@contextmanager
def entering_theme(palette: theme.Palette, size: float) -> Iterator[None]:
    """The style sheet comes last, since it is applied again each time a widget gets a parent."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    folder = Path(_prepare(application).path())
    theme.choose(palette, size)
    application.setFont(theme.font())
    application.setPalette(_qt_palette(palette))
    yield
    files = {}
    for name, colour in (
        ("down", palette.muted),
        ("up", palette.muted),
        ("check", palette.on_accent),
    ):
        path = folder / f"{name}-{colour[1:]}.svg"
        path.write_bytes(icons.svg(name, colour))
        files[name] = path.as_posix()
    sizes = {f"px{size}": f"{theme.px(size)}px" for size in range(1, 41)}
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    if (text := sheet.substitute(asdict(palette) | files | sizes)) != application.styleSheet():
        application.setStyleSheet(text)


def _qt_palette(colours: theme.Palette) -> QPalette:
    palette = QPalette(QColor(colours.field), QColor(colours.window))
    for colour, roles in {
        colours.text: (Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText),
        colours.card: (Role.Base, Role.ToolTipBase),
        colours.field: (Role.AlternateBase,),
        colours.muted: (Role.PlaceholderText,),
        colours.accent: (Role.Highlight, Role.Link, Role.Accent),
        colours.on_accent: (Role.HighlightedText,),
    }.items():
        for role in roles:
            palette.setColor(role, QColor(colour))
    for role in (Role.WindowText, Role.Text, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(colours.faint))
    return palette

"""The window. An action becomes a command, the worker applies it, and views draw the snapshot."""

import PySide6  # noqa: F401 - pyqtgraph binds to whichever Qt is imported first

"""Where the program's own files and the user's folders are."""

from pathlib import Path

from platformdirs import PlatformDirs

_PACKAGE = Path(__file__).resolve().parent
_CHECKOUT = _PACKAGE.parent

# A wheel or bundle carries the resources inside the package; a checkout keeps them beside it.
RESOURCES = (_PACKAGE if (_PACKAGE / "resources").is_dir() else _CHECKOUT) / "resources"
USER = PlatformDirs("perceptron-lab", appauthor=False)

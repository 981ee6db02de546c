"""A virtual environment that holds this checkout and what it needs."""

import hashlib
import json
import subprocess
import sys
import venv
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
BUILD = ROOT / "build"


class SetupError(Exception):
    """Its message names the cause and the way out."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def digest(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


@dataclass(frozen=True)
class Environment:
    folder: Path
    constraints: Path | None = None
    project: Path = ROOT

    @property
    def python(self) -> Path:
        return self.folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")

    @property
    def stamp(self) -> Path:
        """Says what is installed. It is absent while pip works, so an interruption shows."""
        return self.folder / "installed.json"

    def provide(self, *extras: str) -> None:
        """Install only if the recipe has changed, or asks for more than is there."""
        had = self._installed()
        recipe = digest(filter(None, [self.project / "pyproject.toml", self.constraints]))
        if had and had["recipe"] == recipe and set(extras) <= set(had["extras"]):
            return
        if not had:
            say(f"Making an environment in {self.folder}")
            self._create()
        wanted = sorted({*extras, *had.get("extras", [])})
        self.stamp.unlink(missing_ok=True)
        if not self._install(wanted):
            # pip fetches everything before it changes anything, so what worked still does.
            self.stamp.write_text(json.dumps(had))
            raise SetupError(
                "The packages could not be installed; pip says why above. Check the network "
                "and the free space, then run the same command again."
            )
        self.stamp.write_text(
            json.dumps({"place": str(self.project), "recipe": recipe, "extras": wanted})
        )

    def _installed(self) -> dict:
        """Nothing, if the environment is half-made, has been moved or has lost its Python."""
        try:
            had = json.loads(self.stamp.read_text())
        except (OSError, ValueError):
            return {}
        return had if had.get("place") == str(self.project) and self.python.exists() else {}

    def _create(self) -> None:
        venv.create(self.folder, clear=True, with_pip=True, symlinks=sys.platform != "win32")

    def _install(self, extras: list[str]) -> bool:
        say("Installing packages. The first time, this needs a network and a minute or two.")
        target = f".[{','.join(extras)}]" if extras else "."
        pins = ["--constraint", str(self.constraints)] if self.constraints else []
        pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", *pins]
        command = [str(self.python), *pip, "--editable", target]
        return subprocess.call(command, cwd=self.project, stdout=sys.stderr) == 0

"""An ordinary user of the installed program: a new home, no Python on the PATH, and never root."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

PATIENCE = 300  # seconds; the first command has kernels to compile
_NOBODY = 65534


class User:
    def __init__(self, program: Path, home: Path) -> None:
        self.program, self.home = program, home
        home.mkdir(exist_ok=True)
        self._identity: dict[str, Any] = {}
        if sys.platform != "win32" and os.geteuid() == 0:
            os.chown(home, _NOBODY, _NOBODY)
            self._identity = {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}

    def start(self, *arguments: str, **variables: str) -> subprocess.Popen[str]:
        place = str(self.home)
        own = {"PATH": place, "HOME": place, "WIN_PD_OVERRIDE_LOCAL_APPDATA": place}
        inherited = dict(os.environ) if sys.platform == "win32" else {"LANG": "C.UTF-8"}
        return subprocess.Popen(
            [str(self.program), *arguments],
            cwd=self.home,
            env=inherited | own | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            **self._identity,
        )

    def run(self, *arguments: str) -> str:
        return finish(self.start(*arguments))


def finish(process: subprocess.Popen[str]) -> str:
    """The output of a program that ends well."""
    try:
        output, messages = process.communicate(timeout=PATIENCE)
    finally:
        process.kill()
    ended_well = process.returncode == 0 and "Traceback" not in messages
    assert ended_well, f"{process.args!r} ended with {process.returncode}\n{output}{messages}"
    return output

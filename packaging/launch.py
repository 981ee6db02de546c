"""Set Perceptron Lab up from a checkout, and run it. Needs only Python 3.11 or newer.

python packaging/launch.py [ARGUMENTS]        the program, as `perceptron-lab ARGUMENTS`
python packaging/launch.py test [ARGUMENTS]   the tests, as `pytest ARGUMENTS`
python packaging/launch.py bundle             this platform's installers, into dist/
python packaging/launch.py smoke              install them, try the program and remove it
"""

import os
import subprocess
import sys
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036 - this file is the first that any Python meets
    sys.exit("Perceptron Lab needs Python 3.11 or newer, and this is " + sys.version.split()[0])

import system_libraries
from environment import BUILD, PACKAGING, ROOT, Environment, SetupError, digest, say

WARM_UP = ["-m", "simulator.engine.warmup"]


def compile_kernels(environment: Environment) -> None:
    """Once for each version of the engine, so that the first press of Space is not kept waiting."""
    stamp = environment.folder / "kernels.txt"
    version = digest([environment.stamp, *sorted(ROOT.glob("simulator/engine/**/*.py"))])
    if stamp.exists() and stamp.read_text() == version:
        return
    say("Compiling the training loops for this processor. This is done once.")
    warmed = subprocess.run([environment.python, "-P", *WARM_UP], capture_output=True)
    if warmed.returncode:
        raise SetupError(f"They could not be compiled.\n{warmed.stderr.decode(errors='replace')}")
    stamp.write_text(version)


def prepared(*extras: str) -> Path:
    environment = Environment(BUILD / "venv")
    environment.provide(*extras)
    compile_kernels(environment)
    return environment.python


def command_for(arguments: list[str]) -> list[str | Path]:
    """Make ready what the arguments ask for, and return the command that does it."""
    first, rest = arguments[:1], arguments[1:]
    if first == ["test"]:
        os.chdir(ROOT)
        cores = ["--numprocesses=auto", "--maxprocesses=8", "--dist=worksteal"]
        return [prepared("test"), "-m", "pytest", *cores, *rest]
    if first in (["bundle"], ["smoke"]):
        pinned = Environment(BUILD / "bundle-venv", PACKAGING / "constraints.txt")
        pinned.provide("bundle")
        return [pinned.python, PACKAGING / f"{first[0]}.py"]
    return [prepared(), "-P", "-m", "simulator", *arguments]  # -P: import nothing from the cwd


def main() -> int:
    try:
        system_libraries.provide()
        command = command_for(sys.argv[1:])
    except (SetupError, OSError, subprocess.CalledProcessError) as error:
        say(f"Error: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    if sys.platform == "win32":  # where exec would hand the prompt back at once
        return subprocess.call(command)
    return os.execv(command[0], tuple(command))


if __name__ == "__main__":
    sys.exit(main())

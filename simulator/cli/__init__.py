"""The command line. A command's module, and all it needs, is loaded only when it is run."""

import importlib
import sys
from collections.abc import Sequence

from simulator.cli import console
from simulator.cli.arguments import parse
from simulator.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    """Run `perceptron-lab`, and return its exit code."""
    with console.prepared():
        try:
            code = _run(sys.argv[1:] if arguments is None else arguments)
            print(end="", flush=True)  # so that a closed pipe is met here, and not at exit
        except BrokenPipeError:
            return console.abandon_output(console.CLOSED_PIPE)
        except OSError as error:
            console.say(f"Error: {error}")
            return console.abandon_output(console.BAD_INPUT)
        return code


def _run(arguments: Sequence[str]) -> int:
    try:
        options = parse(arguments)
        return importlib.import_module(f"{__name__}.{options.command}").run(options)
    except InputError as error:
        console.say(f"Error: {error}")
        return console.BAD_INPUT
    except MemoryError:
        console.say("Error: Out of memory. Use a smaller network or table.")
        return console.FAILED
    except SystemExit as leaving:  # argparse has printed the help, the version or a complaint
        return int(leaving.code or 0)

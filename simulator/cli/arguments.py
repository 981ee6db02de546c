"""The commands and their arguments. Values of settings are checked where they are declared."""

import argparse
import re
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from simulator import __version__

PROGRAM = "perceptron-lab"
MAX_PICTURE_SIDE = 8192

# The settings that have a flag of their own name. `--set` reaches all the others.
FLAGS = {
    "target": "COLS",
    "ignore": "COLS",
    "categorical": "COLS",
    "task": "TASK",
    "window": "N",
    "validation": "FRACTION",
    "hidden": "N,N",
    "activation": "NAME",
    "rule": "NAME",
    "rate": "RATE",
    "momentum": "ALPHA",
    "decay": "LAMBDA",
    "batch": "N|all",
    "seed": "N",
    "grow": "METHOD",
    "prune": "METHOD",
}
_SOURCE = "[FILE | --lesson ID[:VARIANT]] [OPTIONS]"


def parse(arguments: Sequence[str]) -> Namespace:
    """`command` in the result names the module of this package that does the work."""
    named = bool(arguments) and arguments[0] in COMMANDS
    wants_help = bool({"-h", "--help"} & set(arguments))
    parser = _command_parser(arguments[0]) if named else _window_parser()
    if named and wants_help and parser.get_default("set") is not None:
        from simulator.cli.settings_help import settings_help  # loads the engine

        parser.epilog = settings_help()
    return parser.parse_args(arguments[named:])


def _parser(command: str, usage: str, description: str) -> ArgumentParser:
    parser = ArgumentParser(
        PROGRAM,
        usage,
        description,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.set_defaults(command=command)
    return parser


def _command_parser(name: str) -> ArgumentParser:
    usage, description, add_arguments = COMMANDS[name]
    parser = _parser(name, f"{PROGRAM} {name} {usage}", description)
    add_arguments(parser)
    return parser


def _window_parser() -> ArgumentParser:
    usages = [f"{_SOURCE} [--run]", *(f"{name} {usage}" for name, (usage, *_) in COMMANDS.items())]
    commands = [f"  {name:9}{description}" for name, (_, description, _) in COMMANDS.items()]
    opening = "A simulator for teaching neural networks. With no command, it opens its window."
    parser = _parser(
        "window",
        "\n       ".join(f"{PROGRAM} {usage}" for usage in usages),
        "\n".join([opening, "", "commands:", *commands]),
    )
    flags = ", ".join(f"--{key}" for key in FLAGS)
    parser.epilog = textwrap.fill(f"Further OPTIONS: {flags}. See '{PROGRAM} train --help'.", 79)
    _source(parser)
    parser.add_argument("--run", action="store_true", help="start training at full speed")
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    return parser


def _source(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="a saved experiment (.plab)")
    add("--lesson", default="", metavar="ID[:VARIANT]", help=f"one of '{PROGRAM} lessons'")
    add("--data", metavar="TABLE", help="a table to learn from, or the name of a data set")
    add("--test", type=Path, metavar="TABLE", help="a table that is only scored")
    add("--epochs", type=_count, metavar="N", help="exactly N more epochs; 0 only evaluates")
    add(
        "--set",
        action="append",
        default=[],
        type=_assignment,
        metavar="KEY=VALUE",
        help="any other setting; can be repeated",
    )
    for key, placeholder in FLAGS.items():
        add(f"--{key}", metavar=placeholder, help=argparse.SUPPRESS)


def _json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def _train(parser: ArgumentParser) -> None:
    _source(parser)
    parser.add_argument("--save", type=Path, metavar="FILE", help="save the trained experiment")
    _json(parser)


def _predict(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a saved experiment (.plab)")
    parser.add_argument("table", type=Path, metavar="TABLE", help="rows with the input columns")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--ahead", type=_count, metavar="N", help="forecast the N steps after the table's end")
    add("--code", action="store_true", help="print the narrowest hidden layer's outputs")


def _inspect(parser: ArgumentParser) -> None:
    parser.add_argument("table", type=Path, metavar="TABLE", help="a text table or a workbook")
    _json(parser)


def _lessons(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--check", nargs="*", metavar="ID", help="measure the claims of these lessons, or of all"
    )
    _json(parser)


def _export(parser: ArgumentParser) -> None:
    _source(parser)
    add = parser.add_argument
    add("--to", required=True, type=Path, metavar="OUT", help="its ending picks the format")
    add("--view", metavar="NAME", help="what to export; for a picture, by default the window")
    add("--size", type=_size, metavar="WxH", help="of a picture, in pixels")


COMMANDS: dict[str, tuple[str, str, Callable[[ArgumentParser], None]]] = {
    "train": (f"{_SOURCE} [--save FILE] [--json]", "Train without a window.", _train),
    "predict": (
        "FILE TABLE [--ahead N | --code]",
        "Print a saved network's answers as CSV.",
        _predict,
    ),
    "inspect": ("TABLE [--json]", "Show how a table is read.", _inspect),
    "lessons": ("[--check [ID ...]] [--json]", "List the lessons, or test their claims.", _lessons),
    "export": (
        f"{_SOURCE} --to OUT [--view NAME] [--size WxH]",
        "Write a view or a result to a file. Trains only with --epochs.",
        _export,
    ),
}


def _count(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,12}", text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 0 to 10¹².")
    return int(text)


def _assignment(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"'{text}' should be KEY=VALUE, such as patience=100.")
    return key.strip().replace("-", "_"), value


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,5})[xX×]([0-9]{1,5})", text)
    if not match or not all(16 <= int(side) <= MAX_PICTURE_SIDE for side in match.groups()):
        raise argparse.ArgumentTypeError(
            f"'{text}' should be like 1600x900, each side from 16 to {MAX_PICTURE_SIDE}."
        )
    return int(match[1]), int(match[2])

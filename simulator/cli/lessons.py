"""`perceptron-lab lessons`."""

from argparse import Namespace
from typing import Any

import msgspec

from simulator.cli import console
from simulator.experiment.lessons.catalogue import headings


def run(options: Namespace) -> int:
    if options.check is not None:
        from simulator.cli.check import check_lessons  # loads the engine

        return check_lessons(options.check, options.json)
    listed: list[dict[str, Any]] = [
        msgspec.structs.asdict(heading) | {"variants": [variant.id for variant in heading.variants]}
        for heading in headings()
    ]
    if options.json:
        console.print_json(listed)
    else:
        rows = [[entry["id"], entry["title"], ", ".join(entry["variants"])] for entry in listed]
        console.print_columns([["id", "title", "variants"], *rows])
    return console.SUCCESS

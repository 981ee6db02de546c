"""The help on settings, written from their declarations."""

import textwrap
from dataclasses import asdict

from simulator.cli.arguments import FLAGS
from simulator.experiment.settings import SPECS, Settings, Stops, write_value

_DEFAULTS = asdict(Settings()) | asdict(Stops())


def settings_help() -> str:
    flagged = [_entry(f"--{key} {FLAGS[key]}", key) for key in FLAGS if key in SPECS]
    others = [
        _entry(f"{key}={write_value(key, _DEFAULTS[key])}", key)
        for key in SPECS
        if key not in FLAGS
    ]
    return "\n".join(
        [
            "settings (COLS are names or numbers from 1, separated by commas):",
            *flagged,
            "",
            "settings for --set, with the values they have unless a lesson or table brings others:",
            *others,
        ]
    )


def _entry(heading: str, key: str) -> str:
    spec = SPECS[key]
    choices = f" One of: {', '.join(map(str, spec.choices))}." if spec.choices else ""
    return textwrap.fill(
        spec.help + choices,
        79,
        initial_indent=f"  {heading} ".ljust(24),
        subsequent_indent=" " * 24,
        break_on_hyphens=False,
    )

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from simulator.cli import main


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=lambda name: pytest.fail(f"{name} in JSON"))


@pytest.fixture
def lab(capsys, tmp_path, monkeypatch):
    """Runs a command line, split at its spaces, in a folder that holds a few tables."""
    monkeypatch.chdir(tmp_path)
    Path("xor.csv").write_text("a,b,out\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    random = np.random.default_rng(0)
    for name in ("homes.csv", "more.csv"):
        areas, towns = random.uniform(30, 200, 120).round(1), random.integers(2, size=120)
        rows = (
            f"{area},{('Ash', 'Elm')[town]},{1000 + 30 * area + 500 * town:.1f}"
            for area, town in zip(areas, towns, strict=True)
        )
        Path(name).write_text("\n".join(["area,town,price", *rows]))
    return lambda line: Result(main(line.split()), *capsys.readouterr())

import gc
import threading
from pathlib import Path

import pytest

from simulator.cli import main


@pytest.fixture
def export(qapp, tmp_path, monkeypatch, capsys):
    """Runs `export` in a folder that holds odd.csv. Returns the file, or else the complaint."""
    monkeypatch.chdir(tmp_path)
    rows = [f"{n % 7},{n % 5},{'pq'[n % 7 > n % 5]}" for n in range(35)]
    Path("odd.csv").write_text("\n".join(["<b>x</b> & y,=1+1,kind", *rows]))

    def run(name, line=""):
        code = main(["export", "--to", name, *line.split()])
        assert code == (0 if Path(name).exists() else 2)
        return capsys.readouterr().err if code else Path(name)

    gc.disable()  # widgets must not be collected from another thread
    yield run
    gc.collect(0)
    gc.enable()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("views")]

from importlib.metadata import version

import msgspec

import notices
from simulator.locations import RESOURCES


def test_notices_cover_what_is_bundled_and_no_more(tmp_path):
    font = RESOURCES / "fonts" / "Inter-Regular.otf"
    entries = [("msgspec", msgspec.__file__, "PYMODULE"), (f"fonts/{font.name}", str(font), "DATA")]
    notices.write(tmp_path / "notices.txt", entries)
    text = (tmp_path / "notices.txt").read_text(encoding="utf-8")
    for expected in (
        f"msgspec {version('msgspec')}",
        "Jim Crist-Harif",
        "GNU LESSER GENERAL PUBLIC LICENSE",
        "PYTHON SOFTWARE FOUNDATION LICENSE",
        "SIL OPEN FONT LICENSE",
        "Font: Inter Regular",
        "Gorman",
    ):
        assert expected in text
    assert f"numba {version('numba')}" not in text

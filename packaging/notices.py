"""The third-party notices of a bundle, made from the files that are in it."""

import platform
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

from ziafont import Font

from environment import PACKAGING, ROOT
from product import COMMAND
from trimming import Entry, is_from_system

Notice = tuple[str, str]  # a heading and its text


def write(path: Path, entries: list[Entry]) -> None:
    sources = {Path(source).resolve() for _, source, kind in entries if kind != "SYMLINK"}
    sections = [
        ("Data sets", _read(ROOT / "resources" / "datasets" / "CREDITS.md")),
        *((licence.stem, _read(licence)) for licence in sorted(PACKAGING.glob("licences/*"))),
        _python(),
        *packages(sources),
        *fonts(sources),
        ("Inter, with the SIL Open Font License", _read(ROOT / "resources/fonts/LICENSE.txt")),
        *_system_libraries([Path(entry[1]) for entry in entries if is_from_system(entry)]),
    ]
    parts = [f"{'=' * 79}\n{heading}\n{'=' * 79}\n\n{text}" for heading, text in sections]
    path.write_text("\n\n".join([_read(ROOT / "THIRD-PARTY.md"), *parts]) + "\n", encoding="utf-8")


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace").rstrip()


def _python() -> Notice:
    places = (
        Path(sysconfig.get_path("stdlib"), "LICENSE.txt"),
        Path(sys.base_prefix, "LICENSE.txt"),
    )
    return f"Python {platform.python_version()}", _read(next(filter(Path.exists, places)))


def packages(sources: set[Path]) -> Iterator[Notice]:
    for package in sorted(distributions(), key=lambda package: package.name.lower()):
        files = [Path(str(file.locate())).resolve() for file in package.files or []]
        if package.name != COMMAND and not sources.isdisjoint(files):
            texts = [_read(file) for file in files if _is_licence(file)]
            yield f"{package.name} {package.version}", "\n\n".join([_credit(package), *texts])


def _is_licence(file: Path) -> bool:
    return bool(re.search(r"\.dist-info/.*(licen[cs]e|copying|notice)", file.as_posix(), re.I))


def _credit(package: Distribution) -> str:
    fields = ("Author", "Author-email", "License-Expression", "License", "Home-page", "Project-URL")
    return "\n".join(
        f"{field}: {value}" for field in fields for value in package.metadata.get_all(field) or []
    )


def fonts(sources: set[Path]) -> Iterator[Notice]:
    """A font carries its own terms, and the package around it may not repeat them."""
    for file in sorted(source for source in sources if source.suffix in (".ttf", ".otf")):
        names = Font(file).info.names
        yield f"Font: {names.name}", f"{names.copyright}\n\n{names.license}"


def _system_libraries(libraries: list[Path]) -> Iterator[Notice]:
    """From Debian's records. Python's library has its notice already."""
    patterns = [f"*/{library.name}" for library in libraries if "libpython" not in library.name]
    if patterns:
        owners = subprocess.check_output(["dpkg-query", "--search", *patterns], text=True)
        for package in sorted({line.split(":")[0] for line in owners.splitlines()}):
            yield package, _read(Path("/usr/share/doc", package, "copyright"))

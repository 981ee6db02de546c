"""The built folder, wrapped for the platform it was built on."""

import io
import os
import platform
import shutil
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import deflate

from environment import PACKAGING, ROOT, say
from product import (
    BUNDLE,
    COMMAND,
    DIST,
    DOWNLOAD,
    DRAWING,
    ICON,
    NAME,
    NOTICES,
    SUMMARY,
    VERSION,
    WORK,
)
from system_libraries import PACKAGES

_PAPERS = (NOTICES, ROOT / "CHANGELOG.md")


def wrap() -> list[Path]:
    say("Compressing the downloads.")
    if sys.platform == "darwin":
        return [disk_image()]
    for paper in _PAPERS:
        shutil.copy(paper, BUNDLE)
    if sys.platform == "win32":
        return [inno_setup()]
    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda make: make(), (debian_package, portable_archive)))


def _for_everyone(mode: int) -> int:
    """Whatever the builder's umask was."""
    return 0o755 if mode & 0o100 else 0o644


def portable_archive() -> Path:
    def disowned(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid, member.gid, member.uname, member.gname = 0, 0, "root", "root"
        member.mode = _for_everyone(member.mode)
        return member

    plain, target = io.BytesIO(), DIST / f"{DOWNLOAD}.tar.gz"
    with tarfile.open(fileobj=plain, mode="w") as archive:
        archive.add(BUNDLE, COMMAND, filter=disowned)
    target.write_bytes(deflate.gzip_compress(plain.getbuffer(), 10))  # tighter than zlib's best
    return target


def lay_out_package(bundle: Path, tree: Path) -> None:
    shutil.copytree(bundle, tree / "opt" / COMMAND, symlinks=True)
    for source, place in (
        (PACKAGING / "linux" / f"{COMMAND}.desktop", f"applications/{COMMAND}.desktop"),
        (PACKAGING / "linux" / f"{COMMAND}.xml", f"mime/packages/{COMMAND}.xml"),
        (DRAWING, f"icons/hicolor/scalable/apps/{COMMAND}.svg"),
        (ICON.with_suffix(".png"), f"icons/hicolor/256x256/apps/{COMMAND}.png"),
        (NOTICES, f"doc/{COMMAND}/copyright"),
    ):
        (tree / "usr/share" / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, tree / "usr/share" / place)
    (tree / "usr/bin").mkdir()
    (tree / "usr/bin" / COMMAND).symlink_to(f"/opt/{COMMAND}/{COMMAND}")


def _control(size: int) -> str:
    # The bundle's Python runs on the C library it was built on, or a newer one.
    needs = [f"libc6 (>= {platform.libc_ver()[1]})", *sorted(PACKAGES.values())]
    fields = {
        "Package": COMMAND,
        "Version": VERSION,
        "Architecture": subprocess.check_output(
            ["dpkg", "--print-architecture"], text=True
        ).strip(),
        "Maintainer": NAME,
        "Installed-Size": size // 1024,
        "Depends": ", ".join(needs),
        "Recommends": "libwayland-client0, libwayland-cursor0, shared-mime-info",
        "Section": "education",
        "Priority": "optional",
        "Description": f"{SUMMARY}\n Build a network, watch it learn and step through each update.",
    }
    return "".join(f"{key}: {value}\n" for key, value in fields.items())


def debian_package() -> Path:
    tree, target = WORK / "deb", DIST / f"{DOWNLOAD}.deb"
    lay_out_package(BUNDLE, tree)
    size = sum(path.lstat().st_size for path in tree.rglob("*"))
    (tree / "DEBIAN").mkdir()
    (tree / "DEBIAN" / "control").write_text(_control(size), encoding="utf-8")
    for path in [tree, *tree.rglob("*")]:
        if not path.is_symlink():
            path.chmod(_for_everyone(path.stat().st_mode))
    subprocess.run(["dpkg-deb", "--root-owner-group", "-Zxz", "--build", tree, target], check=True)
    return target


def inno_setup() -> Path:
    usual = Path(os.environ["PROGRAMFILES(X86)"], "Inno Setup 6", "ISCC.exe")
    values = {"Version": VERSION, "Folder": BUNDLE, "Icon": ICON.with_suffix(".ico")}
    defined = [f"/D{key}={value}" for key, value in values.items()]
    script = str(PACKAGING / "windows.iss")
    compiler = shutil.which("iscc") or str(usual)
    subprocess.run([compiler, "/Q", f"/O{DIST}", f"/F{DOWNLOAD}", *defined, script], check=True)
    return DIST / f"{DOWNLOAD}.exe"


def disk_image() -> Path:
    tree, target = WORK / "dmg", DIST / f"{DOWNLOAD}.dmg"
    shutil.copytree(BUNDLE, tree / BUNDLE.name, symlinks=True)
    (tree / "Applications").symlink_to("/Applications")
    for paper in _PAPERS:
        shutil.copy(paper, tree)
    create = ["hdiutil", "create", "-ov", "-format", "ULMO", "-volname", NAME]
    subprocess.run([*create, "-srcfolder", str(tree), str(target)], check=True)
    return target

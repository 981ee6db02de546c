"""PyInstaller's recipe for the program's folder. bundle.py runs it."""

import sys

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

import notices
import trimming
from environment import PACKAGING, ROOT
from product import COMMAND, ICON, NAME, NOTICES, VERSION

# Commands and measures are imported by name, so every module is listed.
OWN_MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in ROOT.glob("simulator/**/*.py")
]

found = Analysis(
    [str(PACKAGING / "entry.py")],
    pathex=[str(ROOT)],
    hiddenimports=[*OWN_MODULES, *collect_submodules("chardet"), "ziafont.fonts", "ziamath.fonts"],
    datas=[
        (str(ROOT / "resources"), "simulator/resources"),
        *collect_data_files("chardet"),
        *collect_data_files("latex2mathml"),
        *collect_data_files("ziafont"),
        *collect_data_files("ziamath"),
        *copy_metadata("latex2mathml"),
        *copy_metadata("onnx"),
    ],
    excludes=trimming.UNUSED_MODULES,
    module_collection_mode={"simulator.engine.kernels": "py"},  # Numba caches only from source
)
files = trimming.trimmed([*found.binaries, *found.datas])
notices.write(NOTICES, [*files, *found.pure, *found.scripts])
if sys.platform == "linux":
    files = trimming.stripped(files)

modules = PYZ(found.pure)
icon = {"win32": f"{ICON}.ico", "darwin": f"{ICON}.icns"}.get(sys.platform)


def executable(name, console):
    return EXE(modules, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon)


if sys.platform == "win32":  # a program is made either for a console or for a double click
    executables = [executable(NAME, console=False), executable(COMMAND, console=True)]
else:
    executables = [executable(COMMAND, console=sys.platform == "linux")]
folder = COLLECT(*executables, files, name=COMMAND)

if sys.platform == "darwin":
    EXPERIMENT = "org.perceptron-lab.experiment"
    BUNDLE(
        folder,
        [(NOTICES.name, str(NOTICES), "DATA")],
        name=f"{NAME}.app",
        icon=icon,
        version=VERSION,
        bundle_identifier="org.perceptron-lab.app",
        info_plist={
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": f"{NAME} experiment",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [EXPERIMENT],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": EXPERIMENT,
                    "UTTypeDescription": f"{NAME} experiment",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["plab"]},
                }
            ],
        },
    )

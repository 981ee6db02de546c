"""Where a bundle's executables start."""

import os
import sys
from pathlib import Path

from simulator.cli import main
from simulator.locations import USER

# Numba ties a bundle's kernels to its executable, and Windows has two: each keeps its own.
os.environ.setdefault("NUMBA_CACHE_DIR", str(USER.user_cache_path / Path(sys.executable).stem))

# A program that Windows starts without a console has no streams to write to.
for stream in ("stdout", "stderr"):
    if getattr(sys, stream) is None:
        setattr(sys, stream, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115

sys.exit(main())

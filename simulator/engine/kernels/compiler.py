"""How the kernels are compiled and cached."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np

from simulator.engine.kernels import instructions  # noqa: F401 - it registers them
from simulator.locations import USER

Function = TypeVar("Function", bound=Callable[..., Any])

# Unsigned indices spare every access a test for counting from the end, so loops vectorise.
Index = Any
index = np.uint64
ZERO, ONE, TWO, THREE, FOUR, EIGHT = map(index, (0, 1, 2, 3, 4, 8))


def _cache_folder() -> str:
    # Numba's cache misses an edit to a callee in another file, so the folder is named for them all.
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or USER.user_cache_path)
    folder = root / f"kernels-{hashlib.sha256(sources).hexdigest()[:12]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return tempfile.mkdtemp(prefix="perceptron-lab-")
    return str(folder)


numba.config.CACHE_DIR = _cache_folder()

# Kernels allocate nothing, so they go without the runtime and its reference counts.
_SHARED = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_INTERNAL = {**_SHARED, "forceinline": True, "no_cpython_wrapper": True}


def kernel(function: Function) -> Function:
    """A loop that Python calls. It releases the interpreter lock."""
    return numba.njit(nogil=True, cache=True, fastmath={"contract"}, **_SHARED)(function)


def formula(function: Function) -> Function:
    """A piece that only kernels call."""
    return numba.njit(fastmath={"contract"}, **_INTERNAL)(function)


def inlined(function: Function) -> Function:
    """A formula pasted into its callers, since each level of calls compiles all below it again."""
    return numba.njit(inline="always")(function)

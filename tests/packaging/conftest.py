import sys
from pathlib import Path

# The folder is no package, since that would shadow PyPI's `packaging`: its files are scripts.
sys.path.append(str(Path(__file__).parents[2] / "packaging"))

"""The numbers that claims are about. Every module in this folder is loaded for its `@measure`s."""

import importlib
import pkgutil

from simulator.experiment.lessons.measures.registry import MEASURES, measure

__all__ = ["MEASURES", "measure"]

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")

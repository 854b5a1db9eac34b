"""Finds the scenes. ``scenes/<family>`` is imported once ``algorithms/<family>`` has been.

Importing a scene registers its pictures, and any ``VIEWS`` that it lists become tabs.
"""

import sys
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from explorer import scenes
from explorer.scenes.view import View

_FAMILIES = [module.name for module in iter_modules(scenes.__path__) if module.ispkg]


def _views_of(family: str) -> list[View]:
    package = import_module(f"explorer.scenes.{family}")
    modules = [
        import_module(f"{package.__name__}.{m.name}") for m in iter_modules(package.__path__)
    ]
    return [view for module in modules for view in getattr(module, "VIEWS", ())]


@cache
def _ranked(*families: str) -> list[View]:
    return sorted((view for name in families for view in _views_of(name)), key=lambda v: v.rank)


def views(*only: str) -> list[View]:
    """In the order of their tabs."""
    wanted = (
        name for name in _FAMILIES if name == "general" or f"algorithms.{name}" in sys.modules
    )
    return _ranked(*(name for name in wanted if not only or name in (*only, "general")))

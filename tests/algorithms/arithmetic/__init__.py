"""The numbers on screen are the real ones.

Each family's module has *auditors*. One walks a run and, from the data and the model of the step
before, works out every number that each step prints and the model that it must arrive at. It
yields the numbers by their fields' names, and ``audit`` holds the printed text to them.
"""

from pkgutil import iter_modules

import pytest

MODULES = [f"{__name__}.{m.name}" for m in iter_modules(__path__) if not m.name.startswith("test")]
pytest.register_assert_rewrite(*MODULES)

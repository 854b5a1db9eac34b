"""Where the icons, fonts, data sets and translations are."""

import gettext
from pathlib import Path

from algorithms.core import i18n

_PACKAGE = Path(__file__).parent
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"
"""A wheel carries them inside the package; a checkout keeps them beside it."""


def use_system_language() -> None:
    i18n.install(gettext.translation("ml-explorer", ASSETS / "translations", fallback=True))

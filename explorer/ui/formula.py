"""Typesets LaTeX. Formulas are in symbols, so each is typeset once and kept."""

import re
from functools import cache, lru_cache

from PySide6.QtCore import QByteArray, QRectF
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from explorer.ui import theme
from explorer.ui.drawing.surface import blank

_SIZE = 18
_ready = False


def enable() -> bool:
    """Until this is called nothing is typeset, so that the first paint need not wait for it.

    Returns whether that changed anything.
    """
    global _ready
    waited, _ready = not _ready, True
    return waited


@cache
def svg(latex: str) -> bytes:
    import ziamath

    ziamath.config.svg2 = False  # QtSvg cannot follow SVG 2's references
    latex = re.sub(r"\\(theta|kappa)", r"\\mathrm{\\\1}", latex)  # in italics they pass for ϑ and x
    return str(ziamath.Latex(latex, size=_SIZE, color="#010203").svg()).encode()


def typeset(latex: str, width: int, height: int, ratio: float) -> QPixmap | None:
    """Shrunk, if need be, to fit."""
    return _typeset(latex, width, height, ratio, theme.current().ink) if _ready and latex else None


@lru_cache(64)
def _typeset(latex: str, width: int, height: int, ratio: float, colour: str) -> QPixmap:
    renderer = QSvgRenderer(QByteArray(svg(latex).replace(b"#010203", colour.encode())))
    size = renderer.viewBoxF().size()
    size *= min(1, width / size.width(), height / size.height())
    pixmap = blank(size.width() + 1, size.height() + 1, ratio)
    with QPainter(pixmap) as painter:
        renderer.render(painter, QRectF(0, 0, size.width(), size.height()))
    return pixmap

"""Typesets LaTeX. Formulas are in symbols, so each is typeset once and kept."""

import re
import sys
from functools import cache, lru_cache

from PySide6.QtCore import QByteArray, QRectF
from PySide6.QtSvg import QSvgRenderer

from algorithms import InputError
from algorithms.core.i18n import _
from explorer.scenes.marks import Formula
from explorer.ui.drawing.stamps import Stamp
from explorer.ui.drawing.surface import Surface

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
    latex = re.sub(r"(?<=[=(]) *-", " {-}", latex)  # or a sign is spaced as a subtraction
    return str(ziamath.Latex(latex, size=_SIZE, color="#010203").svg()).encode()


def typeset(latex: str, width: int, height: int, colour: str, scale: float = 1) -> Stamp | None:
    """Shrunk, if need be, to fit."""
    return _typeset(latex, width, height, colour, scale) if _ready and latex else None


@lru_cache(256)
def _typeset(latex: str, width: int, height: int, colour: str, scale: float) -> Stamp | None:
    try:
        source = svg(latex)
    except (
        Exception
    ):  # a user's own LaTeX; raised through Qt's painting, it would crash the process
        problem = InputError(_("The formula {latex} cannot be typeset.").format(latex=latex))
        sys.excepthook(InputError, problem, None)
        return None
    # Qt's SVG and PDF writers would draw an absent stroke in black, but honour a clear one.
    source = source.replace(b"<svg ", b'<svg stroke="#000" stroke-opacity="0" ', 1)
    renderer = QSvgRenderer(QByteArray(source.replace(b"#010203", colour.encode())))
    size = renderer.viewBoxF().size()
    size *= min(scale, width / size.width(), height / size.height())
    box = QRectF(0, 0, size.width(), size.height())
    return Stamp(size.width() + 1, size.height() + 1, lambda painter: renderer.render(painter, box))


def draw_formula(mark: Formula, surface: Surface) -> None:
    at, colour = surface.point(mark.at), surface.theme.colour(mark.tone).name()
    width = surface.viewport.width
    room = (at.x(), 2 * min(at.x(), width - at.x()), width - at.x())[round(mark.side[0]) + 1]
    if stamp := typeset(mark.latex, max(20, int(room) - 2), 400, colour, 0.8 * mark.scale):
        x, y = (
            at.x() + (mark.side[0] - 1) * stamp.width / 2,
            at.y() - (mark.side[1] + 1) * stamp.height / 2,
        )
        stamp.put(surface, x, y)

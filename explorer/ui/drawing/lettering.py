"""Plain text on a canvas. Nothing here ever reads text as markup."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen, QPixmap

from explorer.scenes.marks import Crowd, Text, Tone
from explorer.ui.drawing.surface import Surface, blank
from explorer.ui.theme import Theme, font

SIZE = 12
_LONGEST = 340
"""Longer text wraps at this many pixels."""
_FLAGS = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap


@lru_cache(4096)
def measure(text: str, size: int = SIZE, bold: bool = False, longest: int = _LONGEST) -> QSizeF:
    return (
        QFontMetricsF(font(size, bold))
        .boundingRect(QRectF(0, 0, longest, 2000), _FLAGS, text)
        .size()
    )


@lru_cache(1024)
def lettered(
    text: str,
    theme: Theme,
    tone: Tone,
    ratio: float,
    size: int = SIZE,
    bold: bool = False,
    boxed: bool = False,
    longest: int = _LONGEST,
) -> QPixmap:
    """Laying text out costs far more than copying it, and most text stays from frame to frame."""
    extent, pad = measure(text, size, bold, longest), 4 if boxed else 0
    rect = QRectF(
        0, 0, int(extent.width()) + 2 * pad + 1, int(extent.height()) + (3 if boxed else 1)
    )
    pixmap = blank(rect.width(), rect.height(), ratio)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if boxed:
            painter.setPen(QPen(theme.colour("faint" if tone == "ink" else tone), 1))
            painter.setBrush(theme.colour("paper"))
            painter.drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
        painter.setPen(theme.colour(tone))
        painter.setFont(font(size, bold))
        painter.drawText(rect.adjusted(pad, 0, 0, 0), _FLAGS, text)
    return pixmap


def stamp(painter: QPainter, pixmap: QPixmap, x: float, y: float) -> None:
    """On whole device pixels, so that it stays sharp."""
    ratio = pixmap.devicePixelRatio()
    painter.drawPixmap(QPointF(round(x * ratio) / ratio, round(y * ratio) / ratio), pixmap)


def _place(text: Text, surface: Surface) -> QRectF | None:
    """Moved, if need be, to lie wholly in view; ``None`` if its anchor is out of view."""
    at, (width, height) = surface.point(text.at), surface.viewport[4:]
    if not (-2 <= at.x() <= width + 2 and -2 <= at.y() <= height + 2):
        return None
    extent = measure(text.text, round(SIZE * text.scale), text.bold)
    w, h = extent.width() + 8 * text.boxed + 1, extent.height() + 2 * text.boxed + 1
    x = at.x() - w / 2 + text.side[0] * (w / 2 + text.gap)
    y = at.y() - h / 2 - text.side[1] * (h / 2 + text.gap)
    return QRectF(max(0, min(x, width - w)), max(0, min(y, height - h)), w, h)


def _write(text: Text, surface: Surface, rect: QRectF) -> None:
    size = round(SIZE * text.scale)
    pixmap = lettered(
        text.text, surface.theme, text.tone, surface.ratio, size, text.bold, text.boxed
    )
    stamp(surface.painter, pixmap, rect.x(), rect.y())


def draw_text(text: Text, surface: Surface) -> None:
    if rect := _place(text, surface):
        _write(text, surface, rect)


def draw_crowd(crowd: Crowd, surface: Surface) -> None:
    taken: list[QRectF] = []
    x, y = surface.pixels(crowd.avoid).T
    for rank, text in enumerate(crowd.texts):
        rect = _place(text, surface)
        if rect is None:
            continue
        aside = rect.width() / 2 + 2
        places = (
            rect.translated(dx, 0) for dx in ((0, aside, -aside) if rank < crowd.urgent else (0,))
        )
        free = (
            r
            for r in places
            if 0 <= r.left()
            and r.right() <= surface.viewport.width
            and not any(map(r.intersects, taken))
        )
        if (rect := next(free, None)) is None:
            continue
        centre = rect.center()
        if rank >= crowd.urgent and text.boxed:
            covered = np.abs(x - centre.x()) < rect.width() / 2 + 3
            if (covered & (np.abs(y - centre.y()) < rect.height() / 2 + 2)).any():
                continue
        taken.append(rect.adjusted(-2, 0, 2, 0))
        _write(text, surface, rect)

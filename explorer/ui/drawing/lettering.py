"""Plain text on a canvas. Nothing here ever reads text as markup."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from explorer.scenes.marks import Crowd, Figure, Text, Tone
from explorer.ui.drawing.breaking import headroom, unbroken
from explorer.ui.drawing.stamps import Stamp
from explorer.ui.drawing.surface import Surface
from explorer.ui.theme import Theme, font

SIZE = 12
_LONGEST = 340
"""Longer text wraps at this many pixels."""
_FLAGS = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap


def _wrapping(text: str, longest: int) -> str:
    return unbroken(text) if 8 * len(text) > longest else text


_ONE_LINE = [
    int(
        side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip
    )
    for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
]
_ROOM = 2000


@lru_cache(4096)
def measure(text: str, size: int = SIZE, bold: bool = False, longest: int = _LONGEST) -> QSizeF:
    room, metrics = QRectF(0, 0, longest, 2000), QFontMetricsF(font(size, bold))
    return metrics.boundingRect(room, _FLAGS, _wrapping(text, longest)).size()


@lru_cache(2048)
def lettered(
    text: str,
    theme: Theme,
    tone: Tone,
    size: int = SIZE,
    bold: bool = False,
    boxed: bool = False,
    longest: int = _LONGEST,
) -> Stamp:
    """Laying text out costs far more than copying it, and most text stays from frame to frame."""
    extent, pad = measure(text, size, bold, longest), 4 if boxed else 0
    spare = headroom(text, size)
    height = int(extent.height()) - spare + (3 if boxed else 1)
    rect = QRectF(0, 0, int(extent.width()) + 2 * pad + 1, height)

    def draw(painter: QPainter) -> None:
        if boxed:
            painter.setPen(QPen(theme.colour("faint" if tone == "ink" else tone), 1))
            painter.setBrush(theme.colour("paper"))
            painter.drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
        painter.setPen(theme.lettering(tone))
        painter.setFont(font(size, bold))
        painter.drawText(rect.adjusted(pad, -spare, 0, 0), _FLAGS, _wrapping(text, longest))

    return Stamp(rect.width(), rect.height(), draw)


def _lettering(text: Text, surface: Surface) -> Stamp:
    longest = 9999 if text.loose else min(_LONGEST, max(60, int(surface.viewport.width) - 10))
    size = round(SIZE * text.scale)
    return lettered(text.text, surface.theme, text.tone, size, text.bold, text.boxed, longest)


def _corner(text: Text, stamp: Stamp, surface: Surface) -> tuple[float, float] | None:
    """Moved, if need be, to lie wholly in view; ``None`` if its anchor is out of view."""
    (x, y), (width, height) = (
        surface.viewport.to_pixels(text.at[0], text.at[1]),
        surface.viewport[4:],
    )
    if not (text.loose or (-2 <= x <= width + 2 and -2 <= y <= height + 2)):
        return None
    w, h = stamp.width, stamp.height
    x += text.side[0] * (w / 2 + text.gap) - w / 2
    y -= text.side[1] * (h / 2 + text.gap) + h / 2
    return (x, y) if text.loose else (max(0, min(x, width - w)), max(0, min(y, height - h)))


def _place(text: Text, surface: Surface) -> QRectF | None:
    corner = _corner(text, stamp := _lettering(text, surface), surface)
    return None if corner is None else QRectF(*corner, stamp.width, stamp.height)


def draw_text(text: Text, surface: Surface) -> None:
    if text.text and (corner := _corner(text, stamp := _lettering(text, surface), surface)):
        stamp.put(surface, *corner)


def draw_figure(figure: Figure, surface: Surface) -> None:
    x, y = map(round, surface.viewport.to_pixels(figure.at[0], figure.at[1]))
    painter, before = surface.painter, figure.side[0] < 0
    painter.setPen(surface.theme.colour(figure.tone))
    painter.setFont(font(round(SIZE * figure.scale), figure.bold))
    painter.drawText(x - _ROOM * before, y - SIZE, _ROOM, 2 * SIZE, _ONE_LINE[before], figure.text)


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
        _lettering(text, surface).put(surface, rect.x(), rect.y())

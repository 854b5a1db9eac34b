"""Which part of a page is on show."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QWheelEvent

from explorer.scenes.geometry import Viewport
from explorer.scenes.view import Page

_THUMB, _SHORTEST = 5, 24


class Scroll:
    def __init__(self) -> None:
        self._corner = np.zeros(2)
        """How far the page is scrolled right and down."""
        self._followed: tuple[float, float, float] | None = None
        """With the height that there was to show it in."""
        self._gripped: int | None = None

    @staticmethod
    def _hidden(page: Page, area: QRectF) -> "np.ndarray":
        width = page.width if page.width * page.give > area.width() else 0
        return np.maximum(np.array([width - area.width(), page.height - area.height()]), 0)

    def viewport(self, page: Page, area: QRectF) -> Viewport:
        width, height = area.width(), area.height()
        if page.follow and (*page.follow, height) != self._followed:
            top, bottom = page.follow
            if not bottom - height <= self._corner[1] <= top:
                self._corner[1] = min(top, (top + bottom - height) / 2)
        self._followed = page.follow and (*page.follow, height)
        self._corner = np.clip(self._corner, 0, self._hidden(page, area))
        x, y = self._corner.round().tolist()
        return Viewport(x, x + width, -y - height, -y, width, height)

    def _tracks(self, page: Page, area: QRectF) -> list[tuple[float, float]]:
        """For each direction, the thumb's length and how far it can travel."""
        rooms = (area.width(), page.width), (area.height(), page.height)
        lengths = [max(_SHORTEST, room * room / max(whole, room)) for room, whole in rooms]
        return [(length, room - length) for length, (room, _w) in zip(lengths, rooms, strict=True)]

    def thumbs(self, page: Page, area: QRectF) -> list[QRectF]:
        """Along the bottom and the right; empty where the page fits."""
        hidden, (across, down) = self._hidden(page, area), self._tracks(page, area)
        x, y = (self._corner / np.maximum(hidden, 1)).tolist()
        return [
            QRectF(
                area.left() + x * across[1], area.bottom() - 3, across[0] * (hidden[0] > 0), _THUMB
            ),
            QRectF(area.right() + 3, area.top() + y * down[1], _THUMB, down[0] * (hidden[1] > 0)),
        ]

    def grip(self, position: QPointF, page: Page, area: QRectF) -> bool:
        """Take hold of a thumb, if there is one here, or else of the page itself."""
        near = [
            t.isValid() and t.adjusted(-4, -4, 4, 4).contains(position)
            for t in self.thumbs(page, area)
        ]
        self._gripped = near.index(True) if any(near) else None
        return any(near)

    def drag(self, pixels: QPointF, page: Page, area: QRectF) -> None:
        by = np.array([pixels.x(), pixels.y()])
        if (axis := self._gripped) is None:
            self._corner -= by
        else:
            travel = max(self._tracks(page, area)[axis][1], 1)
            self._corner[axis] += by[axis] * self._hidden(page, area)[axis] / travel

    def turn(self, event: QWheelEvent) -> None:
        by = np.array([event.angleDelta().x(), event.angleDelta().y()]) / 2
        self._corner -= by[::-1] if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else by

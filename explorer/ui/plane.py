"""The canvas where points are placed, with the selection and the probe."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent

from algorithms import InputError
from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.wording import Names, Precise, fill
from explorer.document.points import Points
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import fit
from explorer.scenes.marks import Boxes, Dots, Group, Mark, Text
from explorer.scenes.plane import compose, point_marks
from explorer.scenes.view import Chart, Draw, Look
from explorer.scenes.workings import point_size, probe_note
from explorer.ui import tools
from explorer.ui.canvas import Canvas
from explorer.ui.session import Session
from explorer.ui.tools import TOOLS, Drag, Press

_MOST_SELECTED = 5000
"""Rings drawn; the selection itself has no limit."""
_NOBODY = np.empty(0, np.intp)


class PlaneCanvas(Canvas):
    """The view moves only when the user moves it or loads other data."""

    pointed = Signal()
    refused = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName(_("The plane"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self._session = session
        self.tool, self.label = TOOLS["add"], 0
        self.selection = _NOBODY
        self.band: Array | None = None
        self.pinned: Array | None = None
        self.cursor_at: Array | None = None
        self.hovered: int | None = None
        self._bounds = fit(self.points.extent)
        self._before = self.points
        self._shape: object = None
        self._layer: tuple[object, Group] | None = None
        self._drag: Drag | None = None
        self._button = Qt.MouseButton.NoButton
        self._position = QPointF()
        self._editing = False
        self._repeat = QTimer(self, interval=60)
        self._repeat.timeout.connect(lambda: self._send(self.data_at(self._position)))
        session.edited.connect(self._follow)

    @property
    def points(self) -> Points:
        return self._session.state.points

    @property
    def probe(self) -> Array | None:
        """The pinned place, else the point under the pointer, else the pointer itself."""
        if self.pinned is not None:
            return self.pinned
        return self.cursor_at if self.hovered is None else self.points.xy[self.hovered]

    def change(self, points: Points, gesture: object = None) -> None:
        self._editing = True
        try:
            self._session.edit_points(points, gesture)
        finally:
            self._editing = False

    def _follow(self) -> None:
        """Keep up with an edit, which may have come from anywhere."""
        before, points = self._before, self.points
        self._before = points
        if not self._editing:
            self._end_drag()
        if points.identity is not before.identity:
            self.pinned = self._shape = None
            self.fit()
        if points.identity is not before.identity or len(points) != len(before):
            self.selection, self.hovered = _NOBODY, None

    def fit(self) -> None:
        self._bounds = fit(self.points.extent)
        self.look_at(None)

    def shift_view(self, by: Array) -> None:
        self._show(self.view.shifted(by))

    def other_label(self) -> int:
        """What the right button stands for: the first other class in use, or the next one."""
        used = [k for k in np.flatnonzero(self.points.tally).tolist() if k != self.label]
        return used[0] if used else int(self.label == 0)

    def choose_class(self, label: int) -> None:
        self.label = label
        if len(self.selection) and (self.points.label[self.selection] != label).any():
            self.change(self.points.relabelled(self.selection, label))

    def select(self, rows: Array) -> None:
        self.selection = rows
        self.pointed.emit()

    def deselect(self) -> None:
        self.pinned = None
        self.select(_NOBODY)

    def delete_selection(self) -> None:
        if len(self.selection):
            self._session.edit_points(self.points.without(self.selection))

    def clear(self) -> None:
        if len(self.points):
            self._session.edit_points(self.points.cleared())

    def nudge(self, right: int, up: int) -> None:
        """The keyboard's way to move the selected points or, if there are none, the probe."""
        by = tools.tidy(self, 10 * self.view.pixel * (right, up))
        if len(self.selection):
            self.change(
                self.points.moved(self.selection, self.points.xy[self.selection] + by),
                self.selection,
            )
        else:
            self.pinned = tools.tidy(
                self, self.view.centre if self.pinned is None else self.pinned + by
            )
            self.pointed.emit()

    def add_at_probe(self) -> None:
        if self.pinned is not None:
            self.change(self.points.added([self.pinned], self.label))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        buttons = {
            Qt.MouseButton.LeftButton: self.label,
            Qt.MouseButton.RightButton: self.other_label(),
        }
        if (
            self._drag is None
            and event.button() in buttons
            and self.area.contains(event.position())
        ):
            self._position, self._button = event.position(), event.button()
            extend = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._drag = self.tool.use(
                self, Press(self.data_at(self._position), buttons[self._button], extend)
            )
            if self.tool.repeats:
                self._repeat.start()
            self._send(None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        travelled = (event.position() - self._position).manhattanLength()
        at = self.data_at(event.position())
        self.cursor_at = at if self.area.contains(event.position()) else None
        self.hovered = None if self._drag or self.cursor_at is None else tools.nearest(self, at)
        if self._drag is not None and not (self.tool.repeats and travelled < 8):
            self._position = event.position()
            self._send(at)
        self.pointed.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == self._button:
            self._send(None)
            self._end_drag()

    def leaveEvent(self, event: QEvent) -> None:
        self.cursor_at = self.hovered = None
        self.pointed.emit()

    def _send(self, at: Array | None) -> None:
        try:
            if self._drag is not None:
                self._drag.send(at)
        except StopIteration:
            self._end_drag()
        except InputError as problem:
            self._end_drag()
            self.refused.emit(str(problem))
        self.pointed.emit()

    def _end_drag(self) -> None:
        self._repeat.stop()
        self._drag = self.band = None

    def refresh(self, frame: Frame | None, look: Look, instead: Draw | None) -> None:
        training = self._session.training
        key = training.points, training.regression
        if self._layer is None or self._layer[0] != key:
            self._layer = key, point_marks(*key)
        equal = None
        if not (training.regression or training.learner.scale_free):
            equal = self._aspect(frame)
        if (shape := (equal, self.size())) != self._shape:
            self._shape = shape
            self._keep_in_view()
        x, y = training.points.axis_names(training.learner.task)
        draw = partial(compose, self._layer[1], frame, look, instead)
        self.present(Chart(self._bounds, draw, (x, y), equal=equal, legend_rows=3, zoomable=True))
        self.show_overlay(self._pointer_marks(frame))

    def _keep_in_view(self) -> None:
        """Points placed in the spare room of one shape of plot must not drop out of the next."""
        if len(self.points):
            (x0, x1, y0, y1), needed = self._bounds, fit(self.points.xy, 0.03)
            self._bounds = (
                min(x0, needed[0]),
                max(x1, needed[1]),
                min(y0, needed[2]),
                max(y1, needed[3]),
            )

    def _aspect(self, frame: Frame | None) -> float:
        """Equal scales in the learner's units. Standardising changes those with every edit, so
        they are taken afresh only when the user is not placing points."""
        units = frame.units if frame else None
        if units is None:
            return 1.0
        if self.chart and self.chart.equal and self.cursor_at is not None:
            return self.chart.equal
        return float(units[1][0] / units[1][1])

    def _pointer_marks(self, frame: Frame | None) -> list[Mark]:
        size, marks = point_size(len(self.points)) + 8, list[Mark]()
        if len(self.selection):
            marks.append(
                Dots(
                    self.points.xy[self.selection[:_MOST_SELECTED]],
                    size,
                    "halo",
                    label=_("selected"),
                )
            )
        if self.band is not None:
            marks.append(Boxes(self.band, 0.08, dashed=True))
        if self.tool.brush and self.cursor_at is not None:
            marks.append(Dots(self.cursor_at[None], 2 * tools.BRUSH, "ring", tone="soft"))
        if self.hovered is not None:
            marks.append(Dots(self.points.xy[[self.hovered]], size, "halo", tone="second"))
        probing = self.pinned is not None or self.tool is TOOLS["probe"]
        if (probe := self.probe) is not None and (probing or self.hovered is not None):
            if probing:
                marks.append(Dots(probe[None], 15, "plus", tone="second"))
            marks.append(Text(probe, self.readout(frame, "\n"), (1, 1), 9, boxed=True))
        return marks

    def readout(self, frame: Frame | None, separator: str) -> str:
        """Where the probe is, and what the model says there."""
        if (probe := self.probe) is None:
            return ""
        on_point = self.pinned is None and self.hovered is not None
        x, y = map(
            Precise.within,
            (probe if on_point else tools.tidy(self, probe)).tolist(),
            10 * self.view.pixel,
        )
        template = N_("point {row:row} at ({x}, {y})") if on_point else "({x}, {y})"
        parts = [fill(template, {"row": self.hovered, "x": x, "y": y}, Names())]
        if frame is not None and frame.member is not None:
            parts.append(probe_note(frame.member, frame, frame.own(probe)))
        return separator.join(parts)

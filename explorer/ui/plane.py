"""The canvas where points are placed, with the selection and the probe."""

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent

from algorithms import InputError
from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.wording import Names, Precise, fill
from explorer.document.points import Points
from explorer.scenes.composition import Composition
from explorer.scenes.frame import Frame
from explorer.scenes.geometry import fit
from explorer.scenes.marks import Boxes, Dots, Mark, Text
from explorer.scenes.plane import natural_aspect, plane_chart
from explorer.scenes.view import Handle
from explorer.scenes.workings import point_size, probe_note
from explorer.ui import tools
from explorer.ui.canvas import Canvas
from explorer.ui.session import Session
from explorer.ui.tools import TOOLS, Drag, Press

_ROOMY = 320
_MOST_SELECTED = 5000
"""Rings drawn; the selection itself has no limit."""
_HANDLE = 12
_NOBODY = np.empty(0, np.intp)


class PlaneCanvas(Canvas):
    """The view moves only when the user moves it or loads other data."""

    pointed = Signal()
    refused = Signal(str)
    asked = Signal(object, object)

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
        self._memo: dict[str, object] = {}
        self.handles: list[Handle] = []
        self._units = np.zeros(2), np.ones(2)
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
        if points.identity != before.identity:
            self.pinned = self._shape = None
            self.fit()
        if points.identity != before.identity or len(points) != len(before):
            self.selection, self.hovered = _NOBODY, None

    def fit(self) -> None:
        self._bounds = fit(self.points.extent)
        self.look_at(None)

    def shift_view(self, by: Array) -> None:
        self._show(self.view.shifted(by))

    def other_label(self) -> int:
        """What the right button stands for: the first other class in use, or the next one."""
        if self.points.shaded:
            return 0
        used = [k for k in np.flatnonzero(self.points.tally).tolist() if k != self.label]
        return used[0] if used else int(self.label == 0)

    def choose_class(self, label: int) -> None:
        self.label = label
        if self.points.classes and (self.points.label[self.selection] != label).any():
            self.change(self.points.relabelled(self.selection, label))

    def select(self, rows: ArrayLike) -> None:
        self.selection = np.asarray(rows, np.intp)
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
        if self.isHidden():
            return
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
            Qt.MouseButton.LeftButton: 1 if self.points.shaded else self.label,
            Qt.MouseButton.RightButton: self.other_label(),
        }
        if (
            self._drag is None
            and event.button() in buttons
            and self.area.contains(event.position())
        ):
            self._position, self._button = event.position(), event.button()
            extend = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            press = Press(self.data_at(self._position), buttons[self._button], extend)
            handle = (
                self._handle_at(press.at) if self._button == Qt.MouseButton.LeftButton else None
            )
            self._drag = self._pull(handle) if handle else self.tool.use(self, press)
            if self.tool.repeats and not handle:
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

    def asking(self) -> tuple[Array | None, int | None]:
        """The place and the row that the user is asking about."""
        row = self.hovered if self.pinned is None else None
        if not self._session.training.problem.on_plane:
            return None, int(self.selection[0]) if len(self.selection) == 1 else None
        if self.probe is None and len(self.selection) == 1:
            row = int(self.selection[0])
            return self.points.xy[row] if self.points.placed[row] else None, row
        return self.probe, row

    def refresh(self, frame: Frame | None, shown: Composition) -> None:
        training = self._session.training
        chart = plane_chart(training, frame, shown.look, shown.instead, self._bounds, self._memo)
        # Standardising changes the scales with every edit, so they wait for the pointer to leave.
        if chart.equal and self.chart and self.chart.equal and self.cursor_at is not None:
            chart.equal = self.chart.equal if training.problem.standardised else chart.equal
        if training.fellows:  # one scale for all, whichever of them is active
            aspects = (
                natural_aspect(t, None) for t in training.fellows if not t.problem.standardised
            )
            chart.equal = next(filter(None, aspects), None)
        if (shape := (chart.equal, self.size())) != self._shape:
            self._shape = shape
            self._keep_in_view()
        chart.bounds, chart.legend_rows = self._bounds, 0 if training.fellows else chart.legend_rows
        self._units = (frame and frame.units) or (np.zeros(2), np.ones(2))
        self.handles = [
            h._replace(at=h.at * self._units[1] + self._units[0]) for h in shown.handles
        ]
        self.present(chart)
        self.show_overlay(self.pointer_marks(frame))

    def _keep_in_view(self) -> None:
        """Points placed in the spare room of one shape of plot must not drop out of the next."""
        if len(extent := self.points.extent):
            (x0, x1, y0, y1), needed = self._bounds, fit(extent, 0.03)
            self._bounds = (
                min(x0, needed[0]),
                max(x1, needed[1]),
                min(y0, needed[2]),
                max(y1, needed[3]),
            )

    def _handle_at(self, at: Array) -> Handle | None:
        reach = [float(np.hypot(*((handle.at - at) / self.view.pixel))) for handle in self.handles]
        return self.handles[int(np.argmin(reach))] if min(reach, default=99) <= _HANDLE else None

    def _pull(self, handle: Handle) -> Drag:
        gesture, (mean, scale) = object(), self._units
        while (at := (yield)) is not None:
            self._editing = True
            try:
                self.asked.emit(handle.pull((tools.tidy(self, at) - mean) / scale), gesture)
            finally:
                self._editing = False

    def pointer_marks(self, frame: Frame | None, own: bool = True) -> list[Mark]:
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
        for handle in self.handles if own else ():
            marks.append(Dots(handle.at[None], 17, "halo", tone=handle.tone, label=handle.label))
            marks.append(Dots(handle.at[None], 7, "plus", tone=handle.tone))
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
            said = self.readout(frame, "\n")
            if self.view.width < _ROOMY:  # beside the probe it would hide the middle of the plane
                at, said = self.view.at(0, 1), said.split("\n", 1)[-1]
                marks.append(Text(at, said, (1, -1), 3, boxed=True, scale=0.9))
            else:
                marks.append(Text(probe, said, (1, 1), 9, boxed=True))
        return marks

    def readout(self, frame: Frame | None, separator: str) -> str:
        """Where the probe is, and what the model says there."""
        if (probe := self.probe) is None or self.isHidden():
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
        return separator.join(filter(None, parts))

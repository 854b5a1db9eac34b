"""Small pictures of set-ups, drawn a slice at a time once they are looked at, and kept."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from time import perf_counter

from PySide6.QtCore import QObject, QRect, QSize, QTimer, Signal
from PySide6.QtGui import QImage, QPainter

import explorer
from algorithms import InputError
from algorithms.core.i18n import language
from explorer.scenes.composition import Composition
from explorer.scenes.frame import Frame
from explorer.scenes.view import Chart, Page
from explorer.teaching.library import fingerprint
from explorer.teaching.moment import Moment
from explorer.ui import preferences, theme
from explorer.ui.drawing.surface import Surface
from explorer.ui.export.studio import Shot, Studio
from explorer.ui.teaching.imports import gradually

_PIXELS = QSize(432, 270)
_SLICE, _PATIENCE = 0.01, 1.5
"""Seconds. A run that takes longer is pictured as far as it has got."""


class _Bare(Studio):
    """Without axes or legends, which could not be read at this size."""

    def _stage(self, frame: Frame, shown: Composition, room: QRect) -> list[Chart]:
        """One table looks much like another, so the linked view says more."""
        tabular = bool(shown.stage) and all(isinstance(c.bounds, Page) for c in shown.stage)
        return shown.linked if tabular and shown.linked else super()._stage(frame, shown, room)

    def _charts(
        self, surface: Surface, charts: list[Chart], room: QRect, message: str = ""
    ) -> None:
        bare = [replace(chart, axes=None, legend_rows=0, title="") for chart in charts]
        super()._charts(surface, bare, room)


def picture(moment: Moment, pixels: QSize, scale: float, bare: bool = True) -> QImage:
    """Of the plane, or whatever takes its place, with marks ``scale`` times as large as usual."""
    training = moment.runs[moment.state.slot]
    image = QImage(pixels, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(scale)
    shot = Shot(training, moment.viewing, colours=theme.current())
    shot = shot._replace(patience=_PATIENCE) if bare else shot
    with (_Bare if bare else Studio)(shot) as studio, QPainter(image) as painter:
        studio.size = pixels / scale + QSize(1, 1)
        studio.paint(painter, studio.index, scale)
    image.setDevicePixelRatio(1)
    return image


def _warm() -> Iterator[None]:
    """What a gallery's first pictures would otherwise import in one go."""
    yield from gradually("explorer.scenes")
    for name in ("scipy", "scipy.sparse", "scipy.linalg", "scipy.special", "scipy.spatial"):
        yield
        import_module(name)


class Thumbnails(QObject):
    ready = Signal()

    def __init__(self, parent: QObject, kept: bool) -> None:
        """If they are ``kept``, they outlast the process."""
        super().__init__(parent)
        self._folder = preferences.home() / "thumbnails" if kept else None
        self._images: dict[str, QImage] = {}
        self._waiting: dict[str, Iterator[None]] = {}
        self._warming = _warm() if kept else iter(())
        self._timer = QTimer(self, interval=5)
        self._timer.timeout.connect(self._work)

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def of(self, key: str, make: Callable[[], Moment]) -> QImage:
        """An empty image until it is ``ready``."""
        name = fingerprint(key, explorer.__version__, language(), theme.current().paper) + ".png"
        if name not in self._images:
            self._images[name] = QImage(str(self._folder / name)) if self._folder else QImage()
            if self._images[name].isNull():
                self._waiting = {**self._waiting, name: self._draw(name, make)}
                self._timer.start()
        return self._images[name]

    def _work(self) -> None:
        name = next(iter(self._waiting))
        job = self._waiting.pop(name)
        self._timer.stop()
        try:
            with suppress(StopIteration, InputError):  # opening it will say what is wrong
                next(job)
                self._waiting = {name: job, **self._waiting}
        finally:
            if self._waiting:
                self._timer.start()

    def _draw(self, name: str, make: Callable[[], Moment]) -> Iterator[None]:
        yield from self._warming
        moment, deadline = make(), perf_counter() + _PATIENCE
        for training in moment.runs:
            while not training.timeline.done and (
                perf_counter() < deadline or not training.timeline.steps
            ):
                yield
                training.advance(_SLICE)
        yield
        roomy = moment.state.others or not moment.runs[0].problem.on_plane
        self._images[name] = image = picture(moment, _PIXELS, 0.75 if roomy else 1.3)
        if self._folder:
            with suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True)
                image.save(str(self._folder / name))
        self.ready.emit()

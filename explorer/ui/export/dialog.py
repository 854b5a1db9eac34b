"""Asks what to export, and shows it."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QCheckBox, QFormLayout, QSpinBox, QWidget

from algorithms.core.i18n import N_, _
from algorithms.core.wording import number
from explorer.document.timeline import Timeline
from explorer.ui import theme
from explorer.ui.dialogs import Dialog
from explorer.ui.export.saving import FILMS, PAGE, SIDES, STILLS, Span
from explorer.ui.export.stills import image
from explorer.ui.export.studio import SUBJECTS, Shot, Studio
from explorer.ui.player import SPEEDS
from explorer.ui.widgets import Menu, label, row

FORMATS = {
    ".png": N_("PNG picture"),
    ".svg": N_("SVG drawing"),
    ".pdf": N_("PDF drawing"),
    ".gif": N_("GIF animation"),
    ".mp4": N_("MP4 film"),
    PAGE: N_("HTML page"),
}
_PREVIEW = QSize(440, 340)


def _spin(name: str, low: int, high: int, value: int) -> QSpinBox:
    box = QSpinBox(minimum=low, maximum=high, value=value)
    box.setKeyboardTracking(False)
    box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
    box.setAccessibleName(name)
    return box


class ExportDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        formats: tuple[str, ...],
        shot: Shot,
        timeline: Timeline,
        levels: list[str],
    ) -> None:
        super().__init__(parent, title, _("Save…"))
        self._shot, self._timeline = shot, timeline
        still, page = formats == STILLS, PAGE in formats
        self.format, self.subject = Menu(_("Format")), Menu(_("Show"))
        self.format.offer({suffix: _(FORMATS[suffix]) for suffix in formats}, formats[0])
        told = ("explained", "explanation", "all") if page else ()
        self.subject.offer(
            {k: _(s.title) for k, s in SUBJECTS.items() if k not in told}, shot.subject
        )
        self.across, self.up = (
            _spin(name, SIDES[0], SIDES[-1], SIDES[0]) for name in (_("Width"), _("Height"))
        )
        self.dark = QCheckBox(_("Dark background"))
        self.dark.setChecked(shot.colours is theme.DARK and not page)
        self.first, self.last = (
            _spin(_("First step"), 0, timeline.last, 0),
            _spin(_("Last step"), 0, timeline.last, timeline.last),
        )
        self.level, self.rate = Menu(_("Step by")), Menu(_("Speed"))
        self.level.offer(dict(enumerate(map(_, levels))), len(levels) - 1)
        self.rate.offer(
            {speed: _("{speed} / s").format(speed=number(speed)) for speed in SPEEDS[:6]}, 2
        )
        self.most = _spin(
            _("At most"), 1, 100_000, 1 if still else len(Span().sample(timeline, formats[0]))
        )
        self.tally, self.preview = label(role="note", wrap=True), label(role="preview")
        self.preview.setFixedSize(_PREVIEW + QSize(2, 2))
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)

        form = QFormLayout(verticalSpacing=8)
        for name, field, wanted in (
            (_("Show"), self.subject, True),
            (_("Format"), self.format, not page),
            (_("Pixels"), row(self.across, label("×"), self.up, None), not page),
            ("", self.dark, not page),
            (_("Steps"), row(self.first, label("–"), self.last, None), not still),
            (_("Step by"), self.level, not still and len(levels) > 1),
            (_("At most"), self.most, not still),
            (_("Speed"), self.rate, formats == FILMS),
            ("", self.tally, not still),
        ):
            form.addRow(name, field)
            form.setRowVisible(form.rowCount() - 1, wanted)
        self.fill(row(form, self.preview, spacing=18))
        self.copy = self.add_button(_("Copy")) if still else None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._show)
        for box in (self.across, self.up, self.first, self.last, self.most):
            box.valueChanged.connect(lambda: self._timer.start(0))
        for signal in (self.dark.clicked, self.level.activated):
            signal.connect(lambda: self._timer.start(0))
        self.subject.activated.connect(self._resize)
        self._scale = 2.0 if still else 1.0
        self._resize()

    def _resize(self) -> None:
        width, height = self._shot._replace(subject=self.subject.value).natural
        self.across.setValue(int(self._scale * width))
        self.up.setValue(int(self._scale * height))
        self._timer.start(0)

    @property
    def shot(self) -> Shot:
        colours = theme.DARK if self.dark.isChecked() else theme.LIGHT
        size = self.across.value(), self.up.value()
        return self._shot._replace(subject=self.subject.value, size=size, colours=colours)

    @property
    def span(self) -> Span:
        first, last = sorted((self.first.value(), self.last.value()))
        return Span(first, last, self.level.value, self.most.value(), self.rate.value)

    def _show(self) -> None:
        ratio, shot = self.devicePixelRatioF(), self.shot
        size = shot.pixels.scaled(_PREVIEW * 2 * ratio, Qt.AspectRatioMode.KeepAspectRatio)
        with Studio(
            shot._replace(size=(size.width(), size.height()), patience=0.2),
            self.format.value in FILMS,
        ) as studio:
            picture = image(studio, studio.index).scaled(
                size / 2, mode=Qt.TransformationMode.SmoothTransformation
            )
        picture.setDevicePixelRatio(ratio)
        self.preview.setPixmap(QPixmap.fromImage(picture))
        count, most = len(self.span.steps(self._timeline)), self.most.value()
        said = (
            _("{shown} of the {count} steps, evenly spread")
            if most < count
            else _("All {count} steps")
        )
        self.tally.setText(said.format(shown=number(most), count=number(count)))

"""Colours, type and icons, in light and dark."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from string import Template
from typing import NamedTuple

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QGuiApplication,
    QIcon,
    QPainter,
    QPixmap,
)
from PySide6.QtSvg import QSvgRenderer

from explorer.resources import ASSETS
from explorer.scenes.marks import Shade, Tone


class Theme(NamedTuple):
    paper: str
    panel: str
    line: str
    hover: str
    chosen: str
    control: str
    ink: str
    soft: str
    faint: str
    accent: str
    second: str
    right: str
    """For an answer that is."""
    classes: tuple[str, ...]
    """Drawn from Okabe and Ito's and Paul Tol's palettes for colour-blind readers."""

    def colour(self, tone: Tone) -> QColor:
        if isinstance(tone, Shade):
            middle = _mix(self.colour("faint"), self.colour("soft"), 0.5)
            return _mix(middle, self.colour(int(tone.place > 0)), abs(tone.place))
        if isinstance(tone, str):
            return _colour(getattr(self, tone))
        return _colour(self.classes[tone % len(self.classes)])

    def tint(self, tone: Tone, strength: float) -> QColor:
        """An opaque mix of the tone with the paper."""
        return _mix(self.colour("paper"), self.colour(tone), strength)

    def lettering(self, tone: Tone) -> QColor:
        """The tone, deepened if small type in it would be hard to read on the paper."""
        colour, paper = self.colour(tone), self.colour("paper")
        away = QColor(Qt.GlobalColor.black if paper.lightnessF() > 0.5 else Qt.GlobalColor.white)
        shades = (_mix(colour, away, k / 20) for k in range(21))
        return colour if tone == "paper" else next(s for s in shades if contrast(s, paper) >= 4.5)

    def style_sheet(self) -> str:
        template = Template((ASSETS / "style.qss").read_text(encoding="utf-8"))
        return template.safe_substitute(
            self._asdict(), icons=(ASSETS / "icons").as_posix(), family=_family()
        )


# fmt: off
LIGHT = Theme(
    paper="#ffffff", panel="#f6f7f9", line="#dfe2e8", hover="#eaedf2", chosen="#dde7f5",
    control="#3b74c4", ink="#1f2633", soft="#667085", faint="#b9bfcb", accent="#d01c74",
    second="#6a4fc7", right="#087a58",
    classes=("#0f72b8", "#e08a00", "#009e73", "#cc79a7", "#56b4e9",
             "#d55e00", "#332288", "#999933", "#882255", "#44aa99"),
)
DARK = Theme(
    paper="#161a21", panel="#1d222b", line="#313845", hover="#2a313d", chosen="#2b3d59",
    control="#5b93e0", ink="#e6e9ef", soft="#98a2b3", faint="#545d6e", accent="#ff5fa8",
    second="#ad9bff", right="#2fc495",
    classes=("#4aa3e8", "#f0a52b", "#2fc495", "#e79cc6", "#9adcff",
             "#f4783b", "#8f86e8", "#cfcf5a", "#c9588f", "#6fd3c3"),
)
# fmt: on

_current = LIGHT


@cache
def _colour(name: str) -> QColor:
    return QColor(name)


def rgb(colour: QColor) -> tuple[int, int, int]:
    return colour.red(), colour.green(), colour.blue()


def _mix(base: QColor, other: QColor, share: float) -> QColor:
    return QColor(*(round(a + (b - a) * share) for a, b in zip(rgb(base), rgb(other), strict=True)))


@cache
def _light(red: int, green: int, blue: int) -> float:
    r, g, b = (
        c / 3294.6 if c <= 10 else ((c / 255 + 0.055) / 1.055) ** 2.4 for c in (red, green, blue)
    )
    return 0.2126 * r + 0.7152 * g + 0.0722 * b


def contrast(first: QColor, second: QColor) -> float:
    """WCAG's ratio, from 1 to 21."""
    darker, lighter = sorted(_light(*rgb(colour)) + 0.05 for colour in (first, second))
    return lighter / darker


def current() -> Theme:
    return _current


def choose(theme: Theme | None) -> None:
    """``None`` follows the system."""
    global _current
    dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    _current = theme or (DARK if dark else LIGHT)


@contextmanager
def using(theme: Theme) -> Iterator[None]:
    """For painting an export, whatever the window's own theme is."""
    before = current()
    choose(theme)
    try:
        yield
    finally:
        choose(before)


_FALLBACKS = [
    "DejaVu Sans",
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "PingFang SC",
    "Microsoft YaHei UI",
]
"""For signs, then for Chinese. Left to choose, a system may draw it in its Japanese shapes."""


@cache
def _family() -> str:
    ids = [
        QFontDatabase.addApplicationFont(str(path))
        for path in sorted((ASSETS / "fonts").glob("*.otf"))
    ]
    family = QFontDatabase.applicationFontFamilies(ids[0])[0]
    QFont.insertSubstitutions(family, _FALLBACKS)
    return family


@cache
def font(pixels: int = 13, bold: bool = False) -> QFont:
    result = QFont(_family())
    result.setPixelSize(pixels)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    result.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    result.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return result


def icon(name: str, tone: Tone = "ink") -> QIcon:
    return _icon(name, current().colour(tone).name())


@cache
def _icon(name: str, colour: str) -> QIcon:
    source = (
        (ASSETS / "icons" / f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
    )
    renderer, result = QSvgRenderer(QByteArray(source)), QIcon()
    for size in (18, 36, 72):
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter)
        result.addPixmap(pixmap)
    return result

"""Where a line with numbers in it may break, and how prose is fitted into a box."""

import re
from functools import lru_cache

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from explorer.ui.theme import font

_SPACE, _JOINER = "\N{NO-BREAK SPACE}", "\N{WORD JOINER}"
_TOGETHER = re.compile(
    r"\([^()]{1,44}\)"  # a short bracket
    r"| [≤≥/] "
    r"|(?<!\S)\S{1,2} = "  # a symbol and its value
    r"|(?<= )[=+−×→≈<>] "  # an operator begins the next line
    r"| (?=(?:[−\d]\S{0,9}|[A-Z]”?)\.$)"  # a number is not left alone on the last line
)
_LOOSE = re.compile(r"[/|}!](?=[^\s/])|[)\]%°](?=[(\[/×−+])|(?<=\S)[×/](?=−)")
"""Qt would break after these, though no space follows."""
_VECTOR = re.compile(r"\(((?:−?\d[^\s(),]*, )+)(?:−?\d[^\s(),]*|…)\)")
_WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
LEGIBLE, _TINY = 11, 9


def unbroken(text: str) -> str:
    """The same to look at, but it breaks only where a typesetter would."""
    text = _TOGETHER.sub(lambda found: found[0].replace(" ", _SPACE), text)
    return _LOOSE.sub(lambda found: found[0] + _JOINER, text)


def _abridged(text: str, most: int) -> str:
    def shorter(vector: re.Match[str]) -> str:
        entries = vector[1].split(", ")
        return vector[0] if len(entries) <= most + 1 else f"({', '.join(entries[:most])}, …)"

    return _VECTOR.sub(shorter, text)


@lru_cache(256)
def fitted(text: str, width: int, height: int, size: int) -> tuple[str, int]:
    """With its size of type. Long vectors are cut short before that becomes hard to read."""
    attempts = [(99, pixels) for pixels in range(size, LEGIBLE - 1, -1)]
    attempts += [(most, min(size, LEGIBLE)) for most in (5, 4, 3)]
    attempts += [(2, pixels) for pixels in range(min(size, LEGIBLE), _TINY - 1, -1)]
    for most, pixels in attempts:
        written = unbroken(_abridged(text, most))
        extent = QFontMetrics(font(pixels)).boundingRect(0, 0, width, height, _WRAPPED, written)
        if extent.height() <= height and extent.width() <= width:
            break
    return written, pixels


def write_fitted(painter: QPainter, rect: QRect, text: str, size: int) -> str:
    """Returns the text as written."""
    written, pixels = fitted(text, rect.width(), rect.height(), size)
    painter.setFont(font(pixels))
    painter.drawText(rect, _WRAPPED, written)
    return written

"""Where a line with numbers in it may break, and how prose is fitted into a box."""

import re
from collections.abc import Iterator
from functools import lru_cache

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from algorithms.core.spacing import HAN
from explorer.ui.theme import font

_SPACE, _JOINER = "\N{NO-BREAK SPACE}", "\N{WORD JOINER}"
_TOGETHER = re.compile(
    r"\([^()]{1,44}\)"  # a short bracket
    r"| [≤≥/] "
    r"|(?<!\S)\S{1,2} = "  # a symbol and its value
    r"|(?<=log) |(?<=\bln) |(?<=·  )[^·\n]{1,36}$"  # a function's argument; a title's last part
    r"|(?<= )[=+−×→≈<>] "  # an operator begins the next line
    r"| (?=(?:[−\d]\S{0,9}|[A-Z]”?)[.。]$)"  # a number is not left alone on the last line
    r"|第 |\d [个次轮遍步行列折票倍]|[书表图例] \d"  # in Chinese, a number and what it counts
)
_CHINESE = re.compile(f"[{HAN}，：；、]")
_LOOSE = re.compile(
    r"[/|}!](?=[^\s/])|[)\]%°](?=[(\[/×−+])|(?<=\S)[×/](?=−)"
    f"|[{HAN}](?=[{HAN}]。$)"  # nor is one Chinese character left alone
)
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


def headroom(text: str, size: int) -> int:
    """How much taller its line is for holding Chinese. Nearly all of that is empty, at the top."""
    if not _CHINESE.search(text):
        return 0
    return _extent("字", 99, size).height() - _extent("x", 99, size).height()


@lru_cache(256)
def _extent(line: str, width: int, size: int) -> QRect:
    return QFontMetrics(font(size)).boundingRect(0, 0, width, 0, _WRAPPED, line or " ")


def _stacked(text: str, width: int, size: int) -> Iterator[tuple[str, QRect]]:
    """Each line and its box. Chinese ones lie as close as Latin ones, so they fit as often."""
    bottom = 0
    for line in text.split("\n"):
        box = _extent(line, width, size).translated(0, max(0, bottom - headroom(line, size)))
        bottom = box.top() + box.height()
        yield line, box


@lru_cache(256)
def fitted(text: str, width: int, height: int, size: int) -> tuple[str, int]:
    """With its size of type. Long vectors are cut short before that becomes hard to read."""
    attempts = [(99, pixels) for pixels in range(size, LEGIBLE - 1, -1)]
    attempts += [(most, min(size, LEGIBLE)) for most in (5, 4, 3)]
    attempts += [(2, pixels) for pixels in range(min(size, LEGIBLE), _TINY - 1, -1)]
    for most, pixels in attempts:
        written = unbroken(_abridged(text, most))
        boxes = (box for _line, box in _stacked(written, width, pixels))
        if all(box.bottom() < height and box.width() <= width for box in boxes):
            break
    return written, pixels


def write_fitted(painter: QPainter, rect: QRect, text: str, size: int) -> str:
    """Returns the text as written."""
    written, pixels = fitted(text, rect.width(), rect.height(), size)
    painter.setFont(font(pixels))
    for line, box in _stacked(written, rect.width(), pixels):
        if box.top() < rect.height():
            painter.drawText(rect.adjusted(0, box.top(), 0, 0), _WRAPPED, line)
    return written

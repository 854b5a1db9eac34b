"""Finds the table in a text: its separator, its header, and the lines that are not rows of it."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from algorithms import InputError
from algorithms.core.i18n import N_, _
from explorer.files.cells import is_gap, is_number

COLUMNS, SPACES = "  ", " "
SEPARATORS = {
    "\t": N_("tabs"),
    ";": N_("semicolons"),
    ",": N_("commas"),
    "，": N_("commas"),
    "|": N_("bars"),
    SPACES: N_("spaces"),
    COLUMNS: N_("spaces"),
}
"""In the order that settles a tie."""
_SAMPLE, _SAMPLE_LETTERS = 200, 200_000
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_SUMMARIES = frozenset({
    "average", "avg", "mean", "median", "min", "max", "std", "stdev", "sd",
    "平均", "平均值", "均值", "标准差",
})  # fmt: skip
_YEAR = re.compile(r"(19|20)\d\d")
_WIDE_GAP = re.compile(r"\s{2,}|\t")

Row = tuple[int, list[str]]
"""The number of its line, and its cells."""


def _words(line: str) -> list[str]:
    if '"' not in line:
        return line.split()
    return [bare or quoted.replace('""', '"') for quoted, bare in _WORD.findall(line)]


def split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == SPACES:
        return map(_words, lines)
    if separator == COLUMNS:
        return (_WIDE_GAP.split(line.strip()) for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def sample(lines: Iterable[str], separator: str) -> list[Row]:
    """The first rows that are not empty."""
    rows: list[Row] = []
    letters = 0
    try:
        for number, cells in islice(enumerate(split(lines, separator), 1), 100_000):
            if filled(cells):
                rows.append((number, cells))
                letters += sum(map(len, cells))
            if len(rows) == _SAMPLE or (letters > _SAMPLE_LETTERS and len(rows) > 5):
                break
    except csv.Error:
        pass  # reading the rows says where
    return rows


def _usual_width(rows: Sequence[Row]) -> tuple[int, int]:
    """Of those with several cells, with how many rows have it. Later rows win a tie."""
    widths = Counter(len(cells) for _line, cells in reversed(rows) if len(cells) > 1)
    return widths.most_common(1)[0] if widths else (1, 0)


def merit(rows: Sequence[Row]) -> float:
    """How much rows split this way look like a table: equal in width, and with numbers intact."""
    width, count = _usual_width(rows)
    cells = [cell for _line, row in rows[-20:] if len(row) == width for cell in row[:50]]
    cells = [cell for cell in cells if not is_gap(cell)]
    return count and count / len(rows) + 0.5 * sum(map(is_number, cells)) / max(len(cells), 1)


class Layout(NamedTuple):
    names: list[str] | None
    width: int
    first: int
    """The line of the first row of data."""
    skipped: int
    """Lines above the table."""


def _numeric(body: Sequence[list[str]], column: int) -> bool:
    known = [row[column] for row in body[:40] if column < len(row) and not is_gap(row[column])]
    return sum(map(is_number, known)) > 0.6 * len(known)


def _are_years(cells: Sequence[str]) -> bool:
    years = [int(cell) for cell in cells if _YEAR.fullmatch(cell.strip())]
    in_order = years in (sorted(set(years)), sorted(set(years), reverse=True))
    return in_order and len(years) == sum(map(is_number, cells)) > 1


def _heads(cells: list[str], body: Sequence[list[str]]) -> bool:
    """Whether ``cells`` names the columns of ``body``, rather than being one more row of it."""
    if [cell.strip() for cell in cells if cell.strip()] == list(map(str, range(filled(cells)))):
        return filled(cells) > 2 or not cells[0].strip()  # as pandas numbers unnamed columns
    if body and _are_years(cells) and not any(map(_are_years, body[:5])):
        return True
    body, words, numbers = [row for row in body if row != cells], [], []
    for k, cell in enumerate(cell.strip().casefold() for cell in cells):
        if _numeric(body, k):
            numbers += [] if is_gap(cell) else [is_number(cell)]
        elif cell:
            words.append(any(k < len(row) and row[k].strip().casefold() == cell for row in body))
    if not body:
        return not any(map(is_number, cells))
    if numbers:
        return not any(numbers) or not (all(numbers) or any(words))
    return sum(words) < max(1, len(words) / 3)


def _is_title(cells: list[str], width: int, body: Sequence[list[str]]) -> bool:
    first = cells[0].strip()
    if (
        len(cells) == width - 1
        and filled(cells) == len(cells) > 1
        and not _heads(body[0], body[1:])
    ):
        return False  # a header that has no name for the rows' own names, as R writes it
    if len(cells) != width and filled(cells) != width:
        return sum(map(is_number, cells)) <= filled(cells) / 2
    if is_number(first) or filled(cells) > max(1, 0.6 * width) or (width == 2 and not first):
        numeric = any(_numeric(body[1:], k) for k in range(width))
        units = any(cell.strip()[:1] in ("(", "[") for cell in body[0])
        named_below = (
            len(body[0]) == width and filled(body[0]) >= width - 1 and _heads(body[0], body[1:])
        )
        return numeric and not units and named_below and _heads(cells, body[1:])
    return filled(cells) == 1 or _heads(cells, body)


def _gives_units(rows: Sequence[list[str]]) -> bool:
    """Whether the first of ``rows`` has only text or dashes over all the columns of numbers."""
    over = [cell.strip() for k, cell in enumerate(rows[0]) if _numeric(rows[1:], k)] if rows else []
    worded = sum(not is_gap(cell) for cell in over)
    dashes = bool(over) and all(cell.strip() in ("-", "") for cell in rows[0])
    return dashes or (not any(map(is_number, over)) and (worded > 1 or any("(" in c for c in over)))


def without_summaries(text: str, separator: str, rows: Sequence[Row]) -> tuple[str, int]:
    """Less its last rows of means and the like, and how many. “Average” may also be a category,
    so the first column must otherwise tell the rows apart, and the rest must be numbers."""
    if len({cells[0] for _line, cells in rows}) < max(5, 0.8 * len(rows)):
        return text, 0
    count = 0
    while count < len(_SUMMARIES):
        before, _end, last = text.rstrip("\n").rpartition("\n")
        _line, (first, *rest) = next(iter(sample([last], separator)), (0, [""]))
        figures = all(is_gap(cell) or is_number(cell.strip()) for cell in rest)
        if not (first.strip(" :：").casefold() in _SUMMARIES and figures):
            break
        text, count = before + "\n", count + 1
    return text, count


def locate(rows: Sequence[Row], header: bool | None) -> Layout:
    width, _count = _usual_width(rows)
    if not rows:
        raise InputError(_("There is no table here: it is empty."))
    if width < 2:
        raise InputError(_("A table needs two columns or more, parted by commas, tabs or spaces."))
    cells, skipped = [row for _line, row in rows], 0
    if cells[0][0].strip() == "#" and len(cells[0]) == width + 1:
        cells[0] = cells[0][1:]  # a header written as a comment
    while skipped < len(cells) - 1 and _is_title(cells[skipped], width, cells[skipped + 1 :]):
        skipped += 1
    top = [""] * (width - len(cells[skipped]) == 1 and bool(cells[skipped][-1].strip())) + cells[
        skipped
    ]
    if not (_heads(top, cells[skipped + 1 :]) if header is None else header):
        return Layout(None, width, rows[skipped][0], skipped)
    if filled(top[width:]):
        width = len(top)
    names = [" ".join(name.split()) for name in (top + [""] * width)[:width]]
    units = _gives_units(cells[skipped + 1 :])
    first = rows[skipped + units][0] + 1
    return Layout([names[0].removeprefix("# "), *names[1:]], width, first, skipped + units)

"""A sheet of an xlsx, xls or ods workbook, as the text of a CSV file."""

import io
import json
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from time import perf_counter
from typing import NamedTuple

from algorithms import InputError
from algorithms.core.i18n import _
from algorithms.core.punctuation import series
from explorer.document.dataset import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, require_size
from explorer.files.jobs import Job

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MAX_UNPACKED = 1000
"""Megabytes."""
_SLACK = 100
"""Rows that a title and a header may add."""


class Sheet(NamedTuple):
    text: str
    name: str
    siblings: list[str]


def _damaged() -> InputError:
    return InputError(
        _("This is not a workbook that can be read: it is damaged, or far too large.")
    )


def _unpacked_size(data: bytes) -> int:
    if not data.startswith(SIGNATURES[0]):
        return len(data)
    try:
        return sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise _damaged() from None


def read_sheet(data: bytes, wanted: str | None, most_bytes: int) -> Job[Sheet]:
    """The ``wanted`` sheet, or else the first that holds a table."""
    if (size := _unpacked_size(data)) > MAX_UNPACKED * 10**6:
        message = _("The workbook unpacks to more than {limit} MB, which is the limit.")
        raise InputError(message.format(limit=MAX_UNPACKED))
    limits = MAX_ROWS + _SLACK, MAX_COLUMNS, MAX_CELLS + _SLACK * MAX_COLUMNS
    script = Path(__file__).with_name("sheet_worker.py")
    worker = ["--sheet-worker"] if getattr(sys, "frozen", False) else ["-P", str(script)]
    command = [sys.executable, *worker, wanted or "", *map(str, limits)]
    with TemporaryFile() as source, TemporaryFile() as result:
        source.write(data)
        source.seek(0)
        process, started = (
            subprocess.Popen(command, stdin=source, stdout=result, stderr=subprocess.DEVNULL),
            perf_counter(),
        )
        try:
            while process.poll() is None and result.tell() <= most_bytes:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.02)
                yield 1 - 0.5 ** ((perf_counter() - started) / (0.2 + size / 5e7))
        finally:
            process.kill()
            process.wait()
        if process.returncode:
            raise _damaged()
        result.seek(0)
        found, text = json.loads(result.readline()), result.read().decode()
    if found.get("locked"):
        raise InputError(_("The workbook is locked with a password. Save a copy without one."))
    if wanted and wanted not in found["sheets"]:
        message = _("There is no sheet “{sheet}”. The workbook has: {sheets}.")
        raise InputError(message.format(sheet=wanted, sheets=series(found["sheets"])))
    require_size(found["size"][0] - _SLACK, found["size"][1])
    return Sheet(text, found["sheet"] or "", found["sheets"])

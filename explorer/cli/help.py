"""Lays out ``--help`` by the terminal's columns, of which a Chinese character takes two."""

import re
import unicodedata
from argparse import RawDescriptionHelpFormatter
from typing import Any

from algorithms.core.i18n import _
from algorithms.core.punctuation import labelled
from algorithms.core.spacing import HAN, MARKS

_WORD = re.compile(f" ?[（“]*(?:[{HAN}]|[^ {HAN}{MARKS}]+|[{MARKS}])[，。；：、）”]*")
"""A line may end after any Chinese character, but marks stay with their words."""


def columns(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


class Layout(RawDescriptionHelpFormatter):
    def _split_lines(self, text: str, width: int) -> list[str]:
        lines = [""]
        for word in _WORD.findall(text):
            if lines[-1] and columns(lines[-1] + word) > width:
                lines.append(word.lstrip())
            else:
                lines[-1] += word
        return lines

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        """A paragraph is wrapped, and several lines stay as they are."""
        return text if "\n" in text else "\n".join(self._split_lines(text, width))

    def _format_usage(self, usage: Any, actions: Any, groups: Any, prefix: str | None) -> str:
        heading = _("usage: ") if prefix is None else prefix
        room = "_" * columns(heading)
        return heading + super()._format_usage(usage, actions, groups, room).removeprefix(room)

    def format_help(self) -> str:
        """The colon after a heading is not among argparse's messages in every version."""
        colon = labelled("", "").rstrip()
        return re.sub(r"(?m)^(\w+):$", rf"\1{colon}", super().format_help())

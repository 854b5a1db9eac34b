"""The one rule for spaces in Chinese, applied where a value is filled into a sentence.

A space parts a Chinese character from a Latin letter, a digit or a sign. None goes between two
Chinese characters, or beside Chinese punctuation. A translator cannot know which a field will
hold, so the seams are settled here. The value itself is never changed.
"""

import re
from collections.abc import Mapping, Sequence
from string import Formatter
from typing import Any

HAN = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
"""With the kana, which are set in the same way."""
MARKS = "\u3000-\u303f\uff00-\uff65“”‘’…"
_ENDS_IN_HAN, _STARTS_IN_HAN = re.compile(f"(?<=[{HAN}]) ?\\Z"), re.compile(f"\\A ?(?=[{HAN}])")
_TIGHT = re.compile(f"[{HAN}{MARKS}\\s]")


def _gap(beside: str) -> str:
    return "" if _TIGHT.match(beside) else " "


def woven(pieces: Sequence[str]) -> str:
    """Join ``pieces``, which are our text and a value by turns."""
    joined = list(pieces)
    for k in range(1, len(pieces), 2):
        if value := pieces[k]:
            joined[k - 1] = _ENDS_IN_HAN.sub(_gap(value[0]), joined[k - 1])
            if k + 1 < len(pieces):
                joined[k + 1] = _STARTS_IN_HAN.sub(_gap(value[-1]), joined[k + 1])
    return "".join(joined)


class Template(str):
    """A Chinese message with fields."""

    def filled(self, formatter: Formatter, fields: Mapping[str, Any]) -> str:
        pieces = [""]
        for text, name, spec, conversion in formatter.parse(self):
            pieces[-1] += text
            if name is not None:
                value = formatter.convert_field(
                    formatter.get_field(name, (), fields)[0], conversion
                )
                pieces += formatter.format_field(value, spec or ""), ""
        return woven(pieces)

    def format(self, /, **fields: Any) -> str:  # type: ignore[override]
        return self.filled(Formatter(), fields)

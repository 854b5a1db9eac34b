"""Joins pieces of text with the marks of the language in use. Vectors keep commas in any."""

from collections.abc import Iterable

from algorithms.core.i18n import _, pgettext


def series(names: Iterable[str]) -> str:
    """Names, rows or other things of one kind."""
    return pgettext("between names", ", ").join(names)


def clauses(parts: Iterable[str]) -> str:
    return pgettext("between clauses", ", ").join(parts)


def sentences(parts: Iterable[str]) -> str:
    """Without the empty ones. Chinese stops bring their own space."""
    return "".join(
        part if part.endswith(("。", "？", "！")) else part + " " for part in parts if part
    ).removesuffix(" ")


def labelled(name: object, value: object) -> str:
    return _("{name}: {value}").format(name=name, value=value)
